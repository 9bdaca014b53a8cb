"""From pieces to vectors, and from vectors back to a score for every piece."""

from collections.abc import Callable
from typing import Any

import keras
from keras import ops

from kerasnmt.backend import Tensor, take_rows
from kerasnmt.layers.linear import linear


class Embeddings(keras.Layer):
    """The source, target and output tables. If `tied`, they are one."""

    def __init__(self, size: int, width: int, output_width: int, tied: bool, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.tables = [
            self.add_weight(
                (size, columns),
                keras.initializers.RandomNormal(stddev=0.5 * columns**-0.5),
                name=name,
            )
            for name, columns in (
                [("shared", width)]
                if tied
                else [("source", width), ("target", width), ("output", output_width)]
            )
        ]
        self.bias = self.add_weight((size,), "zeros", name="bias")
        self.built = True

    def source(self, ids: Tensor) -> Tensor:
        return self._look_up(self.tables[0], ids)

    def target(self, ids: Tensor) -> Tensor:
        return self._look_up(self.tables[len(self.tables) // 2], ids)

    def logits(self, extra_bias: Tensor = 0.0) -> Callable[[Tensor], Tensor]:
        return linear(self, self.tables[-1], self.bias + extra_bias, transpose=True)

    def _look_up(self, table: keras.Variable, ids: Tensor) -> Tensor:
        # Rows are small, as suits the output's products; the cells want inputs of about one.
        return ops.cast(take_rows(table, ids) * table.shape[1] ** 0.5, self.compute_dtype)
