"""From the byte offsets of a model's pieces to character ranges in the user's text."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Side:
    """A text that the model read or wrote, and where the user's text has it.

    Attributes:
        seen: The text as the model has it.
        start: From where `places` count.
        places: The range of each character, or None for one that is not shown. Without any, the
            user's text has just `seen`.
    """

    seen: str
    start: int
    places: Sequence[Range | None] | None = None

    def ranges(self, byte_ends: np.ndarray) -> list[Range]:
        places = self.places or list(itertools.pairwise(range(len(self.seen) + 1)))
        owners = [
            None if char == " " else place
            for char, place in zip(self.seen, places, strict=True)
            for _ in char.encode()
        ]
        ranges, end = [], next(filter(None, owners), (0, 0))[0]
        for first, last in itertools.pairwise([0, *byte_ends.tolist()]):
            shown = [place for place in owners[first:last] if place]
            start, end = (shown[0][0], shown[-1][1]) if shown else (end, end)
            ranges.append((self.start + start, self.start + end))
        return ranges


def pieces_of(text: str, byte_ends: np.ndarray) -> np.ndarray:
    """The piece in which each character begins."""
    starts = np.flatnonzero(np.frombuffer(text.encode(), np.uint8) & 0xC0 != 0x80)
    return np.minimum(np.searchsorted(byte_ends, starts, "right"), len(byte_ends) - 1)
