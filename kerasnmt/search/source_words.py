"""What a graph knows of its sources' words, and how it spells those that were copied whole."""

from typing import NamedTuple

import numpy as np
from keras import ops

from kerasnmt.backend import Tensor, look_up, take_rows
from kerasnmt.search.likeliest import flat, pick
from kerasnmt.vocabulary.copying import joints
from kerasnmt.vocabulary.piece_lexicon import neighbour_bit, word_bits, word_part
from kerasnmt.vocabulary.vocabulary import Vocabulary


class SourceWords(NamedTuple):
    """For each position, `[batch, positions]` in int32, of the word that it is in."""

    first: Tensor  # position
    size: Tensor  # in pieces
    is_rare: Tensor
    slot: Tensor  # the target id that copies a rare word, and else that of padding


def source_words(vocabulary: Vocabulary, source_ids: Tensor) -> SourceWords:
    """As `Words.of_source` finds them in a list."""
    rows = look_up(vocabulary.embedding_rows, source_ids)
    left, right = (look_up(side, rows) for side in vocabulary.bonds)
    starts = ops.cast(shifted(left, 1) * right < 2, "int32")
    first, size = _extents(starts)

    is_rare = ops.zeros_like(rows)
    if lexicon := vocabulary.lexicon:
        sums = ops.pad(ops.cumsum(word_part(rows), axis=1), [[0, 0], [1, 0]])
        one, two = word_bits(pick(sums, first + size) - pick(sums, first), len(lexicon.words))
        known = _is_set(lexicon.words, one) * _is_set(lexicon.words, two)
        is_rare = (1 - known) * ops.minimum(source_ids, 1)

        offers, needs = (look_up(side, source_ids) for side in joints(vocabulary))
        after_joint = shifted(ops.cast(shifted(offers, 1) >= needs, "int32"), 1)
        apart = 1 - after_joint * is_rare * (right % 2)
        apart *= ops.pad(apart[:, 1:], [[0, 0], [0, 1]], constant_values=1)
        first, size = _extents(starts * apart)
        is_rare = pick(is_rare, first + size - 1)
    slots = vocabulary.slot_ids
    has_slot = is_rare * ops.cast(first < len(slots), "int32")
    return SourceWords(first, size, is_rare, (first + slots.start) * has_slot)


def new_neighbours(vocabulary: Vocabulary, source_ids: Tensor) -> Tensor:
    """1 where no training source had a piece after the one before. Any piece may start a text."""
    rows = look_up(vocabulary.embedding_rows, source_ids)
    if vocabulary.lexicon is None:
        return ops.zeros_like(rows)
    seen, before = vocabulary.lexicon.neighbours, shifted(rows, 1)
    return (1 - _is_set(seen, neighbour_bit(before, rows, len(seen)))) * ops.minimum(before, 1)


def copy_targets(vocabulary: Vocabulary, source_ids: Tensor) -> Tensor:
    """`[batch, 2 * positions]`: the id that copies each piece, then that which copies its word.

    Where there is none, it is that of padding, which search never writes.
    """
    pieces = source_ids * ops.cast(source_ids < vocabulary.slot_ids.start, "int32")
    return ops.concatenate([pieces, source_words(vocabulary, source_ids).slot], axis=1)


def spelled_out(
    vocabulary: Vocabulary, source_ids: Tensor, ids: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """Put its word's pieces for each slot of `[batch, beam, steps]`, as far as there is room.

    It returns those ids, the step that wrote each of them, and the lengths that they would need.
    """
    _, beam, steps = ops.shape(ids)
    positions, ids = ops.shape(source_ids)[1], ops.reshape(ids, (-1, steps))

    def of_source(values: Tensor, places: Tensor) -> Tensor:
        places = ops.reshape(ops.clip(places, 0, positions - 1), (-1, beam * steps))
        return ops.reshape(pick(values, places), (-1, steps))

    first = ids - vocabulary.slot_ids.start
    sizes = of_source(source_words(vocabulary, source_ids).size, first)
    sizes = ops.where(first < 0, ops.minimum(ids, 1), sizes)
    ends, times = ops.cumsum(sizes, axis=1), ops.arange(steps, dtype="int32")
    places = ops.reshape(flat(ops.minimum(ends, steps), steps + 1), (-1, 1))
    ended = ops.scatter(places, ops.ones_like(places[:, 0]), (ops.shape(ids)[0] * (steps + 1),))
    writer = ops.cumsum(ops.reshape(ended, (-1, steps + 1))[:, :steps], axis=1)
    writer = ops.minimum(writer, steps - 1)
    written, copied = pick(ids, writer), pick(first - ends + sizes, writer) + times
    pieces = ops.where(written < vocabulary.slot_ids.start, written, of_source(source_ids, copied))
    pieces *= ops.cast(times < ends[:, -1:], "int32")
    pieces, writer = (ops.reshape(x, (-1, beam, steps)) for x in (pieces, writer))
    return pieces, writer, ops.reshape(ends[:, -1:], (-1, beam))


def shifted(ids: Tensor, gap: int) -> Tensor:
    return ops.pad(ids, [[0, 0], [gap, 0]])[:, :-gap]


def _extents(starts: Tensor) -> tuple[Tensor, Tensor]:
    numbers = ops.cumsum(starts, axis=1)
    own, other = ops.expand_dims(numbers, 2), ops.expand_dims(numbers, 1)
    first = ops.sum(ops.cast(other < own, "int32"), axis=2)
    return first, ops.sum(ops.cast(other <= own, "int32"), axis=2) - first


def _is_set(packed: np.ndarray, bit: Tensor) -> Tensor:
    return look_up(packed, bit // 8) // take_rows(2 ** np.arange(8, dtype="int32"), bit % 8) % 2
