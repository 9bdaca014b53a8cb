"""Search in the form that TFLite wants: static shapes, constant weights, writes in place."""

import functools
from collections.abc import Callable
from typing import Any

import keras
import tensorflow as tf
from keras import ops

from kerasnmt.model import Seq2Seq
from kerasnmt.search.model_search import Found, find


def search(model: Seq2Seq, ids: tf.Tensor, lengths: tf.Tensor, beam: int, **options: Any) -> Found:
    """As `find`, for int32[batch, positions]. The encoder stops where the longest source does."""
    # Made here, inside any branch: the converter would hand outer constants in as mere inputs.
    with tf.init_scope():
        values = model.get_weights()
    with keras.StatelessScope(list(zip(model.weights, map(tf.constant, values), strict=True))):
        encode = functools.partial(scan, steps=tf.reduce_max(lengths))
        return find([model], ids, beam, encode, write=_write_row, **options)


def scan(step: Callable[[Any, Any], tuple[Any, Any]], state: Any, inputs: Any, steps: Any) -> Any:
    """As `backend.scan`, but it stops after `steps`, and writes into buffers of fixed size."""
    each = tf.nest.map_structure
    _, example = step(state, each(lambda x: x[0], inputs))
    size = tf.nest.flatten(inputs)[0].shape[0]

    def body(time: tf.Tensor, state: Any, buffers: Any) -> tuple[tf.Tensor, Any, Any]:
        state, outputs = step(state, each(lambda x: tf.gather(x, time), inputs))
        return time + 1, state, each(lambda kept, y: _write_row(kept, time, y), buffers, outputs)

    buffers = each(lambda y: tf.zeros([size, *y.shape], y.dtype), example)
    return tf.while_loop(lambda time, *_: time < steps, body, (0, state, buffers))[2]


def each_row(function: Callable[[Any], Any], inputs: Any) -> Any:
    """Apply a function of one sentence to every row, with one copy of it in the file."""
    rows = tf.nest.flatten(inputs)[0].shape[0]
    return scan(lambda state, row: (state, function(row)), (), inputs, rows)


def _write_row(buffer: tf.Tensor, index: tf.Tensor, row: tf.Tensor) -> tf.Tensor:
    start = index * tf.constant([1] + [0] * row.shape.rank)
    return ops.slice_update(buffer, start, tf.expand_dims(row, 0))
