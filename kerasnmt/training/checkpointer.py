"""The callback that saves a run as it goes, and ends it safely on a deadline or a signal."""

import contextlib
import dataclasses
import logging
import signal
import threading
import time
from collections.abc import Iterator
from typing import Any

import keras
import numpy as np

from kerasnmt.config import TrainingConfig
from kerasnmt.corpus import Corpus
from kerasnmt.errors import argument
from kerasnmt.model import Seq2Seq
from kerasnmt.saving import save_model
from kerasnmt.search.confidence import Calibration
from kerasnmt.training.averaging import WeightAverage
from kerasnmt.training.checkpoints import Checkpoint
from kerasnmt.training.cluster import Cluster
from kerasnmt.training.history import write_history
from kerasnmt.training.run_folder import RunFolder
from kerasnmt.training.validation import BleuCallback, require_finite

log = logging.getLogger(__name__)

_STEPS_BETWEEN_VOTES = 10  # among several processes


class Checkpointer(keras.callbacks.Callback):
    """Holds the state of a run, with the two callbacks that have a part in it.

    It comes last among the callbacks, so that a checkpoint holds what the others have done.
    """

    def __init__(
        self,
        model: Seq2Seq,
        valid: Corpus,
        settings: TrainingConfig,
        folder: RunFolder,
        steps_per_epoch: int,
        deadline: float,
        cluster: Cluster,
    ) -> None:
        super().__init__()
        assert settings.epochs
        self.average = WeightAverage(model, settings.average_weights)
        self.validation = BleuCallback(
            valid, folder.best, patience=settings.patience, weights=self.average.weights
        )
        for callback in (self.average, self.validation, self):
            callback.set_model(model)
        self.steps_per_epoch = steps_per_epoch
        self.steps = settings.epochs * steps_per_epoch
        self._folder = folder
        self._interval = 60 * settings.checkpoint_minutes
        self._deadline = deadline
        self._saved_at = time.monotonic()
        self._cluster = cluster
        self._signal = 0
        self._epoch_so_far: list[np.ndarray] = []
        self.history: list[dict[str, float]] = []
        self.parent_weights: list[np.ndarray] = []  # which a resumed fine-tuning needs

    @property
    def step(self) -> int:
        return self.average.step

    @property
    def finished(self) -> bool:
        return self.step >= self.steps or self.validation.exhausted

    @property
    def is_late(self) -> bool:
        return time.monotonic() > self._deadline

    @contextlib.contextmanager
    def catching_signals(self) -> Iterator[None]:
        """Put off Ctrl-C and SIGTERM until the step has ended and a checkpoint is written.

        A second Ctrl-C is not put off.
        """
        on_main_thread = threading.current_thread() is threading.main_thread()
        numbers = (signal.SIGINT, signal.SIGTERM) if on_main_thread else ()
        before = {number: signal.signal(number, self._note_signal) for number in numbers}
        try:
            yield
        finally:
            for number, handler in before.items():
                signal.signal(number, handler)

    def on_epoch_begin(self, epoch: int, logs: Any = None) -> None:
        self._wait_before = self.validation.wait
        if self.step % self.steps_per_epoch:  # `fit` has just reset the epoch's mean loss
            for variable, value in zip(
                self.model.metrics_variables, self._epoch_so_far, strict=False
            ):
                variable.assign(value)

    def on_train_batch_end(self, batch: int, logs: Any = None) -> None:
        require_finite(float(logs["loss"]))
        # An epoch's last step is saved after its validation, which resuming would otherwise skip.
        if self.step % self.steps_per_epoch == 0:
            return
        if self._cluster.size == 1 or self.step % _STEPS_BETWEEN_VOTES == 0:
            signalled, late, due = self._vote()
            if late:
                self.model.stop_training = True
            elif signalled or due:
                self._save(signalled)

    def on_epoch_end(self, epoch: int, logs: Any = None) -> None:
        validation = self.validation
        if self.step % self.steps_per_epoch:  # an epoch that was cut short costs no patience
            validation.wait = min(validation.wait, self._wait_before)
        validation.wait = self._cluster.gather(validation.wait)[0]
        if self._cluster.first:
            place = {"epoch": round(self.step / self.steps_per_epoch, 3), "step": self.step}
            self.history.append(place | {name: round(float(x), 4) for name, x in logs.items()})
            write_history(self.history, self._folder)
        signalled, late, _ = self._vote()
        # Only the first process validates, so only its callbacks can have seen the score.
        stopped = self._cluster.gather(bool(self.model.stop_training))[0]
        self.model.stop_training = bool(late or stopped) or validation.exhausted
        self._save(signalled)

    def restore(self, checkpoint: Checkpoint) -> None:
        facts, arrays = checkpoint.facts, checkpoint.arrays
        for group, variables in self._variables().items():
            # Only float16 training scales its loss, and a run may move to another precision.
            if group != "loss_scale" or (variables and arrays[group]):
                for variable, value in zip(variables, arrays[group], strict=True):
                    variable.assign(value)
        self.average.step, self.average.values = facts["step"], arrays["average"]
        self.validation.best, self.validation.wait = facts["best"], facts["wait"]
        self.history, self.model.card = facts["history"], facts.get("card", {})
        if calibration := facts.get("calibration"):
            self.validation.kept_calibration = Calibration(**calibration)
        self.parent_weights = arrays.get("parent", [])
        self._epoch_so_far = arrays.get("metrics", [])

    def _vote(self) -> list[int]:
        """For any process: the signal that it got, whether time is up, whether a save is due."""
        now = time.monotonic()
        mine = [self._signal, self.is_late, now > self._saved_at + self._interval]
        return [max(votes) for votes in zip(*self._cluster.gather(mine), strict=True)]

    def _save(self, signalled: int) -> None:
        if self._cluster.first:
            self._write()
        self._cluster.gather()
        self._saved_at = time.monotonic()
        if signalled:
            log.info("saved at step %d; pass %s to go on", self.step, argument("resume", True))
            raise KeyboardInterrupt if signalled == signal.SIGINT else SystemExit(128 + signalled)

    def _write(self) -> None:
        groups = self._variables() | {"metrics": self.model.metrics_variables}
        arrays = {
            group: [keras.ops.convert_to_numpy(variable) for variable in variables]
            for group, variables in groups.items()
        }
        require_finite(*arrays["model"])
        save_model(self.validation.snapshot(), self._folder.last)
        calibration = self.validation.kept_calibration
        facts = {
            "step": self.step,
            "best": self.validation.best,
            "wait": self.validation.wait,
            "history": self.history,
            "vocabulary": self.model.vocabulary.get_config(),
            "calibration": calibration and dataclasses.asdict(calibration),
            "card": self.model.card,
        }
        arrays |= {"average": self.average.values, "parent": self.parent_weights}
        Checkpoint(facts, arrays).write(self._folder.checkpoints)

    def _variables(self) -> dict[str, list[keras.Variable]]:
        """`model.variables` includes dropout's random state, which `model.save` leaves out."""
        outer = self.model.optimizer
        inner = getattr(outer, "inner_optimizer", outer).variables
        scale = [variable for variable in outer.variables if not any(variable is v for v in inner)]
        return {"model": self.model.variables, "optimizer": inner, "loss_scale": scale}

    def _note_signal(self, number: int, frame: Any) -> None:
        if number == self._signal == signal.SIGINT:
            raise KeyboardInterrupt
        self._signal = number
