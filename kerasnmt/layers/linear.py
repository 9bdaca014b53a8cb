"""A matrix product in the form that is fastest in loops and in exports."""

from collections.abc import Callable

import keras
from keras import ops

from kerasnmt.backend import Tensor


def linear(
    layer: keras.Layer, kernel: Tensor, bias: Tensor | None = None, transpose: bool = False
) -> Callable[[Tensor], Tensor]:
    """The function `x -> x kernel + bias` over the last axis, in the layer's precision.

    The weights are cast here, once, and not in each step of a loop that calls the function.
    Its product is always 2-D: only those become the int8 FULLY_CONNECTED op of TFLite.
    """
    kernel = ops.cast(kernel, layer.compute_dtype)
    kernel = ops.transpose(kernel) if transpose else kernel
    bias = None if bias is None else ops.cast(bias, layer.compute_dtype)
    width, units = ops.shape(kernel)

    def product(inputs: Tensor) -> Tensor:
        if len(inputs.shape) > 2:
            outputs = product(ops.reshape(inputs, (-1, width)))
            return ops.reshape(outputs, (*ops.shape(inputs)[:-1], units))
        outputs = ops.matmul(inputs, kernel)
        return outputs if bias is None else ops.add(outputs, bias)

    return product
