"""What a fine-tuned model takes over from its parent, besides its first weights."""

import logging

from kerasnmt.config import TrainingConfig
from kerasnmt.model import Seq2Seq
from kerasnmt.saving import load_model
from kerasnmt.training.calibration import LEAST_PAIRS
from kerasnmt.training.checkpointer import Checkpointer
from kerasnmt.training.devices import undistributed
from kerasnmt.training.rehearsal import Rehearsal, agreement
from kerasnmt.training.run_folder import RunFolder

log = logging.getLogger(__name__)

_INHERITED = ("license", "credits")  # a description and scores are those of the parent alone


def inherit(run: Checkpointer, parent: Seq2Seq, settings: TrainingConfig, valid: int) -> None:
    """The confidence is fitted again only for a specialised model, and with enough pairs."""
    run.parent_weights = parent.get_weights()
    run.model.card = {key: parent.card[key] for key in _INHERITED if key in parent.card}
    if not settings.specialize or valid < LEAST_PAIRS:
        run.validation.kept_calibration = parent.calibration


@undistributed()
def rehearse(run: Checkpointer, settings: TrainingConfig) -> Rehearsal | None:
    """Make a fine-tuning keep what its parent knew, unless it is to specialise."""
    if settings.specialize or not run.parent_weights:
        return None
    rehearsal = Rehearsal(_parent(run), run.steps, settings.seed)
    rehearsal.teach(run.model)
    return rehearsal


@undistributed()
def report_drift(run: Checkpointer, folder: RunFolder) -> None:
    score = agreement(_parent(run), load_model(folder.best))
    log.info("on other text, it agrees with its parent at a chrF of %.0f out of 100", score)


def _parent(run: Checkpointer) -> Seq2Seq:
    parent = run.model.copy()
    parent.set_weights(run.parent_weights)
    return parent
