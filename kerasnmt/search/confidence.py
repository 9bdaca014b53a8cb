"""How far a translation can be trusted: features that search leaves, and their calibrated sum."""

from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np
from keras import ops

from kerasnmt.backend import Tensor
from kerasnmt.search.source_words import SourceWords, made_up, new_neighbours, shifted
from kerasnmt.vocabulary.vocabulary import PAD, Vocabulary

# In text like the corpus, hardly more than these shares are new.
_USUAL_NEW_PAIRS, _USUAL_NEW_WORDS = 0.3, 0.12


class Features(NamedTuple):
    """More of any is worse."""

    sentence: Tensor  # [batch, features]
    pieces: Tensor  # [batch, steps, features]


@dataclass(frozen=True)
class Calibration:
    """Two logistic regressions, each a weight for every feature and then a bias."""

    sentence: list[float]  # predicts chrF, from 0 to 1
    pieces: list[float]  # predicts whether a reference has the piece's word
    doubtful_sentence: float
    doubtful_piece: float

    def __call__(self, features: Features, arrays: Any = ops) -> tuple[Tensor, Tensor]:
        """The confidence of sentences and of pieces. `arrays` may be NumPy instead."""
        sentence, pieces = (
            0.5
            + 0.5 * arrays.tanh((arrays.sum(values * np.array(weights, "float32"), -1) + bias) / 2)
            for values, (*weights, bias) in zip(features, (self.sentence, self.pieces), strict=True)
        )
        return sentence, pieces


def features_of(
    vocabulary: Vocabulary,
    words: SourceWords,
    target_ids: Tensor,
    scores: Tensor,
    log_probabilities: Tensor,
    links: Tensor,
    definite: Tensor,
    debts: Tensor | None,
) -> Features:
    """`links` is `[batch, steps, positions]`. For each position, `definite` says how surely it is
    rendered, and `debts` what the translation still owes it, if the model can count that.
    """
    read, written = (ops.cast(ops.not_equal(x, PAD), "float32") for x in (words.ids, target_ids))
    coverage = ops.sum(links, axis=1)
    missed = ops.relu(1 - coverage) * definite * read
    new_word, starts = ops.cast(words.is_rare, "float32"), read / ops.cast(words.size, "float32")
    new_words = ops.sum(new_word * starts, axis=1) / (ops.sum(starts, axis=1) + 1)
    repeated = written * sum(
        ops.cast(ops.equal(target_ids, shifted(target_ids, gap)), "float32") for gap in (1, 2)
    )
    surprise = -log_probabilities

    def mean(values: Tensor, over: Tensor) -> Tensor:
        return ops.sum(values, axis=1) / ops.maximum(ops.sum(over, axis=1), 1.0)

    from_new = ops.sum(links * ops.expand_dims(new_word, 1), axis=2)
    pieces = [surprise, 1 - ops.exp(log_probabilities), from_new, repeated]
    if debts is None:  # a model of format version 2 was calibrated with these instead
        new_pair = ops.cast(new_neighbours(vocabulary, words.rows), "float32") * read
        new_pairs = ops.sum(new_pair, axis=1) / (ops.sum(read, axis=1) + 1)
        lexical = [new_pairs, ops.relu(new_pairs - _USUAL_NEW_PAIRS)]
    else:
        pieces.append(ops.cast(made_up(vocabulary, words.ids, target_ids), "float32"))
        lexical = [mean(debts, read), mean(pieces[-1], written)]
    sentence = [
        -scores,
        ops.max(surprise, axis=1),
        mean(1 - ops.exp(log_probabilities), written),
        *lexical,
        ops.relu(new_words - _USUAL_NEW_WORDS),
        mean((1 - ops.max(links, axis=2)) * written, written),
        mean(missed, read),
        mean(repeated, written),
    ]
    return Features(ops.stack(sentence, axis=1), ops.stack(pieces, axis=2))
