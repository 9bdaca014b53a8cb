import json

import pytest

from kerasnmt import InputError


def test_only_the_strings_change(run):
    source = '{ "dog" : {"a":"A dog\\u2026 {{cat}}", "n": 1.50 , "l": ["cat", null]},\n"e": ""}\n'
    expected = source.replace("A dog", "A Hund").replace('"cat"', '"Katze"')
    assert run("en.json", source) == expected


def test_arb_gets_its_locale_and_a_mark_and_keeps_its_descriptions(run):
    source = {"@@locale": "en", "a": "dog", "@a": {"description": "dog"}, "b": "cat", "c": ""}
    mark = {"x-review": "needs review: machine translation"}
    assert [*json.loads(run("app.arb", json.dumps(source))).items()] == [
        ("@@locale", "de"),
        ("a", "Hund"),
        ("@a", {"description": "dog", **mark}),
        ("b", "Katze"),
        ("@b", mark),
        ("c", ""),
    ]


@pytest.mark.parametrize(
    ("target", "branches"),
    [
        ("de", "=0{no Datei} one{# Datei} other{# Dateien}"),
        ("zh", "=0{no Datei} other{# Dateien}"),
        ("pl", "=0{no Datei} one{# Datei} few{# Dateien} many{# Dateien} other{# Dateien}"),
    ],
)
def test_an_icu_plural_gets_the_branches_of_the_language(run, target, branches):
    message = "A dog has {n, plural, =0{no file} one{# file} other{# files}}."
    text = run("app.arb", json.dumps({"a": message}), target=target)
    assert json.loads(text)["a"] == f"A Hund has {{n, plural, {branches}}}."


def test_the_keys_of_a_select_stay_and_an_exact_number_needs_no_twin(run):
    message = "{dog, select, cat {A cat} other {{n, plural, =1{dog} other{{n} files}}}}"
    expected = "{dog, select, cat {A Katze} other {{n, plural, =1{Hund} other{{n} Dateien}}}}"
    assert json.loads(run("en.json", json.dumps({"a": message}))) == {"a": expected}


def test_an_apostrophe_cannot_quote_a_placeholder(run):
    text = run("app.arb", '{"a": "the {name}"}', lambda text: text.replace("the ", "l'"))
    assert json.loads(text)["a"] == "l’{name}"


def test_i18next_gets_a_key_for_each_form(run):
    source = {"f_one": "{{count}} file", "f_other": "{{count}} files", "sex_other": "cat"}
    found = json.loads(run("en.json", json.dumps(source), target="pl"))
    assert [*found] == ["f_one", "f_few", "f_many", "f_other", "sex_other"]
    assert found["f_few"] == "{{count}} Dateien"


def test_chromes_descriptions_are_not_translated(run):
    source = '{"a": {"message": "A dog $WHO$", "description": "dog"}}'
    assert run("messages.json", source) == source.replace("A dog", "A Hund")


def test_an_existing_file_keeps_its_messages_and_its_layout(run):
    source = json.dumps({"a": "dog", "g": {"b": "cat", "c": "file"}, "d": "maybe"}, indent=2)
    existing = json.dumps({"own": "x", "g": {"b": "Kater", "c": ""}}, indent=2)
    expected = {"a": "Hund", "own": "x", "g": {"b": "Kater", "c": "Datei"}}
    text = run("en.json", source, existing=existing, min_confidence=0.5)
    assert text == json.dumps(expected, indent=2)
    assert str(run.report) == "1 kept, 0 reused, 2 translated, 1 left"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('{\n"a": "b",\n"c" "d"}', "line 3: is not valid JSON"),
        ('["a"]', "line 1: is not an object"),
        ("[" * 100_000, "line 1: is nested past"),
        ('{"@@locale": "fr"}', "from fr, but the model translates from en"),
    ],
    ids=range(4),
)
def test_bad_input_is_named(run, text, message):
    with pytest.raises(InputError, match=message):
        run("app.arb", text)
