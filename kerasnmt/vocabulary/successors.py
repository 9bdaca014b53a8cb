"""A bigram model of the sources, from which a model can make up text like its corpus."""

import itertools
import random
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence

import numpy as np

_MOST_BIGRAMS = 16_000
_LEAST_COUNT = 3  # a rarer pair of pieces would tell of a single text
_EDGE = 0  # stands before and after each text
_FREE_CHOICE = 0.2  # of the pieces ignore the one before, and so bring in the rarer words
_MOST_PIECES = 28


def count_successors(sources: Iterable[Sequence[int]]) -> np.ndarray:
    """Three rows: a piece, the next one, and the binary logarithm of how often that happened."""
    counts = Counter(pair for ids in sources for pair in itertools.pairwise([_EDGE, *ids, _EDGE]))
    kept = [
        (*pair, n.bit_length())
        for pair, n in counts.most_common(_MOST_BIGRAMS)
        if n >= _LEAST_COUNT
    ]
    return np.array(sorted(kept), "uint16").reshape(-1, 3).T.copy()


def babble(
    successors: np.ndarray, words: Sequence[int], weights: Sequence[float], rng: random.Random
) -> Iterator[list[int]]:
    """Endless texts as ids. Where the bigrams do not say, one of `words` is chosen by weight."""
    after: dict[int, tuple[list[int], list[float]]] = {}
    for piece, following, size in successors.reshape(3, -1).T.tolist():
        ids, totals = after.setdefault(piece, ([], []))
        ids.append(following)
        totals.append(2.0**size + sum(totals[-1:]))
    free = list(words), list(itertools.accumulate(weights))
    while True:
        text, limit = [_EDGE], rng.randint(3, _MOST_PIECES)
        while len(text) <= limit:
            ids, totals = after.get(text[-1], free) if rng.random() > _FREE_CHOICE else free
            if (piece := rng.choices(ids, cum_weights=totals)[0]) == _EDGE:
                break
            text.append(piece)
        if len(text) > 1:
            yield text[1:]
