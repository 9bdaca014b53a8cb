"""What a corpus shows of each source piece: its likely translations, and its neighbours."""

import base64
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from typing import Any, Self

import numpy as np

COMMON = 96  # pieces that are candidates in every sentence
_KEPT = 24  # translations of each piece
_ROUNDS = 4
_KNOWN = 4  # a word that the sources have less often is rare
_MOST_MEETINGS = 30_000_000  # of a source piece and a target piece; this bounds the memory


@dataclass(frozen=True, eq=False)
class PieceLexicon:
    """From this, a model makes a sentence's shortlist, and sees how familiar the sentence is."""

    common: np.ndarray  # [COMMON], the most frequent target pieces
    translations: np.ndarray  # [source pieces, _KEPT], leaving out the common ones
    weights: np.ndarray  # alike, from 0 to 255: the root of the probability
    neighbours: np.ndarray  # bytes, with `neighbour_bit` set for the sources' pairs of pieces
    words: np.ndarray  # bytes, with both `word_bits` set for the sources' words that are not rare

    @classmethod
    def learn(
        cls,
        pairs: Sequence[tuple[list[int], list[int]]],
        words: Iterable[list[int]],
        rows: int,
        columns: int,
    ) -> Self:
        """From pairs of ids and all their sources' words, with so many source and target pieces."""
        neighbours = _neighbours(source for source, _ in pairs)
        fitting = np.cumsum([len(s) * len(t) for s, t in pairs]) <= _MOST_MEETINGS
        pairs = list(itertools.compress(pairs, fitting))
        counts = np.bincount([id_ for _, target in pairs for id_ in target], minlength=columns)
        common = np.argsort(-counts, kind="stable")[:COMMON]
        source, target, probability = _model_one(pairs, columns)

        wanted = np.flatnonzero(~np.isin(target, common))
        order = wanted[np.lexsort((-probability[wanted], source[wanted]))]
        rank = np.arange(len(order)) - np.searchsorted(source[order], source[order])
        order, rank = order[rank < _KEPT], rank[rank < _KEPT]
        translations, weights = np.zeros((rows, _KEPT), "uint16"), np.zeros((rows, _KEPT), "uint8")
        translations[source[order], rank] = target[order]
        weights[source[order], rank] = np.ceil(255 * np.sqrt(probability[order].clip(max=1)))
        return cls(common, translations, weights, neighbours, _known(words))

    @property
    def probabilities(self) -> np.ndarray:
        """Of each of `translations`."""
        return (self.weights / np.float32(255)) ** 2

    def knows(self, word: list[int]) -> bool:
        """About one rare word in 100 passes for known."""
        bits = word_bits(sum(map(word_part, word)), len(self.words))
        return all(self.words[bit // 8] >> bit % 8 & 1 for bit in bits)

    def before(self, older: Self) -> Self:
        """This lexicon, with the weaker half of each row that it knows given to an older one."""
        half = _KEPT // 2
        known = self.weights[:, :1] > 0
        translations, weights = (
            np.where(known, np.hstack([new[:, :half], old[:, :half]]), old)
            for new, old in ((self.translations, older.translations), (self.weights, older.weights))
        )
        neighbours, words = (
            _union(self.neighbours, older.neighbours),
            _union(self.words, older.words),
        )
        return type(self)(self.common, translations, weights, neighbours, words)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PieceLexicon) and self.to_text() == other.to_text()

    def to_text(self) -> str:
        file = io.BytesIO()
        for field in fields(self):
            np.save(file, getattr(self, field.name))
        return base64.b64encode(file.getvalue()).decode()

    @classmethod
    def from_text(cls, text: str) -> Self:
        file = io.BytesIO(base64.b64decode(text))
        return cls(*(np.load(file) for _ in fields(cls)))


def neighbour_bit(left: Any, right: Any, size: int) -> Any:
    """Where two pieces are noted among `size` bytes, a power of two. It stays within int32."""
    return (left * 32_717 + right) % 16_777_213 * 101 % (8 * size)


def word_part(piece: Any) -> Any:
    """A word is known by the sum of these over its pieces. 2,000 of them stay within int32."""
    return piece * piece % 65_521 * 15 + piece


def word_bits(total: Any, size: int) -> tuple[Any, Any]:
    """Where a word with this sum is noted among `size` bytes."""
    high, low = total // 32_749 % 32_749, total % 32_749
    return neighbour_bit(high, low, size), neighbour_bit(low, high, size)


def _neighbours(sources: Iterable[list[int]]) -> np.ndarray:
    pairs = {pair for source in sources for pair in itertools.pairwise(source)}
    size = 1 << len(pairs).bit_length()  # so under an eighth of the bits are set
    return _packed([neighbour_bit(*pair, size) for pair in pairs], size)


def _known(words: Iterable[list[int]]) -> np.ndarray:
    counts = Counter(sum(map(word_part, word)) for word in words)
    totals = [total for total, count in counts.items() if count >= _KNOWN]
    size = 4 << len(totals).bit_length()  # so under a sixteenth are
    return _packed([bit for total in totals for bit in word_bits(total, size)], size)


def _packed(places: list[int], size: int) -> np.ndarray:
    bits = np.zeros(8 * size, bool)
    bits[places] = True
    return np.packbits(bits, bitorder="little")


def _union(one: np.ndarray, other: np.ndarray) -> np.ndarray:
    size = max(len(one), len(other))  # the other divides it
    return np.resize(one, size) | np.resize(other, size)


def _model_one(
    pairs: Sequence[tuple[list[int], list[int]]], columns: int
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Every source and target piece that met, and `p(target | source)` by IBM Model 1."""
    pairs = [pair for pair in pairs if all(pair)] or [([0], [0])]
    meetings = [np.add.outer(t, np.multiply(s, columns)).ravel() for s, t in pairs]
    keys, cells = np.unique(np.concatenate(meetings).astype("uint32"), return_inverse=True)
    source, target = np.divmod(keys.astype(int), columns)
    rivals = np.repeat([len(s) for s, _ in pairs], [len(t) for _, t in pairs])  # of each token
    starts = np.cumsum(rivals) - rivals
    probability = np.ones(len(keys), "float32")
    for _ in range(_ROUNDS):
        shares = probability[cells]
        shares /= np.repeat(np.add.reduceat(shares, starts), rivals)
        expected = np.bincount(cells, shares)
        probability = (expected / np.bincount(source, expected)[source]).astype("float32")
    return source, target, probability
