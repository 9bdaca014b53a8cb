import os
import stat

import pytest

from kerasnmt.documents.filling import translate_file
from tests.documents.trees import read, write


def test_overwrite_keeps_what_people_wrote_in_every_format(model, tmp_path):
    write(tmp_path / "en", {"a.pot": 'msgid "dog"\nmsgstr ""\n', "a.json": '{"a": "dog"}'})
    write(tmp_path / "en", {"a.md": "dog", "b.md": "cat"})
    theirs = {"a.po": 'msgid "dog"\nmsgstr "Köter"\n', "a.json": '{"a": "Köter"}', "a.md": "Köter"}
    write(tmp_path / "de", theirs)
    report = translate_file(model(), tmp_path / "en", tmp_path / "de", overwrite=True)
    found = read(tmp_path / "de")
    assert all(text in found[name] for name, text in theirs.items())
    assert found["b.md"] == "Katze"
    assert [*report.skipped] == [tmp_path / "en" / "a.md"]


def test_no_source_is_written_unless_it_is_named_as_the_output(model, tmp_path):
    write(tmp_path / "en", files := {"a.txt": "dog", "en/a.txt": "cat", "en/b.txt": "cat"})
    (tmp_path / "a.txt").symlink_to(tmp_path / "en" / "a.txt")
    report = translate_file(model(), tmp_path / "en", tmp_path, overwrite=True)
    assert read(tmp_path / "en") == files
    assert len(report.failures) == 3
    translate_file(model(), tmp_path / "en", tmp_path / "en", overwrite=True)
    assert set(read(tmp_path / "en").values()) == {"Hund", "Katze"}


def test_files_for_programs_are_copied_and_counted(model, tmp_path):
    files = {
        "requirements-dev.txt": "dog\ncat\n",
        "requirements/base.txt": "dog\n",
        "pins.txt": "dog==1.0\ncat>=2\nfile\n",
        "package.json": '{"name": "dog"}',
        "tsconfig.app.json": "{// dog\n}",
        "settings.json": '{"pet": "dog", "port": 80}',
        "paths.json": '{"a": "dog/cat.png", "b": "dog.js"}',
        "rows.json": '["dog"]',
    }
    prose = {"app.json": '{"a": "dog"}', "en/app.json": '{"a": "dog", "n": 1}', "a.txt": "dog"}
    write(tmp_path / "in", files | prose)
    report = translate_file(model(), tmp_path / "in", tmp_path / "out")
    translated = {name: text.replace("dog", "Hund") for name, text in prose.items()}
    assert read(tmp_path / "out") == files | translated
    assert {*report.skipped} == {tmp_path / "in" / name for name in files}


@pytest.mark.skipif(os.name != "posix", reason="needs links and modes")
def test_links_are_reported_and_a_private_file_stays_private(model, tmp_path):
    write(tmp_path, {"in/a.txt": "dog", "in/b.png": "", "in/.c.txt": "dog", "far/d.txt": "dog"})
    source, out = tmp_path / "in", tmp_path / "out"
    for name, target in {
        "e.txt": "../far/d.txt",
        "f": "../far",
        "g.txt": "a.txt",
        "h": "h",
    }.items():
        (source / name).symlink_to(target)
    for name in "a.txt", "b.png":
        (source / name).chmod(0o600)
    report = translate_file(model(), source, out)
    assert read(out) == {"a.txt": "Hund", "b.png": "", "g.txt": "Hund"}
    assert {stat.S_IMODE(path.stat().st_mode) for path in out.iterdir()} == {0o600}
    assert sorted(path.name for path in report.skipped) == [".c.txt", "b.png", "e.txt", "f", "h"]


def test_a_folder_that_cannot_be_read_is_a_failure(model, tmp_path, monkeypatch):
    write(tmp_path / "in", {"a.txt": "dog", "locked/b.txt": "dog"})
    scandir = os.scandir

    def refusing(path):  # a mode would not stop root
        if str(path).endswith("locked"):
            raise PermissionError(13, "Permission denied", path)
        return scandir(path)

    monkeypatch.setattr(os, "scandir", refusing)
    report = translate_file(model(), tmp_path / "in", tmp_path / "out")
    assert "cannot be read: Permission denied" in report.failures[tmp_path / "in" / "locked"]
    assert report.translated == 1
