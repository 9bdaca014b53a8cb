"""What writing a piece costs it at the next steps."""

import numpy as np
import pytest
from keras import ops

from kerasnmt import Corpus, Vocabulary
from kerasnmt.config import ModelConfig
from kerasnmt.search.decoding import Decoding
from kerasnmt.search.repeats import without_repeats
from kerasnmt.search.source_words import source_words
from kerasnmt.vocabulary.vocabulary import BEGIN

TARGETS = [f"dog{end} {end}each{end} each {n}" for end in ["", *"qsxyzkw"] for n in range(9)]
TARGETS += ["谢谢"]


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
def test_a_word_is_dearer_to_repeat_the_shorter_the_source(source, piece, costs):
    vocabulary = Vocabulary.learn(
        Corpus([("a", text) for text in TARGETS], "de", "en", clean=False)
    )
    size, written = vocabulary.target_size, vocabulary.surfaces.index(piece.encode())
    even = Decoding(lambda _, state: (ops.zeros((1, size)), state, None), (), None)
    words = source_words(vocabulary, np.int32([vocabulary.encode_source(source)]))
    decoding = without_repeats(
        even, vocabulary, ModelConfig(), words, np.arange(size, dtype="int32")[None]
    )
    state, found = decoding.state, []
    for token in (written, BEGIN):
        logits, state, _ = decoding.step(np.int32([token]), state)
        found.append(-float(logits[0, written]))
    assert found == pytest.approx(costs)
