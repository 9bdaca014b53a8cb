"""Copying, the shortlist, confidence and the wrapped step, on one small trained model."""

import dataclasses
import itertools

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose

import kerasnmt
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.loading import open_engine
from kerasnmt.search import shortlist
from kerasnmt.search.source_words import source_words, spelled_out
from kerasnmt.training.sampling import Sampler
from kerasnmt.vocabulary.copying import Words
from kerasnmt.vocabulary.padding import pad, pad_pairs
from tests import dictionary, equations
from tests.exports import sharing_references

PAIRS = list(dictionary.corpus(40, 2))
SOURCES = [source for source, _ in PAIRS]
NAMES = ["Kowalczyk", "Düsseldorf", "Merkel", "Xiong", "Okonkwo", "Quimby", "Zhejiang", "Fitzroy"]
A, B, C = itertools.islice(dictionary.WORDS, 3)
NAMED = [f"{A} {name} {B}." for name in NAMES]


@pytest.fixture(scope="module")
def model(default_model):
    return default_model


@pytest.fixture(scope="module")
def engine(model):
    return KerasEngine(model)


@pytest.fixture(scope="module", params=["tflite", "saved_model"])
def export(request, model, tmp_path_factory):
    if request.param == "tflite":
        return open_engine(request.getfixturevalue("default_files").float32)
    with sharing_references():
        return open_engine(model.export(tmp_path_factory.mktemp("out"), "saved_model", n_best=3))


def test_known_words_are_translated_and_unknown_ones_copied(engine):
    right = [
        one.text == pair[1] for one, pair in zip(engine.translate(SOURCES), PAIRS, strict=True)
    ]
    assert np.mean(right) >= 0.9
    found = engine.translate(NAMED)
    assert sum(f" {name} " in one.text for name, one in zip(NAMES, found, strict=True)) >= 7


def test_a_rare_word_is_one_slot_for_each_place_that_has_it(model):
    vocabulary, slots = model.vocabulary, model.vocabulary.slot_ids
    words, size = Words(vocabulary), len(vocabulary.encode_source("Müñoz"))
    source, target = vocabulary.encode_source("Müñoz Müñoz."), "Müñoz Müñoz Müñoz."
    copied = words.as_copied(source, vocabulary.encode(target))
    assert copied == [slots[0], slots[size], slots[size], source[-1]]
    pieces, steps = words.spelled_out(source, copied)
    assert vocabulary.decode(pieces) == target
    assert steps == [*np.repeat([0, 1, 2], size), 3]


def test_the_graph_finds_the_words_and_spellings_that_python_does(model):
    vocabulary, words = model.vocabulary, Words(model.vocabulary)
    texts = [*NAMED, f"{A} Привет, 中国 x_y 😀ab 12", f"{A}{B} {C}", "Aa"]
    texts += [f"{A}-Luc {B}-{C} O'Neill-Ångström", f"-Luc d'Angela {A} - Xi- X'", "Qx-Qy-Qz-"]
    sources = [vocabulary.encode_source(text) for text in texts]
    targets = [
        words.as_copied(s, vocabulary.encode(t)) for s, t in zip(sources, texts, strict=True)
    ]
    found = source_words(vocabulary, pad(sources))
    for row, (source, target) in enumerate(zip(sources, targets, strict=True)):
        places = [(w.start, w.stop - w.start) for w in words.of_source(source) for _ in source[w]]
        assert [*zip(*(np.asarray(x[row]) for x in found[:2]), strict=True)][
            : len(source)
        ] == places
        assert {*target} & {*vocabulary.slot_ids} == {*np.asarray(found.slot[row])} - {0}
    room = (len(texts), 64)
    ids, _, lengths = spelled_out(vocabulary, found, pad(targets, room)[:, None])
    expected = [words.spelled_out(*pair)[0] for pair in zip(sources, targets, strict=True)]
    assert np.asarray(ids)[:, 0].tolist() == pad(expected, room).tolist()
    assert np.asarray(lengths)[:, 0].tolist() == [*map(len, expected)]


def test_a_sample_of_the_pieces_gives_nearly_the_probabilities_of_all(model):
    vocabulary, words = model.vocabulary, Words(model.vocabulary)
    texts = [*PAIRS[:3], (NAMED[0], NAMES[0])]
    ids = [(vocabulary.encode_source(source), vocabulary.encode(text)) for source, text in texts]
    batch = inputs, outputs = pad_pairs([(s, words.as_copied(s, t)) for s, t in ids], None)
    untrained = kerasnmt.Seq2Seq(vocabulary, model.config)  # to it, the pieces left out matter
    some, places = Sampler(vocabulary)(batch, np.random.default_rng(0))
    assert some[2].shape[1] < vocabulary.target_size / 2
    assert np.array_equal(some[2][0][places], outputs)
    for network in (model, untrained):
        whole, part = (
            np.take_along_axis(np.asarray(keras.ops.log_softmax(network(x))), y[..., None], 2)
            for x, y in ((inputs, outputs), (some, places))
        )
        assert np.abs(part - whole)[outputs > 0].mean() < 0.1


