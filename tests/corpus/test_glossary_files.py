import dataclasses
import os
from pathlib import Path

import pytest

from kerasnmt.corpus.glossary_files import read_terms
from kerasnmt.errors import InputError
from kerasnmt.translating.translator import Translator
from tests.fake_engines import INFO, Export

TBX_2008 = """<?xml version="1.0" encoding="UTF-8"?>
<!DOCTYPE martif SYSTEM "TBXcoreStructV02.dtd">
<martif type="TBX"><text><body>
<termEntry>
  <langSet xml:lang="fr"><tig><term>chien</term></tig></langSet>
  <langSet xml:lang="en-US">
    <tig><term>cur</term>
      <termNote type="administrativeStatus">deprecatedTerm-admn-sts</termNote></tig>
    <ntig><termGrp><term>dog</term></termGrp></ntig>
    <tig><term>hound</term></tig>
  </langSet>
  <langSet xml:lang="de"><tig><term>Hund</term></tig>
    <tig><term><hi>Köter</hi></term></tig></langSet>
</termEntry>
<termEntry><langSet xml:lang="de"><tig><term>Katze</term></tig></langSet></termEntry>
</body></text></martif>
"""
TBX_2019 = """<tbx xmlns="urn:iso:std:iso:30042:ed-2" style="dca"><text><body><conceptEntry>
  <langSec xml:lang="de">
    <termSec><term>Hund</term></termSec><termSec><term>Köter</term></termSec>
  </langSec>
  <langSec xml:lang="en"><termSec><term>dog</term></termSec></langSec>
</conceptEntry></body></text></tbx>
"""


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.tsv", "Hund\tdog\nKöter\tdog\nHund\thound\n"),
        ("terms.csv", "\ufeffEnglish;German;Note\r\ndog;Hund;a pet\r\n\r\ndog;Köter;rude\r\n"),
        ("terms.csv", "source,target\nHund : Köter [rude],dog [a pet] : hound\n"),
        ("terms.tbx", TBX_2008),
        ("terms.xml", TBX_2019),
    ],
    ids=["TSV", "CSV from a spreadsheet", "choices in a cell", "TBX 2008", "TBX 2019"],
)
def test_every_format_gives_each_term_its_first_translation(tmp_path, name, content):
    (tmp_path / name).write_bytes(content.encode())
    assert read_terms(tmp_path / name, INFO) == {"Hund": "dog", "Köter": "dog"}


@pytest.mark.parametrize(
    ("content", "message"),
    [
        (None, "no such glossary"),
        (TBX_2019.replace('"de"', '"fr"'), "found no language 'de' among: fr, en"),
        (TBX_2019[:-20], "is not valid XML"),
        ("<tbx/>", "has no termEntry"),
        ('<!DOCTYPE tbx [<!ENTITY a "b">]>' + TBX_2019.replace("dog", "&a;"), "never expanded"),
    ],
    ids=["missing", "other languages", "cut short", "empty", "entity"],
)
def test_a_bad_file_is_named_with_the_cause(tmp_path, content, message):
    if content:
        (tmp_path / "terms.tbx").write_text(content, encoding="utf-8")
    with pytest.raises(InputError, match=f"terms.tbx.*{message}"):
        Translator(Export(), tmp_path / "terms.tbx")


@pytest.mark.skipif("KERASNMT_DATA" not in os.environ, reason="needs the TICO-19 term list")
def test_the_tico_list_is_read_in_both_directions():
    path = Path(os.environ["KERASNMT_DATA"]) / "formats/tico19-terms.g_en_zh-CN.csv"
    forward = read_terms(path, dataclasses.replace(INFO, source="en", target="zh"))
    backward = read_terms(path, dataclasses.replace(INFO, source="zh", target="en"))
    assert forward["contagious"] == "可传染"
    assert backward["有传染性"] == "contagious"
    assert not any("[" in text or " : " in text for text in forward.values())


def terms_in(tmp_path, name, content):
    (tmp_path / name).write_text(content, encoding="utf-8")
    return read_terms(tmp_path / name, INFO)


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.csv", "English term,German term\ndog,Hund\npuss,Katze\n"),
        ("terms.txt", "Hund\tdog\ta note\nKatze\tpuss\n"),
        ("terms.txt", "# Glossary in tab-separated format\nKatze\tpuss\nHund\tdog\ta, b\tc\n"),
        ("terms.csv", "Hund,dog,noun\nKatze,puss,noun\n"),
        ("terms.csv", "Hund,dog\nKatze,puss\nMüller, Hans,Miller\nKuh,\n"),
    ],
)
def test_headers_and_comments(tmp_path, name, content):
    assert terms_in(tmp_path, name, content) == {"Hund": "dog", "Katze": "puss"}


@pytest.mark.parametrize(
    "pair",
    [
        ("Maßstab 1 : 100", "scale 1 : 100"),
        ("Maßstab 1 : 100", "1/100 scale"),
        ("Hinweis : wichtig", "Note: important"),
        ("Alien : Romulus", "Alien : Romulus"),
    ],
)
def test_a_colon_inside_a_term_stays(tmp_path, pair):
    assert terms_in(tmp_path, "terms.tsv", "\t".join(pair)) == dict([pair])


@pytest.mark.parametrize("name", ["names.txt", "names.csv", "names"])
@pytest.mark.parametrize("header", ["", "Name\n", "\ufeffGerman\r\n", "# Our products\n\n"])
def test_one_column_is_names_to_keep(tmp_path, name, header):
    names = ["Borussia Dortmund", "Acme, Inc.", "Writer", "4711"]
    assert terms_in(tmp_path, name, header + "\n".join(names)) == {one: one for one in names}


def test_names_may_stand_among_terms(tmp_path):
    found = terms_in(tmp_path, "terms.txt", "Acme\nWriter\nHund\tdog\nKuh\t\nCalc\n")
    assert found == {"Acme": "Acme", "Writer": "Writer", "Hund": "dog", "Calc": "Calc"}


@pytest.mark.parametrize(
    "note",
    [
        '<termNote type="administrativeStatus">preferredTerm-admn-sts</termNote>',
        '<termNote type="normativeAuthorization">preferredTerm</termNote>',
        '<descrip type="Status">Preferred</descrip>',
    ],
)
def test_the_preferred_term_wins_wherever_it_stands(tmp_path, note):
    content = TBX_2008.replace("<term>hound</term>", f"<term>hound</term>{note}")
    assert terms_in(tmp_path, "terms.tbx", content) == {"Hund": "hound", "Köter": "hound"}


@pytest.mark.parametrize("cell", ['"a\tmouse"', "a\tmouse"])
def test_a_tab_in_a_cell_does_not_make_a_csv_file_tsv(write, cell):
    path = write("terms.csv", f"de,en\nHund,dog\nMaus,{cell}\n")
    assert read_terms(path, INFO) == {"Hund": "dog", "Maus": "a mouse"}
