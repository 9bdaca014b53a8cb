"""Loss, speed and time left, on standard error."""

import datetime
import logging
import time
from typing import Any

import keras

from kerasnmt.progress import ProgressLine

log = logging.getLogger(__name__)


class Progress(keras.callbacks.Callback):
    """The input pipeline puts each step's number of target tokens in `sizes`."""

    def __init__(self, step: int, steps_per_epoch: int, epochs: int, deadline: float) -> None:
        super().__init__()
        self.sizes: dict[int, int] = {}
        self._step = self._first_step = step
        self._steps_per_epoch = steps_per_epoch
        self._epochs = epochs
        self._deadline = deadline
        self._display = ProgressLine()
        self._started = time.monotonic()

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._epoch, self._tokens, self._epoch_started = epoch, 0, time.monotonic()

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        now = time.monotonic()
        self._tokens += self.sizes.pop(self._step)
        self._step += 1
        self._speed = self._tokens / max(now - self._epoch_started, 1e-9)
        if self._step == self._first_step + 1:
            self._started = now  # the first step's time is compilation
        else:
            self._display.show(self._line(logs))

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        self.close()
        log.info(self._line(logs))
        logs["tokens_per_second"] = round(self._speed)

    def close(self) -> None:
        self._display.clear()

    def _line(self, logs: dict[str, Any]) -> str:
        now = time.monotonic()
        pace = (now - self._started) / max(1, self._step - self._first_step - 1)
        left = min(pace * (self._epochs * self._steps_per_epoch - self._step), self._deadline - now)
        figures = "  ".join(f"{name} {float(value):.2f}" for name, value in logs.items())
        return (
            f"epoch {self._epoch + 1}/{self._epochs}  step {self._step}  {figures}  "
            f"{self._speed:,.0f} tokens/s  {datetime.timedelta(seconds=max(0, round(left)))} left"
        )
