import random
import re

import pytest

import kerasnmt
from kerasnmt.training.augmentation import Augmenter
from kerasnmt.training.encoded import EncodedCorpus
from kerasnmt.training.lexicon import best_translations, mutual_translations

ENGLISH = ["dog", "cat", "bird", "fish", "horse", "cow", "sheep", "pig"]
OTHERS = {
    "de": (["Hund", "Katze", "Vogel", "Fisch", "Pferd", "Kuh", "Schaf", "Schwein"], " ", "."),
    "zh": (list("狗猫鸟鱼马牛羊猪"), "", "。"),
}


@pytest.fixture(scope="module", params=["de-en", "en-zh", "zh-en"])
def varied(request):
    """Varied pairs as (English, other) texts, the placeholders, and the dictionary."""
    source, target = request.param.split("-")
    words, gap, stop = OTHERS[target if source == "en" else source]
    order = 1 if source == "en" else -1
    rng = random.Random(0)
    pairs = []
    for _ in range(400):
        chosen = rng.sample(range(8), 4)
        english = " ".join(ENGLISH[i] for i in chosen) + "."
        pairs.append((english, gap.join(words[i] for i in chosen[::-1]) + stop)[::order])
    corpus = kerasnmt.Corpus(pairs, source, target)
    # With room to spare, so few characters would be joined into pieces of several words.
    config = kerasnmt.TextConfig(vocabulary_size=None if gap else 1, copy_words=False)
    vocabulary = kerasnmt.Vocabulary.learn(corpus, config)
    encoded = EncodedCorpus(corpus, vocabulary)
    ids = Augmenter(encoded, vocabulary)([encoded[i] for i in range(len(encoded))] * 5, rng)
    texts = [tuple(vocabulary.decode(side).lower() for side in pair)[::order] for pair in ids]
    return texts, vocabulary.placeholders, dict(zip(ENGLISH, map(str.lower, words), strict=True))


def test_both_sides_get_the_same_spans(varied):
    texts, placeholders, _ = varied
    seen = set()
    for pair in texts:
        one, other = (sorted(re.findall(rf"[{placeholders}]|\d", side)) for side in pair)
        assert one == other, pair
        seen.update(one)
    assert seen >= {*placeholders, *"0123456789"}


def test_words_that_remain_still_translate_each_other(varied):
    texts, _, dictionary = varied
    for english, other in texts:
        for word, translation in dictionary.items():
            assert (word in english) == (translation in other), (english, other)


def test_single_words_and_fragments_are_added(varied):
    texts, _, dictionary = varied
    assert len(set(texts) & set(dictionary.items())) >= 4
    bare = [other for english, other in texts if " " in english and "." not in english]
    assert len(bare) > 0.03 * len(texts)
    assert not any(other.endswith((".", "。")) for other in bare)


def varied_words(pairs, epochs, rng):
    corpus = kerasnmt.Corpus(pairs, "en", "xx")
    config = kerasnmt.TextConfig(protect_spans=False, copy_words=False)
    vocabulary = kerasnmt.Vocabulary.learn(corpus, config)
    encoded = EncodedCorpus(corpus, vocabulary)
    ids = Augmenter(encoded, vocabulary)([encoded[i] for i in range(len(encoded))] * epochs, rng)
    return [[vocabulary.decode(side).rstrip(".").split() for side in pair] for pair in ids]


def test_phrases_are_cut_only_where_no_word_crosses_the_cut():
    german, rng = OTHERS["de"][0], random.Random(0)
    orders = [rng.sample(range(8), 6) for _ in range(400)]
    pairs = [
        (
            " ".join(ENGLISH[i] for i in order) + ".",
            " ".join(german[order[i]] for i in (0, 2, 1, 3, 4, 5)) + ".",
        )
        for order in orders
    ]
    texts = varied_words(pairs, 3, rng)
    assert {len(source) for source, _ in texts} == {1, 2, 3, 4, 6}
    for source, target in texts:
        assert sorted(german[ENGLISH.index(word)] for word in source) == sorted(target)


def test_a_phrase_keeps_a_word_whose_translation_comes_later():
    """Adjectives follow their nouns. Half are too rare for the lexicon to know."""
    rng, nouns = random.Random(0), dict(zip(ENGLISH, OTHERS["de"][0], strict=True))
    common = {"red": "rouge", "green": "vert", "black": "noir"}
    rare = {f"{a}{b}ish": f"{b}{a}eux" for a in "bcdfghjklmnpqrs" for b in "aeiouy"}
    pairs = []
    for adjective in [*rare, *rng.choices(list(common), k=len(rare))]:
        noun, other = rng.sample(ENGLISH, 2)
        french = f"{nouns[noun]} {(common | rare)[adjective]} {nouns[other]}."
        pairs.append((f"{adjective} {noun} {other}.", french))
    texts = varied_words(pairs, 9, rng)
    short = [(source, target) for source, target in texts if len(source) == 2]
    assert short
    for (adjective, noun), target in short:
        assert target == [nouns[noun], (common | rare)[adjective]]


def test_the_lexicon_keeps_only_mutual_and_frequent_matches():
    pairs = [({"der", "Hund"}, {"the", "dog"}), ({"der", "Mann"}, {"the", "man"})] * 3
    pairs += [({"Köter"}, {"dog"})] * 3 + [({"selten"}, {"rare"}), (set(), {"nothing"})]
    assert mutual_translations(*best_translations(pairs)) == {
        "der": "the",
        "Hund": "dog",
        "Mann": "man",
    }
    assert best_translations([(set(), {"word"})]) == ({}, {})
