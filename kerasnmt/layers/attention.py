"""Attention: score every annotation against the decoder's state, and mix them by score."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from kerasnmt.backend import Tensor, times_rows
from kerasnmt.layers.context import Attend, Context, Shape
from kerasnmt.layers.linear import linear


class Attention(Context):
    """The two equations that all kinds share. See `Context` for shapes and masking."""

    def build(self, query_shape: Shape, annotations_shape: Shape) -> None:
        """Where a subclass makes its weights, if it has any."""

    def scorer(self, annotations: Tensor) -> Callable[[Tensor], Tensor]:
        """The function from states s, `[batch, n, width]`, to energies, `[batch, n, positions]`."""
        raise NotImplementedError

    def bind(self, annotations: Tensor, mask: Tensor) -> Attend:
        score = self.scorer(annotations)
        never = -6e4 if self.compute_dtype == "float16" else -1e9  # its exponential is zero
        padding = ops.cast(ops.logical_not(mask), annotations.dtype)[:, None, :] * never
        columns = ops.swapaxes(annotations, 1, 2)

        def attend(states: Tensor) -> tuple[Tensor, Tensor]:
            alignment = ops.softmax(score(states) + padding)  # a_i = softmax(e_i)
            context = times_rows(alignment, columns)  # c_i = sum_j a_ij h_j
            return context, alignment

        return attend


@keras.saving.register_keras_serializable("kerasnmt")
class BahdanauAttention(Attention):
    """Additive attention: `e_ij = v . tanh(W s + U h_j)`.

    Args:
        units: The width of the hidden layer.

    >>> context, alignment = BahdanauAttention(64)(state, annotations, return_alignments=True)
    """

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def build(self, query_shape: Shape, annotations_shape: Shape) -> None:
        self.query_kernel = self.add_weight((query_shape[-1], self.units), name="W")
        self.key_kernel = self.add_weight((annotations_shape[-1], self.units), name="U")
        self.score_kernel = self.add_weight((self.units, 1), name="v")

    def scorer(self, annotations: Tensor) -> Callable[[Tensor], Tensor]:
        keys = linear(self, self.key_kernel)(annotations)[:, None]  # U h_j: [batch, 1, j, units]
        w, v = linear(self, self.query_kernel), linear(self, self.score_kernel)
        return lambda s: ops.squeeze(v(ops.tanh(ops.expand_dims(w(s), 2) + keys)), -1)

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {"units": self.units}


@keras.saving.register_keras_serializable("kerasnmt")
class DotAttention(Attention):
    """Luong's dot product: `e_ij = s . h_j`. State and annotations must be equally wide."""

    def build(self, query_shape: Shape, annotations_shape: Shape) -> None:
        if query_shape[-1] != annotations_shape[-1]:
            raise ValueError(
                f"DotAttention needs equal widths, but the query has {query_shape[-1]} and the "
                f"annotations have {annotations_shape[-1]}. BilinearAttention takes any."
            )

    def scorer(self, annotations: Tensor) -> Callable[[Tensor], Tensor]:
        keys = ops.swapaxes(annotations, 1, 2)
        return lambda s: ops.matmul(s, keys)


@keras.saving.register_keras_serializable("kerasnmt")
class BilinearAttention(Attention):
    """Luong's general form: `e_ij = s W h_j`."""

    def build(self, query_shape: Shape, annotations_shape: Shape) -> None:
        self.key_kernel = self.add_weight((annotations_shape[-1], query_shape[-1]), name="W")

    def scorer(self, annotations: Tensor) -> Callable[[Tensor], Tensor]:
        keys = ops.swapaxes(linear(self, self.key_kernel)(annotations), 1, 2)
        return lambda s: ops.matmul(s, keys)
