"""What a model tells its hosts: facts about itself, and how a translation ended."""

import dataclasses
import enum
import json
from dataclasses import dataclass, field
from typing import Any, Self

from kerasnmt.migrations import FORMAT_VERSION, check_version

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
    # What training swapped for the characters of `placeholders`; both are empty if nothing was.
    span_pattern: str
    placeholders: str
    units: str = "pieces"
    vocabulary_size: int = 0
    parameters: int = 0
    quantization: str = "none"
    # Hosts warn of a sentence, or mark a piece, whose confidence is below these. They are None
    # for a model with no calibration, which gives no confidence.
    doubtful_sentence: float | None = None
    doubtful_piece: float | None = None
    posterior_links: bool = False  # whether `attention` is the posterior
    n_best: int = 0  # how many texts an export's `n_best` signature returns; 0 if it has none
    # What the model was trained with: see `text.rules.Trained`. Empty in the earliest exports.
    rules: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    # Terms that hosts enforce, each with its translation.
    glossary: dict[str, str] = field(default_factory=dict, repr=False, hash=False)
    # Sentences that hosts answer from here, each with its translation.
    memory: dict[str, str] = field(default_factory=dict, repr=False, hash=False)
    # The description, licence, credits and scores that the export's maker gave.
    card: dict[str, Any] = field(default_factory=dict, repr=False, hash=False)
    format: str = "kerasnmt"
    format_version: int = FORMAT_VERSION

    def to_json(self) -> str:
        return json.dumps(dataclasses.asdict(self))

    @classmethod
    def from_json(cls, text: str | bytes) -> Self:
        """Read what `to_json` wrote. Keys that a later release added are ignored."""
        stored = json.loads(text)
        check_version(stored["format_version"])
        known = {one.name for one in dataclasses.fields(cls)}
        return cls(**{key: value for key, value in stored.items() if key in known})
