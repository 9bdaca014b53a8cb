"""Carrying a part's marks and capitals over to its translation, by the alignment.

The Java and JavaScript hosts do the same; tests/vectors/host.json holds all three to it.
"""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Protocol

import numpy as np

from kerasnmt.text.cells import Cell
from kerasnmt.text.normalize import lower
from kerasnmt.text.parts import Part
from kerasnmt.text.restore import Written
from kerasnmt.text.rules import Rules, compiled

# A word belongs to a stretch of the source that gave it more than this share of its attention.
_SHARE = 0.4
_PUNCTUATION = compiled(r"[\p{P}\p{S}]")


class Attention(Protocol):
    @property
    def weights(self) -> np.ndarray: ...

    @property
    def source_ends(self) -> np.ndarray: ...

    @property
    def target_ends(self) -> np.ndarray: ...


@dataclass(eq=False)
class _Pair:
    """Two marks, of which one may lie in another part, and the words `first` to `last`."""

    opening: Cell | None
    closing: Cell | None
    parent: "_Pair | None"
    first: int = -1
    last: int = -1
    tail: str = ""  # the marks of inner pairs for which no word was left


class Carrier:
    """Changes `cells`, which the model wrote as `text`."""

    def __init__(
        self, part: Part, text: str, cells: list[Written], attention: Attention | None, rules: Rules
    ) -> None:
        self._part, self._text, self._cells, self._attention = part, text, cells, attention
        self._words: list[list[int]] = []  # of cells; a span or a punctuation mark is one too
        in_word, goes_on = compiled(rules["in_word"]), False
        for at, cell in enumerate(cells):
            joins = not cell.span and bool(in_word.match(cell.text))
            if joins and goes_on:
                self._words[-1].append(at)
            elif cell.text != " ":
                self._words.append([at])
            goes_on = joins

    def carry(self) -> None:
        if self._part.lowered:
            self._raise_case()
        if self._part.marks:
            self._place_pairs()
        if self._part.key:
            self._place_key(self._part.key)

    def _raise_case(self) -> None:
        spelled = [lower("".join(self._cells[at].text for at in word)) for word in self._words]
        capitals: list[int] = []
        for start, end, spelling, raised in self._part.lowered:
            if raised == "all":
                capitals = list(range(len(self._words)))
            elif raised and len(spelling) > 2 and lower(spelling) in spelled:
                copy = spelled.index(lower(spelling))
                spelled[copy] = ""
                for at, char in zip(self._words[copy], spelling, strict=False):
                    self._cells[at].text = self._cells[at].text if self._cells[at].span else char
            elif raised == "word":
                first, last = self._best(start, end, [True] * len(self._words))
                capitals += range(first, last + 1) if first >= 0 else ()
        for cell in (self._cells[at] for word in capitals for at in self._words[word]):
            cell.text = cell.text if cell.span else cell.text.upper()

    def _place_pairs(self) -> None:
        """Each pair takes words of its parent's that no sibling has, so they nest as before."""
        root = _Pair(None, None, None, 0, len(self._words) - 1)
        pairs, owners, placed = self._pairs(root), [root] * len(self._words), []
        # A pair that goes on in another part must have the words at that edge.
        for pair in sorted(pairs, key=lambda pair: bool(pair.opening and pair.closing)):
            if not pair.parent or pair.parent.first < 0:
                continue
            start = pair.opening.end if pair.opening else -1
            end = pair.closing.start if pair.closing else math.inf
            pair.first, pair.last = self._best(start, end, [one is pair.parent for one in owners])
            if pair.first < 0:
                pair.parent.tail = self._bare_marks(start, end) + pair.parent.tail
            else:
                owners[pair.first : pair.last + 1] = [pair] * (pair.last + 1 - pair.first)
                placed.append(pair)
        for pair in [root, *placed]:
            first = self._cells[self._words[pair.first][0]]
            last = self._cells[self._words[pair.last][-1]]
            first.before += pair.opening.text if pair.opening else ""
            last.after = pair.tail + (pair.closing.text if pair.closing else "") + last.after

    def _pairs(self, root: _Pair) -> list[_Pair]:
        """The part's pairs, each after its parent."""
        marks, pairs, inner = self._part.marks, [], root
        for mark in reversed(marks):
            if mark.partner and mark.partner.start < self._part.start:
                pairs.append(inner := _Pair(None, mark, inner))
        for mark in marks:
            if mark.kind == "open":
                pairs.append(inner := _Pair(mark, None, inner))
            else:
                inner.closing, inner = mark, inner.parent or root
        return pairs

    def _bare_marks(self, start: int, end: float) -> str:
        """A pair with no words. Empty tags and links do no harm, but "****" would."""
        kept = []
        for mark in self._part.marks:
            other = mark.partner or mark
            is_whole = self._part.start <= other.start < self._part.end
            is_code = bool(mark.rule and mark.rule.get("kept"))
            matters = is_code or not is_whole or max(len(mark.text), len(other.text)) > 2
            if matters and start <= mark.end and mark.start <= end:
                kept.append(mark.text)
        return "".join(kept)

    def _best(self, start: int, end: float, free: Sequence[bool]) -> tuple[int, int]:
        """The run of free words that best translates a stretch of the line; or -1 twice."""
        inside = [start <= cell.start < end for cell in self._part.cells]
        is_word = [self._is_word(word) for word in self._words]
        source = list(zip(self._part.text, inside, strict=True))
        held = "".join(char for char, within in source if within).strip(" ")
        # Punctuation counts only for a stretch that has some at an edge.
        leads, trails = (bool(_PUNCTUATION.match(edge)) for edge in (held[:1], held[-1:]))
        has_all = all(within or char in " .!?。！？" for char, within in source)
        shares = [1.0] * len(self._cells) if has_all else self._shares(inside)
        gains = [
            sum(shares[at] for at in word) / len(word) - _SHARE
            if real or leads or trails
            else -0.01
            for word, real in zip(self._words, is_word, strict=True)
        ]
        best, most, first, total = (-1, -1), -math.inf, -1, -math.inf
        for last, gain in enumerate(gains):
            may_start = last == 0 if start < 0 else is_word[last] or leads or end == math.inf
            if may_start and total < 1e-6:
                first, total = last, 0.0
            total = total + gain if free[last] else -math.inf
            if total > most + 1e-6 and (last == len(gains) - 1 or end < math.inf):
                best, most = (first, last), total
        return best

    def _shares(self, inside: Sequence[bool]) -> list[float]:
        """How much each cell owes to the marked characters. With no attention, position decides."""
        part, count = self._part, len(self._cells)
        if self._links is None:
            shares = [
                float(inside[(2 * at + 1) * len(inside) // (2 * count)]) for at in range(count)
            ]
        else:
            weights, sources, targets = self._links
            marked = np.zeros(weights.shape[1])
            for at, piece in enumerate(sources):
                if inside[at + (part.text[at] == " ")]:
                    marked[piece] = 1
            rows = (weights @ marked).tolist()
            shares = [0 if one.origin is None else rows[targets[one.origin]] for one in self._cells]
        # Where a span came from is known.
        return [
            (2.0 if inside[part.cells.index(cell.span)] else -2.0) if cell.span else share
            for cell, share in zip(self._cells, shares, strict=True)
        ]

    @functools.cached_property
    def _links(self) -> tuple[np.ndarray, list[int], list[int]] | None:
        """Weights whose rows sum to 1, and the piece of each source and target character."""
        found = self._attention
        if found is None or not found.weights.any():
            return None
        # A source piece that draws attention from everywhere, as a stop does, counts for less.
        weights = found.weights.astype(float)
        weights = weights * weights / (weights.sum(axis=0) + 1e-9)
        weights /= weights.sum(axis=1, keepdims=True) + 1e-9
        sources = _pieces(self._part.text, found.source_ends)
        return weights, sources, _pieces(self._text, found.target_ends)

    def _is_word(self, word: Sequence[int]) -> bool:
        return bool(self._cells[word[0]].span) or self._cells[word[0]].text[0].isalnum()

    def _place_key(self, key: Cell) -> None:
        """Before the same letter, else the first; in Chinese, after the text, as in "文件(&F)"."""
        wanted = next((cell.text for cell in self._part.cells if cell.start >= key.end), "")
        letters = [c for c in self._cells if not c.span and c.text.lower() != c.text.upper()]
        if letters and letters[0] is self._cells[0] and self._part.cells[0].text.isupper():
            letters[0].text = letters[0].text.upper()
        same = [cell for cell in letters if lower(cell.text) == lower(wanted)]
        words = [self._cells[word[-1]] for word in self._words if self._is_word(word)]
        if letters:
            (same or letters)[0].before += key.text
        else:
            (words or self._cells)[-1].after += f"({key.text}{wanted.upper()})"


def _pieces(text: str, byte_ends: np.ndarray) -> list[int]:
    """The piece in which each character begins."""
    starts = np.flatnonzero(np.frombuffer(text.encode(), np.uint8) & 0xC0 != 0x80)
    return np.minimum(np.searchsorted(byte_ends, starts, "right"), len(byte_ends) - 1).tolist()
