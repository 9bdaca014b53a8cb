import io
import shutil
import subprocess

import pytest
from babel.messages.pofile import read_po

from kerasnmt import InputError

HEADER = """msgid ""
msgstr ""
"Language: de\\n"
"Content-Type: text/plain; charset=UTF-8\\n"
"Plural-Forms: nplurals=2; plural=(n != 1);\\n"

"""
PLURALS = """#, c-format
msgid "One file"
msgid_plural "%d files"
msgstr[0] ""
msgstr[1] ""

msgid "%d file"
msgid_plural "%d more files"
msgstr[0] ""
msgstr[1] ""
"""


def entry(source, flags=""):
    return f'{HEADER}{flags}msgid "{source}"\nmsgstr ""\n'


def strings(text):
    return [message.string for message in read_po(io.StringIO(text)) if message.id]


def test_only_empty_entries_change_and_each_becomes_fuzzy(run):
    source = HEADER + (
        '# note\n#: a.c:1\n#, c-format\nmsgctxt ""\n"menu"\nmsgid " Open \\"%s\\"\\n"\n'
        'msgstr ""\n\n'
        'msgid   "dog"\nmsgstr ""\n"Kö"\n"ter"\n\n#, fuzzy\nmsgid "cat"\nmsgstr "Kater"\n\n'
        '#| msgid "old"\nmsgid "a\\tdog"\nmsgstr ""\n\n#~ msgid "gone"\n#~ msgstr ""\n'
    )
    expected = (
        source.replace("#, c-format", "#, fuzzy, c-format")
        .replace('\\n"\nmsgstr ""', '\\n"\nmsgstr " Öffnen \\"%s\\"\\n"')
        .replace("#| msgid", "#, fuzzy\n#| msgid")
        .replace('tdog"\nmsgstr ""', 'tdog"\nmsgstr "a\\tHund"')
    )
    assert run("de.po", source) == expected
    assert str(run.report) == "2 kept, 0 reused, 2 translated, 0 left"


@pytest.mark.parametrize(
    ("target", "expected"),
    [
        ("de", [("Eine Datei", "%d Dateien"), ("%d Datei", "%d more Dateien")]),
        ("zh", [("%d Dateien",), ("%d more Dateien",)]),
        ("ru", [("%d Dateien",) * 3, ("%d Datei", "%d more Dateien", "%d more Dateien")]),
    ],
)
def test_a_template_gets_a_header_and_the_forms_of_its_language(run, target, expected):
    text = run("app.pot", PLURALS, target=target)
    assert strings(text) == expected
    assert f'"Language: {target}\\n"' in text


@pytest.mark.skipif(not shutil.which("msgfmt"), reason="needs gettext")
@pytest.mark.parametrize("target", ["de", "zh", "ru", "ar", "fr"])
def test_msgfmt_accepts_the_filled_entries(run, target):
    odd = '\n#, c-format\nmsgid "odd %2$s of %1$d\\n"\nmsgstr ""\n'
    run("app.pot", PLURALS + odd, lambda text: text.replace("odd", '"it\'s"'), target=target)
    command = ["msgfmt", "--check", "--use-fuzzy", "--output-file=-", run.out]
    assert subprocess.run(command, capture_output=True).returncode == 0
    assert run.report.translated == 3


@pytest.mark.parametrize(
    ("source", "rewrite", "reason"),
    [
        ("%s has %d dogs", lambda text: " ".join(reversed(text.split())), "places"),
        ("%d dogs", lambda text: text + " 5 % mehr", "added a %"),
        ("a dog", lambda text: "ein %s Hund", "placeholders"),
        ("a {name} dog", lambda text: text.replace("dog", "Hund {"), "added a {"),
    ],
)
def test_a_translation_with_other_placeholders_is_left(run, source, rewrite, reason):
    assert run("de.po", entry(source), rewrite) == entry(source)
    assert reason in run.report.entries[0].reason


