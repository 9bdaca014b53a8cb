"""A sampled softmax: each batch is scored against only some of the targets' pieces."""

import math

import numpy as np

from kerasnmt.vocabulary.padding import Batch
from kerasnmt.vocabulary.vocabulary import Vocabulary

_LEAST_PIECES = 1536  # with fewer, there is little to save
_RIVALS = 2  # of each source piece's likeliest translations
_SHARE, _ENOUGH = 1 / 8, 192  # of the other pieces: the lesser is sampled, at the least
_STEP = 128  # oneDNN keeps a kernel for each shape


def is_worthwhile(vocabulary: Vocabulary) -> bool:
    return vocabulary.lexicon is not None and vocabulary.target_size >= _LEAST_PIECES


class Sampler:
    """Turns a batch into `((source, target input, candidates), places)`.

    The candidates are what the batch writes, could copy or is likely to mistake for these, and a
    sample that stands for the rest. Their first row has the ids, and their second marks the sample.
    The outputs become places among the candidates.
    """

    def __init__(self, vocabulary: Vocabulary) -> None:
        assert vocabulary.lexicon is not None
        self._vocabulary, self._common = vocabulary, vocabulary.lexicon.common
        self._rivals = vocabulary.lexicon.likeliest(_RIVALS)[0][vocabulary.embedding_rows]

    def __call__(self, batch: Batch, rng: np.random.Generator) -> tuple:
        (source, inputs), outputs = batch
        vocabulary, slots, read = self._vocabulary, self._vocabulary.slot_ids, np.unique(source)
        chosen = np.zeros(vocabulary.target_size, bool)
        chosen[: vocabulary.placeholder_ids.stop] = True  # so padding keeps its place, the first
        chosen[slots.start : slots.start + source.shape[1]] = True
        for ids in (outputs, read[read < slots.start], self._rivals[read], self._common):
            chosen[ids] = True

        sure, rest = np.flatnonzero(chosen), np.flatnonzero(~chosen)
        width = _STEP * math.ceil((len(sure) + min(_SHARE * len(rest), _ENOUGH)) / _STEP)
        ids = np.concatenate([sure, rng.permutation(rest)])[:width]
        candidates = np.stack([ids, np.arange(len(ids)) >= len(sure)]).astype("int32")
        return (source, inputs, candidates), np.searchsorted(sure, outputs).astype("int32")
