"""What a corpus shows of each source piece: its translations, and how surely it has one."""

import base64
import dataclasses
import functools
import io
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from kerasnmt.vocabulary import word_filter
from kerasnmt.vocabulary.counting import Pairs, TranslationTable

COMMON = 96  # pieces that are candidates in every sentence
COST_UNIT = 1 / 32
_MOST_EACH, _MOST_USUAL = 32, 16  # translations of one piece
_MOST_ENTRIES = 130_000  # of all pieces; each takes three bytes of an export
_USUAL = 0.1  # a usual translation stands for this piece at least so often
_LEAST_SHARE = 0.5  # a piece that is translated less often may be left out at no cost
_KNOWN = 4  # a word that the sources have less often is rare


def _none() -> np.ndarray:
    return np.zeros(0, "uint8")


class _Entries(NamedTuple):
    source: np.ndarray
    target: np.ndarray
    weight: np.ndarray
    is_usual: np.ndarray


@dataclass(frozen=True, eq=False)
class PieceLexicon:
    """From this, a model makes a sentence's shortlist, and sees what a translation lacks.

    Source piece n has the entries `starts[n] : starts[n + 1]` of `translations` and `weights`.
    """

    common: np.ndarray  # [COMMON], the most frequent target pieces
    starts: np.ndarray
    translations: np.ndarray
    weights: np.ndarray  # from 0 to 255: the root of the probability; 0 for a common piece
    words: np.ndarray  # a filter of the sources' words that are not rare
    # The next three are empty in models of format version 2, and only those have the last.
    usual: np.ndarray = field(default_factory=_none)  # how many of a piece's first entries are so
    costs: np.ndarray = field(default_factory=_none)  # of having none of them: -log p / COST_UNIT
    target_words: np.ndarray = field(default_factory=_none)  # a filter of all of them
    neighbours: np.ndarray = field(default_factory=_none)  # the sources' pairs of pieces

    @classmethod
    def learn(
        cls,
        pairs: Pairs,
        words: Iterable[list[int]],
        target_words: set[int],
        rows: int,
        older: Self | None = None,
    ) -> Self:
        """From pairs of ids, all their sources' words, and the keys of their targets' words.

        For a fine-tuning, the result also holds what the `older` lexicon does.
        """
        counts = np.bincount([id_ for _, target in pairs for id_ in target], minlength=COMMON)
        common = older.common if older else np.argsort(-counts, kind="stable")[:COMMON]
        table = TranslationTable(pairs)
        is_usual = (table.backward > _USUAL) & (table.links > _USUAL)
        is_usual &= _ranks(table.source, table.links * is_usual) < _MOST_USUAL
        # What was seen once would vouch for its own pair.
        share = table.share_translated(is_usual & (table.meetings > 1), rows)
        costs = (-np.log1p(-share) / COST_UNIT * (share > _LEAST_SHARE)).clip(max=255)

        weight = np.ceil(255 * np.sqrt(table.forward.clip(max=1))) * ~np.isin(table.target, common)
        is_usual &= (costs[table.source] > 0) | (table.forward > _USUAL)
        worth = np.where(is_usual, np.inf, weight * np.minimum(table.links, 1))
        worth[_ranks(table.source, worth) >= _MOST_EACH] = 0
        kept = np.argsort(-worth, kind="stable")[: min(_MOST_ENTRIES, np.count_nonzero(worth))]
        entries = _Entries(table.source[kept], table.target[kept], weight[kept], is_usual[kept])

        seen = Counter(sum(map(word_filter.piece_key, word)) for word in words)
        known = [key for key, count in seen.items() if count >= _KNOWN]
        filters = {"words": word_filter.filter_of(known, 4, older and older.words)}
        if older is None or older.has_costs:
            filters["target_words"] = word_filter.filter_of(
                target_words, 1, older and older.target_words
            )
        if older:
            return older._extended(entries, costs, **filters)
        return cls(common, **_packed(entries, rows), costs=costs.astype("uint8"), **filters)

    def _extended(self, new: _Entries, costs: np.ndarray, **filters: np.ndarray) -> Self:
        rows = len(self.starts) - 1
        both = _Entries(*map(np.concatenate, zip(self._entries(), new, strict=True)))
        keys, places = np.unique(both.source * (1 << 16) + both.target, return_inverse=True)
        weight, is_usual = np.zeros(len(keys)), np.bincount(places, both.is_usual) > 0
        np.maximum.at(weight, places, both.weight)
        changes = _packed(_Entries(*np.divmod(keys, 1 << 16), weight, is_usual), rows) | filters
        if self.has_costs:
            changes["costs"] = np.where(np.diff(self.starts), self.costs, costs).astype("uint8")
        else:  # a few pairs cannot tell how the rest of the language is translated
            del changes["usual"]
        return dataclasses.replace(self, **changes)

    @property
    def has_costs(self) -> bool:
        return len(self.costs) > 0

    @functools.cached_property
    def width(self) -> int:
        """The most entries that any piece has."""
        return int(np.diff(self.starts).max(initial=1))

    def likeliest(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """`[source pieces, count]`: the best uncommon translations, and their chances."""
        entries = self._entries()
        ranks = _ranks(entries.source, entries.weight)
        kept = (ranks < count) & (entries.weight > 0)
        ids, chances = (np.zeros((len(self.starts) - 1, count), kind) for kind in (int, "float32"))
        ids[entries.source[kept], ranks[kept]] = entries.target[kept]
        chances[entries.source[kept], ranks[kept]] = (entries.weight[kept] / 255) ** 2
        return ids, chances

    def knows(self, word: list[int]) -> bool:
        """About one rare word in 100 passes for known."""
        return word_filter.has(self.words, sum(map(word_filter.piece_key, word)))

    def _entries(self) -> _Entries:
        source = np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))
        places = np.arange(len(source))
        is_usual = places - self.starts[source] < (self.usual[source] if self.has_costs else 0)
        return _Entries(source, self.translations[places], self.weights[places] * 1.0, is_usual)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, PieceLexicon) and self.get_config() == other.get_config()

    def get_config(self) -> dict[str, str]:
        return {one.name: _to_text(getattr(self, one.name)) for one in dataclasses.fields(self)}

    @classmethod
    def from_config(cls, config: dict[str, str] | str) -> Self:
        if isinstance(config, dict):
            return cls(**{name: np.load(_opened(text)) for name, text in config.items()})
        file = _opened(config)  # format version 2 has a row of equal width for each piece
        common, translations, weights, neighbours, words = (np.load(file) for _ in range(5))
        at = np.nonzero(weights)
        entries = _Entries(at[0], translations[at], weights[at] * 1.0, np.zeros(len(at[0]), bool))
        tables = _packed(entries, len(weights)) | {"usual": _none()}
        return cls(common, **tables, words=words, neighbours=neighbours)


def _ranks(groups: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Each value's place within its group, from the largest."""
    order = np.lexsort((-values, groups))
    ranks = np.empty(len(order), int)
    ranks[order] = np.arange(len(order)) - np.searchsorted(groups[order], groups[order])
    return ranks


def _packed(entries: _Entries, rows: int) -> dict[str, Any]:
    """Each piece's usual translations first. One spare entry follows, so that no table is empty."""
    ranks = _ranks(entries.source, entries.weight + 256 * entries.is_usual)
    order = np.lexsort((ranks, entries.source))
    source, target, weight, is_usual = (x[order[ranks[order] < _MOST_EACH]] for x in entries)
    return {
        "starts": np.searchsorted(source, np.arange(rows + 1)).astype("int32"),
        "translations": np.append(target, 0).astype("uint16"),
        "weights": np.append(weight, 0).astype("uint8"),
        "usual": np.bincount(source, is_usual, rows).astype("uint8"),
    }


def _to_text(array: np.ndarray) -> str:
    file = io.BytesIO()
    np.save(file, array)
    return base64.b64encode(file.getvalue()).decode()


def _opened(text: str) -> io.BytesIO:
    return io.BytesIO(base64.b64decode(text))
