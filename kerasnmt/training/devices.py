"""Where training runs, in what precision, and how several devices share a batch."""

import contextlib
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import keras

from kerasnmt import backend
from kerasnmt.cores import cores

if backend.ON_TENSORFLOW:
    import tensorflow as tf

_MOST_WORKERS = 8


def share_cores() -> None:
    """Run two ops at once, each on half of the cores, unless the user has chosen otherwise.

    A step's products are small, so running two at once beats splitting each. More at once would
    cost memory: every thread that starts ops keeps its own oneDNN kernels.
    """
    if not backend.ON_TENSORFLOW or tf.config.list_physical_devices("GPU"):
        return
    threading = tf.config.threading
    if (
        {"TF_NUM_INTRAOP_THREADS", "TF_NUM_INTEROP_THREADS"} & os.environ.keys()
        or threading.get_intra_op_parallelism_threads()
        or threading.get_inter_op_parallelism_threads()
    ):
        return
    with contextlib.suppress(RuntimeError):  # TensorFlow has already started
        threading.set_intra_op_parallelism_threads(max(1, cores() // 2))
        threading.set_inter_op_parallelism_threads(min(2, cores()))


def workers() -> int:
    """Processes that prepare batches. A CPU trains far more slowly than one core prepares them."""
    return min(_MOST_WORKERS, cores() - 1) if backend.gpu_count() else 0


def count() -> int:
    """The devices of all processes. The CPU is one, unless the user has divided it."""
    if backend.ON_TENSORFLOW:
        return len(_tensorflow_devices())
    return len(keras.distribution.list_devices())


def kind() -> str:
    if backend.ON_TENSORFLOW:
        return "GPU" if backend.gpu_count() else "CPU"
    return keras.distribution.list_devices()[0].partition(":")[0].upper()


def describe() -> str:
    where = f"the {kind()}" if count() == 1 else f"{count()} {kind()}s"
    return f"{where} with {keras.backend.backend()}"


def fastest_precision() -> str:
    if backend.gpu_count():
        # On TensorFlow, only float16 reaches cuDNN on every GPU that has tensor cores.
        return "mixed_float16" if backend.ON_TENSORFLOW else "mixed_bfloat16"
    processor = Path("/proc/cpuinfo")
    native = processor.exists() and "avx512_bf16" in processor.read_text()
    return "mixed_bfloat16" if native and backend.ON_TENSORFLOW else "float32"


class Replicas:
    """All devices, each with a copy of the model and some rows of every batch."""

    def __init__(self) -> None:
        self.count = count()
        self._strategy = self._distribution = None
        if self.count > 1 and backend.ON_TENSORFLOW:
            self._strategy = tf.distribute.MirroredStrategy(_tensorflow_devices())
        elif self.count > 1:
            self._distribution = keras.distribution.DataParallel(auto_shard_dataset=False)

    def building(self) -> contextlib.AbstractContextManager[Any]:
        """The scope in which to make the model and its optimizer."""
        return self._strategy.scope() if self._strategy else self.fitting()

    def fitting(self) -> contextlib.AbstractContextManager[Any]:
        return self._distribution.scope() if self._distribution else contextlib.nullcontext()

    def clip_together(self, optimizer: keras.Optimizer) -> None:
        """Make the optimizer judge the whole batch's gradient, as it does on one device.

        Under `tf.distribute`, Keras clips each replica's gradient, and checks it for float16's
        overflow, before it sums them. So each replica is handed an equal part of the sum.
        """
        if not self._strategy:
            return
        getattr(optimizer, "inner_optimizer", optimizer).global_clipnorm /= self.count
        apply = optimizer.apply_gradients

        def apply_equal_parts(pairs: Iterable[tuple[Any, Any]]) -> Any:
            gradients, variables = zip(
                *(pair for pair in pairs if pair[0] is not None), strict=True
            )
            sums = backend.sum_over_replicas([tf.convert_to_tensor(g) for g in gradients])
            return apply(zip([total / self.count for total in sums], variables, strict=True))

        optimizer.apply_gradients = apply_equal_parts


@contextlib.contextmanager
def undistributed() -> Iterator[None]:
    """Leave `keras.distribution`, under which a new variable needs every process's help."""
    before = keras.distribution.distribution()
    keras.distribution.set_distribution(None)
    try:
        yield
    finally:
        keras.distribution.set_distribution(before)


def _tensorflow_devices() -> list[Any]:
    return tf.config.list_logical_devices("GPU") or tf.config.list_logical_devices("CPU")
