"""A corpus as piece ids, two bytes each, in memory or mapped from disk."""

import array
import functools
import hashlib
import itertools
from pathlib import Path

import numpy as np

from kerasnmt.atomic import atomically
from kerasnmt.corpus import Corpus
from kerasnmt.text import spans
from kerasnmt.training.workers import in_order
from kerasnmt.vocabulary.vocabulary import Vocabulary

Pair = tuple[list[int], list[int]]

_BLOCK_PAIRS = 4000


class EncodedCorpus:
    """With a `cache` folder, the ids are written there once and mapped from then on."""

    def __init__(
        self, corpus: Corpus, vocabulary: Vocabulary, cache: Path | None = None, workers: int = 0
    ) -> None:
        if cache is None:
            self._ids, self._edges = _encode(corpus, vocabulary, workers)
            return
        key = hashlib.sha256(corpus.fingerprint().encode() + vocabulary.proto).hexdigest()[:16]
        paths = [cache / f"{key}.{part}.npy" for part in ("ids", "edges")]
        try:
            self._ids, self._edges = map(_mapped, paths)
        except (OSError, ValueError, EOFError):  # not written yet, or cut short by a copy
            for path, values in zip(paths, _encode(corpus, vocabulary, workers), strict=True):
                with atomically(path) as draft:
                    np.save(draft, values)
            self._ids, self._edges = map(_mapped, paths)

    def __len__(self) -> int:
        return len(self._edges) // 2

    def __getitem__(self, index: int) -> Pair:
        start, middle, end = self._edges[2 * index : 2 * index + 3].tolist()
        return self._ids[start:middle].tolist(), self._ids[middle:end].tolist()

    @property
    def tokens(self) -> int:
        """Pieces on one side, on average over the two."""
        return len(self._ids) // 2


def _mapped(path: Path) -> np.ndarray:
    return np.asarray(np.load(path, mmap_mode="r"))  # slicing a `memmap` itself is slow


def _encode(corpus: Corpus, vocabulary: Vocabulary, workers: int) -> tuple[np.ndarray, np.ndarray]:
    pairs = iter(corpus)
    blocks = iter(lambda: list(itertools.islice(pairs, _BLOCK_PAIRS)), [])
    ids, edges = array.array("H"), array.array("q", [0])
    for sides in in_order(functools.partial(_sides, vocabulary), blocks, workers):
        for side in sides:
            ids.extend(side)
            edges.append(len(ids))
    return np.asarray(ids), np.asarray(edges)


def _sides(vocabulary: Vocabulary, pairs: list[tuple[str, str]]) -> list[list[int]]:
    sides = []
    for source, target in pairs:
        if vocabulary.profile.protect_spans:
            source, target = spans.protect_pair(source, target, vocabulary.profile.span_patterns)
        sides += [vocabulary.encode_source(source), vocabulary.encode(target)]
    return sides
