"""From pieces to vectors, and from vectors back to a score for every piece of the target."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from kerasnmt.backend import Tensor, take_rows
from kerasnmt.layers.context import Shape
from kerasnmt.layers.linear import linear


class Embeddings(keras.Layer):
    """The source, target and output tables. Targets use the first `target_size` pieces.

    If `tied`, one table serves all three, and the source's own has only the pieces after those.
    """

    def __init__(
        self, size: int, target_size: int, width: int, output_width: int, tied: bool, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self._shared_rows = target_size * tied
        self.target_table = self._table("target", target_size, width)
        self.source_table = self._table("source", max(1, size - self._shared_rows), width)
        self._own_output = None if tied else self._table("output", target_size, output_width)
        self.bias = self.add_weight((target_size,), "zeros", name="bias")

    def build(self, ids_shape: Shape) -> None:
        """The tables need no shape. Keras keeps it for `summary`."""

    def compute_output_shape(self, ids_shape: Shape) -> Shape:
        return (*ids_shape, self.target_table.shape[1])

    @property
    def output_table(self) -> keras.Variable:
        return self.target_table if self._own_output is None else self._own_output

    def source(self, ids: Tensor) -> Tensor:
        shared = self._shared_rows
        if not shared:
            return self._look_up(self.source_table, ids)
        # Two tables and not a slice of one, so that an export stores each row once.
        common = self._look_up(self.target_table, ops.minimum(ids, shared - 1))
        own = self._look_up(self.source_table, ops.maximum(ids - shared, 0))
        is_common = ops.cast(ops.expand_dims(ids < shared, -1), self.compute_dtype)
        return common * is_common + own * (1 - is_common)  # TFLite's `where` is far slower

    def target(self, ids: Tensor) -> Tensor:
        return self._look_up(self.target_table, ids)

    def logits(self, extra_bias: Tensor = 0.0) -> Callable[[Tensor], Tensor]:
        return linear(self, self.output_table, self.bias + extra_bias, transpose=True)

    def sampled(self, candidates: Tensor) -> Callable[[Tensor], Tensor]:
        """Logits for the ids in the first row. Those that the second marks stand for all others."""
        rows, biases = self.output_rows(candidates[0])
        marks = ops.cast(candidates[1], "float32")
        left_out = ops.cast(self.bias.shape[0] - ops.shape(candidates)[1], "float32")
        biases += marks * ops.log1p(left_out / ops.maximum(ops.sum(marks), 1.0))
        return linear(self, rows, biases, transpose=True)

    def output_rows(self, ids: Tensor) -> tuple[Tensor, Tensor]:
        """What `logits` multiplies by and adds for these pieces, in float32."""
        rows, biases = take_rows(self.output_table, ids), take_rows(self.bias, ids)
        return ops.cast(rows, "float32"), ops.cast(biases, "float32")

    def _table(self, name: str, rows: int, columns: int) -> keras.Variable:
        initializer = keras.initializers.RandomNormal(stddev=0.5 * columns**-0.5)
        return self.add_weight((rows, columns), initializer, name=name)

    def _look_up(self, table: keras.Variable, ids: Tensor) -> Tensor:
        # Rows are small, as suits the output's products; the cells want inputs of about one.
        return ops.cast(take_rows(table, ids) * table.shape[1] ** 0.5, self.compute_dtype)
