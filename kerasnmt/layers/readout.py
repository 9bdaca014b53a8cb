"""The deep output: the hidden layer of `g(y_(i-1), s_i, c_i)`."""

from typing import Any

import keras
from keras import ops

from kerasnmt.backend import Tensor
from kerasnmt.layers.context import Shape
from kerasnmt.layers.linear import linear


class Readout(keras.Layer):
    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.units = units

    def call(self, inputs: Tensor) -> Tensor:
        return self.activate(linear(self, self.kernel, self.bias)(inputs))

    def activate(self, hidden: Tensor) -> Tensor:
        raise NotImplementedError

    def compute_output_shape(self, input_shape: Shape) -> Shape:
        return (*input_shape[:-1], self.units)


class NormalizedReadout(Readout):
    """A linear layer whose output is normalised."""

    def __init__(self, units: int, **kwargs: Any) -> None:
        super().__init__(units, **kwargs)
        self.norm = keras.layers.RMSNormalization(dtype=self.dtype_policy)

    def build(self, input_shape: Shape) -> None:
        self.kernel = self.add_weight((input_shape[-1], self.units), name="kernel")
        self.bias = self.add_weight((self.units,), "zeros", name="bias")
        self.norm.build((None, self.units))

    def activate(self, hidden: Tensor) -> Tensor:
        hidden = ops.cast(hidden, "float32")
        size = ops.mean(ops.square(hidden), axis=-1, keepdims=True)
        # The learned scale is not applied last, as in `self.norm`: the TFLite converter would
        # fold it into the output table, which could then not be shared with the embeddings.
        scaled = hidden * ops.cast(self.norm.scale, "float32")
        return ops.cast(scaled * ops.rsqrt(size + self.norm.epsilon), self.compute_dtype)


class MaxoutReadout(Readout):
    """The paper's: each unit is the larger of two linear ones.

    If the output must have another width, that of a tied table, a matrix takes it there.
    """

    def __init__(self, maxout_units: int, units: int, **kwargs: Any) -> None:
        super().__init__(units, **kwargs)
        self.maxout_units = maxout_units

    def build(self, input_shape: Shape) -> None:
        self.kernel = self.add_weight((input_shape[-1], 2 * self.maxout_units), name="kernel")
        self.bias = self.add_weight((2 * self.maxout_units,), "zeros", name="bias")
        self.resize = None
        if self.units != self.maxout_units:
            self.resize = self.add_weight((self.maxout_units, self.units), name="resize")

    def activate(self, hidden: Tensor) -> Tensor:
        hidden = ops.maximum(*ops.split(hidden, 2, axis=-1))
        return hidden if self.resize is None else linear(self, self.resize)(hidden)
