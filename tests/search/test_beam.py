"""Search over a model small enough to enumerate: a table of logits for the last two tokens."""

import functools
import itertools

import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose, assert_array_equal

from kerasnmt.search import beam_search
from tests.equations import noise, softmax

BEGIN, END, SIZE = 1, 2, 4
TABLES = 2 * noise(40, SIZE, SIZE, SIZE)  # one for each sentence


def search(tables, limits, **options):
    """The alignment of a step is its input token, one-hot."""

    def step(tokens, state):
        rows = tf.stack([state["sentence"], state["previous"], tokens], axis=1)
        return tf.gather_nd(tables, rows), state | {"previous": tokens}, tf.one_hot(tokens, SIZE)

    sentences = tf.range(tf.shape(tables)[0])
    return beam_search(
        step,
        {"sentence": sentences, "previous": tf.zeros_like(sentences)},
        tf.zeros_like(sentences) + limits,
        max_steps=tf.reduce_max(limits),
        begin=BEGIN,
        end=END,
        positions=SIZE,
        **options,
    )


def found_by(*arguments, **options):
    return keras.tree.map_structure(np.asarray, search(*arguments, **options))


def best_ids(found):
    return [
        ids[: lengths[0]].tolist()
        for ids, lengths in zip(found.ids[:, 0], found.lengths, strict=True)
    ]


def score(table, tokens, length_penalty=1.0):
    history = [0, BEGIN, *tokens]
    total = np.log(softmax(table))[history[:-2], history[1:-1], history[2:]].sum()
    return total / len(tokens) ** length_penalty


def every_output(limit, allow_empty):
    words = [token for token in range(SIZE) if token != END]
    for length in range(not allow_empty, limit + 1):
        for tokens in itertools.product(words, repeat=length):
            yield [*tokens, END][:limit]


@pytest.mark.parametrize(("penalty", "allow_empty"), [(1.0, False), (0.6, True), (0.0, False)])
def test_a_wide_beam_finds_what_exhaustive_search_finds(penalty, allow_empty):
    found = found_by(TABLES, 4, beam=128, length_penalty=penalty, allow_empty=allow_empty)
    for row, table in enumerate(TABLES):
        judge = functools.partial(score, table, length_penalty=penalty)
        best = max(every_output(4, allow_empty), key=judge)
        assert best_ids(found)[row] == [token for token in best if token != END]
        assert found.complete[row, 0] == (END in best)
        assert found.scores[row, 0] == pytest.approx(judge(best), abs=1e-5)


def test_an_n_best_list_is_the_top_of_all_outputs_in_order():
    found = found_by(TABLES[:5], 3, beam=40, finish_all=True)
    for table, scores in zip(TABLES, found.scores, strict=False):
        expected = sorted((score(table, tokens) for tokens in every_output(3, False)), reverse=True)
        assert_allclose(scores[: len(expected)], expected, atol=1e-5)


def test_a_beam_of_one_is_greedy():
    found = found_by(TABLES, 6, beam=1, allow_empty=True)
    for table, ids in zip(TABLES, best_ids(found), strict=True):
        history = [0, BEGIN]
        while len(history) < 8 and (token := table[history[-2], history[-1]].argmax()) != END:
            history.append(token)
        assert ids == history[2:]


def test_search_does_not_favour_the_shortest_output():
    """[3] has probability 0.33 and [3, 0, 0, 3] has 0.25, but the latter's tokens are surer."""
    table = np.full((SIZE, SIZE, SIZE), 0.25)
    table[0, BEGIN] = [0.01, 0.01, 0.01, 0.97]
    table[BEGIN, 3] = [0.64, 0.01, 0.34, 0.01]
    table[3, 0] = [0.74, 0.08, 0.09, 0.09]
    table[0, 0] = [0.08, 0.09, 0.09, 0.74]
    table[0, 3] = [0.08, 0.09, 0.74, 0.09]
    tables = np.log(table[None]).astype("float32")
    assert best_ids(found_by(tables, 8, beam=2, length_penalty=0.0)) == [[3]]
    assert best_ids(found_by(tables, 8, beam=2)) == [[3, 0, 0, 3]]


@pytest.mark.parametrize("penalty", [0.0, 1.0, 2.0])
def test_stopping_early_changes_no_result(penalty):
    """One sentence at a time, since a batch goes on for as long as any of its sentences must."""
    early, late = (
        tf.function(
            functools.partial(search, limits=12, beam=3, length_penalty=penalty, finish_all=whole),
            autograph=False,
        )
        for whole in (False, True)
    )
    stopped = 0
    for table in TABLES:
        ours, theirs = early(table[None]), late(table[None])
        assert_array_equal(ours.ids[:, 0], theirs.ids[:, 0])
        assert_array_equal(ours.scores[:, 0], theirs.scores[:, 0])
        stopped += np.max(ours.lengths) < np.max(theirs.lengths)
    assert stopped or penalty > 1


def test_each_sentence_keeps_to_its_own_limit_whatever_its_neighbours():
    limits = np.array([1, 6, 2, 4], "int32")
    together = found_by(TABLES[:4], limits, beam=2)
    assert_array_equal(together.lengths + together.complete <= limits[:, None], True)
    for row, limit in enumerate(limits):
        alone = found_by(TABLES[row : row + 1], limit, beam=2)
        assert best_ids(alone) == [best_ids(together)[row]]


def test_a_short_lookahead_stops_each_sentence_where_it_would_stop_alone():
    together = found_by(TABLES, 12, beam=3, lookahead=0)
    assert best_ids(together) != best_ids(found_by(TABLES, 12, beam=3))
    for row, table in enumerate(TABLES):
        alone = found_by(table[None], 12, beam=3, lookahead=0)
        for name in ("ids", "lengths", "scores", "complete"):
            assert_allclose(getattr(alone, name)[0], getattr(together, name)[row], atol=1e-5)


def test_alignments_follow_the_best_hypothesis_through_the_beam():
    found = found_by(TABLES, 6, beam=3)
    for ids, alignments in zip(best_ids(found), found.alignments, strict=True):
        assert_array_equal(alignments[: len(ids)], np.eye(SIZE)[[BEGIN, *ids[:-1]]])
        assert not alignments[len(ids) :].any()
