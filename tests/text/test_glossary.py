import pytest

from kerasnmt.errors import InputError
from kerasnmt.text.glossary import MOST_STORED_BYTES, storable
from kerasnmt.translating.translator import Translator
from tests.fake_engines import INFO, Export


@pytest.mark.parametrize(
    ("terms", "source", "expected"),
    [
        ({"Hund": "hound"}, "Hund, hund und HUND x", "Hound, hound und hound x"),
        ({"Hund": "hound"}, "Hunde und Seehund", "Hunde und Seehund"),
        ({"a b": "SHORT", "b c d": "LONG"}, "x a b c d", "x a LONG"),
        ({"WHO": "世卫组织"}, "who is the WHO", "who is the 世卫组织"),
        ({"apple": "苹果", "Apple": "苹果公司"}, "an Apple apple", "an 苹果公司 苹果"),
        ({"Hund": "first", "hund": "second"}, "ein HUND", "ein first"),
        ({"病例": "case", "确诊病例": "confirmed case"}, "新增确诊病例多", "新增confirmed case多"),
        ({"App": "应用"}, "打开App吧", "打开应用吧"),
        ({"COVID-19": "新冠", "3": "three"}, "on COVID-19 day 3", "on 新冠 day three"),
        ({"{user}": "Anna"}, "Hallo {user}", "Hallo Anna"),
        ({"Hund": "dog"}, "zu https://a.de/Hund und {Hund}", "zu https://a.de/Hund und {Hund}"),
        ({"3": "three"}, "nur 3.5 und 13", "nur 3.5 und 13"),
        ({"Hund": "dog"}, "ein %sHund", "ein %s dog"),
        ({"Ma\u0308dchen  Nr. Eins": "girl"}, "Das Mädchen Nr. Eins lacht", "Das girl lacht"),
        ({"Save": "Ja"}, "Save, SAVE or save", "Ja, Ja or save"),
        ({"Hund": "iDog"}, "EIN HUND BELLT", "EIN iDog BELLT"),
    ],
    ids=[
        "any case",
        "whole words",
        "longest first",
        "capitals only as capitals",
        "exact spelling first",
        "else the first entry",
        "Chinese",
        "Latin inside Chinese",
        "over a number",
        "over a placeholder",
        "not inside a span",
        "not inside a number",
        "beside a span",
        "in normal form and across a stop",
        "a label only with a capital",
        "kept from upper-casing",
    ],
)
def test_terms_are_enforced(terms, source, expected):
    assert Translator(Export(), terms).translate([source])[0].text == expected


def test_a_term_that_the_model_drops_is_put_back_and_reported():
    translator = Translator(Export(lambda _: "The barks."), {"Hund": "hound"})
    [translation] = translator.translate(["Der Hund bellt."])
    assert (translation.text, translation.restored) == ("The hound barks.", ("hound",))


@pytest.mark.parametrize(
    ("own", "is_kept"),
    [
        ("La valise", True),
        ("Valise", True),
        ("Les valises", True),
        ("Dévalise", False),
        ("Sac", False),
    ],
)
def test_the_models_own_sentence_is_kept_if_it_holds_the_term(own, is_kept):
    engine = Export(lambda text: own if "suitcase" in text else "Le \ue000")
    [translation] = Translator(engine, {"suitcase": "valise"}).translate(["The suitcase"])
    assert translation.text == (own if is_kept else "Le valise")


def test_a_term_is_aligned_with_its_translation():
    [translation] = Translator(Export(), {"roter Hund": "fox"}).translate(["Ein roter Hund da"])
    assert translation.alignment.source_ranges == [(0, 3), (4, 14), (15, 17)]
    assert translation.alignment.target_ranges == [(0, 3), (4, 7), (8, 10)]


def test_a_model_without_placeholders_refuses_a_glossary():
    with pytest.raises(InputError, match="protect_spans"):
        Translator(Export(span_pattern="", placeholders=""), {"a": "b"})


@pytest.mark.parametrize("terms", [{"Hund": " "}, {"": "dog"}, {"Hund": None}])
def test_an_entry_with_an_empty_side_is_refused(terms):
    with pytest.raises(InputError, match="needs text on both sides"):
        Translator(Export(), terms)


def test_given_terms_outrank_those_that_an_export_holds():
    engine = Export(glossary={"Hund": "hound", "Katze": "puss"})
    assert (
        Translator(engine, {"hund": "cur"}).translate(["Hund und Katze"])[0].text == "Cur und puss"
    )


def test_an_export_stores_terms_in_normal_form_up_to_its_limit():
    assert storable({" Ba\u0308r ": "bear  cub"}, INFO) == {"Bär": "bear cub"}
    assert storable({"a": "b" * (MOST_STORED_BYTES - 1)}, INFO)
    with pytest.raises(InputError, match="holds up to 262,144"):
        storable({"ä": "b" * (MOST_STORED_BYTES - 1)}, INFO)
