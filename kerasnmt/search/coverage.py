"""Accounting for every source word: search pays for those it leaves out, and then names them.

If 95% of the corpus's pairs with "nicht" hold one of its usual translations, a hypothesis without
any has done something with a chance of 5%, and owes `-log 0.05`.
"""

import dataclasses
from typing import Any, NamedTuple

import numpy as np
from keras import ops

from kerasnmt.backend import Tensor, look_up, take_rows, times_rows
from kerasnmt.search.decoding import Decoding
from kerasnmt.search.likeliest import flat
from kerasnmt.search.shortlist import Shortlist, entries
from kerasnmt.search.source_words import SourceWords
from kerasnmt.vocabulary.piece_kinds import WORD_KINDS
from kerasnmt.vocabulary.piece_lexicon import COST_UNIT, FUNCTION_WORD_COST, LOW_COST, PieceLexicon
from kerasnmt.vocabulary.vocabulary import END, PAD, Vocabulary

# The share of a cost that counts before a hypothesis ends. With all, search writes words too soon.
_EARLY = 0.3
# A word with more links than the first has some translation; one with under the second is unread.
_LINKED, _READ = 0.6, 0.1
_FRAGMENT = 3  # pieces
_SHORT_TEXT = 10  # pieces; it has no word to spare, so weaker evidence is enough for a report


class Coverage(NamedTuple):
    costs: Tensor  # [batch, positions]: of leaving each piece out
    leaves: Tensor  # [batch, tokens, positions]: 0 where a token translates or copies a piece

    def uncovered(self, tokens: Tensor) -> Tensor:
        """`[batch, positions]`: 1 at the pieces that none of `[batch, steps]` accounts for."""
        return ops.min(self.left_by(tokens), axis=1)

    def left_by(self, tokens: Tensor) -> Tensor:
        _, size, positions = ops.shape(self.leaves)
        return take_rows(ops.reshape(self.leaves, (-1, positions)), flat(tokens, size))


def can_count(vocabulary: Vocabulary) -> bool:
    lexicon = vocabulary.lexicon
    return lexicon is not None and lexicon.has_costs and vocabulary.profile.sentences


def coverage(vocabulary: Vocabulary, words: SourceWords, listed: Shortlist | None) -> Coverage:
    lexicon, size = vocabulary.lexicon, vocabulary.target_size
    assert lexicon is not None
    batch, positions = ops.shape(words.ids)
    rows, is_counted = _rows(lexicon, words)
    usual = entries(lexicon, rows, look_up(lexicon.usual, rows), int(lexicon.usual.max(initial=1)))
    own = ops.stack(ops.split(words.offers, 2, axis=1), axis=2)
    tokens = ops.concatenate([look_up(lexicon.translations, usual), own], axis=2)
    each, tokens = tokens.shape[2], ops.reshape(tokens, (batch, -1))
    if listed:
        tokens, size = listed.places_of(tokens), listed.ids.shape[1]

    columns = ops.expand_dims(ops.arange(positions, dtype="int32"), 1)
    cells = ops.reshape(flat(tokens, size), (-1, positions, each)) * positions + columns
    is_real = ops.reshape(ops.cast(tokens > 0, "float32"), (-1,))
    covers = ops.scatter(ops.reshape(cells, (-1, 1)), is_real, (batch * size * positions,))
    costs = look_up(lexicon.costs, rows) * is_counted
    leaves = ops.relu(1 - ops.reshape(covers, (-1, size, positions)))
    return Coverage(ops.cast(costs, "float32") * COST_UNIT, leaves)


def _rows(lexicon: PieceLexicon, words: SourceWords) -> tuple[Tensor, Tensor]:
    """Each position's row, and whether it bears a cost. A long word bears it at its first piece."""
    rows, is_counted = words.rows, ops.minimum(words.ids, 1)
    if not len(table := lexicon.long_words):
        return rows, is_counted
    start = words.key % (len(table) - 1)
    slot = start + ops.cast(ops.not_equal(take_rows(table, start), words.key), "int32")
    is_long = ops.cast(ops.equal(take_rows(table, slot), words.key), "int32") * is_counted
    is_later = ops.minimum(ops.arange(ops.shape(rows)[1], dtype="int32") - words.first, 1)
    return rows + is_long * (lexicon.pieces + slot - rows), is_counted - is_long * is_later


