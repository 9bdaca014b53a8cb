"""Delta encoding: an array as runs that are copied from a larger one, and the values between."""

import numpy as np

_BLOCK_BYTES = 32  # a shared run of twice this size is always found


class DeltaEncoder:
    """Finds runs of a `base` vector in other vectors of its type, much as rsync does."""

    def __init__(self, base: np.ndarray) -> None:
        self._base, self._block = base, _BLOCK_BYTES // base.itemsize
        content, starts = base.tobytes(), range(0, len(base) - self._block + 1, self._block)
        self._starts = {self._block_at(content, start): start for start in reversed(starts)}

    def encode(self, values: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
        """The runs, and the values that are in none, which are called literals.

        A run is three numbers: how many literals come before it, its start in the base, its size.
        """
        content, runs, literals = values.tobytes(), [], []
        done = at = 0
        while at + self._block <= len(values):
            start = self._starts.get(self._block_at(content, at))
            ahead = 0 if start is None else _common_prefix(values[at:], self._base[start:])
            if start is None or not ahead:
                at += 1
                continue
            behind = _common_prefix(values[done:at][::-1], self._base[:start][::-1])
            literals.append(values[done : at - behind])
            runs.append((len(literals[-1]), start - behind, behind + ahead))
            done = at = at + ahead
        return np.array(runs, "<i8").reshape(-1, 3), np.concatenate([*literals, values[done:]])

    def _block_at(self, content: bytes, index: int) -> bytes:
        offset = index * self._base.itemsize
        return content[offset : offset + _BLOCK_BYTES]


def decode(base: np.ndarray, runs: np.ndarray, literals: np.ndarray) -> np.ndarray:
    parts, used = [], 0
    for before, start, size in runs.tolist():
        parts += [literals[used : used + before], base[start : start + size]]
        used += before
    return np.concatenate([*parts, literals[used:]])


def _common_prefix(one: np.ndarray, other: np.ndarray) -> int:
    """Its length. Most are short, so the part that is compared grows."""
    most, size = min(len(one), len(other)), 0
    while size < most:
        size = min(most, 4 * size + 256)
        if (differing := np.flatnonzero(one[:size] != other[:size])).size:
            return int(differing[0])
    return most
