"""The API as LibreTranslate's clients call it."""

import dataclasses

import pytest
import requests
from libretranslatepy import LibreTranslateAPI

from tests.fake_engines import Export, Scorer

DE_EN = {"source": "de", "target": "en"}


def dog(sentence):
    return sentence.replace("Hund", "dog")


def post(address, **fields):
    return requests.post(f"{address}/translate", json=DE_EN | fields)


def test_the_published_client_lists_languages_and_translates(start):
    chinese = Export(lambda _: "狗", source="en", target="zh-Hans")
    client = LibreTranslateAPI(start(Export(dog), chinese, api_key="schlüssel"), "schlüssel")
    assert client.languages() == [
        {"code": "de", "name": "German", "targets": ["en"]},
        {"code": "en", "name": "English", "targets": ["zh-Hans"]},
        {"code": "zh-Hans", "name": "Chinese (Simplified)", "targets": []},
    ]
    assert client.translate("Ein Hund läuft.\nZwei", "de", "en") == "Ein dog läuft.\nZwei"
    assert client.translate("dog", "en-US", "zh") == "狗"


def test_a_list_gives_a_list_in_its_order(start):
    texts = [f"Hund {'a' * (number * 7 % 50 + 1)}" for number in range(120)] + [""]
    assert post(start(Export(dog)), q=texts).json() == {
        "translatedText": [dog(one).capitalize() for one in texts]
    }


@pytest.mark.parametrize(
    "sent",
    [
        {"data": DE_EN | {"q": "Hund 狗"}},
        {"params": DE_EN | {"q": "Hund 狗"}},
        {"files": {key: (None, value) for key, value in (DE_EN | {"q": "Hund 狗"}).items()}},
        {"data": '{"q": "Hund 狗", "source": "de", "target": "en"}'.encode()},
        {"json": DE_EN | {"q": "Hund 狗", "format": None, "api_key": "", "alternatives": 0}},
    ],
)
def test_every_way_to_send_the_fields_gives_one_answer(start, sent):
    response = requests.post(f"{start(Export(dog))}/translate", **sent)
    assert response.json() == {"translatedText": "Dog 狗"}


def test_a_form_that_repeats_q_loses_none(start):
    response = requests.post(f"{start(Export(dog))}/translate", data=DE_EN | {"q": ["Hund", "ja"]})
    assert response.json() == {"translatedText": ["Dog", "ja"]}


def test_alternatives_leave_out_the_translation_itself(start):
    address = start(Scorer(dog))
    assert post(address, q="Hund", alternatives=2).json() == {
        "translatedText": "Dog",
        "alternatives": ["Dog a", "Dog bb"],
    }
    found = post(address, q=["Hund", "ja"], alternatives="1").json()
    assert found["alternatives"] == [["Dog a"], ["ja a"]]


def test_an_export_without_candidates_has_no_alternatives(start):
    found = post(start(Export(dog)), q="Hund", alternatives=3).json()
    assert found == {"translatedText": "Dog", "alternatives": []}


def test_html_keeps_its_markup_and_code_and_escapes_what_the_model_writes(start, caplog):
    caplog.set_level("DEBUG", "kerasnmt")
    address = start(Scorer(lambda sentence: dog(sentence).replace("und ", "& ")))
    markup = '<p class="Hund">Ein <b>Hund</b></p><p>a und b</p><script>Hund()</script>'
    assert post(address, q=[markup], format="html", alternatives=1).json() == {
        "translatedText": [
            '<p class="Hund">Ein <b>dog</b></p><p>a &amp; b</p><script>Hund()</script>'
        ],
        "alternatives": [[]],
    }
    assert "Hund" not in caplog.text


def test_html_with_deeply_nested_plurals_is_refused_before_any_search(start):
    engine = Export()
    text = "{n, plural, other {# " * 16 + "Hunde" + "}}" * 16
    assert post(start(engine), q=text, format="html").status_code == 400
    assert not engine.calls


class Native(Export):
    """Is sure only of sentences that hold its word."""

    def __init__(self, word, **info):
        super().__init__(lambda text: text.replace(word, "dog"), doubtful_sentence=0.5, **info)

    def hypothesis(self, source, target):
        confidence = 0.9 if source != target else 0.1
        return dataclasses.replace(super().hypothesis(source, target), confidence=confidence)


TEXTS = {
    "de": "Der Hund schläft unter dem Tisch.",
    "fr": "Le chien dort sous la table.",
    "en": "The dog is sleeping under the table.",
    "zh-Hans": "狗在桌子下面睡觉。",
}


def test_the_published_client_detects_sources_and_targets(start):
    engines = Export(source="ger"), Export(source="fr", target="zh-CN")
    client = LibreTranslateAPI(start(*engines))
    for code, text in TEXTS.items():
        (found,) = client.detect(text)
        assert found["language"] == code and 50 < found["confidence"] <= 100
    assert client.detect("El perro duerme debajo de la mesa.")[0]["confidence"] < 10
    assert not any(engine.calls for engine in engines)


