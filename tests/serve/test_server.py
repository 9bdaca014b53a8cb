"""The command and the Python call, with a real file."""

import dataclasses
import http.client
import itertools
import json
import os
import shutil
import signal
import socket
import subprocess
import sys
import threading
import zipfile
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
from urllib.parse import urlsplit

import numpy as np
import pytest
import requests
from libretranslatepy import LibreTranslateAPI

import kerasnmt
from kerasnmt.serve import serve
from kerasnmt.serve.batching import BATCH
from tests.fake_engines import Export

ROOT = Path(__file__).parents[2]
MODEL = ROOT / "tests/fixtures/v1/model.tflite"


def test_a_wheel_serves_a_client_and_the_page_without_tensorflow_and_ends_on_sigterm(tmp_path):
    source, installed = tmp_path / "source", tmp_path / "installed"
    for name in ("kerasnmt", "export/web"):
        ignore = shutil.ignore_patterns("node_modules", "__pycache__")
        shutil.copytree(ROOT / name, source / name, ignore=ignore)
    for name in ("setup.py", "setup.cfg", "README.md"):
        shutil.copy(ROOT / name, source)
    build = "from setuptools import build_meta; build_meta.build_wheel('dist')"
    subprocess.run([sys.executable, "-c", build], cwd=source, check=True, capture_output=True)
    with zipfile.ZipFile(next(source.glob("dist/*.whl"))) as wheel:
        wheel.extractall(installed)
    shutil.rmtree(source)
    for name in ("tensorflow", "keras"):
        (installed / f"{name}.py").write_text("raise SystemExit('a heavy import')")

    command = [sys.executable, "-m", "kerasnmt", "serve", MODEL, "--port", "0"]
    env = os.environ | {"PYTHONPATH": str(installed), "KERASNMT_API_KEY": "sesam"}
    with subprocess.Popen(
        command, cwd=installed, env=env, stderr=subprocess.PIPE, text=True
    ) as run:
        try:
            address = next(line for line in run.stderr if "Listening" in line).split()[-1]
            assert address.startswith("http://127.0.0.1:")
            text = "Ein Hund läuft. Zwei Männer"
            answer = LibreTranslateAPI(address, "sesam").translate(text, "de", "en")
            assert answer == kerasnmt.load(MODEL).translate([text])[0].text
            assert requests.post(f"{address}/translate").status_code == 403
            for path in ("", "page/style.css", "page/page.js", "lib/translator.js"):
                assert requests.get(f"{address}/{path}").ok
        finally:
            run.send_signal(signal.SIGTERM)
        assert (run.stderr.read(), run.wait()) == ("", 0)


def test_a_request_in_hand_is_answered_before_the_end(start):
    entered, release = threading.Event(), threading.Event()
    address = start(Export(lambda text: entered.set() or (release.wait(60) and text)))
    fields = {"q": "Hund", "source": "de", "target": "en"}
    with ThreadPoolExecutor() as threads:
        answer = threads.submit(requests.post, f"{address}/translate", json=fields)
        entered.wait(60)
        start.stop.set()
        with pytest.raises(ConnectionError):
            while not release.wait(0.05):
                socket.create_connection(("127.0.0.1", urlsplit(address).port)).close()
        release.set()
    assert answer.result().json() == {"translatedText": "Hund"}


def test_work_ends_with_its_client(start, monkeypatch):
    monkeypatch.setattr("kerasnmt.serve.server.cores", lambda: 1)
    entered, release = threading.Event(), threading.Event()
    engine = Export(lambda text: entered.set() or (release.wait(60) and text))
    address = start(engine, max_queue=1)
    fields = {"q": "Hund", "source": "de", "target": "en"}
    many = ["".join(word) for word in itertools.permutations("abcde")]
    client = http.client.HTTPConnection(urlsplit(address).netloc)
    client.request("POST", "/translate", json.dumps(fields | {"q": many}))
    entered.wait(60)
    client.close()
    for _ in range(3):  # by now the server has seen the client go
        assert requests.post(f"{address}/translate", json=fields).status_code == 429
    release.set()
    while (answer := requests.post(f"{address}/translate", json=fields)).status_code == 429:
        pass
    assert answer.json() == {"translatedText": "Hund"}
    assert list(map(len, engine.calls)) == [BATCH, 1]  # and on one thread, as there is one core


def test_work_that_never_ends_cannot_outlive_sigterm():
    program = f"""
import os, signal, threading
from kerasnmt.serve import libretranslate, serve, server
server._GRACE_SECONDS = 0.1
libretranslate.answer = lambda *_: [os.kill(os.getpid(), signal.SIGTERM), threading.Event().wait()]
server.log.info = lambda text, *values: print(text % values, flush=True)
serve({str(MODEL)!r}, port=0)
"""
    with subprocess.Popen(
        [sys.executable, "-c", program], stdout=subprocess.PIPE, text=True
    ) as run:
        try:
            address = next(line for line in run.stdout if "Listening" in line).split()[-1]
            with pytest.raises(requests.ConnectionError):
                requests.post(f"{address}/translate?q=Hund&source=de&target=en")
            assert run.wait(60) == 0
        finally:
            run.kill()


def test_the_page_gets_the_card_and_the_missing_words(start):
    class Forgetful(Export):
        def hypothesis(self, source, target):
            found = super().hypothesis(source, target)
            return dataclasses.replace(found, missing=np.array([False, True]))

    address = start(Forgetful(source="deu", card={"credits": ["Tatoeba"]}))
    (model,) = requests.post(f"{address}/engine/models", json={}).json()
    info = json.loads(model["info"])
    assert info["card"] == {"credits": ["Tatoeba"]}
    fields = {"languages": [info["source"], info["target"]], "sentence": "Ein Hund"}
    assert requests.post(f"{address}/engine/search", json=fields).json()[0]["missing"] == [0, 1]


def test_a_port_in_use_is_named():
    with socket.create_server(("127.0.0.1", 0)) as taken:
        port = taken.getsockname()[1]
        with pytest.raises(kerasnmt.InputError, match=f"port {port} .* Choose another port"):
            serve(MODEL, port=port)


def test_two_models_for_one_direction_are_refused():
    with pytest.raises(kerasnmt.InputError, match="both go from de to en"):
        serve([MODEL, str(MODEL)], port=0)
