"""What users stored with a release must open in every later one."""

import json
import shutil
import subprocess
import sys
import zipfile
from pathlib import Path

import h5py
import pytest

import kerasnmt
from tests.fitting import eagerly

FIXTURES = Path(__file__).parent / "fixtures"
STORED = FIXTURES / "v1"


@pytest.mark.parametrize("version", [1, 2])
@pytest.mark.parametrize("name", ["run", "run/model.keras", "model.tflite", "saved_model"])
def test_every_kind_of_model_still_translates(name, version):
    translator = kerasnmt.load(FIXTURES / f"v{version}" / name)
    with eagerly():
        translations = translator.translate(["Eine Katze schläft heute im Garten.", ""])
    assert [found.text for found in translations] == ["A cat sleeps in the garden today.", ""]
    stated = 3 if name.startswith("run") else 1  # a Keras model says what its export would
    assert (translator.info.source, translator.info.format_version) == ("de", stated)


@pytest.mark.parametrize(("version", "epochs", "step"), [(1, 41, 720), (2, 12, 400)])
def test_a_run_still_resumes(tmp_path, caplog, version, epochs, step):
    stored = FIXTURES / f"v{version}"
    run = shutil.copytree(stored / "run", tmp_path / "run")
    config = json.loads((stored / "config.json").read_text())
    config["training"]["patience"] = 100  # it had stopped early
    with caplog.at_level("INFO", "kerasnmt"), eagerly():
        kerasnmt.train(
            stored / "pairs.tsv", source="de", target="en", out=run,
            config=config, epochs=epochs, resume=True, minutes=1e-9,  # one more step
        )  # fmt: skip
        (translation,) = kerasnmt.load(run / "last.keras").translate(["Ein Hund läuft im Park."])
    assert f"resumed at step {step}" in caplog.text
    assert (run / f"checkpoints/step-{step + 1:09}.npz").exists()
    assert translation.text == "A dog runs in the park."


@pytest.mark.parametrize("name", ["run/model.keras", "model.tflite"])
@pytest.mark.parametrize("kept", [0, 0.5, 0.99])
def test_a_file_that_is_cut_short_is_named(tmp_path, name, kept):
    data = (STORED / name).read_bytes()
    path = tmp_path / Path(name).name
    path.write_bytes(data[: int(kept * len(data))])
    with pytest.raises(kerasnmt.InputError, match=f"{path.name} cannot be opened"):
        kerasnmt.load(path)


def test_a_model_that_an_older_keras_saved_without_its_encoder_is_refused(tmp_path):
    with zipfile.ZipFile(STORED / "run/model.keras") as old:
        old.extractall(tmp_path / "parts")
    with h5py.File(tmp_path / "parts/model.weights.h5", "r+") as weights:
        del weights["encoder/levels"]
    packed = Path(shutil.make_archive(tmp_path / "old", "zip", tmp_path / "parts"))
    with pytest.raises(kerasnmt.InputError, match="left the encoder's weights out"):
        kerasnmt.load(packed.rename(tmp_path / "old.keras"))


def test_a_newer_model_asks_for_an_upgrade(tmp_path):
    path = tmp_path / "new.keras"
    with zipfile.ZipFile(STORED / "run/model.keras") as old, zipfile.ZipFile(path, "w") as new:
        for name in old.namelist():
            data = old.read(name)
            new.writestr(name, data.replace(b'"format_version": 1', b'"format_version": 9'))
    with pytest.raises(kerasnmt.InputError, match=r"format version 9.*Upgrade"):
        kerasnmt.load(path)


def test_an_export_refuses_another_beam():
    assert kerasnmt.load(STORED / "model.tflite", beam=4).info.beam == 4
    with pytest.raises(kerasnmt.InputError, match="beam 4"):
        kerasnmt.load(STORED / "model.tflite", beam=2)


@pytest.mark.parametrize(
    "arguments",
    [
        ["--help"],
        ["corpus", STORED / "pairs.tsv", "--source", "de", "--target", "en"],
        ["translate", STORED / "model.tflite", "Ein Hund läuft im Park."],
    ],
)
def test_light_commands_load_neither_tensorflow_nor_keras(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "kerasnmt", *arguments]
    imports = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    names = {line.rpartition("|")[2].strip() for line in imports.splitlines()}
    assert "typer" in names
    assert not names & {"tensorflow", "keras"}


def test_info_prints_json_and_no_noise(monkeypatch):
    monkeypatch.delenv("TF_CPP_MIN_LOG_LEVEL", raising=False)
    command = [sys.executable, "-m", "kerasnmt", "info", STORED / "run"]
    done = subprocess.run(command, capture_output=True, text=True, check=True)
    assert (json.loads(done.stdout)["target"], done.stderr) == ("en", "")