def test_a_format_string_is_judged_as_msgfmt_reads_it(run):
    source = entry("100% dog", "#, c-format\n")
    assert run("de.po", source) == source


def test_numbered_placeholders_may_change_places(run):
    text = run("de.po", entry("%1$s has %2$d"), lambda text: " ".join(reversed(text.split())))
    assert strings(text) == ["%2$d has %1$s"]


def test_placeholders_that_the_model_does_not_know_arrive(run, model):
    translator = model(str.lower, span_pattern=r"\{[0-9]+\}")
    text = run("de.po", entry("Ask %PRODUCTNAME For $(ARG1) Or $Name$"), translator=translator)
    assert strings(text)[0].split()[1::2] == ["%PRODUCTNAME", "$(ARG1)", "$Name$"]


def test_an_underscore_in_a_word_is_an_accelerator_where_the_catalog_has_such(run):
    assert strings(run("de.po", entry("a fi_le"))) == ["a fi_le"]
    found = strings(run("de.po", entry("a fi_le") + '\nmsgid "_Open"\nmsgstr ""\n'))
    assert [text.replace("_", "") for text in found] == ["a Datei", "Öffnen"]
    assert [text.count("_") for text in found] == [1, 1]


def test_escapes_that_are_rare_stay(run):
    assert 'msgstr "a \\033[1mHund"' in run("de.po", entry("a \\033[1mdog"))


def test_another_charset_becomes_utf8(run):
    source = entry("Open").replace("UTF-8", "ISO-8859-1") + '\nmsgid "x"\nmsgstr "ß"\n'
    text = run("de.po", source.encode("latin-1"))
    assert strings(text) == ["Öffnen", "ß"]
    assert "charset=UTF-8" in text


def test_another_language_is_refused_with_both_names(run):
    with pytest.raises(InputError, match=r"into fr_CA, but the model .* from en into de"):
        run("fr.po", entry("dog").replace("Language: de", "Language: fr_CA"))
    assert not run.out.exists()


@pytest.mark.parametrize("broken", ['msgid "a\nmsgstr ""', 'msgid "a"b"\nmsgstr ""', "nonsense"])
def test_a_malformed_file_gets_its_line(run, broken):
    with pytest.raises(InputError, match=r"de\.po, line 7: is not a valid PO file"):
        run("de.po", HEADER + broken)


def test_bytes_that_are_written_as_escapes_survive_the_change_of_charset(run):
    source = (
        entry("dog").replace("UTF-8", "KOI8-R") + '\nmsgid "yes"\nmsgstr "\\304\\xc1 \\\\304"\n'
    )
    assert strings(run("de.po", source)) == ["Hund", "да \\304"]


def test_an_existing_file_keeps_its_work_and_gains_the_rest(run):
    existing = HEADER + (
        '# mine\nmsgid "dog"\nmsgstr "Köter"\n\nmsgid "own"\nmsgstr "eigen"\n\n'
        '# why\nmsgid "fox"\nmsgstr ""\n\n#~ msgid "file"\n#~ msgstr ""\n#~ "Akte"\n'
    )
    sources = {"dog": "Wauwau", "cat": "", "fox": "Fuchs", "file": ""}
    source = "".join(f'msgid "{key}"\nmsgstr "{text}"\n\n' for key, text in sources.items())
    text = run("de.po", source, existing=existing)
    assert strings(text) == ["Köter", "eigen", "Fuchs", "Akte", "Katze"]
    assert text.count("fuzzy") == text.count("# why") == text.count("# mine") == 1
    assert run("de.po", source, existing=text) == text


def test_an_existing_file_of_another_language_is_refused(run):
    with pytest.raises(InputError, match=r"out.de\.po: is to be translated into fr"):
        run("de.po", entry("dog"), existing=HEADER.replace(": de", ": fr"))


@pytest.mark.parametrize("msgid", ["translator credits", "translator-credits", "Your names"])
def test_credits_are_not_translated(run, msgid):
    assert run("de.po", entry(msgid), str.upper) == entry(msgid)
