import random
import re

import pytest

import kerasnmt
from kerasnmt.training.augmentation import Augmenter
from kerasnmt.training.encoded import EncodedCorpus
from kerasnmt.training.phrases import Frames, phrases
from kerasnmt.training.word_links import WordAligner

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
    return [[re.findall(r"\w+", vocabulary.decode(side)) for side in pair] for pair in ids]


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
    assert {len(source) for source, _ in texts} == {1, 2, 3, 4, 6, 12}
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


def spaced(*texts):
    return tuple(re.findall(r" ?\w+|\S", f" {text}") for text in texts)


@pytest.fixture(scope="module")
def aligner():
    nouns = {"car": "voiture", "house": "maison", "rose": "fleur", "potato": "pomme terre"}
    colours = {"red": "rouge", "green": "verte", "black": "noire"}
    verbs = {"see": "vois", "want": "veux", "paint": "peins"}
    sample = [
        spaced(f"I {verb} a {colour} {noun}.", f"Je {verbs[verb]} une {nouns[noun]} {french}.")
        for verb in verbs
        for colour, french in colours.items()
        for noun in nouns
    ]
    sample += [spaced(f"I {verb}.", f"Je {french}.") for verb, french in verbs.items()] * 5
    sample += [spaced(f"a {noun}", f"une {french}") for noun, french in nouns.items()] * 5
    sample += [spaced(*pair) for pair in (*nouns.items(), *verbs.items())] * 5
    return WordAligner(sample)


def cut(aligner, *texts):
    sides = spaced(*texts)
    found = phrases(sides, aligner(sides).all, aligner)
    return dict(tuple("".join(side).strip() for side in phrase) for phrase in found)


def test_words_that_change_places_make_one_phrase(aligner):
    found = cut(aligner, "I want a red car.", "Je veux une voiture rouge.")
    assert found["red car"] == "voiture rouge"
    assert "a red" not in found


def test_a_word_keeps_all_parts_of_its_translation(aligner):
    found = cut(aligner, "I see a green potato.", "Je vois une pomme terre verte.")
    assert found["potato"] == "pomme terre"


def test_no_phrase_holds_or_touches_a_word_without_a_link(aligner):
    found = cut(aligner, "I want a shiny car.", "Je veux une voiture brillante.")
    assert set(found) == {"I", "want", "I want"}


def test_a_dictionarys_word_takes_the_place_of_one_that_ends_alike():
    frames = Frames()
    frames.add(spaced("I ran quickly.", "Je courais rapidement."), (2, 2))
    frames.add(spaced("I saw the station.", "Je vis la station."), (3, 3))
    filled = frames.filled(spaced("nation", "nation"), random.Random(0))
    assert filled == ("".join(spaced("I saw the nation.")[0]), " Je vis la nation.")
    assert frames.filled(spaced("box", "boîte"), random.Random(0)) is None


def test_some_sentences_come_two_in_one_with_both_translated(varied):
    joined = [(english, other) for english, other in varied[0] if len(english.split()) >= 8]
    assert any(". " in english for english, _ in joined)
    assert any(", " in english for english, _ in joined)
