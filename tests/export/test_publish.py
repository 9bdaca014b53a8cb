import resource
import tempfile
from pathlib import Path

import pytest
import tensorflow as tf
from typer.testing import CliRunner

from kerasnmt.cli import build_app
from kerasnmt.errors import InputError, naming_flags
from kerasnmt.export import publish, verification
from kerasnmt.saving import load_model

STORED = Path(__file__).parents[1] / "fixtures/v1"


@pytest.fixture(scope="module")
def model():
    return load_model(STORED / "run/model.keras")


@pytest.fixture
def temporary(tmp_path_factory, monkeypatch):
    """The system's temporary folder, for a user named 张三."""
    folder = tmp_path_factory.mktemp("user") / "张三"
    folder.mkdir()
    monkeypatch.setattr(tempfile, "tempdir", str(folder))
    return folder


@pytest.mark.parametrize(
    ("name", "format", "room"),
    [
        ("out", "saved_model", 20_000),  # among the weights
        pytest.param("out", "saved_model", 150_000, marks=pytest.mark.exhaustive),  # in the graph
        ("out.tflite", "tflite", 20_000),
    ],
)
def test_a_full_disk_is_one_message_and_leaves_nothing(
    model, tmp_path, temporary, monkeypatch, name, format, room
):
    limits = resource.getrlimit(resource.RLIMIT_FSIZE)
    save = tf.saved_model.save

    def fill_and_save(*arguments):
        resource.setrlimit(resource.RLIMIT_FSIZE, (room, limits[1]))
        try:
            save(*arguments)
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, limits)

    monkeypatch.setattr(tf.saved_model, "save", fill_and_save)
    with pytest.raises(InputError, match="could not be written: File too large"):
        model.export(tmp_path / name, format)
    assert not list(tmp_path.iterdir())
    assert not list(temporary.rglob("variables"))


def test_tensorflow_gets_an_ascii_folder_under_a_chinese_user_name(
    model, tmp_path, temporary, monkeypatch
):
    def stop(module, folder, signatures):
        raise KeyboardInterrupt(folder)

    monkeypatch.setenv("PUBLIC", str(tmp_path / "absent"))
    monkeypatch.setenv("PROGRAMDATA", str(tmp_path))
    monkeypatch.setattr(tf.saved_model, "save", stop)
    with pytest.raises(KeyboardInterrupt) as stopped:
        model.export(temporary / "模型.tflite")
    assert Path(*stopped.value.args).parent == tmp_path
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize(
    ("options", "in_python", "with_flags"),
    [
        ({"n_best": 17}, "^n_best must be from 0 to 16, not 17", "^--n-best must be from 0 to 16"),
        ({"max_bytes": 1.5}, "^max_bytes must", "^--max-bytes must"),
    ],
)
def test_a_mistake_is_named_as_it_was_typed(model, tmp_path, options, in_python, with_flags):
    with pytest.raises(InputError, match=in_python):
        model.export(tmp_path / "model.tflite", **options)
    with naming_flags([]), pytest.raises(InputError, match=with_flags):
        model.export(tmp_path / "model.tflite", **options)


def command(*arguments):
    return CliRunner().invoke(build_app(), ["export", str(STORED / "run"), *map(str, arguments)])


def test_the_command_reads_a_glossary_in_its_encoding(tmp_path, monkeypatch):
    terms, infos = tmp_path / "terms.csv", []
    terms.write_bytes("en;de\r\n猎犬;Hund\r\n".encode("gb18030"))
    monkeypatch.setattr(publish, "_write", lambda _, __, info, ___: infos.append(info) or 1 / 0)
    command("--out", tmp_path / "out.tflite", "--glossary", terms, "--encoding", "gb18030")
    assert [info.glossary for info in infos] == [{"Hund": "猎犬"}]


@pytest.mark.parametrize("glossary", ["absent.csv", {"Hund": ""}, {"Hund": "dog " * 10**5}])
def test_a_bad_glossary_is_refused_before_the_work_starts(model, tmp_path, monkeypatch, glossary):
    monkeypatch.delattr(publish, "_write")
    with pytest.raises(InputError, match=r"absent\.csv|glossary"):
        model.export(tmp_path / "model.tflite", glossary=glossary)


def test_the_command_prints_a_refusal_without_a_traceback(tmp_path, monkeypatch, caplog):
    def refuse(*arguments):
        raise verification.VerificationError("It differs.")

    monkeypatch.setattr(publish, "_write", refuse)
    result = command("--out", tmp_path / "model.tflite")
    assert (result.exit_code, type(result.exception), result.stdout) == (1, SystemExit, "")
    errors = [record for record in caplog.records if record.levelname == "ERROR"]
    assert [(error.getMessage(), error.exc_info) for error in errors] == [("It differs.", None)]
