"""Whom the server answers, how much it takes, and what it keeps to itself."""

import http.client
import socket
import threading
from concurrent.futures import ThreadPoolExecutor

import pytest
import requests

from kerasnmt.errors import InputError
from kerasnmt.serve.settings import Settings
from tests.fake_engines import Export

GOOD = {"q": "Hund", "source": "de", "target": "en"}
JSON = {"Content-Type": "application/json"}


@pytest.mark.parametrize("route", ["translate", "detect", "engine/models", "engine/search"])
def test_a_key_guards_every_route_to_a_model(start, route):
    address = start(Export(), api_key="sesam")
    fields = GOOD | {"languages": ["de", "en"], "sentence": "Hund"}
    for key in (None, "", "Sesam", "sésam", ["sesam"]):
        response = requests.post(f"{address}/{route}", json=fields | {"api_key": key})
        assert (response.status_code, response.json()) == (403, {"error": "Invalid API key"})
    assert requests.post(f"{address}/{route}", json=fields | {"api_key": "sesam"}).ok
    assert requests.get(f"{address}/health").json() == {"status": "ok"}


def test_other_sites_are_refused_by_default(start):
    engine = Export()
    address = start(engine)
    for headers in ({"Origin": "https://a.example"}, {"Origin": "null"}, {"Host": "a.example"}):
        response = requests.post(f"{address}/translate", data=GOOD, headers=headers)
        assert response.status_code == 403
        assert "allow_origin" in response.json()["error"]
        assert "Access-Control-Allow-Origin" not in response.headers
    assert not engine.calls
    assert requests.post(f"{address}/translate", data=GOOD, headers={"Origin": address}).ok


def test_a_named_origin_may_read_answers_and_errors(start):
    url = start(Export(), allow_origin=("https://A.example/",)) + "/translate"
    headers = {"Origin": "https://a.example"}
    responses = [
        requests.options(url, headers=headers),
        requests.post(url, json=GOOD, headers=headers),
        requests.post(url, json={}, headers=headers),
    ]
    assert [one.status_code for one in responses] == [200, 200, 400]
    assert {one.headers["Access-Control-Allow-Origin"] for one in responses} == {headers["Origin"]}
    assert requests.post(url, json=GOOD, headers={"Host": "a.example"}).ok
    assert requests.post(url, json=GOOD, headers={"Origin": "https://b.example"}).status_code == 403


@pytest.mark.parametrize(
    ("body", "headers", "message"),
    [
        (b'{"q": ', JSON, "not application/json"),
        (b"[" * 60_000, JSON, "not application/json"),
        (b"[]", JSON, "must be an object"),
        ('{"q": "läuft"}'.encode("latin-1"), JSON, "not UTF-8"),
        (b"q=l%E4uft&source=de&target=en", {}, "not UTF-8"),
        (b"q", {"Content-Type": "multipart/form-data"}, "not multipart"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_body_is_a_400(start, body, headers, message):
    response = requests.post(f"{start(Export())}/translate", data=body, headers=headers)
    assert response.status_code == 400
    assert message in response.json()["error"]


def test_a_large_body_is_refused_before_it_is_sent(start):
    address = start(Export(), max_characters=10)
    connection = http.client.HTTPConnection(address.removeprefix("http://"), timeout=20)
    connection.request("POST", "/translate", headers={"Content-Length": "1000000000"})
    assert connection.getresponse().status == 413
    connection.close()
    unannounced = requests.post(f"{address}/translate", data=iter([b"q=" + b"a" * 70_000]))
    assert (unannounced.status_code, list(unannounced.json())) == (413, ["error"])


def test_a_full_queue_refuses_at_once_and_stays_healthy(start):
    entered, release = threading.Event(), threading.Event()
    address = start(Export(lambda text: entered.set() or (release.wait(60) and text)), max_queue=1)
    with ThreadPoolExecutor() as threads:
        first = threads.submit(requests.post, f"{address}/translate", json=GOOD)
        entered.wait(60)
        refused = requests.post(f"{address}/translate", json=GOOD)
        assert requests.get(f"{address}/health").ok
        release.set()
    assert (refused.status_code, refused.headers["Retry-After"]) == (429, "1")
    assert first.result().json() == {"translatedText": "Hund"}
    assert requests.post(f"{address}/translate", json=GOOD).ok


def test_text_is_not_logged_even_when_a_request_fails(start, caplog, capfd):
    caplog.set_level("DEBUG", "aiohttp")
    address = start(Export(lambda text: {"Hund": "dog"}[text]))
    failed = requests.post(f"{address}/translate", params=GOOD | {"q": "Geheimnis"})
    with socket.create_connection(("127.0.0.1", int(address.split(":")[-1]))) as client:
        client.sendall(b"POST /translate?q=Mein Geheimnis HTTP/1.1\r\n\r\n")
        assert b" 400 " in client.recv(100)
    assert failed.status_code == 500
    assert "KeyError" in caplog.text
    assert "Geheimnis" not in caplog.text + "".join(capfd.readouterr())
    assert requests.post(f"{address}/translate", json=GOOD).json() == {"translatedText": "Dog"}


def test_only_the_page_is_served_from_its_folder(start):
    address = start(Export())
    assert "<body data-served>" in requests.get(address).text
    assert requests.get(f"{address}/page/page.js").headers["Content-Type"].startswith("text/java")
    missing = requests.get(f"{address}/package.json")
    assert (missing.status_code, list(missing.json())) == (404, ["error"])


@pytest.mark.parametrize(
    "wrong",
    [
        {"host": ""},
        {"api_key": ""},
        {"port": 70000},
        {"max_queue": 0},
        {"allow_origin": ("a.org",)},
    ],
)
def test_a_bad_setting_is_named(wrong):
    with pytest.raises(InputError, match=next(iter(wrong))):
        Settings(**wrong)
