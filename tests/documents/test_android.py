import re
import shutil
import subprocess

import pytest

from kerasnmt import InputError
from kerasnmt.documents.filling import translate_file
from tests.documents.trees import read, write

NOTE = "<!-- needs review: machine translation -->"
STRINGS = r"""<?xml version="1.0" encoding="utf-8"?>
<resources xmlns:xliff="urn:oasis:names:tc:xliff:document:1.2">
    <string name="name" translatable="false">dog</string>
    <!-- A menu item -->
    <string name="open">Open <b>it\'s file</b> <xliff:g id="n">%1$s</xliff:g>\u2026</string>
    <string name="spaced">" dog  cat "</string> <!-- keep the spaces -->
    <string name="html"><![CDATA[A <a href="x">dog</a> & cat]]></string>
    <string name="link">@string/open</string>
    <plurals name="files">
        <item quantity="one">%d file</item>
        <item quantity="other">%d files</item>
    </plurals>
    <string-array name="pets"><item>dog</item><item>@string/open</item></string-array>
</resources>
"""


def test_only_translated_strings_are_written_and_each_is_marked(run):
    text = run("strings.xml", STRINGS)
    expected = STRINGS.replace("Open <b>it\\'s file", "Öffnen <b>it\\'s Datei")
    for old, new in [
        ('\n    <string name="name" translatable="false">dog</string>', ""),
        ('\n    <string name="link">@string/open</string>', ""),
        (" dog  cat", " Hund  Katze"),
        ("dog</a> & cat", "Hund</a> & Katze"),
        ("%d file<", "%d Datei<"),
        ("%d files", "%d Dateien"),
        ("<item>dog", "<item>Hund"),
    ]:
        expected = expected.replace(old, new)
    assert text.replace(f"{NOTE}\n    ", "") == expected
    assert text.count(NOTE) == run.report.translated == 5


@pytest.mark.parametrize(
    ("target", "quantities"), [("zh", ["other"]), ("pl", ["one", "few", "many", "other"])]
)
def test_plurals_get_the_quantities_of_the_language(run, target, quantities):
    assert re.findall('quantity="(.*?)"', run("strings.xml", STRINGS, target=target)) == quantities


def test_an_existing_file_keeps_its_strings_and_gains_the_others_in_order(run):
    existing = (
        '<resources>\r\n    <string name="own">Eigen</string>\r\n'
        '    <string name="spaced">Köter</string>\r\n    <string name="html"/>\r\n</resources>'
    )
    text = run("strings.xml", STRINGS, existing=existing)
    assert re.findall(' name="(.*?)"', text) == ["open", "own", "spaced", "html", "files", "pets"]
    assert '    <string name="spaced">Köter</string>\r\n' in text
    assert "xmlns:xliff" in text
    assert run("strings.xml", STRINGS, existing=text) == text
    assert run.report.translated == 0


def test_a_doubtful_string_is_absent_so_that_android_falls_back(run):
    source = '<resources><string name="a">maybe</string></resources>'
    assert run("strings.xml", source, min_confidence=0.5) == "<resources></resources>"


@pytest.mark.skipif(not shutil.which("aapt2"), reason="needs aapt2")
def test_aapt2_reads_back_what_the_model_wrote(run, tmp_path):
    written = '?l\'un "deux" & trois'
    (values := tmp_path / "res" / "values-pl").mkdir(parents=True)
    text = run("strings.xml", STRINGS, lambda text: text.replace("dog", written), target="pl")
    (values / "strings.xml").write_text(text, encoding="utf-8")
    subprocess.run(["aapt2", "compile", values / "strings.xml", "-o", tmp_path], check=True)
    [compiled] = tmp_path.glob("*.flat")
    dump = subprocess.run(["aapt2", "dump", "apc", compiled], capture_output=True, check=True)
    assert f'[ "{written}"' in re.sub(r"\[\s*", "[ ", dump.stdout.decode())


def test_the_folder_of_another_language_is_refused(model, tmp_path):
    (source := tmp_path / "strings.xml").write_text(STRINGS)
    with pytest.raises(InputError, match=r"into zh-rCN, but the model translates from en into de"):
        translate_file(model(), source, tmp_path / "values-zh-rCN" / "strings.xml")


def resources(*lines):
    return "<resources>" + "".join(lines) + "</resources>"


def test_what_a_program_reads_stays_out_of_the_languages_folder(model, tmp_path):
    strings = resources(
        '<color name="c">#fff</color><integer name="i">3</integer><string name="a">dog</string>',
        '<string name="b">cat</string><string name="when">EEE, d MMM yyyy</string>',
        '<string name="pref_key_pet">dog</string>',
        '<string-array name="pet_values"><item>dog</item><item>cat</item></string-array>',
    )
    fixed = resources('<string name="k">dog</string>')
    theirs = resources('<string name="b">Mieze</string>')
    write(tmp_path, {"values/strings.xml": strings, "values/donottranslate-x.xml": fixed})
    write(tmp_path, {"values-de/more.xml": theirs})
    report = translate_file(model(), tmp_path / "values", tmp_path / "values-de")
    written = resources(NOTE, '<string name="a">Hund</string>')
    assert read(tmp_path / "values-de") == {"strings.xml": written, "more.xml": theirs}
    assert (report.kept, report.left, len(report.skipped)) == (3, 3, 1)


def test_an_item_that_is_not_translatable_keeps_its_place(run):
    array = '<array name="a"><item translatable="false">dog</item><item>cat</item></array>'
    assert run("a.xml", resources(array)) == resources(NOTE, array.replace("cat", "Katze"))


@pytest.mark.parametrize(("target", "one"), [("fr", "This Datei"), ("ru", "%d Dateien")])
def test_a_singular_with_no_number_serves_unless_it_would_stand_for_21(run, target, one):
    items = '<item quantity="one">This file</item><item quantity="other">%d files</item>'
    text = run("a.xml", resources(f'<plurals name="p">{items}</plurals>'), target=target)
    assert f'"one">{one}<' in text
