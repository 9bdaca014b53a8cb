"""What attention and its fixed-vector forerunners have in common."""

from collections.abc import Callable
from typing import Any, TypeAlias

import keras
from keras import ops

from kerasnmt.backend import Tensor

Shape: TypeAlias = tuple[int | None, ...]
# queries [batch, n, width] -> contexts [batch, n, features], alignments [batch, n, positions]
Attend: TypeAlias = Callable[[Tensor], tuple[Tensor, Tensor]]


class Context(keras.Layer):
    """A way to draw a context vector from the annotations, given the decoder's state.

    Call with a query, `[batch, width]` or `[batch, steps, width]`, and annotations,
    `[batch, positions, annotation width]`, to get a context for each query. The annotations'
    Keras mask is honoured. With `return_alignments=True`, the weights over the positions follow.
    """

    def bind(self, annotations: Tensor, mask: Tensor) -> Attend:
        """Prepare one batch of sentences. Its `n` queries a sentence are steps, or a beam."""
        raise NotImplementedError

    def summarize(self, annotations: Tensor, mask: Tensor) -> Tensor:
        """One vector C for each sentence: here, the mean of its annotations."""
        weights = ops.cast(mask, annotations.dtype)[:, :, None]
        return ops.sum(annotations * weights, axis=1) / ops.maximum(ops.sum(weights, axis=1), 1)

    def call(
        self,
        query: Tensor,
        annotations: Tensor,
        annotations_mask: Tensor | None = None,
        return_alignments: bool = False,
    ) -> Any:
        attend = self.bind(annotations, mask_or_ones(annotations, annotations_mask))
        if len(query.shape) == 2:
            context, alignment = (x[:, 0] for x in attend(query[:, None]))
        else:
            context, alignment = attend(query)
        return (context, alignment) if return_alignments else context

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        return previous_mask


def mask_or_ones(sequences: Tensor, mask: Tensor | None) -> Tensor:
    return ops.ones(ops.shape(sequences)[:2], "bool") if mask is None else mask


def first_position(sequences: Tensor, mask: Tensor) -> Tensor:
    """The first unmasked vector of each sequence."""
    return _position(sequences, mask, ops.cumsum(ops.cast(mask, "int32"), axis=1) - 1)


def last_position(sequences: Tensor, mask: Tensor) -> Tensor:
    """The last unmasked vector of each sequence."""
    seen = ops.cumsum(ops.cast(mask, "int32"), axis=1)
    return _position(sequences, mask, seen[:, -1:] - seen)


def _position(sequences: Tensor, mask: Tensor, distance: Tensor) -> Tensor:
    chosen = ops.cast(ops.logical_and(mask, ops.equal(distance, 0)), sequences.dtype)
    return ops.sum(sequences * chosen[:, :, None], axis=1)
