import dataclasses
import random
import re
import unicodedata
from xml.etree import ElementTree

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kerasnmt.engines.protocol import Alignment
from kerasnmt.text.normalize import normalize
from kerasnmt.text.spans import protect_pair
from kerasnmt.translating.translator import Translator
from tests.fake_engines import Export

seeded = settings(derandomize=True, deadline=None, max_examples=120, database=None)
WORDS = [
    "Hund ",
    "läuft ",
    "KATZE ",
    "Ende. ",
    "so, ",
    "好。",
    "7 ",
    " ",
    "&amp;",
    "&auml;",
    "<x/>",
]
STRAYS = ["„", "“", '"', "(", ")", "*", "**", "[", "]", "_", " | ", "\n", "<br/>"]


def nested(leaves, pairs):
    def wrap(inner):
        return st.tuples(st.sampled_from(pairs), st.lists(inner, max_size=5).map("".join))

    trees = st.recursive(
        st.sampled_from(leaves), lambda inner: wrap(inner).map(lambda one: one[1].join(one[0]))
    )
    return st.lists(trees, max_size=6).map("".join)


class Wild(Export):
    """Shuffles and drops words, invents marks, and attends at random or gives no alignment."""

    def hypothesis(self, source, _):
        chance = random.Random(source)
        words = [word for word in [*source.split(" "), "<", "&"] if chance.random() < 0.6]
        chance.shuffle(words)
        found = super().hypothesis(source, " ".join(words))
        old = found.alignment
        weights = old.weights.copy()
        weights.flat = [chance.random() ** 8 for _ in range(weights.size)]
        alignment = Alignment(weights, old.source_ends, old.target_ends)
        return dataclasses.replace(found, alignment=alignment if chance.random() < 0.7 else None)


def parents(markup):
    """Each element with its parent. Parsing fails unless the markup is well-formed."""
    root = ElementTree.fromstring(f"<root>{markup.replace('&auml;', 'ä')}</root>")
    return sorted(
        (outer.tag, inner.tag) for outer in root.iter() for inner in outer if inner.tag != "x"
    )


TAGS = [("<b>", "</b>"), ("<i>", "</i>"), ('<a href="a>b">', "</a>"), ("<p>", "</p>")]


@seeded
@given(nested(WORDS + STRAYS, TAGS), st.booleans(), st.integers(2, 30))
def test_well_formed_markup_stays_so_whatever_the_model_does(text, target_spaces, most):
    text = "<x/>" + text.replace("\n", "\n<x/>")  # a line with no markup may gain any character
    engine = Wild(target_spaces=target_spaces, max_source_pieces=most)
    [translation] = Translator(engine).translate([text])
    assert len(parents(translation.text)) == len(parents(text))
    assert translation.text.count("<x/>") == text.count("<x/>")


@seeded
@given(nested(["hund ", "läuft ", "enden. "], [("<b>", "</b> "), ("<g>", "</g> "), ("[", "](u) ")]))
def test_a_word_for_word_model_gives_each_pair_its_own_words(text):
    def spaceless(markup):
        return markup.replace(" ", "")

    engine = Export(lambda sentence: sentence.replace("nd", "nt").replace("ä", "ö"))
    assert spaceless(Translator(engine).translate([text])[0].text) == spaceless(
        engine.rewrite(text)
    )


@pytest.mark.parametrize(
    "unit",
    [
        "<b>",
        "<b>a ",
        "(",
        "„a ",
        "*a ",
        "[a]( ",
        "a. ",
        ". ",
        "{a,plural,b{",
        "A ",
        "a/",
        "_",
        "!",
        "+-",
    ],
)
def test_a_long_run_of_marks_loses_nothing(unit):
    text = (unit * 2000).strip()
    [translation] = Translator(Export()).translate([text])
    assert translation.text.replace(" ", "") == text.replace(" ", "")


def test_a_long_run_of_combining_marks_is_composed_as_usual():
    text = "e" + "\u0301\u0316\u0f73" * 600 + " u\u0308"
    assert normalize(text) == unicodedata.normalize("NFC", text)


def test_training_pairs_lose_what_hosts_never_send():
    assert protect_pair("Save _As", "另存为(_A)") == ("Save As", "另存为")
    assert protect_pair("~File", "Da~tei") == ("File", "Datei")
    assert protect_pair("Mäd\u00adchen\u00a0!", "fille\u00a0!") == ("Mädchen !", "fille\u00a0!")
    assert protect_pair("my_name is", "my_name ist") == ("my_name is", "my_name ist")


def test_no_translation_starts_with_a_space_or_doubles_one():
    [translation] = Translator(Export(lambda _: " a  b ")).translate(["Hund. Katze."])
    assert not re.search("^ |  | $", translation.text)
