"""What every kind of model file offers: facts about itself, and translation of sentences."""

import dataclasses
import enum
import json
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol, Self, runtime_checkable

import numpy as np

from kerasnmt.errors import InputError

FORMAT_VERSION = 1
DEFAULT_BEAM = 4


class Status(enum.IntEnum):
    """How a translation ended. The numbers are those of the exports' `status` output."""

    COMPLETE = 0
    SOURCE_TOO_LONG = 1
    OUTPUT_LIMIT = 2
    INVALID_INPUT = 3


@dataclass(frozen=True)
class Info:
    """All that a host must know about a model. Exports return it as JSON from `info`."""

    source: str
    target: str
    beam: int
    max_source_bytes: int
    max_source_pieces: int
    max_target_pieces: int
    # Longer input fits, but the model saw little like it, so hosts cut it up first.
    comfortable_bytes: int
    # False for models of single words, dates and the like, whose input is never split.
    split_sentences: bool
    # Whether hosts lower-case input that is all capitals, and capitalise its translation.
    lower_capitals: bool
    # Whether the target's script puts spaces between words and sentences.
    target_spaces: bool
    # What hosts swap for the characters of `placeholders`; both are empty if nothing is.
    span_pattern: str
    placeholders: str
    units: str = "pieces"
    vocabulary_size: int = 0
    parameters: int = 0
    quantization: str = "none"
    format: str = "kerasnmt"
    format_version: int = FORMAT_VERSION

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` wrote. Keys that a later release added are ignored."""
        stored = json.loads(text)
        check_version(stored["format_version"])
        known = {field.name for field in dataclasses.fields(cls)}
        return cls(**{key: value for key, value in stored.items() if key in known})


def check_version(version: int) -> None:
    if version > FORMAT_VERSION:
        raise InputError(
            f"it has format version {version}, and this kerasnmt reads up to {FORMAT_VERSION}. "
            "Upgrade kerasnmt."
        )


@dataclass(frozen=True)
class Alignment:
    """Attention between pieces, each given by the UTF-8 byte offset at which it ends."""

    weights: np.ndarray  # [target pieces, source pieces]
    source_ends: np.ndarray
    target_ends: np.ndarray
    posterior: np.ndarray | None = None  # as `weights`, for a given target: see `Seq2Seq.score`


@dataclass(frozen=True)
class Hypothesis:
    """One sentence as the model itself translated it."""

    text: str
    score: float  # length-normalised log probability
    status: Status
    alignment: Alignment | None = None  # a SavedModel gives none


class Engine(Protocol):
    """A loaded model. Sentences are in normal form; calls are safe from several threads."""

    info: Info

    def translate(self, sentences: Sequence[str]) -> list[Hypothesis]:
        """Translate in the given order. One of over `max_source_bytes` is SOURCE_TOO_LONG."""


@runtime_checkable
class ScoringEngine(Engine, Protocol):
    """What a Keras model can do beyond an export."""

    def n_best(self, sentences: Sequence[str], n: int) -> list[list[Hypothesis]]:
        """Up to `n` distinct texts for each sentence; the first is that of `translate`."""

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Hypothesis]:
        """Each given target with its score and alignment, as if search had found it."""
