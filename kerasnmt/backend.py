"""The few primitives that differ between Keras's TensorFlow and JAX back ends."""

import functools
import itertools
from collections.abc import Callable, Iterator
from typing import Any, TypeAlias

import keras
import numpy as np

Tensor: TypeAlias = Any
# (step, state, inputs) -> outputs, where step(state, inputs[t]) = (state, outputs[t]).
Scan: TypeAlias = Callable[[Callable[[Any, Any], tuple[Any, Any]], Any, Any], Any]

NEVER = -1e4  # the logit of a token that must not be chosen

ON_TENSORFLOW = keras.backend.backend() == "tensorflow"
if ON_TENSORFLOW:
    import tensorflow as tf
elif keras.backend.backend() == "jax":
    import jax
else:
    raise ImportError("kerasnmt needs KERAS_BACKEND=tensorflow or KERAS_BACKEND=jax.")


def gpu_count() -> int:
    if ON_TENSORFLOW:
        return len(tf.config.list_logical_devices("GPU"))
    return jax.device_count() if jax.default_backend() == "gpu" else 0


def has_cudnn(dtype: str) -> bool:
    """Whether Keras's LSTM can hand a sequence of this type to cuDNN."""
    # JAX's binding reads every buffer as float32, unchecked, and cannot be split over devices.
    return gpu_count() > 0 if ON_TENSORFLOW else gpu_count() == 1 and dtype == "float32"


def scan(step: Callable[[Any, Any], tuple[Any, Any]], state: Any, inputs: Any) -> Any:
    """Run `step` along the first axis of `inputs`, and stack its outputs.

    On TensorFlow, `keras.ops.scan` would need outputs that are shaped like the state.
    """
    if not ON_TENSORFLOW:
        return jax.lax.scan(step, state, inputs)[1]

    each = tf.nest.map_structure
    first = tf.nest.flatten(inputs)[0]
    steps = tf.shape(first)[0]
    # Indexing a plain tensor would build a gradient of its full size at every step.
    rows = each(lambda x: tf.TensorArray(x.dtype, steps).unstack(x), inputs)
    _, example = step(state, each(lambda x: x[0], inputs))  # for types; pruned from a graph

    def body(time: Tensor, state: Any, stacks: Any) -> tuple[Tensor, Any, Any]:
        state, outputs = step(state, each(lambda row: row.read(time), rows))
        return time + 1, state, each(lambda stack, y: stack.write(time, y), stacks, outputs)

    stacks = each(lambda y: tf.TensorArray(y.dtype, steps, element_shape=y.shape), example)
    *_, stacks = tf.while_loop(
        lambda time, *_: time < steps, body, (0, state, stacks), maximum_iterations=steps
    )
    return each(
        lambda stack, y: tf.ensure_shape(stack.stack(), [first.shape[0], *y.shape]), stacks, example
    )


def while_loop(proceed: Callable[[Any], Tensor], body: Callable[[Any], Any], state: Any) -> Any:
    """A loop over one nested state, whose shapes stay as they start."""
    if not ON_TENSORFLOW:
        return jax.lax.while_loop(proceed, body, state)

    def same_shapes(before: Any) -> tuple[Any]:
        after = body(before)
        # Shape inference loses sizes in a reshape by an unknown batch size.
        for old, new in zip(tf.nest.flatten(before), tf.nest.flatten(after), strict=True):
            new.set_shape(old.shape)
        return (after,)

    return tf.while_loop(proceed, same_shapes, (state,))[0]


def compile_over_ids(models: Any, function: Callable[..., Any], count: int) -> Any:
    """Compile a function of `count` int32[batch, length] arguments and the weights of some models.

    TensorFlow traces it once. JAX compiles it for each shape, so callers round their shapes.
    """
    if ON_TENSORFLOW:
        signature = [tf.TensorSpec([None, None], tf.int32)] * count
        return tf.function(function, input_signature=signature, autograph=False)

    weights = [weight for model in keras.tree.flatten(models) for weight in model.weights]

    @jax.jit
    def stateless(values: list[Tensor], *ids: Tensor) -> Any:
        with keras.StatelessScope(list(zip(weights, values, strict=True))):
            return function(*ids)

    return lambda *ids: stateless([weight.value for weight in weights], *ids)


def trace_training_once(model: keras.Model) -> None:
    """Make `fit` run every batch through one graph, which has the data set's open shapes.

    Keras traces the first batches with their own shapes. Those graphs round differently, so a
    resumed run would drift from an undisturbed one.
    """
    if not ON_TENSORFLOW or model.run_eagerly:
        return
    model.make_train_function()
    stock = model.train_function

    @functools.cache
    def graph(spec: Any) -> Any:
        return tf.function(lambda batch: stock([batch]), input_signature=[spec], autograph=False)

    model.train_function = lambda batches: graph(batches.element_spec)(next(batches))


