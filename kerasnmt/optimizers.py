"""The optimizer behind the published scores, and its schedule."""

from typing import Any

import keras
from keras import ops

from kerasnmt.backend import Tensor
from kerasnmt.config import TrainingConfig

_WARM_UP = 0.06  # of all steps
_NEWTON_SCHULZ_STEPS = 3  # Muon learns as fast as with the usual five


@keras.saving.register_keras_serializable("kerasnmt")
class RiseAndFall(keras.optimizers.schedules.LearningRateSchedule):
    """A straight line up to `peak`, and a straight line down to zero at `steps`."""

    def __init__(self, peak: float, steps: int) -> None:
        self.peak = peak
        self.steps = steps

    def __call__(self, step: Tensor) -> Tensor:
        done = (ops.cast(step, "float32") + 1) / (self.steps + 1)
        return self.peak * ops.relu(ops.minimum(done / _WARM_UP, (1 - done) / (1 - _WARM_UP)))

    def get_config(self) -> dict[str, Any]:
        return {"peak": self.peak, "steps": self.steps}


def optimizer(steps: int, config: TrainingConfig | None = None) -> keras.Optimizer:
    """The optimizer of `kerasnmt train`, for a run of `epochs * len(batches)` steps."""
    config = config or TrainingConfig()
    shared = {"global_clipnorm": 1.0, "weight_decay": config.weight_decay}
    schedule = RiseAndFall(config.learning_rate, steps)
    if config.optimizer == "adadelta":
        chosen = keras.optimizers.Adadelta(config.learning_rate, rho=0.95, epsilon=1e-6, **shared)
    elif config.optimizer == "muon":
        # Keras leaves the tables and the vectors to AdamW, which bears only a lower rate.
        chosen = keras.optimizers.Muon(
            schedule, adam_lr_ratio=0.5, adam_beta_2=0.98, adam_weight_decay=config.weight_decay,
            epsilon=1e-8, ns_steps=_NEWTON_SCHULZ_STEPS, **shared,
        )  # fmt: skip
    else:
        chosen = keras.optimizers.AdamW(schedule, beta_2=0.98, epsilon=1e-8, **shared)
    chosen.exclude_from_weight_decay(var_names=["bias", "scale"])
    return chosen
