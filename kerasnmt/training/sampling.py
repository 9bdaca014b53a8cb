"""A sampled softmax: each batch is scored against only some of the targets' pieces."""

import math

import numpy as np

from kerasnmt.vocabulary.padding import Batch
from kerasnmt.vocabulary.vocabulary import Vocabulary

_LEAST_PIECES = 1536  # with fewer, there is little to save
_RIVALS = 2  # of each source piece's likeliest translations
_SHARE = 1 / 8  # of the other pieces, at the least
_STEP = 128  # oneDNN keeps a kernel for each shape


def is_worthwhile(vocabulary: Vocabulary) -> bool:
    return vocabulary.lexicon is not None and vocabulary.target_size >= _LEAST_PIECES


def sampled(batch: Batch, vocabulary: Vocabulary, rng: np.random.Generator) -> tuple:
    """`((source, target input, candidates), places)`: the outputs are places among the candidates.

    The candidates are what the batch writes, could copy or is likely to mistake for these, and a
    sample that stands for the rest. Their first row has the ids, and their second marks the sample.
    """
    (source, inputs), outputs = batch
    lexicon, slots = vocabulary.lexicon, vocabulary.slot_ids
    assert lexicon is not None
    read = np.unique(source)
    rivals = lexicon.translations[[vocabulary.embedding_rows[id_] for id_ in read], :_RIVALS]
    chosen = np.zeros(vocabulary.target_size, bool)
    chosen[: vocabulary.placeholder_ids.stop] = True  # so padding keeps its place, the first
    chosen[slots.start : slots.start + source.shape[1]] = True
    for ids in (outputs, read[read < slots.start], rivals, lexicon.common):
        chosen[ids] = True

    sure, rest = np.flatnonzero(chosen), np.flatnonzero(~chosen)
    width = _STEP * math.ceil((len(sure) + _SHARE * len(rest)) / _STEP)
    ids = np.concatenate([sure, rng.permutation(rest)])[:width]
    candidates = np.stack([ids, np.arange(len(ids)) >= len(sure)]).astype("int32")
    return (source, inputs, candidates), np.searchsorted(sure, outputs).astype("int32")