def test_discourse_detects_finds_both_codes_and_translates(start):
    address = start(Export(lambda _: "狗", source="en", target="zh"))
    found = requests.post(f"{address}/detect", data={"q": TEXTS["en"], "api_key": ""}).json()
    codes = [one["code"] for one in requests.get(f"{address}/languages").json()]
    assert found[0]["language"] in codes and "zh" in codes
    form = {"q": "<p>dog</p>", "source": found[0]["language"], "target": "zh", "format": "html"}
    assert requests.post(f"{address}/translate", data=form).json()["translatedText"] == "<p>狗</p>"


@pytest.mark.parametrize(("q", "status"), [("", 400), ([1], 400), ("a" * 51, 400), ("?", 200)])
def test_detect_checks_its_text(start, q, status):
    address = start(Export(), max_characters=50)
    assert requests.post(f"{address}/detect", json={"q": q}).status_code == status


def test_auto_takes_the_model_from_the_texts_language_into_the_target(start):
    address = start(Native("Hund"), Native("chien", source="fra"), Native("chien", target="zh"))
    found = post(address, q=TEXTS["fr"], source="auto").json()
    assert found["translatedText"] == "Le dog dort sous la table."
    assert found["detectedLanguage"]["language"] == "fr"
    found = post(address, q=[TEXTS["de"], "ja"], source="auto").json()
    assert [one["language"] for one in found["detectedLanguage"]] == ["de", "de"]


def test_with_a_language_that_the_identifier_lacks_the_surest_model_wins(start):
    address = start(Native("Hund"), Native("targh", source="tlh"))
    assert post(address, q="wa targh", source="auto").json() == {
        "translatedText": "wa dog",
        "detectedLanguage": {"language": "tlh", "confidence": 90},
    }
    found = requests.post(f"{address}/detect", json={"q": "Ein Hund"}).json()
    assert found == [{"language": "de", "confidence": 90}]


@pytest.mark.parametrize(
    ("own", "listed", "also"),
    [
        ("eng", ["en"], "en-GB"),
        ("English", ["en"], "eng"),
        ("en_US", ["en"], "en-GB"),
        ("pt_br", ["pt-BR"], "pb"),
        ("pt-PT", ["pt"], "por"),
        ("zh-CN", ["zh-Hans"], "zh"),
        ("zh_TW", ["zh-Hant"], "zt"),
        ("zh", ["zh-Hans", "zh"], "zh-CN"),
        ("tl", ["tl"], "fil"),
        ("iso-date", ["iso-date"], "ISO-date"),
    ],
)
def test_languages_have_libretranslates_codes(start, own, listed, also):
    address = start(Export(dog, target=own))
    german, *others = requests.get(f"{address}/languages").json()
    assert german["targets"] == [one["code"] for one in others] == listed
    for code in (*listed, also):
        assert post(address, q="Hund", target=code).json() == {"translatedText": "Dog"}


def test_varieties_of_one_language_keep_their_regions(start):
    address = start(*(Export(lambda _, c=code: c, target=code) for code in ("fr-CA", "fr")))
    assert requests.get(f"{address}/languages").json()[0]["targets"] == ["fr-CA", "fr"]
    for code in ("fr-CA", "fr"):
        assert post(address, q="hund", target=code).json() == {"translatedText": code}


def test_traditional_chinese_is_read_by_a_plain_zh_model_but_not_written(start):
    address = start(Export(source="zh"), Export(source="en", target="zh"))
    assert post(address, q="狗", source="zh-TW").ok
    assert post(address, q="dog", source="en", target="zh-TW").status_code == 400


def test_weblates_test_is_told_what_it_needs_and_gets_no_copy(start, caplog):
    fields = {"q": ["test"], "source": "en", "target": "de"}
    refused = post(start(Export()), **fields)
    assert refused.status_code == 400
    assert "Weblate saves its settings only if" in refused.json()["error"]
    assert "Weblate" in caplog.text
    german = Export(lambda _: "Prüfung", source="eng", target="deu")
    assert post(start(german), **fields).json() == {"translatedText": ["Prüfung"]}


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({}, "missing q parameter"),
        ({"q": "a", "source": ""}, "missing source parameter"),
        ({"q": ["a", None]}, "list of texts"),
        ({"q": {"a": 1}}, "list of texts"),
        ({"q": "a", "target": ["en"]}, "language codes"),
        ({"q": "a", "target": "fr"}, "de to fr is not supported. There is: de to en."),
        ({"q": "a", "source": "\ud800"}, "is not supported"),
        ({"q": "a", "format": "pdf"}, "pdf format is not supported"),
        ({"q": "a", "alternatives": "many"}, "not a number"),
        ({"q": "a\ud800"}, "surrogate"),
        ({"q": ["a" * 30, "b" * 21]}, "request (51) exceeds text limit (50)"),
        ({"q": [""] * 51}, "exceeds text limit"),
    ],
)
def test_a_bad_field_is_a_400_that_names_it(start, fields, message):
    engine = Export()
    response = post(start(engine, max_characters=50), **fields)
    assert (response.status_code, list(response.json())) == (400, ["error"])
    assert message in response.json()["error"]
    assert not engine.calls
