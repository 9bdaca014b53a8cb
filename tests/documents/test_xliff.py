import os
from pathlib import Path

import pytest
from lxml import etree

from kerasnmt import InputError

# Debian's php-symfony-translation has OASIS's schemas.
SCHEMAS = Path(
    os.environ.get(
        "XLIFF_SCHEMAS", "/usr/share/php/Symfony/Component/Translation/Resources/schemas"
    )
)
OLD = """<?xml version='1.0'?>
<xliff version="1.2" xmlns="urn:oasis:names:tc:xliff:document:1.2">
  <file original="a" datatype='plaintext' source-language="en-US"><body>
    <trans-unit id="1">
      <source> A <g id="1">dog</g> &amp; <x id="2"/>&#8230;</source>
      <note>dog</note>
    </trans-unit>
    <trans-unit id="2"><source>dog</source><target>Köter</target></trans-unit>
    <group translate="no"><trans-unit id="3"><source>dog</source></trans-unit></group>
    <trans-unit id="4"><source>cat</source><target state="new">cat</target></trans-unit>
    <trans-unit id="5"><source>A <bpt id="1">&lt;dog></bpt>cat<ept id="1">&lt;/dog></ept></source>
      <target/></trans-unit>
    <trans-unit id="6"><source>dog. cat.</source>
      <seg-source><mrk mtype="seg" mid="1">dog.</mrk> <mrk mtype="seg" mid="2">cat.</mrk>\
</seg-source>
      <target><mrk mtype="seg" mid="1">Köter.</mrk> <mrk mtype="seg" mid="2"/></target>
    </trans-unit>
  </body></file>
</xliff>
"""
NEW = """<xliff version="2.0" xmlns="urn:oasis:names:tc:xliff:document:2.0" srcLang="en">
<file id="f"><unit id="1">
<segment><source>A <pc id="1">dog</pc> <ph id="2"/>.</source></segment>
<ignorable><source> </source></ignorable>
<segment state="final"><source>cat</source><target>Kater</target></segment>
</unit><unit id="2" translate="no"><segment><source>dog</source></segment></unit></file></xliff>"""
MARK = 'state="needs-review-translation" state-qualifier="mt-suggestion"'


def test_version_1_gains_targets_and_loses_nothing(run):
    expected = (
        OLD.replace('"en-US"', '"en-US" target-language="de"')
        .replace(
            "<note>",
            f'<target {MARK}> A <g id="1">Hund</g> &amp; <x id="2"/>&#8230;</target>\n      <note>',
        )
        .replace('<target state="new">cat', f"<target {MARK}>Katze")
        .replace(
            "<target/>",
            f'<target {MARK}>A <bpt id="1">&lt;dog></bpt>Katze<ept id="1">&lt;/dog></ept></target>',
        )
        .replace("<target><mrk", f"<target {MARK}><mrk")
        .replace('mid="2"/>', 'mid="2">Katze.</mrk>')
    )
    assert run("a.xlf", OLD) == expected
    assert str(run.report) == "2 kept, 0 reused, 4 translated, 0 left"


def test_version_2_marks_its_segments(run):
    text = run("a.xliff", NEW)
    assert 'srcLang="en" trgLang="de"' in text
    assert (
        '<segment state="initial" subState="kerasnmt:needs-review"><source>A <pc id="1">dog</pc> '
        '<ph id="2"/>.</source><target>A <pc id="1">Hund</pc> <ph id="2"/>.</target></segment>'
    ) in text
    assert text.count("<target") == 2


@pytest.mark.parametrize("source", [OLD, NEW])
def test_a_second_run_changes_nothing(run, source):
    text = run("a.xlf", source, str)
    assert run("a.xlf", text) == text


@pytest.mark.skipif(not SCHEMAS.is_dir(), reason="needs the schemas")
@pytest.mark.parametrize(("source", "name"), [(OLD, "1.2-strict"), (NEW, "2.0")])
def test_the_result_is_valid_against_its_schema(run, source, name):
    schema = etree.parse(SCHEMAS / f"xliff-core-{name}.xsd")
    for imported in schema.iterfind("{*}import"):
        imported.set("schemaLocation", (SCHEMAS / "xml.xsd").as_uri())
    etree.XMLSchema(schema).assertValid(etree.fromstring(run("a.xlf", source).encode()))
    assert run.report.translated


def test_another_language_is_refused(run):
    with pytest.raises(InputError, match=r"from fr, but the model translates from en into de"):
        run("a.xlf", NEW.replace('"en"', '"fr"'))


def test_a_malformed_file_gets_its_line(run):
    with pytest.raises(InputError, match=r"a\.xlf, line 6: is not valid XML"):
        run("a.xlf", OLD.replace("</note>", "</not>"))


def test_an_entity_is_carried_and_never_expanded(run, tmp_path):
    (secret := tmp_path / "other.txt").write_text("unrelated")
    doctype = f'<!DOCTYPE xliff [<!ENTITY e SYSTEM "{secret.as_uri()}">]>'
    text = run("a.xlf", doctype + NEW.replace("A <pc", "&e; <pc"))
    assert "<target>&e; <pc" in text
    assert "unrelated" not in text


def units(*pairs):
    body = "".join(
        f'\n  <trans-unit id="{key}"><source>{source}</source>{target}</trans-unit>'
        for key, source, target in pairs
    )
    return f'<xliff version="1.2"><file source-language="en"><body>{body}\n</body></file></xliff>'


def targets(text):
    return {one.getparent().get("id"): one.text for one in etree.fromstring(text).iter("target")}


def test_an_existing_file_keeps_its_work_and_gains_the_rest(run):
    mine = "<target>Köter</target>"
    existing = units((1, "dog", mine), (2, "old", ""), (3, "hound", mine), (9, "own", mine))
    source = units((1, "dog", ""), (2, "cat", ""), (3, "fox", ""), (4, "file", ""))
    text = run("a.xlf", source, existing=existing)
    assert targets(text) == {"1": "Köter", "2": "Katze", "3": "Köter", "9": "Köter", "4": "Datei"}
    assert str(run.report) == "3 kept, 0 reused, 2 translated, 1 left"


def test_version_2_is_merged_too_but_not_into_version_1(run):
    added = NEW.replace(
        "</file>", '<unit id="3"><segment><source>file</source></segment></unit></file>'
    )
    text = run("a.xlf", added, existing=NEW.replace("Kater", "Mieze"))
    assert [word in text for word in ("Mieze", "Kater", "Datei")] == [True, False, True]
    with pytest.raises(InputError, match="another version of XLIFF"):
        run("a.xlf", NEW, existing=OLD)


def test_symfonys_blank_is_filled_and_its_ranges_stay(run):
    ranges = "{0} no dog|[1,3] dog|]3,Inf[ cat"
    text = run("a.xlf", units((1, "cat", "<target>__cat</target>"), (2, ranges, "")), str.upper)
    assert targets(text) == {"1": "CAT", "2": "{0} NO DOG|[1,3] DOG|]3,Inf[ CAT"}