def test_the_step_gives_the_logits_that_training_sees(model):
    vocabulary = model.vocabulary
    sources = pad([vocabulary.encode_source(f"{text} {text}") for text in NAMED])
    inputs = np.pad(
        np.maximum(*np.split(np.asarray(source_words(vocabulary, sources).offers), 2, 1))[:, :5],
        [[0, 0], [1, 0]],
        constant_values=2,
    )
    expected = np.asarray(model((sources, inputs)))
    decoding = model.decoding(sources)
    state = decoding.state
    for time in range(inputs.shape[1]):
        logits, state, _ = decoding.step(inputs[:, time], state)
        writable = np.asarray(logits) > -5000
        assert writable.mean() > 0.7
        assert_allclose(np.asarray(logits)[writable], expected[:, time][writable], atol=1e-3)


def test_a_shortlist_holds_the_translation_whatever_its_neighbours(model):
    vocabulary = model.vocabulary
    assert shortlist.is_worthwhile(vocabulary)
    sources = [vocabulary.encode_source(source) for source in SOURCES]
    short, wide = (
        shortlist.shortlist(vocabulary, source_words(vocabulary, pad(sources, (40, n))), 128)
        for n in (32, 70)
    )
    for ids, (_, target) in zip(np.asarray(short.ids).tolist(), PAIRS, strict=True):
        assert ids[:20] == list(range(20))
        assert set(vocabulary.encode(target)) <= set(ids)
    assert np.asarray(wide.ids)[np.asarray(wide.listed)].tolist() == np.ravel(short.ids).tolist()


def test_scoring_gives_the_score_of_search(engine):
    found = [one for one, _ in engine.search(SOURCES[:8])]
    scored = engine.score([(s, one.text) for s, one in zip(SOURCES, found, strict=False)])
    assert_allclose([one.score for one in scored], [one.score for one in found], atol=1e-4)


def test_links_join_each_word_to_its_translation(engine):
    (found,) = engine.translate([f"{A} {B} {C}."])
    weights, source_ends, target_ends, _ = dataclasses.astuple(found.alignment)
    for row, end in enumerate(target_ends):
        assert (source_ends[weights[row].argmax()] - 1) // 7 == (end - 1) // 7


def test_the_wrong_language_is_doubted_and_the_right_one_is_not(model, engine):
    right, wrong = (engine.translate(side) for side in zip(*PAIRS, strict=True))
    limit = model.info().doubtful_sentence
    assert sum(one.confidence < limit for one in right) <= 6
    assert all(0 <= one.confidence < limit for one in wrong)


def test_calibration_is_saved_and_a_model_without_gives_none(model, tmp_path):
    model.save(tmp_path / "model.keras")
    assert keras.saving.load_model(tmp_path / "model.keras").calibration == model.calibration
    assert kerasnmt.Seq2Seq(model.vocabulary, model.config).translate([A])[0].confidence is None


def test_an_export_gives_all_that_the_model_does(engine, export):
    sources = [*SOURCES, *NAMED, " ".join(SOURCES[:9]), " ".join(SOURCES[:17]), ""]
    for (ours, _), theirs in zip(engine.search(sources), export.translate(sources), strict=True):
        assert (theirs.text, theirs.status) == (ours.text, ours.status)
        assert theirs.confidence == pytest.approx(ours.confidence, abs=1e-3)
        for name in ("weights", "source_ends", "target_ends"):
            assert_allclose(*(getattr(x.alignment, name) for x in (theirs, ours)), atol=1e-3)
        if ours.text:
            assert_allclose(theirs.piece_confidences, ours.piece_confidences, atol=1e-3)


def test_an_exports_candidates_are_distinct_and_start_with_its_translation(export):
    sources = [*SOURCES[:5], ""]
    lists = [[one.text for one in found] for found in export.n_best(sources, 3)]
    assert [texts[0] for texts in lists] == [one.text for one in export.translate(sources)]
    assert [len(set(texts)) for texts in lists] == [len(texts) for texts in lists] == [3] * 5 + [1]
    assert len(export.n_best(sources, 16)[0]) == 3


def test_a_prefix_is_written_and_continued(model):
    words = dictionary.WORDS
    prefixes = [words[C], ""]
    found = model.translate([f"{A} {B} {C}."] * 2, prefixes=prefixes)
    assert found[0].text.startswith(f"{words[C]} ")
    assert found[1].text == f"{words[A]} {words[B]} {words[C]}."


def test_models_together_give_the_mean_of_their_probabilities(model):
    other = equations.randomize(kerasnmt.Seq2Seq(model.vocabulary, model.config))
    source = pad([model.vocabulary.encode_source(SOURCES[0])])
    members = [one.decoding(source) for one in (model, other)]
    first = [
        equations.softmax(np.asarray(one.step(np.array([2], "int32"), one.state)[0]))
        for one in (*members, kerasnmt.search.ensemble(members))
    ]
    assert_allclose(first[2], (first[0] + first[1]) / 2, atol=1e-5)
    assert kerasnmt.load([model, model]).translate(SOURCES[:1])[0].text == PAIRS[0][1]


def test_models_of_different_vocabularies_are_refused(model):
    stored = kerasnmt.Vocabulary.learn(dictionary.corpus(20, 3))
    with pytest.raises(kerasnmt.InputError, match="one vocabulary"):
        kerasnmt.load([model, kerasnmt.Seq2Seq(stored, model.config)])
