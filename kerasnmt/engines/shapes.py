"""The shapes in which a Keras model is given sentences. JAX compiles its search for each one."""

from collections.abc import Callable, Sequence

from kerasnmt import backend
from kerasnmt.engines.batched import Item, Result, in_batches
from kerasnmt.vocabulary.padding import round_up

_NARROWEST, _WIDENING = 32, 4


class BatchShapes:
    """TensorFlow takes any shape, and JAX on a CPU gets round ones.

    JAX on a GPU compiles for seconds, and hardly notices padding. It gets widths of 32, 128, 512
    and so on, each with one height.
    """

    def __init__(self, tokens: int, gpu_tokens: int) -> None:
        self._fixed = not backend.ON_TENSORFLOW and backend.gpu_count() > 0
        self._tokens = gpu_tokens if self._fixed else tokens

    def in_batches(
        self,
        items: Sequence[Item],
        length: Callable[[Item], int],
        work: Callable[[list[Item]], Sequence[Result]],
    ) -> list[Result]:
        return in_batches(items, lambda item: self._width(length(item)), self._tokens, work)

    def padded(self, rows: int, length: int) -> tuple[int, int] | None:
        if self._fixed:
            return max(rows, self._tokens // self._width(length)), self._width(length)
        return None if backend.ON_TENSORFLOW else (round_up(rows), round_up(length))

    def _width(self, length: int) -> int:
        width = _NARROWEST if self._fixed else length
        while width < length:
            width *= _WIDENING
        return width
