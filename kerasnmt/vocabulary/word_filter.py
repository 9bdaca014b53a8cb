"""Sets of words as Bloom filters and hash tables, which a graph can read with two look-ups."""

import zlib
from collections.abc import Iterable
from typing import Any

import numpy as np

from kerasnmt.text.spacing import is_unspaced

LETTER_SUMS = 2_097_143  # a prime; 1,000 numbers below it add up within int32


def piece_key(piece: Any) -> Any:
    """A source word's key is the sum of these over its pieces. 2,000 of them stay within int32."""
    return piece * piece % 65_521 * 15 + piece


def word_key(pieces: Iterable[int]) -> int:
    return sum(map(piece_key, pieces))


def letter_key(text: str) -> int:
    """A target word's key is a sum over its letters, so its case and its pieces do not matter.

    It is 0 for what cannot be misspelled: marks, and the scripts that have no spaces.
    """
    letters = [char for char in text.lower() if char.isalpha() and not is_unspaced([char])]
    return sum(zlib.crc32(char.encode()) for char in letters) % LETTER_SUMS


def pair_bit(left: Any, right: Any, size: int) -> Any:
    """Where two numbers are noted among `size` bytes, a power of two. It stays within int32."""
    return (left * 32_717 + right) % 16_777_213 * 101 % (8 * size)


def key_bits(key: Any, size: int, stack: Any = np.stack) -> Any:
    """The two places at which a word with this key is noted among `size` bytes, stacked."""
    high, low = _halves(key)
    return pair_bit(stack([high, low]), stack([low, high]), size)


def has(packed: np.ndarray, key: int) -> bool:
    """As `key_bits`, for one word and without arrays, which would be far slower."""
    high, low = _halves(key)
    bits = pair_bit(high, low, len(packed)), pair_bit(low, high, len(packed))
    return all(packed[bit // 8] >> bit % 8 & 1 for bit in bits)


def _halves(key: Any) -> tuple[Any, Any]:
    return key // 32_749 % 32_749, key % 32_749


def hash_table(keys: list[int]) -> np.ndarray:
    """Each key at `key % size` or the place after it. Earlier keys win, and a few find no place."""
    table = np.zeros(len(keys) * 3 // 2 + 2 if keys else 0, "int32")
    for key in keys:
        start = key % (len(table) - 1)
        if not (places := table[start : start + 2]).all():
            places[places.argmin()] = key
    return table


def slot_in(table: np.ndarray, key: int) -> int | None:
    start = key % (len(table) - 1)
    return next((at for at in (start, start + 1) if table[at] == key), None)


def filter_of(keys: Iterable[int], bytes_each: int, older: np.ndarray | None = None) -> np.ndarray:
    """A filter with at least so many bytes for each key, and with all that an older one has."""
    found = np.fromiter(keys, "int64")
    size = max(bytes_each << len(found).bit_length(), 0 if older is None else len(older))
    bits = np.zeros(8 * size, bool)
    bits[key_bits(found, size)] = True
    packed = np.packbits(bits, bitorder="little")
    return packed if older is None else packed | np.resize(older, size)  # its size divides this
