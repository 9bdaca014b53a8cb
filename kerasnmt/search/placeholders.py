"""Steers search to write each placeholder as often as the source has it."""

import dataclasses
from typing import Any

import numpy as np
from keras import ops

from kerasnmt.backend import NEVER, Tensor
from kerasnmt.search.decoding import Decoding
from kerasnmt.vocabulary.vocabulary import END

# Added to logits. Both pushes are mild: a model that may not end repeats itself to the limit,
# and one pushed hard towards a placeholder writes it too early.
_OWED = 1.5
_END_IN_DEBT = -6.0


def guided(decoding: Decoding, source_ids: Tensor, placeholders: range) -> Decoding:
    """A hypothesis owes the source's placeholders that it has not yet written."""
    ids = np.array(placeholders, "int32")

    def one_hot(tokens: Tensor) -> Tensor:
        return ops.cast(ops.equal(ops.expand_dims(tokens, -1), ids), "float32")

    def step(tokens: Tensor, both: tuple[Any, Tensor]) -> tuple[Tensor, Any, Tensor]:
        logits, state, alignment = decoding.step(tokens, both[0])
        owed = both[1] - one_hot(tokens)
        wanted = ops.clip(owed, 0.0, 1.0)
        end = _END_IN_DEBT * ops.max(wanted, axis=-1, keepdims=True)
        bias = ops.concatenate([end, _OWED * wanted + NEVER * (1 - wanted)], axis=-1)
        bias = ops.pad(bias, [[0, 0], [END, logits.shape[-1] - placeholders.stop]])
        return ops.cast(logits, "float32") + bias, (state, owed), alignment

    owed = ops.sum(one_hot(source_ids), axis=1)
    return dataclasses.replace(decoding, step=step, state=(decoding.state, owed))
