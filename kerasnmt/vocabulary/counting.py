"""Which word or piece translates which, as far as counting can tell: IBM Model 1, both ways."""

import itertools
from collections.abc import Sequence

import numpy as np

Pairs = Sequence[tuple[Sequence[int], Sequence[int]]]

_ROUNDS = 4
_MOST_MEETINGS = 40_000_000  # of a source token and a target token; this bounds the memory
_DIAGONAL = 1.5  # how strongly a link prefers the same place in both sentences, as in fast_align
_UNLINKED = 1e-3  # the weight of translating nothing


class TranslationTable:
    """An entry for every source id and target id that stand in one pair.

    Attributes:
        source, target: The ids of each entry, sorted by source.
        meetings: How often the two met.
        links: How often, by the model's estimate, the source was translated as the target.
        forward, backward: `p(target | source)` and `p(source | target)`.
    """

    def __init__(self, pairs: Pairs) -> None:
        pairs = _shortest([pair for pair in pairs if all(map(len, pair))] or [([0], [0])])
        (sources, source_places, n), (targets, target_places, m) = map(
            _tokens, zip(*pairs, strict=True)
        )
        # For each meeting, the numbers of its two tokens among all those of their side.
        partners = np.repeat(m, n)
        left = np.repeat(np.arange(len(sources), dtype="int32"), partners)
        offsets = np.repeat(np.cumsum(m) - m, n) - (np.cumsum(partners) - partners)
        right = np.arange(len(left), dtype="int32") + offsets.astype("int32")[left]
        nearness = np.exp(-_DIAGONAL * np.abs(source_places[left] - target_places[right]))

        columns = targets.max() + 1
        keys, entry = np.unique(sources[left] * columns + targets[right], return_inverse=True)
        self.source, self.target = np.divmod(keys, columns)
        self.meetings = np.bincount(entry)
        self.links, self.forward = _estimate(entry, nearness, right, self.source)
        _, self.backward = _estimate(entry, nearness, left, self.target)
        self._sources, self._left, self._entry = sources, left, entry

    def share_translated(self, entries: np.ndarray, rows: int) -> np.ndarray:
        """For each source id: the share of its uses whose pair has one of the marked entries.

        One more use is counted as untranslated, so that a few uses prove little.
        """
        translated = np.zeros(len(self._sources), bool)
        translated[self._left[entries[self._entry]]] = True
        uses = np.bincount(self._sources, minlength=rows)
        return np.bincount(self._sources, translated, rows) / (uses + 1)


def _shortest(pairs: Pairs) -> Pairs:
    """As many as fit. Short pairs cost least, and show most clearly what belongs together."""
    sizes = np.array([len(source) * len(target) for source, target in pairs])
    order = np.argsort(sizes, kind="stable")
    fitting = max(1, np.searchsorted(np.cumsum(sizes[order]), _MOST_MEETINGS))
    return [pairs[index] for index in order[:fitting]]


def _tokens(texts: Sequence[Sequence[int]]) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """All ids end to end, the place of each in its text from 0 to 1, and the texts' lengths."""
    ids = np.fromiter(itertools.chain.from_iterable(texts), "int64")
    lengths = np.fromiter(map(len, texts), "int64")
    places = np.arange(len(ids)) - np.repeat(np.cumsum(lengths) - lengths, lengths) + 0.5
    return ids, (places / np.repeat(lengths, lengths)).astype("float32"), lengths


def _estimate(
    entry: np.ndarray, nearness: np.ndarray, explained: np.ndarray, given: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    """Expectation maximisation: each explained token shares one link among those that it meets."""
    probability = np.ones(len(given), "float32")
    for _ in range(_ROUNDS):
        shares = probability[entry] * nearness
        shares /= (np.bincount(explained, shares) + _UNLINKED).astype("float32")[explained]
        links = np.bincount(entry, shares)
        probability = (links / np.bincount(given, links)[given]).astype("float32")
    return links, probability
