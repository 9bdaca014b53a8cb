"""What every kind of model offers: the translation of single sentences."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from kerasnmt.info import Info, Status


@dataclass(frozen=True)
class Alignment:
    """Attention between pieces, each given by the UTF-8 byte offset at which it ends."""

    weights: np.ndarray  # [target pieces, source pieces]
    source_ends: np.ndarray
    target_ends: np.ndarray
    posterior: np.ndarray | None = None  # as `weights`, where it is known: see `Seq2Seq.score`


@dataclass(frozen=True)
class Candidate:
    """One sentence as the model itself translated it."""

    text: str
    score: float  # length-normalised log probability
    status: Status
    alignment: Alignment | None = None  # the first SavedModels give none
    confidence: float | None = None  # from 0 to 1; None without calibration
    piece_confidences: np.ndarray | None = None  # one for each of `alignment.target_ends`
    # For each of `alignment.source_ends`: true in a word that nothing translates. None if the model
    # cannot tell.
    missing: np.ndarray | None = None


def read_candidate(text: bytes, outputs: Mapping[str, np.ndarray], info: Info) -> Candidate:
    """From an export's outputs for one sentence, whichever of them it has."""
    found = text.decode(), outputs["score"].item(), Status(outputs["status"].item())
    if "lengths" not in outputs:
        return Candidate(*found)
    sources, targets = outputs["lengths"].tolist()
    weights = outputs["attention"][:targets, :sources].copy()
    alignment = Alignment(
        weights,
        outputs["source_ends"][:sources].copy(),
        outputs["target_ends"][:targets].copy(),
        weights if info.posterior_links else None,
    )
    missing = outputs["missing"][:sources] > 0 if "missing" in outputs else None
    if "confidence" not in outputs or not sources:
        return Candidate(*found, alignment, missing=missing)
    pieces = outputs["target_confidences"][:targets].copy()
    return Candidate(*found, alignment, outputs["confidence"].item(), pieces, missing)


def ranking(best: Candidate, others: Iterable[Candidate], n: int) -> list[Candidate]:
    """An n-best list: up to `n` distinct texts, in the given order.

    The others come from a wider beam, which could find another best than `translate` does.
    """
    distinct = {best.text: best}
    for other in others:
        distinct.setdefault(other.text, other)
    return list(distinct.values())[:n]


def read_ranking(
    best: Candidate, texts: Iterable[bytes], outputs: Mapping[str, np.ndarray], n: int
) -> list[Candidate]:
    """From the outputs of an export's `n_best` for one sentence."""
    count = outputs["count"].item()
    rows = list(zip(texts, outputs["scores"].tolist(), strict=True))[:count]
    others = (Candidate(text.decode(), score, best.status) for text, score in rows)
    return ranking(best, others, min(n, count))


class Engine(Protocol):
    """A loaded model. Sentences are in normal form; calls are safe from several threads."""

    info: Info

    def translate(self, sentences: Sequence[str]) -> list[Candidate]:
        """Translate in the given order. One of over `max_source_bytes` is SOURCE_TOO_LONG."""


@runtime_checkable
class ScoringEngine(Engine, Protocol):
    """What a Keras model can do beyond an export."""

    def n_best(self, sentences: Sequence[str], n: int) -> list[list[Candidate]]:
        """Up to `n` distinct texts for each sentence; the first is that of `translate`."""

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Candidate]:
        """Each given target with its score and alignment, as if search had found it."""
