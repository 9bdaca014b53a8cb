"""hf://USER/REPO/FILE, through the Hub's own client."""

import subprocess
import sys
from pathlib import Path

import pytest

import kerasnmt
from kerasnmt.distillation.teachers import open_teacher
from kerasnmt.loading import locate_keras
from tests.mock_hub import mock_hub

STORED = Path(__file__).parent / "fixtures/v1"
MODEL = "hf://acme/de-en/model.tflite"
GERMAN, ENGLISH = "Ein Hund läuft im Park.", "A dog runs in the park."


@pytest.fixture(autouse=True)
def downloads(tmp_path, monkeypatch):
    with mock_hub({"acme/de-en": STORED}, tmp_path, monkeypatch) as names:
        yield names


@pytest.mark.parametrize("name", [MODEL, Path(MODEL), "hf://acme/de-en@v1/model.tflite"], ids=str)
def test_a_model_is_downloaded_once(name, downloads):
    for _ in range(2):
        assert kerasnmt.load(name).translate([GERMAN])[0].text == ENGLISH
    assert downloads == ["model.tflite"]


def test_the_command_takes_an_address():
    command = [sys.executable, "-m", "kerasnmt", "translate", MODEL, GERMAN]
    assert subprocess.run(command, capture_output=True, text=True).stdout == f"{ENGLISH}\n"


def test_a_model_to_tune_or_to_teach_may_be_on_the_hub():
    found = locate_keras("hf://acme/de-en/run/model.keras")
    assert found.read_bytes() == (STORED / "run/model.keras").read_bytes()
    assert open_teacher([MODEL], "de", "en", None, 1).translate([GERMAN])[0].text == ENGLISH


def test_offline_only_the_cache_is_used(monkeypatch):
    kerasnmt.load(MODEL)
    monkeypatch.setattr("huggingface_hub.constants.HF_HUB_OFFLINE", True)
    assert kerasnmt.load(MODEL).info.source == "de"
    with pytest.raises(kerasnmt.InputError, match="cannot be reached, and the file is not in"):
        kerasnmt.load("hf://acme/de-en/run/model.keras")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("hf://acme/de-en", "Write hf://USER/REPO/FILE"),
        ("hf://acme/de-en/pairs.tsv", r"ends in \.tflite or \.keras"),
        ("hf://acme/de-fr/model.tflite", "no repository acme/de-fr. If it is private"),
        ("hf://acme/de-en@v9/model.tflite", "no branch, tag or commit v9"),
        ("hf://acme/de-en/best.tflite", "acme/de-en has no file best.tflite"),
        ("hf://acme/de en/model.tflite", "cannot be downloaded. Repo id must"),
    ],
)
def test_a_wrong_address_is_named_as_it_was_typed(name, message):
    with pytest.raises(kerasnmt.InputError, match=f"^{name} .*{message}"):
        kerasnmt.load(Path(name))


def test_a_missing_extra_is_named(monkeypatch):
    monkeypatch.setitem(sys.modules, "huggingface_hub", None)
    with pytest.raises(kerasnmt.InputError, match=r'pip install "\.\[hub\]"'):
        kerasnmt.load(MODEL)
