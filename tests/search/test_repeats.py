"""What writing a piece costs it at the next steps."""

import numpy as np
import pytest
from keras import ops

from kerasnmt import Corpus, Vocabulary
from kerasnmt.config import ModelConfig
from kerasnmt.search.decoding import Decoding
from kerasnmt.search.repeats import without_bare_spaces, without_repeats
from kerasnmt.search.source_words import source_words
from kerasnmt.vocabulary.vocabulary import BEGIN, END

TARGETS = [f"dog{end} {end}each{end} each {n}" for end in ["", *"qsxyzkw"] for n in range(9)]
TARGETS += ["谢谢"]


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn(Corpus([("a", text) for text in TARGETS], "de", "en", clean=False))


def after(vocabulary, source, tokens):
    """The logits after each token, from a model that has no preference."""
    size, words = vocabulary.target_size, np.int32([vocabulary.encode_source(source)])
    even = Decoding(lambda _, state: (ops.zeros((1, size)), state, None), (), None)
    ids = source_words(vocabulary, words), np.arange(size, dtype="int32")[None]
    decoding = without_repeats(even, vocabulary, ModelConfig(), *ids)
    decoding = without_bare_spaces(decoding, vocabulary, *ids)
    state = decoding.state
    for token in tokens:
        logits, state, _ = decoding.step(np.int32([token]), state)
        yield np.asarray(logits[0])


@pytest.mark.parametrize(
    ("source", "piece", "costs"),
    [
        ("a", " dog", [6, 6]),
        ("a", "each", [6, 6]),
        ("a a", " dog", [3.75, 3.75 / 4]),
        ("a", "谢", [0, 0]),
        ("a", "s", [0, 0]),
    ],
)
def test_a_word_is_dearer_to_repeat_the_shorter_the_source(vocabulary, source, piece, costs):
    written = vocabulary.surfaces.index(piece.encode())
    found = [-float(logits[written]) for logits in after(vocabulary, source, [written, BEGIN])]
    assert found == pytest.approx(costs)


@pytest.mark.parametrize("piece", ["▁", "<slot 0>"])
def test_a_space_is_followed_neither_by_a_space_nor_by_the_end(vocabulary, piece):
    space = vocabulary.pieces.index(piece)
    first, second = after(vocabulary, "中", [space, BEGIN])
    assert {space, END} <= {*np.flatnonzero(first < -5000)} and first[first > -5000].size > 300
    assert second.min() > -5000
