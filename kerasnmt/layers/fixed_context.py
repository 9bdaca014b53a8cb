"""The encoder-decoder before attention: the whole sentence in one vector C."""

from typing import Any

import keras
from keras import ops

from kerasnmt.backend import Tensor
from kerasnmt.layers.context import Attend, Context, Shape, first_position, last_position
from kerasnmt.layers.linear import linear


@keras.saving.register_keras_serializable("kerasnmt")
class FixedContext(Context):
    """The same context at every step, and alignments of zero. See `Context` for shapes.

    Args:
        summary: C is "last", the encoder's last state; "linear", a matrix times that state; or
            "pooled", the mean over all positions of `tanh(W h_j)`.
        every_step: If false, the context is zero and C serves only as the initial state.
        bidirectional: Whether the second half of each annotation was read backwards, so that
            its last state stands at the first position.
    """

    def __init__(
        self,
        summary: str = "last",
        every_step: bool = True,
        bidirectional: bool = True,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if summary not in ("last", "linear", "pooled"):
            raise ValueError(f"summary must be 'last', 'linear' or 'pooled', not {summary!r}.")
        self.summary = summary
        self.every_step = every_step
        self.bidirectional = bidirectional

    def build(self, query_shape: Shape, annotations_shape: Shape) -> None:
        if self.summary != "last":
            self.kernel = self.add_weight((annotations_shape[-1],) * 2, name="W")

    def summarize(self, annotations: Tensor, mask: Tensor) -> Tensor:
        if self.summary == "pooled":
            return super().summarize(ops.tanh(linear(self, self.kernel)(annotations)), mask)
        last = last_position(annotations, mask)
        if self.bidirectional:
            half = annotations.shape[-1] // 2
            backward = first_position(annotations, mask)[:, half:]
            last = ops.concatenate([last[:, :half], backward], axis=-1)
        return last if self.summary == "last" else linear(self, self.kernel)(last)

    def bind(self, annotations: Tensor, mask: Tensor) -> Attend:
        context = self.summarize(annotations, mask)[:, None] * float(self.every_step)
        alignment = ops.zeros_like(mask, context.dtype)[:, None]

        def attend(states: Tensor) -> tuple[Tensor, Tensor]:
            each = ops.zeros((1, ops.shape(states)[1], 1), context.dtype)
            return context + each, alignment + each

        return attend

    def get_config(self) -> dict[str, Any]:
        names = ("summary", "every_step", "bidirectional")
        return super().get_config() | {name: getattr(self, name) for name in names}
