"""Copying: the source's own pieces compete with those that the output layer can write."""

import math
from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from kerasnmt.backend import Tensor, add_at, times_rows
from kerasnmt.layers.context import Shape
from kerasnmt.layers.linear import linear

_FOLLOWING = 3.0  # where the pull towards the piece after a copied one starts
_MOST_LOG_ODDS, _LEAST_ODDS = 40.0, 1e-30  # these keep the exponential and the logarithm finite


class Pointer(keras.Layer):
    """A token's probability is that of writing it plus that of copying it from any position j.

    A position offers two tokens: its piece, and the slot of its whole word. Copying either has the
    logit `log a_ij + t_i . K h_j + f_ij (u . h_j)`, with a K and a u for each kind, where t is the
    readout, and f is 1 if the last token written is the one before j.
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, annotations_shape: Shape, embedded_shape: Shape) -> None:
        small = keras.initializers.RandomNormal(stddev=0.005)
        shape = (annotations_shape[-1], 2 * (self.units + 1))
        self.kernel = self.add_weight(shape, small, name="K_u")
        mark = keras.initializers.RandomNormal(stddev=0.5)
        self.rare = self.add_weight((embedded_shape[-1],), mark, name="rare_bias")

    def marked(self, embedded: Tensor, is_rare: Tensor) -> Tensor:
        """A rare word's pieces look like any others, so the encoder is told which they are."""
        mark = ops.cast(self.rare, embedded.dtype)
        return embedded + ops.expand_dims(ops.cast(is_rare, embedded.dtype), 2) * mark

    def compute_output_shape(self, annotations_shape: Shape, embedded_shape: Shape) -> Shape:
        return annotations_shape[0], None, None

    def bind(
        self, annotations: Tensor, pieces: Tensor, rows: Tensor, biases: Tensor
    ) -> Callable[[Tensor, Tensor, Tensor], Tensor]:
        """Prepare a batch, from the tokens on offer, `[batch, 2 * positions]`, and their outputs.

        The function takes readouts `[batch, n, units]`, alignments `[batch, n, positions]` and
        last pieces `[batch, n]`. It gives the odds of copying each offer against writing it.
        """
        projected = ops.cast(linear(self, self.kernel)(annotations), "float32")
        projected = ops.concatenate(ops.split(projected, 2, axis=2), axis=1)
        keys, pull = ops.split(projected, [self.units], axis=-1)
        keys = keys - rows  # less the logit of writing, which leaves the odds
        pull, biases = ops.swapaxes(pull, 1, 2) + _FOLLOWING, ops.expand_dims(biases, 1)
        halves = ops.split(pieces, 2, axis=1)
        before = [ops.pad(half[:, :-1], [[0, 0], [1, 0]], constant_values=-1) for half in halves]
        before = ops.expand_dims(ops.concatenate(before, axis=1), 1)

        def odds(readouts: Tensor, alignments: Tensor, last: Tensor) -> Tensor:
            follows = ops.cast(ops.equal(ops.expand_dims(last, 2), before), "float32")
            log_odds = times_rows(ops.cast(readouts, "float32"), keys) - biases + follows * pull
            looks = ops.cast(ops.concatenate([alignments] * 2, axis=2), "float32")
            return looks * ops.exp(ops.minimum(log_odds, _MOST_LOG_ODDS))

        return odds


def gain(matches: Tensor, is_slot: Tensor) -> Callable[[Tensor], Tensor]:
    """From the offers' odds to what copying adds to the logits of some tokens.

    `matches`, `[batch, tokens, offers]`, is 1 where an offer is that token.
    """
    # A slot can only be copied. A model that could write one by its number would learn that
    # first, and never learn to point.
    writing = ops.expand_dims(ops.maximum(1 - ops.cast(is_slot, "float32"), _LEAST_ODDS), 1)
    return lambda odds: ops.maximum(
        ops.log(writing + times_rows(odds, matches)),
        math.log(_LEAST_ODDS),  # float16 rounds the least odds to 0
    )


def add_to_pieces(logits: Tensor, pieces: Tensor, gains: Tensor) -> Tensor:
    """`logits[b, i, pieces[b, j]] += gains[b, i, j]`, without a second array of that size."""
    batch, steps, size = shape = ops.shape(logits)
    starts = ops.reshape(ops.arange(batch * steps, dtype="int32") * size, (batch, steps, 1))
    places = ops.reshape(starts + ops.expand_dims(pieces, 1), (-1,))
    flat = ops.reshape(ops.cast(logits, "float32"), (-1,))
    return ops.reshape(add_at(flat, places, ops.reshape(gains, (-1,))), shape)
