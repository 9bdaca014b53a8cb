"""What a corpus shows of each source piece: its translations, and how surely it has one."""

import base64
import dataclasses
import functools
import io
import itertools
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple, Self

import numpy as np

from kerasnmt.vocabulary import word_filter
from kerasnmt.vocabulary.counting import Pairs, TranslationTable
from kerasnmt.vocabulary.successors import count_successors

COMMON = 96  # pieces that are candidates in every sentence
COST_UNIT = 1 / 32
FUNCTION_WORD_COST = 1.25  # if it has any; no other piece has just this cost
_FREQUENT, _ENDING = 0.02, 0.003  # uses for each pair, and the share of them that end a source
_MOST_EACH, _MOST_USUAL = 32, 16  # translations of one piece
_MOST_LONG_WORDS = 4000  # of several pieces, that get a row of their own
_MOST_ENTRIES = 110_000  # of all pieces; each takes three bytes of an export
_USUAL = 0.1  # the least probability of a usual translation, in either direction
# A frequent piece that has a usual translation less often than the first is optional. Only above
# the second may it be a content word.
_LEAST_SHARE, _CONTENT_SHARE = 0.75, 0.88
# A piece of a lower cost is optional if it has so many uses. With fewer, nothing is known of it.
LOW_COST, _ENOUGH_USES = 0.5, 100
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

    Row n has the entries `starts[n] : starts[n + 1]` of `translations` and `weights`. There is a
    row for each source piece, and then one for each of `long_words`.
    """

    common: np.ndarray  # [COMMON], the most frequent target pieces
    starts: np.ndarray
    translations: np.ndarray
    weights: np.ndarray  # from 0 to 255: the root of the probability; 0 for a common piece
    words: np.ndarray  # a filter of the sources' words that are not rare
    # The rest are empty in models of format version 2, but for the last, which only those have.
    usual: np.ndarray = field(default_factory=_none)  # how many of a piece's first entries are so
    costs: np.ndarray = field(default_factory=_none)  # of having none of them: -log p / COST_UNIT
    target_words: np.ndarray = field(default_factory=_none)  # a filter of all of them
    long_words: np.ndarray = field(default_factory=_none)  # a hash table of their keys
    successors: np.ndarray = field(default_factory=_none)  # see `count_successors`
    neighbours: np.ndarray = field(default_factory=_none)  # the sources' pairs of pieces

    @classmethod
    def learn(
        cls,
        pairs: Pairs,
        words: Sequence[list[list[int]]],
        target_words: set[int],
        rows: int,
        older: Self | None = None,
    ) -> Self:
        """From pairs of ids, the words of each source, and the keys of their targets' words.

        For a fine-tuning, the result also holds what the `older` lexicon does.
        """
        counts = np.bincount([id_ for _, target in pairs for id_ in target], minlength=COMMON)
        common = older.common if older else np.argsort(-counts, kind="stable")[:COMMON]
        seen = Counter(tuple(word) for source in words for word in source)
        known = [word for word, count in seen.most_common() if count >= _KNOWN]
        long_words = older.long_words if older else _hash_table(w for w in known if len(w) > 1)
        entries, costs = _counted(pairs, range(rows), common)
        if len(long_words):  # their pieces alone say little: the "Wette" of "Wetter" is a bet
            slots = {
                w: word_filter.slot_in(long_words, word_filter.word_key(w))
                for w in seen
                if len(w) > 1
            }
            whole = {w: [rows + slot] for w, slot in slots.items() if slot is not None}
            sources = ([id_ for w in source for id_ in whole.get(tuple(w), w)] for source in words)
            by_words = [(source, pair[1]) for source, pair in zip(sources, pairs, strict=True)]
            more, word_costs = _counted(by_words, range(rows, rows + len(long_words)), common)
            more = _Entries(*(column[more.is_usual] for column in more))
            entries = _Entries(*map(np.concatenate, zip(entries, more, strict=True)))
            costs = np.concatenate([costs, word_costs])

        tables = {
            "words": word_filter.filter_of(
                map(word_filter.word_key, known), 4, older.words if older else None
            )
        }
        if older is None or older.has_costs:
            tables["target_words"] = word_filter.filter_of(
                target_words, 1, older.target_words if older else None
            )
            # What one fine-tuning taught, the next one rehearses too.
            earlier = [older.successors.reshape(3, -1)] if older else []
            tables["successors"] = np.hstack([*earlier, count_successors(s for s, _ in pairs)])
        if older:
            return older._extended(entries, costs, **tables)
        tables |= _packed(entries, len(costs))
        return cls(common, costs=costs.astype("uint8"), long_words=long_words, **tables)

    def _extended(self, new: _Entries, costs: np.ndarray, **tables: np.ndarray) -> Self:
        rows = len(self.starts) - 1
        both = _Entries(*map(np.concatenate, zip(self._entries(), new, strict=True)))
        keys, places = np.unique(both.source * (1 << 16) + both.target, return_inverse=True)
        weight, is_usual = np.zeros(len(keys)), np.bincount(places, both.is_usual) > 0
        np.maximum.at(weight, places, both.weight)
        changes = _packed(_Entries(*np.divmod(keys, 1 << 16), weight, is_usual), rows) | tables
        if self.has_costs:
            changes["costs"] = np.where(np.diff(self.starts), self.costs, costs).astype("uint8")
        else:  # a few pairs cannot tell how the rest of the language is translated
            del changes["usual"]
        return dataclasses.replace(self, **changes)

    @property
    def has_costs(self) -> bool:
        return len(self.costs) > 0

    @property
    def pieces(self) -> int:
        return len(self.starts) - 1 - len(self.long_words)

    @functools.cached_property
    def width(self) -> int:
        """The most entries that any piece has."""
        return int(np.diff(self.starts).max(initial=1))

    def likeliest(self, count: int) -> tuple[np.ndarray, np.ndarray]:
        """`[source pieces, count]`: the best uncommon translations, and their chances."""
        entries = self._entries()
        ranks = _ranks(entries.source, entries.weight)
        kept = (ranks < count) & (entries.weight > 0) & (entries.source < self.pieces)
        ids, chances = (np.zeros((self.pieces, count), kind) for kind in (int, "float32"))
        ids[entries.source[kept], ranks[kept]] = entries.target[kept]
        chances[entries.source[kept], ranks[kept]] = (entries.weight[kept] / 255) ** 2
        return ids, chances

    def knows(self, word: list[int]) -> bool:
        """About one rare word in 100 passes for known."""
        return word_filter.has(self.words, word_filter.word_key(word))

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


def _counted(pairs: Pairs, rows: range, common: np.ndarray) -> tuple[_Entries, np.ndarray]:
    """The entries that are worth keeping for these rows, and each row's cost."""
    table = TranslationTable(pairs)
    is_common = np.isin(table.target, common)
    # A common piece stands beside any word, so it must show that it stands for this one.
    is_usual = (table.backward > _USUAL) | ((table.forward > _USUAL) & ~is_common)
    is_usual &= table.links > _USUAL
    is_usual &= _ranks(table.source, table.links * is_usual) < _MOST_USUAL
    # What was seen once would vouch for its own pair.
    share = table.share_translated(is_usual & (table.meetings > 1), rows.stop)
    costs = _costs(pairs, share)

    weight = np.ceil(255 * np.sqrt(table.forward.clip(max=1))) * ~is_common
    is_usual &= (costs[table.source] * COST_UNIT > LOW_COST) | (table.forward > _USUAL)
    worth = np.where(is_usual, np.inf, weight * np.minimum(table.links, 1))
    worth[(_ranks(table.source, worth) >= _MOST_EACH) | (table.source < rows.start)] = 0
    kept = np.argsort(-worth, kind="stable")[: min(_MOST_ENTRIES, np.count_nonzero(worth))]
    entries = _Entries(table.source[kept], table.target[kept], weight[kept], is_usual[kept])
    return entries, costs[rows.start : rows.stop]


