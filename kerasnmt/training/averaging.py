"""A running average of the weights, which translates better than the latest ones do."""

from typing import Any

import keras
import numpy as np

from kerasnmt import backend

_EVERY, _EVERY_ON_GPU = 8, 32  # steps; reading a GPU's weights takes as long as several
_MEMORY = 0.08  # of the steps so far


class WeightAverage(keras.callbacks.Callback):
    """Its memory grows with the run, so it suits a run that is cut short as well as a whole one.

    Keras's `use_ema` has one momentum throughout, and costs time at every step.
    """

    def __init__(self, model: keras.Model, enabled: bool) -> None:
        super().__init__()
        self._enabled = enabled
        self._every = _EVERY_ON_GPU if backend.gpu_count() else _EVERY
        self.step = 0
        self.values: list[np.ndarray] = model.get_weights() if enabled else []

    def weights(self) -> list[np.ndarray]:
        started = self._enabled and self.step * _MEMORY > self._every
        return self.values if started else self.model.get_weights()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        self.step += 1
        if self._enabled and self.step % self._every == 0:
            share = min(1.0, self._every / (_MEMORY * self.step))
            self.values = [
                average + share * (weight - average)
                for average, weight in zip(self.values, self.model.get_weights(), strict=True)
            ]
