"""Label-smoothed cross-entropy, averaged over the real tokens of a batch."""

from typing import Any

import keras
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import Tensor
from kerasnmt.vocabulary.vocabulary import PAD


@keras.saving.register_keras_serializable("kerasnmt")
class TokenLoss(keras.losses.Loss):
    """From ids `[batch, steps]` and logits `[batch, steps, pieces]`. Padding counts for nothing."""

    def __init__(self, label_smoothing: float, name: str = "token_loss") -> None:
        super().__init__(name=name, reduction="sum", dtype="float32")
        self.label_smoothing = label_smoothing

    def call(self, y_true: Tensor, y_pred: Tensor) -> Tensor:
        ids = ops.cast(y_true, "int32")
        real = ops.cast(ops.not_equal(ids, PAD), "float32")
        losses = _cross_entropy(
            ops.reshape(ids, (-1,)),
            ops.reshape(y_pred, (-1, ops.shape(y_pred)[-1])),
            self.label_smoothing,
        )
        # Replicas' gradients are summed, so each divides by the tokens of all of them.
        tokens = ops.maximum(backend.sum_over_replicas(ops.sum(real)), 1.0)
        return ops.reshape(losses, ops.shape(ids)) * real / tokens

    def get_config(self) -> dict[str, Any]:
        return {"label_smoothing": self.label_smoothing, "name": self.name}


def _cross_entropy(ids: Tensor, logits: Tensor, smoothing: float) -> Tensor:
    """The gradient is written out: derived automatically, it makes many copies of the logits."""
    rows, pieces = ops.shape(logits)
    right = ops.arange(rows, dtype="int32") * pieces + ids

    @ops.custom_gradient
    def losses(logits: Tensor) -> tuple[Tensor, Any]:
        probabilities = ops.softmax(logits)
        probability, logit = (
            backend.take_rows(ops.reshape(x, (-1,)), right) for x in (probabilities, logits)
        )
        surprise = -ops.log(ops.maximum(probability, 1e-37))

        def gradient(*args: Tensor, upstream: Tensor | None = None) -> Tensor:
            weight = args[0] if upstream is None else upstream
            spread = (probabilities - smoothing / ops.cast(pieces, "float32")) * weight[:, None]
            flat = backend.add_at(ops.reshape(spread, (-1,)), right, (smoothing - 1) * weight)
            return ops.reshape(flat, (rows, pieces))

        return surprise + smoothing * (logit - ops.mean(logits, axis=1)), gradient

    return losses(logits)
