from pathlib import Path

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose

from kerasnmt import backend
from kerasnmt.saving import load_model
from kerasnmt.search import beam_search
from kerasnmt.search.decoding import Decoding
from kerasnmt.search.placeholders import guided
from kerasnmt.vocabulary.padding import pad, pad_pairs
from kerasnmt.vocabulary.vocabulary import BEGIN, END

A, B, C = END + 1, END + 2, END + 3
WORD = 300


@pytest.fixture(scope="module")
def model():
    return load_model(Path(__file__).parents[1] / "fixtures/v1/run/model.keras")


def written(model, source, script):
    """Greedy search over a model whose logits at each step are the script's, and then END."""
    table = np.full((len(script) + 1, model.vocabulary.target_size), -30, "float32")
    for row, logits in zip(table, [*script, {END: 0}], strict=True):
        row[list(logits)] = list(logits.values())

    def step(_, time):
        return keras.ops.take(table, time, axis=0), time + 1, None

    plain = Decoding(step, np.zeros(1, "int32"), None)
    steered = guided(plain, pad([source]), model.vocabulary.placeholder_ids)
    limits = np.array([len(table)], "int32")
    found = beam_search(
        steered.step, steered.state, limits, max_steps=len(table), begin=BEGIN, end=END, beam=1
    )
    return np.asarray(found.ids)[0, 0, : int(found.lengths[0, 0])].tolist()


def test_a_repeated_placeholder_gives_way_to_the_one_that_is_owed(model):
    script = [{A: 0}, {WORD: 0}, {A: 0, B: -9, WORD: -12}]
    assert written(model, [A, WORD, B], script) == [A, WORD, B]


def test_a_placeholder_is_written_as_often_as_the_source_has_it(model):
    script = [{C: 0, A: -5, WORD: -9}] * 3
    assert written(model, [A, A], script) == [A, A, WORD]
    assert written(model, [WORD], script) == [WORD] * 3


@pytest.mark.parametrize(("logit", "expected"), [(-4, [WORD, A]), (-20, [WORD])])
def test_the_end_waits_for_a_placeholder_unless_that_is_hopeless(model, logit, expected):
    assert written(model, [WORD, A], [{WORD: 0}, {END: 0, A: logit}]) == expected


def test_scoring_gives_the_score_of_guided_search(model):
    texts = ["Ein \ue000 Hund läuft.", "\ue001 Frau sitzt \ue000 am \ue002.", "Ein Hund läuft."]
    sources = [model.vocabulary.encode_source(text) for text in texts]
    found = backend.compile_over_ids(model, model.search, 1)(pad(sources))
    rows = zip(np.asarray(found.ids)[:, 0], np.asarray(found.lengths)[:, 0], strict=True)
    targets = [ids[:length].tolist() for ids, length in rows]
    assert A in targets[0]
    inputs, outputs = pad_pairs(list(zip(sources, targets, strict=True)), None)
    assert_allclose(model.score(*inputs, outputs)[0], found.scores[:, 0], atol=1e-5)
