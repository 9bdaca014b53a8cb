"""What a graph knows of its sources' words, and how it spells those that were copied whole."""

from typing import NamedTuple

import numpy as np
from keras import ops

from kerasnmt.backend import Tensor, look_up, take_rows
from kerasnmt.search.likeliest import flat, pick
from kerasnmt.vocabulary.piece_kinds import INNER_LETTERS, JOINS_A_NAME, SAME_WORD, Kind
from kerasnmt.vocabulary.vocabulary import Vocabulary
from kerasnmt.vocabulary.word_filter import LETTER_SUMS, key_bits, pair_bit, piece_key


class SourceWords(NamedTuple):
    """A batch of sources. For each position, `[batch, positions]` in int32, the word it is in."""

    first: Tensor  # position
    size: Tensor  # in pieces
    is_rare: Tensor
    slot: Tensor  # the target id that copies a rare word, and else that of padding
    key: Tensor  # by which the lexicon knows it
    ids: Tensor  # the position's own piece
    rows: Tensor  # and that piece's row in the tables
    # [batch, 2 * positions]: the id that copies each piece, and then each `slot`. Where there is
    # none, it is that of padding, which search never writes.
    offers: Tensor


def source_words(vocabulary: Vocabulary, source_ids: Tensor) -> SourceWords:
    """As `Words.of_source` finds them in a list. Given its own result, it returns that."""
    if isinstance(source_ids, SourceWords):
        return source_ids
    rows = look_up(vocabulary.embedding_rows, source_ids)
    kinds = look_up(vocabulary.kinds, source_ids)
    starts = 1 - _after(SAME_WORD, kinds)
    first, size = _extents(starts)

    is_rare, key = ops.zeros_like(source_ids), _over_words(piece_key(rows), first, size)
    if lexicon := vocabulary.lexicon:
        known = _has(lexicon.words, key)
        if vocabulary.capitalised:  # only a first word may ignore its capital
            loses_capital = look_up(vocabulary.loses_capital, pick(source_ids, first))
            known *= 1 - loses_capital * ops.minimum(first, 1)
        is_rare = (1 - known) * ops.minimum(source_ids, 1)

        is_inner = look_up(np.isin(list(Kind), INNER_LETTERS), kinds)
        apart = 1 - shifted(_after(JOINS_A_NAME, kinds), 1) * is_rare * is_inner
        apart *= ops.pad(apart[:, 1:], [[0, 0], [0, 1]], constant_values=1)
        first, size = _extents(starts * apart)
        is_rare = pick(is_rare, first + size - 1)
    slots = vocabulary.slot_ids
    has_slot = is_rare * ops.cast(first < len(slots), "int32")
    slot = (first + slots.start) * has_slot
    pieces = source_ids * ops.cast(source_ids < slots.start, "int32")
    offers = ops.concatenate([pieces, slot], axis=1)
    return SourceWords(first, size, is_rare, slot, key, source_ids, rows, offers)


def made_up(vocabulary: Vocabulary, source_ids: Tensor, target_ids: Tensor) -> Tensor:
    """1 throughout each target word that neither the source nor the corpus's targets have."""
    assert vocabulary.lexicon is not None

    def word_keys(ids: Tensor) -> Tensor:
        extents = _extents(1 - _after(SAME_WORD, look_up(vocabulary.kinds, ids)))
        # Copied pieces may lie beyond the targets' own. They are in the source, whatever their key.
        own = ops.minimum(ids, vocabulary.target_size - 1)
        keys = look_up(vocabulary.letter_keys[: vocabulary.target_size], own)
        return _over_words(keys, *extents) % LETTER_SUMS

    read, written = word_keys(source_ids), word_keys(target_ids)
    apart = ops.min(ops.abs(ops.expand_dims(written, 2) - ops.expand_dims(read, 1)), axis=2)
    is_new = ops.minimum(ops.minimum(apart, written), 1)
    return (
        is_new * (1 - _has(vocabulary.lexicon.target_words, written)) * ops.minimum(target_ids, 1)
    )


def new_neighbours(vocabulary: Vocabulary, rows: Tensor) -> Tensor:
    """1 where no training source had a piece after the one before. Any piece may start a text."""
    if vocabulary.lexicon is None or not len(seen := vocabulary.lexicon.neighbours):
        return ops.zeros_like(rows)
    before = shifted(rows, 1)
    return (1 - _is_set(seen, pair_bit(before, rows, len(seen)))) * ops.minimum(before, 1)


def spelled_out(
    vocabulary: Vocabulary, words: SourceWords, ids: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Put its word's pieces for each slot of `[batch, beam, steps]`, as far as there is room.

    It returns those ids, the step that wrote each of them, and the lengths that they would need.
    """
    _, beam, steps = ops.shape(ids)
    positions, ids = ops.shape(words.ids)[1], ops.reshape(ids, (-1, steps))

    def of_source(values: Tensor, places: Tensor) -> Tensor:
        places = ops.reshape(ops.clip(places, 0, positions - 1), (-1, beam * steps))
        return ops.reshape(pick(values, places), (-1, steps))

    first = ids - vocabulary.slot_ids.start
    sizes = of_source(words.size, first)
    sizes = ops.where(first < 0, ops.minimum(ids, 1), sizes)
    ends, times = ops.cumsum(sizes, axis=1), ops.arange(steps, dtype="int32")
    writer = ops.cumsum(_counts(ops.minimum(ends, steps), steps + 1)[:, :steps], axis=1)
    writer = ops.minimum(writer, steps - 1)
    written, copied = pick(ids, writer), pick(first - ends + sizes, writer) + times
    pieces = ops.where(written < vocabulary.slot_ids.start, written, of_source(words.ids, copied))
    pieces *= ops.cast(times < ends[:, -1:], "int32")
    pieces, writer = (ops.reshape(x, (-1, beam, steps)) for x in (pieces, writer))
    return pieces, writer, ops.reshape(ends[:, -1:], (-1, beam))


def shifted(ids: Tensor, gap: int) -> Tensor:
    return ops.pad(ids, [[0, 0], [gap, 0]])[:, :-gap]


def _after(table: np.ndarray, kinds: Tensor) -> Tensor:
    """A table's value for each piece and the one before it."""
    return look_up(table.ravel(), shifted(kinds, 1) * len(Kind) + kinds)


def _over_words(values: Tensor, first: Tensor, size: Tensor) -> Tensor:
    sums = ops.pad(ops.cumsum(values, axis=1), [[0, 0], [1, 0]])
    return pick(sums, first + size) - pick(sums, first)


def _extents(starts: Tensor) -> tuple[Tensor, Tensor]:
    """From a 1 where a word starts: for each position, its word's first position and its size."""
    numbers = ops.cumsum(starts, axis=1)
    sizes = _counts(numbers, ops.shape(starts)[1] + 1)
    size = pick(sizes, numbers)
    return pick(ops.cumsum(sizes, axis=1), numbers) - size, size


def _counts(values: Tensor, size: int) -> Tensor:
    """How often each row has each number below `size`."""
    places = ops.reshape(flat(values, size), (-1, 1))
    ones = ops.ones_like(ops.reshape(values, (-1,)))
    return ops.reshape(ops.scatter(places, ones, (ops.shape(values)[0] * size,)), (-1, size))


def _has(packed: np.ndarray, keys: Tensor) -> Tensor:
    return ops.min(_is_set(packed, key_bits(keys, len(packed), ops.stack)), axis=0)


def _is_set(packed: np.ndarray, bit: Tensor) -> Tensor:
    return look_up(packed, bit // 8) // take_rows(2 ** np.arange(8, dtype="int32"), bit % 8) % 2
