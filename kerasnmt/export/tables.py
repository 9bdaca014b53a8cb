"""Integer tables and index arithmetic, in ops that TFLite has built in."""

import numpy as np
import numpy.typing as npt
import tensorflow as tf


class Table:
    """Constant integers, stored in the narrowest type that holds them and read as int32."""

    def __init__(self, values: npt.ArrayLike) -> None:
        array = np.asarray(values, np.int32)
        narrowed = (array.astype(dtype) for dtype in (np.uint8, np.int16, np.int32))
        self.values = next(narrow for narrow in narrowed if np.array_equal(narrow, array))

    def __getitem__(self, indices: tf.Tensor) -> tf.Tensor:
        return tf.cast(tf.gather(self.values, indices), tf.int32)


class RunningSums:
    """For each index, the sum of the sizes before it, in two bytes and not four."""

    _GROUP = 128  # so many sizes of under 256 add up to less than 2 ** 15

    def __init__(self, sizes: npt.ArrayLike) -> None:
        sums = np.cumsum(sizes) - sizes
        before_group = sums[:: self._GROUP]
        self._before_group = Table(before_group)
        self._in_group = Table(sums - np.repeat(before_group, self._GROUP)[: len(sums)])

    def __getitem__(self, indices: tf.Tensor) -> tf.Tensor:
        return self._before_group[indices // self._GROUP] + self._in_group[indices]


def count_up_to(values: tf.Tensor, size: int) -> tf.Tensor:
    """For each i below `size`, how many of the non-negative `values` are at most i."""
    slots = tf.minimum(values, size)[:, None]
    return tf.cumsum(tf.scatter_nd(slots, tf.ones_like(values), [size + 1])[:size])
