"""From the byte offsets of a model's pieces to character ranges in the user's text."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kerasnmt.text.restore import Cell
from kerasnmt.text.spans import Span

Range = tuple[int, int]


@dataclass(frozen=True, slots=True)
class Side:
    """A text that the model read or wrote, and the stretch of the user's text that it stands for.

    Attributes:
        seen: The text as the model has it.
        start: Where the stretch begins.
        spans: What the `placeholders` stand for, in their order.
        cells: The stretch character by character, if it differs in more than that.
    """

    seen: str
    start: int
    spans: Sequence[Span] = ()
    placeholders: str = ""
    cells: Sequence[Cell] | None = None

    def ranges(self, byte_ends: np.ndarray) -> list[Range]:
        cells = self._unmasked() if self.cells is None else self.cells
        edges = itertools.accumulate((len(cell.text) for cell in cells), initial=self.start)
        placed = {
            cell.origin: edge
            for cell, edge in zip(cells, itertools.pairwise(edges), strict=True)
            if cell.text != " "
        }
        owners = [origin for origin, char in enumerate(self.seen) for _ in char.encode()]
        ranges, end = [], self.start
        for first, last in itertools.pairwise([0, *byte_ends.tolist()]):
            shown = [placed[origin] for origin in owners[first:last] if origin in placed]
            start, end = (shown[0][0], shown[-1][1]) if shown else (end, end)
            ranges.append((start, end))
        return ranges

    def _unmasked(self) -> list[Cell]:
        # Only lengths count here, and a term's is not that of its translation.
        fillers = ("_" * (span.end - span.start) for span in self.spans)
        hidden = dict(zip(self.placeholders, fillers, strict=False))
        return [Cell(hidden.get(char, char), at) for at, char in enumerate(self.seen)]
