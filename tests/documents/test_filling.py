import dataclasses
import logging
import re

import pytest

from kerasnmt import InputError
from kerasnmt.cli.translate_file import report_rows
from kerasnmt.documents.filling import translate_file
from tests.documents.trees import read, write


def test_a_folder_is_mirrored_and_a_bad_file_stops_no_other(model, tmp_path):
    files = {"a.json": "{", "b/c.txt": "dog", "b/d.png": "dog", ".git/e.txt": "dog", "f.pot": ""}
    write(tmp_path, {**files, "colors.xml": "<resources/>"})
    report = translate_file(model(), tmp_path, tmp_path / "de")
    found = read(tmp_path / "de")
    assert sorted(found) == ["b/c.txt", "b/d.png", "f.po"]
    assert (found["b/c.txt"], found["b/d.png"]) == ("Hund", "dog")
    assert "a.json, line 1" in report.failures[tmp_path / "a.json"]

    translate_file(model(), tmp_path, tmp_path / "de", overwrite=True)
    assert read(tmp_path / "de") == found


def test_no_file_is_replaced_unless_the_user_says_so(model, tmp_path):
    write(tmp_path, files := {"a.txt": "dog", "b.txt": "mine"})
    with pytest.raises(InputError, match=r"is the input.*overwrite=True"):
        translate_file(model(), tmp_path / "a.txt", tmp_path / "." / "a.txt")
    with pytest.raises(InputError, match=r"b\.txt: exists.*overwrite=True"):
        translate_file(model(), tmp_path / "a.txt", tmp_path / "b.txt")
    assert len(translate_file(model(), tmp_path, tmp_path).failures) == 2
    assert read(tmp_path) == files
    translate_file(model(), tmp_path / "a.txt", tmp_path / "a.txt", overwrite=True)
    assert read(tmp_path) == files | {"a.txt": "Hund"}


def test_an_interrupted_run_leaves_the_old_file(run):
    def interrupt(text):
        raise KeyboardInterrupt

    with pytest.raises(KeyboardInterrupt):
        run("a.txt", "dog", interrupt, existing="mine")
    assert read(run.out.parent) == {"a.txt": "mine"}


def test_the_memory_gives_the_commonest_exact_match_with_the_same_placeholders(run, tmp_path):
    rows = ["en\tde", "dog\tKöter", "dog\tWauwau", "dog\tWauwau", "%s file\tAkte", "Cat\tMieze"]
    write(tmp_path, {"pairs.tsv": "\n".join([*rows, "{a} of {b}\t{b}s {a}"])})
    source = '{"a": " dog\\n", "b": "%s file", "c": "cat", "d": "{a} of {b}"}'
    expected = '{"a": " Wauwau\\n", "b": "%s Datei", "c": "Katze", "d": "{b}s {a}"}'
    assert run("en.json", source, memory=tmp_path / "pairs.tsv") == expected
    assert str(run.report) == "0 kept, 2 reused, 2 translated, 0 left"


def test_the_memory_skips_unreviewed_entries(run, tmp_path):
    write(tmp_path, {"de.po": '#, fuzzy\nmsgid "dog"\nmsgstr "Köter"\n'})
    assert run("a.txt", "dog", memory=[tmp_path]) == "Hund"


def test_doubtful_prose_stays_as_it_was(run):
    assert run("a.txt", "dog\n\nA cat. And maybe a dog.", min_confidence=0.5).split("\n\n") == [
        "Hund",
        "A cat. And maybe a dog.",
    ]
    left = run.report.entries[1]
    assert (left.line, left.state, left.confidence) == (3, "left", 0.2)


def test_a_threshold_needs_a_calibrated_model(run, model):
    with pytest.raises(InputError, match="confidence"):
        run("a.txt", "dog", translator=model(doubtful_sentence=None), min_confidence=0.5)


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16"])
def test_a_byte_order_mark_and_crlf_change_no_entry(run, encoding):
    text = run("a.md", "# dog\r\n\r\ncat\r\n".encode(encoding))
    assert text.removeprefix("\ufeff") == "# Hund\r\n\r\nKatze\r\n"


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("a.txt", b"dog\nsch\xf6n", r"a\.txt, line 2: is not utf-8 text.*encoding"),
        ("a.docx", b"PK", r"is not of a kind that can be translated: \.po"),
        ("a.xml", b"<html/>", "the root <html>"),
    ],
)
def test_bad_input_is_named(run, name, data, message):
    with pytest.raises(InputError, match=message):
        run(name, data)