def shares(coverage: Coverage, source_ids: Tensor, penalty: float) -> Tensor:
    """What each piece takes from the score if it is left out.

    A score is a mean over the target's tokens. Costs are a mean over the source's, or a hypothesis
    could thin them out by rambling on. Low costs count only in a fragment: in a sentence, search
    would translate too literally.
    """
    length = ops.sum(ops.cast(source_ids > PAD, "float32"), axis=1, keepdims=True)
    is_due = coverage.costs >= ops.where(length > _FRAGMENT, FUNCTION_WORD_COST, LOW_COST)
    return penalty * coverage.costs * ops.cast(is_due, "float32") / (length + 1)


def owing(decoding: Decoding, coverage: Coverage, owed: Tensor, beam: int) -> Decoding:
    """Each hypothesis keeps what it has not yet paid of `owed`. Nothing may wrap the result."""
    _, size, positions = ops.shape(coverage.leaves)
    is_end = ops.cast(ops.equal(ops.arange(size, dtype="int32"), END), "float32")
    early = _EARLY if beam > 1 else 0.0  # greedy search cannot take back a word that came too soon
    due = coverage.leaves * ops.expand_dims(early + (1 - early) * is_end, 1)

    def step(tokens: Tensor, both: tuple[Any, Tensor]) -> tuple[Tensor, Any, Tensor]:
        logits, state, alignment = decoding.step(tokens, both[0])
        left = ops.reshape(coverage.left_by(ops.reshape(tokens, (-1, beam))), (-1, positions))
        return logits, (state, both[1] * left), alignment

    def debts(both: tuple[Any, Tensor]) -> Tensor:
        return ops.reshape(times_rows(ops.reshape(both[1], (-1, beam, positions)), due), (-1, size))

    return dataclasses.replace(decoding, step=step, state=(decoding.state, owed), debts=debts)


def missing(
    vocabulary: Vocabulary,
    words: SourceWords,
    costs: Tensor,
    uncovered: Tensor,
    links: Tensor,
    chances: Tensor,
) -> Tensor:
    """`[batch, positions]` in int32: 1 throughout each word that the translation has lost.

    Such a word has few links, each weighted by its target piece's chance, `[batch, steps]`, so
    that a guess counts little. Either it lacks all of its usual translations, or the model has
    hardly learned it, and neither copied it nor translated a part of it.
    """
    same = ops.cast(ops.equal(words.first[:, None], words.first[:, :, None]), "float32")
    costs = ops.where(ops.equal(costs, FUNCTION_WORD_COST), 0.0, costs)
    sure, every = (ops.sum(x, axis=1) for x in (links * chances[:, :, None], links))
    is_letters = look_up(np.isin(vocabulary.kinds, WORD_KINDS), words.ids) > 0
    parts = (1 - uncovered) * ops.cast(is_letters & (costs > LOW_COST), "float32")
    by_word = times_rows(ops.stack([sure, every, parts], axis=1), same)
    sure, every, translated_parts = ops.unstack(by_word, 3, axis=1)

    is_short = ops.sum(ops.minimum(words.ids, 1), axis=1, keepdims=True) <= _SHORT_TEXT
    is_unlinked = sure < _LINKED
    is_due = is_unlinked & (costs > ops.where(is_short, LOW_COST, FUNCTION_WORD_COST))
    is_due |= is_short & (every < _READ) & (costs > 0)
    is_guessed = is_short & (words.size > 1) & (sure < _LINKED * ops.maximum(every, 1.0))
    is_unknown = (is_guessed | (is_unlinked & (words.is_rare > 0))) & (translated_parts < 1)
    lost = ops.cast((is_due | is_unknown) & is_letters, "float32") * uncovered
    return ops.cast(times_rows(lost[:, None], same)[:, 0] > 0, "int32")
