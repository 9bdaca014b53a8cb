import contextlib
import shutil
import tempfile
from pathlib import Path

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kerasnmt.errors import InputError
from kerasnmt.export import publish, verification
from kerasnmt.export.destination import check_destination
from kerasnmt.saving import load_model

STORED = Path(__file__).parents[1] / "fixtures/v1"
NAMES = ["model.tflite", "saved_model.pb", "model.keras", "variables", "assets", "assets.extra"]
NAMES += ["1", "2", "run", ".DS_Store", "笔记.txt", ".partial-notes"]
PLACES = ["", "out", "out/assets", "out/assets.extra", "out/variables", "out/1", "model.tflite"]


def copy_stored(is_tflite, path):
    if is_tflite:
        shutil.copyfile(STORED / "model.tflite", path)
    else:
        shutil.copytree(STORED / "saved_model", path)


@pytest.fixture(scope="module")
def model():
    """Exports in no time, by copying a stored export."""
    model = load_model(STORED / "run/model.keras")
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(model, "copy", lambda: model)
        patch.setattr(publish, "_write", lambda _, path, __, kind: copy_stored(kind, path))
        patch.setattr(verification, "verify", lambda *_: None)
        yield model


@settings(max_examples=200, derandomize=True, deadline=None, database=None)
@given(
    files=st.lists(st.tuples(st.sampled_from(PLACES), st.sampled_from(NAMES)), max_size=3),
    is_tflite=st.booleans(),
    earlier=st.booleans(),
    versioned=st.booleans(),
)
def test_whatever_a_user_had_in_the_folder_is_still_there(
    model, files, is_tflite, earlier, versioned
):
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "model.tflite" if is_tflite else "out")
        if earlier:
            copy_stored(is_tflite, out)
        theirs = []
        for path in (Path(folder, *parts) for parts in files):
            with contextlib.suppress(FileExistsError, NotADirectoryError):
                path.parent.mkdir(parents=True, exist_ok=True)
                with path.open("x") as file:
                    file.write("mine")
                theirs.append(path)
        options = {"format": "saved_model", "versioned": versioned} if not is_tflite else {}
        try:
            model.export(out, overwrite=True, **options)
        except InputError:
            assert any(path.is_relative_to(out) for path in theirs) or (earlier and versioned)
        assert [path.read_text() for path in theirs] == ["mine"] * len(theirs)


def test_a_run_inside_a_saved_model_is_named(model, tmp_path):
    out = model.export(tmp_path / "out", "saved_model")
    shutil.copytree(STORED / "run", out / "run")
    with pytest.raises(InputError, match="also holds run, "):
        model.export(out, "saved_model", overwrite=True)


def test_a_damaged_export_is_replaced_only_when_asked(model, tmp_path):
    path = model.export(tmp_path / "model.tflite")
    whole = path.read_bytes()
    path.write_bytes(bytes(4096) + whole[4096:])
    with pytest.raises(InputError, match="overwrite=True"):
        model.export(path)
    assert model.export(path, overwrite=True).read_bytes() == whole


def test_a_file_that_appears_during_the_export_is_kept(model, tmp_path, monkeypatch):
    path = tmp_path / "model.tflite"
    monkeypatch.setattr(verification, "verify", lambda *_: path.write_text("mine"))
    with pytest.raises(InputError, match="not an export"):
        model.export(path, overwrite=True)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["mine"]


def test_the_current_folder_is_not_replaced(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(InputError, match="current folder"):
        check_destination(Path(), is_file=False, overwrite=True)
