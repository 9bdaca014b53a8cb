"""Search over a scripted model that would rather leave a word out."""

import dataclasses
import itertools
import math

import numpy as np
import pytest
import tensorflow as tf

from kerasnmt import Corpus, Vocabulary
from kerasnmt.search import Decoding, shortlist
from kerasnmt.search.beam import BeamSearch
from kerasnmt.search.coverage import coverage, missing, owing, shares
from kerasnmt.search.source_words import made_up, source_words
from kerasnmt.vocabulary.padding import pad
from kerasnmt.vocabulary.vocabulary import BEGIN, END

NOUNS = {"Hund": "dog", "Katze": "cat", "Vogel": "bird", "Pferd": "horse", "Fisch": "fish"}
VERBS = {"schläft": "sleeps", "läuft": "runs", "frisst": "eats", "springt": "jumps"}
MODES = {"": "", " nicht": " not", " doch": "", " heute": " today"}
ENDS = ["", *".!?;:"]
PAIRS = [
    (f"{noun} {verb}{mode}{end}", f"{NOUNS[noun]} {VERBS[verb]}{MODES[mode]}{end}")
    for noun, verb, mode, end in itertools.product(NOUNS, VERBS, MODES, ENDS)
]


@pytest.fixture(scope="module")
def vocabulary():
    # A word becomes a piece only if other words start with it.
    longer = [("x", f"{word}{end}") for word in ("dog", "cat", "not", "sleeps") for end in "qwkj"]
    return Vocabulary.learn(Corpus(PAIRS + longer, "de", "en", clean=False))


def read(vocabulary, *texts):
    return source_words(vocabulary, pad([vocabulary.encode_source(text) for text in texts]))


def translated(vocabulary, source, penalty):
    """The model gives "dog sleeps" 0.6, and "dog sleeps not" 0.1."""
    script = [{" dog": 1.0}, {" sleeps": 1.0}, {END: 0.6, " not": 0.1, " cat": 0.3}, {END: 1.0}]
    table = np.full((6, vocabulary.target_size), -30, "float32")
    for row, chances in zip(table, script, strict=False):
        for token, chance in chances.items():
            id_ = END if token == END else vocabulary.surfaces.index(token.encode())
            row[id_] = math.log(chance)
    scripted = Decoding(
        lambda _, time: (tf.gather(table, time), time + 1, tf.zeros((4, 1))),
        tf.zeros(1, "int32"),
        None,
    )
    words = read(vocabulary, source)
    account = coverage(vocabulary, words, None)
    decoding = owing(scripted, account, shares(account, words.ids, penalty), 4)
    search = BeamSearch(BEGIN, END, debts=decoding.debts)
    found, chances = search(decoding.step, decoding.state, tf.constant([6]), 6, 1)
    text = vocabulary.decode(found.ids[0, 0, : found.lengths[0, 0]])
    return text, float(found.scores[0, 0]), np.exp(chances[0])


def test_search_prefers_a_translation_that_covers_its_source(vocabulary):
    assert translated(vocabulary, "Hund schläft nicht", 0.0)[0] == "dog sleeps"
    text, score, chances = translated(vocabulary, "Hund schläft nicht", 1.0)
    assert text == "dog sleeps not"
    assert score == pytest.approx(math.log(0.1) / 4, abs=1e-4)
    assert chances[:3] == pytest.approx([1, 1, 0.1], abs=1e-4)


def test_a_word_that_the_corpus_leaves_out_costs_nothing(vocabulary):
    assert translated(vocabulary, "Hund schläft doch", 1.0)[0] == "dog sleeps"


def test_what_stays_unpaid_lowers_the_score(vocabulary):
    text, score, _ = translated(vocabulary, "Hund schläft heute", 1.0)
    uses, pieces = len(PAIRS) / len(MODES), len(vocabulary.encode_source("Hund schläft heute"))
    assert text == "dog sleeps"
    assert score == pytest.approx(math.log(0.6) / 3 - math.log(uses + 1) / (pieces + 1), abs=0.01)


def test_a_shortlist_covers_as_the_whole_vocabulary_does(vocabulary):
    words = read(vocabulary, "Hund schläft nicht", "Qwzx frisst heute!")
    listed = shortlist.shortlist(vocabulary, words, 32)
    whole, part = (np.asarray(coverage(vocabulary, words, x).leaves) for x in (None, listed))
    assert part.min() == 0
    assert np.array_equal(part, np.take_along_axis(whole, np.asarray(listed.ids)[..., None], 1))


@pytest.mark.parametrize(
    ("source", "target", "linked", "lost"),
    [
        ("Hund schläft nicht.", "dog sleeps.", "", "nicht"),
        ("Hund schläft nicht.", "dog sleeps not", "", ""),
        ("Hund schläft doch.", "dog sleeps.", "", ""),
        ("Hund schläft heute.", "dog sleeps now.", "heute", ""),
        ("Hund Qwzx schläft.", "dog sleeps.", "", "Qwzx"),
        ("Hund Qwzx schläft.", "dog Qwzx sleeps.", "", ""),
        ("Hund Qwzx schläft.", "dog cat sleeps.", "Qwzx", ""),
    ],
)
def test_a_word_is_missing_if_nothing_translates_copies_or_links_it(
    vocabulary, source, target, linked, lost
):
    assert reported(vocabulary, source, target, linked) == lost


def reported(vocabulary, source, target, linked="", chance=1.0, costs=None):
    words, ids = read(vocabulary, source), np.int32(vocabulary.encode_source(source))
    account = coverage(vocabulary, words, None)
    uncovered = account.uncovered(np.int32([vocabulary.encode(target)]))
    links = np.isin(ids, vocabulary.encode_source(linked)).astype("float32")[None, None]
    costs = tf.minimum(account.costs, costs or np.inf)
    found = missing(vocabulary, words, costs, uncovered, links, np.float32([[chance]]))
    return vocabulary.decode(ids[np.asarray(found)[0] > 0]).strip()


@pytest.mark.parametrize("cost", [0.1, 0.7])
def test_a_short_text_reports_a_word_that_has_many_translations(vocabulary, cost):
    assert reported(vocabulary, "Hund schläft nicht", "dog sleeps", costs=cost) == "nicht"
    assert reported(vocabulary, "Hund schläft " * 6 + "nicht", "dog sleeps", costs=cost) == ""


def test_a_guess_at_an_unknown_word_is_reported_in_a_short_text(vocabulary):
    assert reported(vocabulary, "Hund Qwzx", "dog cat", "Qwzx", chance=0.4) == "Qwzx"


def test_a_word_of_neither_the_corpus_nor_the_source_is_made_up(vocabulary):
    target = np.int32(vocabulary.encode("Dog sleepz Qwzx today 12!"))
    source = np.int32([vocabulary.encode_source("Hund Qwzx schläft")])
    found = np.asarray(made_up(vocabulary, source, target[None]))[0]
    assert vocabulary.decode(target[found > 0]) == "sleepz"


def test_only_a_first_word_may_ignore_its_capital(vocabulary):
    found = read(vocabulary, "Heute schläft", "schläft Heute")
    assert np.asarray(found.is_rare).tolist() == [[0, 0], [0, 1]]
    assert found.rows[0, 0] == found.rows[1, 1] == vocabulary.encode_source("heute")[0]
    assert dataclasses.replace(vocabulary, capitalised=()).encode_source("Heute") != [
        found.ids[0, 0]
    ]
