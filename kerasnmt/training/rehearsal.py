"""Fine-tuning that does not forget: on other text, the model must go on predicting as its parent.

No model holds its training text, so that text is made up from the vocabulary's counts. It need not
make sense, since only the agreement of two models is asked for.
"""

import itertools
import math
import random
from typing import Any

import numpy as np
import sacrebleu
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import Tensor
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.model import Seq2Seq
from kerasnmt.training.encoded import Pair
from kerasnmt.vocabulary.copying import Words
from kerasnmt.vocabulary.piece_model import piece_scores
from kerasnmt.vocabulary.successors import babble
from kerasnmt.vocabulary.vocabulary import PAD, UNKNOWN, Vocabulary

_TEXTS_FOR_A_STEP, _MOST_TEXTS, _MEASURED_TEXTS = 12, 6000, 100
_TOKENS = 1.5  # rehearsed in a step, for each of the user's
_WEIGHT = 6.0  # of a rehearsed token's loss
_AS_THE_PARENT = UNKNOWN  # in place of a right token; no target has it


class Rehearsal:
    """Made-up sources with the parent's translations, and the loss that they are given."""

    def __init__(self, parent: Seq2Seq, steps: int, seed: int) -> None:
        self.parent = parent
        vocabulary, words = parent.vocabulary, Words(parent.vocabulary)
        texts = made_up_sources(vocabulary, min(_MOST_TEXTS, _TEXTS_FOR_A_STEP * steps), seed + 1)
        found = zip(map(vocabulary.encode_source, texts), _translated(parent, texts), strict=True)
        pairs = [(s, words.as_copied(s, vocabulary.encode(text))) for s, text in found if s]
        self._pairs = sorted(pairs, key=lambda pair: len(pair[1]))

    def beside(self, pairs: list[Pair], rng: np.random.Generator) -> list[Pair]:
        """What a step rehearses: texts of about one length, so that they need little padding."""
        start = int(rng.integers(len(self._pairs)))
        tokens = _TOKENS * sum(len(target) + 1 for _, target in pairs)
        count = math.ceil(tokens / (len(self._pairs[start][1]) + 4))
        near = self._pairs[max(0, start - 4 * count) : start + 4 * count]
        return [near[at] for at in rng.permutation(len(near))[:count]]

    def marked(self, batch: Any, first_row: int) -> Any:
        """The batch, in which the rows from `first_row` on have no right tokens of their own."""
        inputs, outputs = batch
        outputs[first_row:] = np.where(outputs[first_row:] == PAD, PAD, _AS_THE_PARENT)
        return inputs, outputs

    def teach(self, model: Seq2Seq) -> None:
        """Add the divergence from the parent's predictions to a compiled model's loss."""
        own_loss = model.compute_loss

        def compute_loss(x: Any, y: Tensor, y_pred: Tensor, *args: Any, **kwargs: Any) -> Tensor:
            is_rehearsed = ops.equal(y, _AS_THE_PARENT)
            wanted = ops.stop_gradient(ops.log_softmax(ops.cast(self.parent(x), "float32")))
            given = ops.log_softmax(ops.cast(y_pred, "float32"))
            weights = ops.cast(is_rehearsed, "float32")
            divergence = ops.sum(ops.exp(wanted) * (wanted - given), axis=-1) * weights
            tokens = ops.maximum(backend.sum_over_replicas(ops.sum(weights)), 1.0)
            learning = own_loss(x, ops.where(is_rehearsed, PAD, y), y_pred, *args, **kwargs)
            return learning + _WEIGHT * ops.sum(divergence) / tokens

        model.compute_loss = compute_loss


def made_up_sources(vocabulary: Vocabulary, count: int, seed: int) -> list[str]:
    lexicon, scores = vocabulary.lexicon, piece_scores(vocabulary.proto)
    is_read = np.diff(lexicon.starts) > 0 if lexicon else np.ones(vocabulary.embedding_size, bool)
    words = [id_ for id_ in scores if is_read[id_]] or list(scores)
    weights = [math.exp(scores[id_] / 2) for id_ in words]  # the root favours rarer words
    successors = lexicon.successors if lexicon else np.zeros(0, "uint16")
    texts = babble(successors, words, weights, random.Random(seed))
    return [vocabulary.decode(ids).strip() for ids in itertools.islice(texts, count)]


def agreement(parent: Seq2Seq, tuned: Seq2Seq) -> float:
    """The chrF of one model against the other, on made-up sources that were not rehearsed."""
    texts = made_up_sources(parent.vocabulary, _MEASURED_TEXTS, seed=0)
    before, after = (_translated(model, texts) for model in (parent, tuned))
    return sacrebleu.corpus_chrf(after, [before]).score


def _translated(model: Seq2Seq, texts: list[str]) -> list[str]:
    return [found.text for found, _ in KerasEngine(model, beam=1).search(texts)]
