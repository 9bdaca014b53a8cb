"""The few likeliest tokens of each row of logits."""

import numpy as np
from keras import ops

from kerasnmt.backend import Tensor, take_rows

_LEAST_PROBABILITY = 1e-37
_GROUP = 16


def likeliest(logits: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """Log probabilities and ids, `[rows, count]`. The logarithm is taken of those few alone."""
    probabilities = ops.softmax(ops.cast(logits, "float32"))
    large = logits.shape[-1] >= 8 * _GROUP * count
    best, tokens = (_top_k_by_groups if large else ops.top_k)(probabilities, count)
    return ops.log(ops.maximum(best, _LEAST_PROBABILITY)), tokens


def _top_k_by_groups(values: Tensor, count: int) -> tuple[Tensor, Tensor]:
    """The k largest values lie in the k groups with the largest maxima.

    Maxima are vectorised and `top_k` is not, so it is left to see a small share of the values.
    """
    rows, size = ops.shape(values)
    groups = -(-size // _GROUP)
    values = ops.pad(values, [[0, 0], [0, groups * _GROUP - size]])
    _, chosen = ops.top_k(ops.max(ops.reshape(values, (-1, _GROUP, groups)), axis=1), count)
    members = ops.expand_dims(chosen, -1) + np.arange(_GROUP, dtype="int32") * groups
    members = ops.reshape(members, (-1, count * _GROUP))

    row = ops.expand_dims(ops.arange(rows, dtype="int32"), -1)
    best, places = ops.top_k(pick(values, members + row * (groups * _GROUP)), count)
    tokens = pick(members, places + row * (count * _GROUP))
    return best, ops.minimum(tokens, size - 1)  # the padding ties with a probability of zero


def pick(values: Tensor, flat_indices: Tensor) -> Tensor:
    return take_rows(ops.reshape(values, (-1,)), flat_indices)
