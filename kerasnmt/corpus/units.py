"""What a reader is asked for, and what it gives back."""

from dataclasses import dataclass
from typing import NamedTuple

FUZZY = "fuzzy or awaiting review"
UNTRANSLATED = "untranslated"
UNTRANSLATABLE = "marked as not to be translated"


@dataclass(frozen=True)
class Request:
    source: str
    target: str
    columns: tuple[str, ...] = ()
    encoding: str = "utf-8"


class Unit(NamedTuple):
    """A line, row or translation unit: a pair, unless `skipped` gives a reason."""

    origin: str
    line: int
    source: str
    target: str
    skipped: str = ""
