"""Word alignment: which words of a pair translate each other."""

import itertools
from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from kerasnmt.vocabulary.counting import TranslationTable

Sides = tuple[list[str], list[str]]  # the words and marks of a pair, each with its space
Link = tuple[int, int]

_LIKELY, _SURE = 0.07, 0.2  # the geometric mean of both directions' probabilities
_PART = 0.12  # the probability from which a word is a further part of a translation
_MEASURED_PAIRS = 10_000
_FUNCTION_WORD = 0.01  # of the pairs hold one, at the least
_CONTENT_WORD = 0.015  # of its uses end a clause, at the least
# Of an optional word's uses, so many have no link. Dropping a source word is the greater harm.
_OPTIONAL = (0.65, 0.45)


class Links(NamedTuple):
    all: list[Link]
    anchors: list[Link]  # sure links of one word with one word


class WordAligner:
    """Counted from a sample of pairs. A word is known by `plain(word)`; side 0 is the source."""

    def __init__(self, sample: Sequence[Sides]) -> None:
        pairs = [[[w for w in map(plain, side) if w.isalpha()] for side in pair] for pair in sample]
        self.counts = [Counter(word for pair in pairs for word in pair[k]) for k in (0, 1)]
        self._often = _FUNCTION_WORD * len(sample)
        self._closing = [Counter(w for pair in sample for w in _closing(pair[k])) for k in (0, 1)]
        self._inside = [Counter(w.strip() for pair in sample for w in pair[k][1:]) for k in (0, 1)]
        self._translations = _translations(pairs, *map(list, self.counts))
        self._optional = self._often_unlinked(sample[:: 1 + len(sample) // _MEASURED_PAIRS])

    def __call__(self, sides: Sides) -> Links:
        """The likeliest links first, one for each word; then the rest of compounds."""
        source, target = ([plain(word) for word in side] for side in sides)
        found = [
            ((chances[0] * chances[1]) ** 0.5, i, j, *chances)
            for i, known in enumerate(map(self._translations.get, source))
            if known
            for j, chances in enumerate(map(known.get, target))
            if chances
        ]
        found.sort(key=lambda one: -one[0] / (1 + abs(one[1] / len(source) - one[2] / len(target))))
        of_source: dict[int, int] = {}
        of_target: dict[int, int] = {}
        sure = []
        for score, i, j, _, _ in found:
            if score > _LIKELY and i not in of_source and j not in of_target:
                of_source[i], of_target[j] = j, i
                if score > _SURE and source.count(source[i]) == target.count(target[j]) == 1:
                    sure.append((i, j))
        further = [
            (i, j)
            for _, i, j, forward, backward in found
            if (j not in of_target and forward > _PART and abs(of_source.get(i, -9) - j) <= 2)
            or (i not in of_source and backward > _PART and abs(of_target.get(j, -9) - i) <= 2)
        ]
        anchors = [(i, j) for i, j in sorted(sure) if all(i != a and j != b for a, b in further)]
        return Links([*of_source.items(), *further], anchors)

    def is_content(self, side: int, word: str) -> bool:
        """Articles and prepositions hardly ever end a clause."""
        return self._closing[side][plain(word)] > _CONTENT_WORD * self.counts[side][plain(word)]

    def is_lower_case(self, side: int, word: str) -> bool:
        """Whether it is usually so inside a sentence."""
        return self._inside[side][word.lower()] > self._inside[side][word]

    def is_frequent(self, side: int, word: str) -> bool:
        return self.counts[side][plain(word)] >= self._often

    def is_optional(self, side: int, word: str) -> bool:
        """Whether the other language often has no word for it, as with "de", "do" and "的"."""
        return plain(word) in self._optional[side]

    def _often_unlinked(self, sample: Sequence[Sides]) -> list[set[str]]:
        seen, unlinked = ([Counter[str](), Counter[str]()] for _ in range(2))
        for sides in sample:
            links = self(sides).all
            for k, side in enumerate(sides):
                linked = {link[k] for link in links}
                seen[k].update(map(plain, side))
                unlinked[k].update(plain(word) for at, word in enumerate(side) if at not in linked)
        often = [
            [w for w, n in unlinked[k].items() if n > _OPTIONAL[k] * seen[k][w]] for k in (0, 1)
        ]
        return [{word for word in often[k] if self.is_frequent(k, word)} for k in (0, 1)]


def plain(word: str) -> str:
    return word.strip().lower()


def _translations(
    pairs: list[list[list[str]]], sources: list[str], targets: list[str]
) -> dict[str, dict[str, tuple[float, float]]]:
    """`p(target | source)` and `p(source | target)`, for the words that may be linked."""
    left, right = ({word: at for at, word in enumerate(side)} for side in (sources, targets))
    ids = [([left[w] for w in source], [right[w] for w in target]) for source, target in pairs]
    table = TranslationTable(ids)
    likely = (table.meetings > 1) & (table.forward * table.backward > _LIKELY**2 / 4)
    columns = (table.source, table.target, table.forward, table.backward)
    found: dict[str, dict[str, tuple[float, float]]] = {}
    for source, target, *chances in zip(
        *(x[np.flatnonzero(likely)].tolist() for x in columns), strict=True
    ):
        found.setdefault(sources[source], {})[targets[target]] = (chances[0], chances[1])
    return found


def _closing(words: list[str]) -> list[str]:
    """The words that no other word follows."""
    pairs = itertools.pairwise([*map(plain, words), ""])
    return [word for word, following in pairs if not following.isalpha()]
