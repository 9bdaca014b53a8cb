"""Carrying a segment's marks and capitals over to its translation, by the alignment."""

import functools
import math
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from kerasnmt.text.normalize import lower
from kerasnmt.text.offsets import pieces_of
from kerasnmt.text.reply import Reply
from kerasnmt.text.restorer import Written, upper
from kerasnmt.text.rules import compiled
from kerasnmt.text.segments import Segment
from kerasnmt.text.tokens import Token

# A word belongs to a stretch of the source that gave it more than this share of its attention.
_SHARE = 0.4
_PUNCTUATION = compiled(r"[\p{P}\p{S}]")


@dataclass(eq=False)
class _Pair:
    """Two marks, of which one may lie in another segment, and the words `first` to `last`."""

    opening: Token | None
    closing: Token | None
    parent: "_Pair | None"
    first: int = -1
    last: int = -1
    tail: str = ""  # the marks of inner pairs for which no word was left


class Carrier:
    """Changes `written`, which comes from the model's `reply`."""

    def __init__(self, segment: Segment, reply: Reply, written: list[Written]) -> None:
        self._segment, self._reply, self._written = segment, reply, written
        self._dropped: list[Token] = []
        self._words: list[list[int]] = []  # of `written`; a span or a punctuation mark is one too
        in_word, goes_on = compiled(segment.line.rules["in_word"]), False
        for at, token in enumerate(written):
            joins = not token.span and bool(in_word.match(token.text))
            if joins and goes_on:
                self._words[-1].append(at)
            elif token.text != " ":
                self._words.append([at])
            goes_on = joins

    def carry(self) -> list[Token]:
        """Returns the marks for which no word was left, and which had to go."""
        if self._segment.lowered:
            self._raise_case()
        if self._segment.marks:
            self._place_pairs()
        if self._segment.accelerator:
            self._place_accelerator(self._segment.accelerator)
        return self._dropped

    def _raise_case(self) -> None:
        spelled = [lower("".join(self._written[at].text for at in word)) for word in self._words]
        capitals: list[int] = []
        for start, end, spelling, raised in self._segment.lowered:
            if raised == "all":
                capitals = list(range(len(self._words)))
            elif raised and len(spelling) > 2 and lower(spelling) in spelled:
                copy, _ = self._best(start, end, [word == lower(spelling) for word in spelled])
                spelled[copy] = ""
                for at, char in zip(self._words[copy], spelling, strict=False):
                    self._written[at].text = (
                        self._written[at].text if self._written[at].span else char
                    )
            elif raised == "word":
                first, last = self._best(start, end, [True] * len(self._words))
                capitals += range(first, last + 1) if first >= 0 else ()
        for token in (self._written[at] for word in capitals for at in self._words[word]):
            token.text = token.text if token.span else upper(token.text, self._segment.line)

    def _place_pairs(self) -> None:
        """Each pair takes words of its parent's that no sibling has, so they nest as before."""
        root = _Pair(None, None, None, 0, len(self._words) - 1)
        pairs, owners, placed = self._pairs(root), [root] * len(self._words), []
        # A pair that goes on in another segment must have the words at that edge.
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
            first = self._written[self._words[pair.first][0]]
            last = self._written[self._words[pair.last][-1]]
            first.before += pair.opening.text if pair.opening else ""
            last.after = pair.tail + (pair.closing.text if pair.closing else "") + last.after

    def _pairs(self, root: _Pair) -> list[_Pair]:
        """The segment's pairs, each after its parent."""
        marks, pairs, inner = self._segment.marks, [], root
        for mark in reversed(marks):
            if mark.partner and mark.partner.start < self._segment.start:
                pairs.append(inner := _Pair(None, mark, inner))
        for mark in marks:
            if mark.kind == "open":
                pairs.append(inner := _Pair(mark, None, inner))
            else:
                inner.closing, inner = mark, inner.parent or root
        return pairs

    def _bare_marks(self, start: int, end: float) -> str:
        """A pair with no words. Empty tags and links do no harm, but "****" would."""
        kept: list[Token] = []
        for mark in self._segment.marks:
            other = mark.partner or mark
            is_whole = self._segment.start <= other.start < self._segment.end
            is_code = bool(mark.rule and mark.rule.get("kept"))
            matters = is_code or not is_whole or max(len(mark.text), len(other.text)) > 2
            if start <= mark.end and mark.start <= end:
                (kept if matters else self._dropped).append(mark)
        return "".join(mark.text for mark in kept)

    def _best(self, start: int, end: float, free: Sequence[bool]) -> tuple[int, int]:
        """The run of free words that best translates a stretch of the line; or -1 twice."""
        inside = [start <= token.start < end for token in self._segment.tokens]
        is_word = [self._is_word(word) for word in self._words]
        source = list(zip(self._segment.text, inside, strict=True))
        held = "".join(char for char, within in source if within).strip(" ")
        # Punctuation counts only for a stretch that has some at an edge.
        leads, trails = (bool(_PUNCTUATION.match(edge)) for edge in (held[:1], held[-1:]))
        has_all = all(within or char in " .!?。！？" for char, within in source)
        shares = [1.0] * len(self._written) if has_all else self._shares(inside)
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
        """How much each item owes to the marked ones. Without attention, position decides."""
        segment, count = self._segment, len(self._written)
        if self._links is None:
            shares = [
                float(inside[(2 * at + 1) * len(inside) // (2 * count)]) for at in range(count)
            ]
        else:
            weights, sources, targets = self._links
            marked = np.zeros(weights.shape[1])
            for at, piece in enumerate(sources):
                if inside[at + (segment.text[at] == " ")]:
                    marked[piece] = 1
            rows = (weights @ marked).tolist()
            shares = [
                0 if one.origin is None else rows[targets[one.origin]] for one in self._written
            ]
        # Where a span came from is known.
        return [
            (2.0 if inside[segment.tokens.index(token.span)] else -2.0) if token.span else share
            for token, share in zip(self._written, shares, strict=True)
        ]

    @functools.cached_property
    def _links(self) -> tuple[np.ndarray, list[int], list[int]] | None:
        """Weights whose rows sum to 1, and the piece of each source and target character."""
        found = self._reply.alignment
        if found is None or not found.weights.any():
            return None
        # A source piece that draws attention from everywhere, as a stop does, counts for less.
        weights = found.weights.astype(float)
        weights = weights * weights / (weights.sum(axis=0) + 1e-9)
        weights /= weights.sum(axis=1, keepdims=True) + 1e-9
        sources = pieces_of(self._segment.text, found.source_ends).tolist()
        return weights, sources, pieces_of(self._reply.text, found.target_ends).tolist()

    def _is_word(self, word: Sequence[int]) -> bool:
        return bool(self._written[word[0]].span) or self._written[word[0]].text[0].isalnum()

    def _place_accelerator(self, key: Token) -> None:
        """Before the same letter, else the first; in Chinese, after the text, as in "文件(&F)"."""
        wanted = next((token.text for token in self._segment.tokens if token.start >= key.end), "")
        letters = [c for c in self._written if not c.span and c.text.lower() != c.text.upper()]
        if letters and letters[0] is self._written[0] and self._segment.tokens[0].text[0].isupper():
            letters[0].text = letters[0].text.upper()
        same = [token for token in letters if lower(token.text) == lower(wanted)]
        words = [self._written[word[-1]] for word in self._words if self._is_word(word)]
        if letters:
            (same or letters)[0].before += key.text
        else:
            (words or self._written)[-1].after += f"({key.text}{wanted.upper()})"
