"""The callback that translates the validation set, keeps the best model and stops early."""

from collections.abc import Callable
from pathlib import Path
from typing import Any

import keras
import numpy as np

from kerasnmt.corpus import Corpus
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.errors import InputError
from kerasnmt.evaluation import scores
from kerasnmt.model import Seq2Seq
from kerasnmt.saving import load_model, save_model
from kerasnmt.search.confidence import Calibration
from kerasnmt.training.calibration import LEAST_PAIRS, calibrate
from kerasnmt.training.devices import undistributed
from kerasnmt.translating.translator import Translator


class BleuCallback(keras.callbacks.Callback):
    """After each epoch, adds `val_bleu` to the logs, for the callbacks that come after it.

    A model of characters gets `val_word_accuracy` instead. When training ends, the model and the
    best file are calibrated on the same pairs, so that they give a confidence.

    Args:
        corpus: The validation pairs.
        filepath: Where to keep the best model, a `.keras` file.
        patience: Stop after this many epochs without a better score.
        beam: The width of the search.
        weights: Gives the weights to judge, if they are not the model's own: an average, say.
    """

    def __init__(
        self,
        corpus: Corpus,
        filepath: str | Path | None = None,
        *,
        patience: int | None = None,
        beam: int = 1,
        weights: Callable[[], list[np.ndarray]] | None = None,
    ) -> None:
        super().__init__()
        if filepath and Path(filepath).suffix != ".keras":
            raise InputError(f"The best model's file must end in .keras, and {filepath} does not.")
        self._corpus = corpus
        self._filepath = filepath
        self._patience = patience
        self._beam = beam
        self._weights = weights
        self._engine: KerasEngine | None = None
        self.kept_calibration: Calibration | None = None  # a parent's, which is not fitted again
        self.keeps_last = False  # and never stops early, whatever the scores
        self.best = 0.0
        self.wait = 0

    @property
    def exhausted(self) -> bool:
        return self._patience is not None and self.wait >= self._patience

    def snapshot(self) -> Seq2Seq:
        """A float32 model with the weights that are judged."""
        return self._refreshed().model

    @undistributed()
    def measure(self) -> tuple[str, float]:
        """The name of the measure, and the present score."""
        engine = self._refreshed()
        sources, references = (list(side) for side in zip(*self._corpus, strict=True))
        texts = [translation.text for translation in Translator(engine).translate(sources)]
        if engine.info.units == "characters":
            return "val_word_accuracy", scores.word_accuracy(sources, texts, references)
        return "val_bleu", scores.bleu(texts, references)

    def on_epoch_end(self, epoch: int, logs: dict[str, Any] | None = None) -> None:
        name, score = self.measure()
        if logs is not None:
            logs[name] = score
        if self.keeps_last:
            self.best = 0.0
        # Until a model scores at all, there is nothing to lose patience with.
        self.wait = 0 if score > self.best or not self.best else self.wait + 1
        if score >= self.best:
            self.best = score
            if self._filepath:
                save_model(self.snapshot(), Path(self._filepath))
        if self.exhausted:
            self.model.stop_training = True

    @undistributed()
    def on_train_end(self, logs: dict[str, Any] | None = None) -> None:
        if len(self._corpus) < LEAST_PAIRS:
            return
        if self._filepath and Path(self._filepath).exists():
            best = load_model(Path(self._filepath))
            if not best.calibration:
                calibrate(best, self._corpus)
                save_model(best, Path(self._filepath))
        if not self._weights:
            last = self.model.copy()
            calibrate(last, self._corpus)
            self.model.calibration = last.calibration

    @undistributed()
    def _refreshed(self) -> KerasEngine:
        if self._engine is None:
            self._engine = KerasEngine(self.model.copy(), self._beam)
        weights = self._weights() if self._weights else self.model.get_weights()
        require_finite(*weights)
        self._engine.model.set_weights(weights)
        self._engine.model.calibration = self.kept_calibration  # any other was for other weights
        return self._engine


def require_finite(*values: np.ndarray | float) -> None:
    if not all(np.isfinite(value).all() for value in values):
        raise InputError(
            "The loss is no longer finite, so training has stopped. Models saved before are "
            "unharmed. Train again with a lower learning_rate."
        )