def sum_over_replicas(value: Tensor) -> Tensor:
    """Sum across a `tf.distribute` strategy. Under JAX, a tensor already spans all devices."""
    context = tf.distribute.get_replica_context() if ON_TENSORFLOW else None
    if context is None or context.num_replicas_in_sync == 1:
        return value
    return context.all_reduce(tf.distribute.ReduceOp.SUM, value)


def id_dataset(batches: Callable[[], Iterator[Any]], size: int, inputs: int = 2) -> Any:
    """A `tf.data` pipeline of `size` batches, each `((so many input matrices), output matrix)`.

    Given a generator, Keras would infer shapes from two batches, and fix those that agree.
    `Dataset.from_generator` makes malloc return memory at once, which slows every step.
    """
    # Under `tf.distribute`, a pass that `fit` has abandoned may still be prefetching.
    passes: dict[int, Iterator[Any]] = {}
    numbers = itertools.count()

    def fetch(number: int, index: int) -> list[Any]:
        if index == 0:
            passes[number] = batches()
        return tf.nest.flatten(next(passes[number] if index < size - 1 else passes.pop(number)))

    @tf.autograph.experimental.do_not_convert
    def one_pass(_: Tensor) -> Any:
        number = tf.numpy_function(lambda: np.int64(next(numbers)), [], tf.int64)

        @tf.autograph.experimental.do_not_convert
        def batch(index: Tensor) -> Any:
            arrays = tf.numpy_function(fetch, [number, index], [tf.int32] * (inputs + 1))
            *given, wanted = (tf.ensure_shape(ids, [None, None]) for ids in arrays)
            return tuple(given), wanted

        return tf.data.Dataset.range(size).map(batch)

    options = tf.data.Options()
    options.autotune.enabled = False  # its thread can delay the end of a process by a minute
    dataset = tf.data.Dataset.range(1).flat_map(one_pass).with_options(options)
    return dataset.apply(tf.data.experimental.assert_cardinality(size)).prefetch(8)


def take_rows(values: Tensor, rows: Tensor) -> Tensor:
    """`values[rows]`. On TensorFlow, `keras.ops.take` adds ops that allow negative indices."""
    if ON_TENSORFLOW:
        return tf.gather(values, rows)
    if isinstance(values, keras.Variable) and gpu_count():
        return _take_weights(keras.ops.convert_to_tensor(values), rows)
    return keras.ops.take(values, rows, axis=0)


def _take_weights(table: Tensor, rows: Tensor) -> Tensor:
    """The gradient is a product: scattering it, often into one row, took most of a GPU's step."""

    @jax.custom_vjp
    def take(table: Tensor, rows: Tensor) -> Tensor:
        return keras.ops.take(table, rows, axis=0)

    size = table.shape[0]

    def gradient(rows: Tensor, upstream: Tensor) -> tuple[Tensor, None]:
        chosen = jax.nn.one_hot(rows, size, dtype=upstream.dtype)
        return jax.numpy.tensordot(chosen, upstream, [tuple(range(rows.ndim))] * 2), None

    take.defvjp(lambda table, rows: (take(table, rows), rows), gradient)
    return take(table, rows)


def look_up(table: Any, rows: Tensor) -> Tensor:
    """Rows of constant integers, as int32. A graph stores them in the narrowest type that fits."""
    table = np.asarray(table, "int32")
    narrowed = (table.astype(dtype) for dtype in ("uint8", "int16", "int32"))
    table = next(narrow for narrow in narrowed if np.array_equal(narrow, table))
    return keras.ops.cast(take_rows(table, rows), "int32")


def times_rows(vectors: Tensor, rows: Tensor) -> Tensor:
    """`[batch, n, width]` times each of `[batch, m, width]`, which TFLite packs fastest.

    For one vector, a product and a sum is faster on LiteRT 2.4, but slower on runtime 2.14.
    """
    if ON_TENSORFLOW:
        return tf.matmul(vectors, rows, transpose_b=True)
    return keras.ops.einsum("bnw,bmw->bnm", vectors, rows)


def one_hot(ids: Tensor, size: int) -> Tensor:
    """As a scatter, which writes only the ones. TFLite's ONE_HOT and EQUAL visit every cell."""
    ops = keras.ops
    row = ops.reshape(ids, (-1, 1))
    count = ops.shape(row)[0]
    places = row + ops.expand_dims(ops.arange(count, dtype="int32") * size, 1)
    cells = ops.scatter(places, ops.ones((count,), "float32"), (count * size,))
    return ops.reshape(cells, (*ops.shape(ids), size))


def argmax(matrix: Tensor) -> Tensor:
    """Of each row. On TensorFlow, `keras.ops.argmax` adds bitwise ops that TFLite lacks."""
    return tf.argmax(matrix, 1, tf.int32) if ON_TENSORFLOW else keras.ops.argmax(matrix, 1)


def add_at(vector: Tensor, indices: Tensor, values: Tensor) -> Tensor:
    """`vector[indices] += values`, in place where the vector has no other use."""
    if ON_TENSORFLOW:
        return tf.tensor_scatter_nd_add(vector, indices[:, None], values)
    return vector.at[indices].add(values)