def _costs(pairs: Pairs, share: np.ndarray) -> np.ndarray:
    """An optional piece costs nothing, and any other something.

    A function word is frequent, and either hardly ever ends a sentence or often has no word
    of its own in the target. Neither holds for a negation.
    """
    uses = np.bincount([id_ for source, _ in pairs for id_ in source], minlength=len(share))
    ending = np.bincount([id_ for source, _ in pairs for id_ in source[-2:]], minlength=len(share))
    is_frequent, fixed = uses > _FREQUENT * len(pairs), FUNCTION_WORD_COST // COST_UNIT
    costs = (-np.log1p(-share) // COST_UNIT).clip(1, 255)
    is_function_word = is_frequent & ((ending < _ENDING * uses) | (share < _CONTENT_SHARE))
    costs = np.where(is_function_word, fixed, costs + (costs == fixed))
    is_optional = (uses > _ENOUGH_USES) & (costs * COST_UNIT < LOW_COST)
    return costs * ~(is_optional | (is_frequent & (share <= _LEAST_SHARE)))


def _hash_table(words: Iterable[Sequence[int]]) -> np.ndarray:
    keys = [word_filter.word_key(word) for word in itertools.islice(words, _MOST_LONG_WORDS)]
    return word_filter.hash_table(keys)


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
