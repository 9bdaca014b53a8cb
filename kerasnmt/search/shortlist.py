"""The few hundred pieces among which search chooses for a sentence."""

from typing import NamedTuple

import numpy as np
from keras import ops

from kerasnmt.backend import Tensor, look_up
from kerasnmt.search.likeliest import flat, pick
from kerasnmt.search.source_words import SourceWords
from kerasnmt.vocabulary.piece_lexicon import PieceLexicon
from kerasnmt.vocabulary.vocabulary import PAD, Vocabulary

# The list has a base that grows with the vocabulary, and more for each started block of the source.
_LEAST_BASE, _FOR_A_BLOCK, _BLOCK = 96, 128, 32
_OWN, _COMMON, _FIXED = 1 << 15, 1 << 16, 1 << 25  # votes


class Shortlist(NamedTuple):
    """Special tokens and placeholders come first, at the places that their ids name."""

    ids: Tensor  # [batch, candidates]
    listed: Tensor  # false where a short source's list is padded to the width of a long one's
    places: Tensor  # [batch, target ids]: where each is in the list, or else where padding is

    def places_of(self, ids: Tensor) -> Tensor:
        return pick(self.places, ids)


def is_worthwhile(vocabulary: Vocabulary) -> bool:
    return vocabulary.lexicon is not None and vocabulary.target_size > 3 * _size(vocabulary, _BLOCK)


def shortlist(vocabulary: Vocabulary, words: SourceWords, most_positions: int) -> Shortlist:
    """The commonest pieces, the source's own, and those that its pieces give most votes."""
    lexicon, size = vocabulary.lexicon, vocabulary.target_size
    assert lexicon is not None
    source_ids, rows = words.ids, words.rows
    batch, positions = ops.shape(source_ids)
    own = ops.stack(ops.split(words.offers, 2, axis=1), axis=2)
    counts = look_up(lexicon.starts, rows + 1) - look_up(lexicon.starts, rows)
    at = entries(lexicon, rows, counts, lexicon.width)
    pieces = ops.concatenate([look_up(lexicon.translations, at), own], axis=2)
    weights = ops.pad(look_up(lexicon.weights, at), [[0, 0], [0, 0], [0, 2]], constant_values=_OWN)
    places = ops.reshape(flat(ops.reshape(pieces, (batch, -1)), size), (-1, 1))
    votes = ops.reshape(weights, (-1,))

    fixed = vocabulary.placeholder_ids.stop
    always = np.array([*range(fixed), *lexicon.common[lexicon.common >= fixed]], "int32")
    standing = np.full(len(always), _COMMON, "int32")
    standing[:fixed] = _FIXED * np.arange(fixed, 0, -1)
    zeros = ops.zeros_like(source_ids[:, :1])
    places = ops.concatenate([places, ops.reshape(flat(zeros + always, size), (-1, 1))])
    votes = ops.concatenate([votes, ops.reshape(zeros + standing, (-1,))])
    votes = ops.reshape(ops.scatter(places, votes, (batch * size,)), (-1, size))
    longest = positions if isinstance(positions, int) else most_positions
    width = min(size, _size(vocabulary, longest))
    lengths = ops.sum(ops.cast(ops.not_equal(source_ids, PAD), "int32"), axis=1, keepdims=True)
    listed = np.arange(width, dtype="int32") < _size(vocabulary, lengths)
    ids = ops.top_k(votes, width)[1]
    order = ops.reshape(zeros + np.arange(width, dtype="int32"), (-1,))
    by_id = ops.scatter(ops.reshape(flat(ids, size), (-1, 1)), order, (batch * size,))
    return Shortlist(ids, listed, ops.reshape(by_id, (-1, size)))


def entries(lexicon: PieceLexicon, rows: Tensor, counts: Tensor, width: int) -> Tensor:
    """`[batch, positions, width]`: each piece's first `counts` entries, and then the empty one."""
    ranks, empty = np.arange(width, dtype="int32"), len(lexicon.translations) - 1
    places = ops.expand_dims(look_up(lexicon.starts, rows), 2) + ranks
    return ops.minimum(
        places + empty * ops.maximum(ranks + 1 - ops.expand_dims(counts, 2), 0), empty
    )


def _size(vocabulary: Vocabulary, positions: Tensor) -> Tensor:
    base = max(_LEAST_BASE, 32 * (vocabulary.target_size // 1024))
    return base + _FOR_A_BLOCK * ((positions + _BLOCK - 1) // _BLOCK)
