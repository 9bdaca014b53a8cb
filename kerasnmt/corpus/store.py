"""Pairs packed as UTF-8, since a string and a tuple cost more than a short sentence does."""

import hashlib
from array import array
from collections.abc import Iterable

import numpy as np


class Store:
    """Pairs in normal form, which has no tab or line break, held as the lines of a TSV file."""

    def __init__(self) -> None:
        self._text = bytearray()
        self._starts = array("q", [0])
        self._source_sizes = array("q")

    def append(self, source: str, target: str) -> None:
        left, right = source.encode(), target.encode()
        self._text += b"%b\t%b\n" % (left, right)
        self._starts.append(len(self._text))
        self._source_sizes.append(len(left))

    def __len__(self) -> int:
        return len(self._source_sizes)

    def line(self, row: int) -> bytearray:
        return self._text[self._starts[row] : self._starts[row + 1]]

    def pair(self, row: int) -> tuple[str, str]:
        source, target = self.line(row)[:-1].decode().split("\t")
        return source, target

    def sizes(self) -> tuple[np.ndarray, np.ndarray]:
        """The bytes in each source and in each target."""
        sources = np.array(self._source_sizes)
        return sources, np.diff(self._starts) - sources - 2

    def pair_keys(self, rows: np.ndarray) -> np.ndarray:
        return _keys(map(self.line, rows))

    def source_keys(self, rows: np.ndarray) -> np.ndarray:
        return _keys(self.line(row)[: self._source_sizes[row]] for row in rows)


def _keys(texts: Iterable[bytearray]) -> np.ndarray:
    """64 bits for each text. Two of ten million share theirs in one corpus out of 300,000."""
    digests = (hashlib.blake2b(text, digest_size=8).digest() for text in texts)
    return np.fromiter(map(int.from_bytes, digests), np.uint64)
