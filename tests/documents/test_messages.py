import json

import pytest

from kerasnmt import InputError
from kerasnmt.documents.syntax import changed_symbol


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


def test_the_keys_of_a_select_stay_and_an_exact_number_needs_no_category(run):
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


@pytest.mark.parametrize("target", ["zh", "pl", "fr"])
@pytest.mark.parametrize(
    "source",
    [
        {"tab_one": "Mail", "tab_two": "Calls", "tab_other": "More"},
        {"size": {"one": "Just me", "many": "A crowd", "other": "Ask later"}},
        {"page_one": "Welcome", "page_other": "Turn back"},
    ],
)
def test_keys_that_only_look_like_plurals_come_back(run, source, target):
    assert json.loads(run("en.json", json.dumps(source), target=target)) == source


def test_no_plural_key_is_removed(run):
    source = {"f_zero": "none", "f_one": "a thing", "f_other": "things"}
    assert json.loads(run("en.json", json.dumps(source), target="zh")) == source


@pytest.mark.parametrize(
    ("target", "branches"),
    [
        ("fr", "=1{1 Datei} many{{n} Dateien} other{{n} Dateien}"),
        ("zh", "=1{1 Datei} other{{n} Dateien}"),
        ("ru", "=1{{n} Dateien} few{{n} Dateien} many{{n} Dateien} other{{n} Dateien}"),
    ],
)
def test_to_flutter_an_exact_one_is_the_category_one(run, target, branches):
    message = "{n, plural, =1{1 file} other{{n} files}}"
    text = run("app.arb", json.dumps({"a": message}), target=target)
    assert json.loads(text)["a"] == f"{{n, plural, {branches}}}"


def test_the_last_of_a_repeated_key_counts_and_an_existing_file_keeps_both(run):
    assert run("en.json", '{"a": "cat","a": "dog"}') == '{"a": "Hund"}'
    existing = '{"b": "x","b": "y"}'
    assert run("en.json", '{"b": "cat"}', existing=existing) == existing


def test_notes_stay_whatever_stands_beside_them_but_an_apps_own_description_does_not(run):
    source = '{"a": {"defaultMessage": "A dog", "description": "dog", "start": {"file": "dog"}}}'
    assert run("en.json", source) == source.replace("A dog", "A Hund")
    source = '{"a": {"title": "dog", "message": "dog", "description": "dog"}, "b": "dog"}'
    assert run("en.json", source) == source.replace("dog", "Hund")


@pytest.mark.parametrize(
    "code",
    [":dog", "__dog__", "''{dog}''", "^1", "@dog@", "dog_cat", "dog=cat", "[[dog]]", "--dog"],
)
def test_a_word_that_is_joined_to_symbols_arrives(run, code):
    text = run("en.json", json.dumps({"a": f"A cat has {code} here."}))
    assert json.loads(text) == {"a": f"A Katze has {code} here."}


def test_apples_agreement_goes_around_its_words(run):
    source = '{"a": "A ^[%lld dog](inflect: true)."}'
    assert run("en.json", source) == source.replace("dog", "Hund")


def test_an_apostrophe_is_doubled_where_the_source_doubles_its_own(run):
    text = run(
        "en.json", """{"a": "It''s {0}"}""", lambda text: text.replace("It's", "C'est l'ami")
    )
    assert json.loads(text)["a"] == "C''est l''ami {0}"


@pytest.mark.parametrize("symbol", "^=$@|")
def test_an_entry_that_would_gain_or_lose_a_symbol_is_left(run, symbol):
    assert run("en.json", '{"a": "a dog"}', lambda _: f"ein {symbol} Hund") == "{}"
    assert f"added a {symbol}" in run.report.entries[0].reason
    assert f"dropped a {symbol}" in changed_symbol(f"a {symbol} dog", "ein Hund")


def test_plurals_inside_one_another_have_a_limit(run):
    def nested(depth):
        return json.dumps({"a": "{n, plural, other {# " * depth + "dog" + "}}" * depth})

    assert run("en.json", nested(3)).count("Hund") == 2**3
    with pytest.raises(InputError, match="line 1: is past the limit of 3 plurals"):
        run("en.json", nested(4))