@pytest.mark.parametrize("existing", [None, '{"b": "alt"}'])
def test_an_output_that_changes_during_the_run_is_left_as_it_is(run, existing):
    def edit(text):
        write(run.out.parent, {"en.json": '{"b": "neu"}'})
        return text

    with pytest.raises(InputError, match="changed" if existing else "appeared"):
        run("en.json", '{"a": "dog"}', edit, existing=existing)
    assert read(run.out.parent) == {"en.json": '{"b": "neu"}'}


def test_an_edit_to_a_catalog_that_is_filled_in_place_stays(model, tmp_path):
    write(tmp_path, {"de.po": 'msgid "dog"\nmsgstr ""\n'})
    edited = {"de.po": 'msgid "dog"\nmsgstr "Köter"\n'}
    translator = model(lambda text: write(tmp_path, edited) or text)
    with pytest.raises(InputError, match="changed while"):
        translate_file(translator, tmp_path / "de.po", tmp_path / "de.po", overwrite=True)
    assert read(tmp_path) == edited


def test_untouched_lines_keep_their_ends(run):
    source = 'msgid "a"\r\nmsgstr "b"\n\nmsgid "dog"\nmsgstr ""\r\n\r\nmsgid "c"\nmsgstr "d"\r\n'
    text = run("de.po", source)
    assert 'msgid "a"\r\nmsgstr "b"\n\n#, fuzzy' in text
    assert text.endswith('msgid "dog"\nmsgstr "Hund"\r\n\r\nmsgid "c"\nmsgstr "d"\r\n')
    assert run("a.txt", "dog\r\ncat\nfox\rdog\n") == "Hund\r\nKatze\nfox\rHund\n"


def test_a_byte_order_mark_outranks_the_given_encoding(run):
    assert run("a.txt", "\ufeffé dog".encode(), encoding="cp1252") == "\ufeffé Hund"


def test_the_memory_prefers_the_same_context_and_then_none(run, tmp_path):
    entry = '{}msgid "Open"\nmsgstr "{}"\n\n'.format
    known = [('msgctxt "a"\n', "Auf"), ('msgctxt "b"\n', "Auf"), ('msgctxt "c"\n', "Offen")]
    write(tmp_path, {"de.po": "".join(entry(*one) for one in [*known, ("", "Los")])})
    text = run("a.pot", entry('msgctxt "c"\n', "") + entry('msgctxt "z"\n', ""), memory=tmp_path)
    assert re.findall('msgstr "(.+)"', text) == ["Offen", "Los"]


def test_the_memory_adds_no_line_break(run, tmp_path):
    write(tmp_path, {"de.po": 'msgid "A dog"\nmsgstr "Ein\\n\\nKöter"\n'})
    cue = "1\n00:00:01,000 --> 00:00:02,000\n{}\n".format
    assert run("a.srt", cue("A dog"), memory=tmp_path) == cue("Ein Köter")


@pytest.fixture
def forgetful(model, monkeypatch):
    """Reports the word "fox" as missing."""
    translator = model()
    translate = translator.translate

    def forgetting(texts):
        return [
            dataclasses.replace(
                one, missing=tuple(m.span() for m in re.finditer("fox", one.source))
            )
            for one in translate(texts)
        ]

    monkeypatch.setattr(translator, "translate", forgetting)
    return translator


@pytest.mark.parametrize(
    ("name", "source"),
    [
        ("en.json", '{"a": "cat", "b": "dog, fox"}'),
        ("app.arb", '{"a": "cat", "b": "dog, fox"}'),
        ("a.pot", 'msgid "cat"\nmsgstr ""\n\nmsgid "dog, fox"\nmsgstr ""'),
        ("a.xml", '<resources><string name="a">cat</string><string>dog, fox</string></resources>'),
    ],
)
def test_a_catalogs_entry_that_lost_a_word_is_left_out(run, forgetful, name, source):
    text = run(name, source, translator=forgetful)
    assert "Katze" in text
    assert "Hund" not in text
    assert [entry.missing for entry in run.report.entries if entry.state == "left"] == [("fox",)]


def test_a_documents_doubtful_lines_are_written_and_listed(run, forgetful, caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kerasnmt"), "propagate", True)
    text = run("a.txt", "cat\ndog, fox\nmaybe dog\n", translator=forgetful)
    assert text == "Katze\nHund, fox\nmaybe Hund\n"
    assert list(report_rows(run.report, None)) == ["0 kept, 0 reused, 3 translated, 0 left"]
    assert "a.txt: check the doubtful translation of lines 2 (missing: fox), 3." in caplog.text
