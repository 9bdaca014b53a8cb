"""Steers search away from repeating a word or a space, and towards copying each rare word once."""

import dataclasses
from typing import Any

import numpy as np
from keras import ops

from kerasnmt.backend import NEVER, Tensor, look_up, one_hot
from kerasnmt.config import SearchConfig
from kerasnmt.search.decoding import Decoding
from kerasnmt.search.likeliest import pick
from kerasnmt.search.source_words import SourceWords
from kerasnmt.vocabulary.piece_kinds import Kind
from kerasnmt.vocabulary.vocabulary import END, PAD, Vocabulary


def without_repeats(
    decoding: Decoding,
    vocabulary: Vocabulary,
    config: SearchConfig,
    source: SourceWords,
    ids: Tensor,
) -> Decoding:
    """Lower the logit of each word that was written. `ids` are the tokens', `[batch, tokens]`.

    Once a model has repeated a word, it is sure of the next repeat, and a loop of sure tokens has
    a better score for its length than the right, short translation. The more words the source has,
    the smaller the penalty is, and the faster it fades. That of a slot stays; and until it is
    written, a slot has a bonus, since a sentence reads as well without its name as with it.
    """
    slots, penalty, bonus = vocabulary.slot_ids, config.repeat_penalty, config.copy_bonus
    is_word = [*map(_is_word, vocabulary.surfaces[: slots.stop])]
    is_word = ops.cast(look_up(is_word, ids), "float32")
    is_slot = ops.cast(ids >= slots.start, "float32")
    shares = 1 / ops.cast(source.size, "float32")
    words = ops.sum(shares * ops.cast(source.ids > PAD, "float32"), axis=1, keepdims=True)
    brevity = 1 / ops.square(ops.maximum(words, 1.0))
    each = ops.expand_dims(penalty * (1 + brevity) * is_word + (penalty + bonus) * is_slot, 1)
    kept = ops.expand_dims(ops.maximum(brevity, is_slot), 1)

    def step(tokens: Tensor, both: tuple[Any, Tensor]) -> tuple[Tensor, Any, Tensor]:
        logits, state, alignment = decoding.step(tokens, both[0])
        shape = (ops.shape(ids)[0], -1, logits.shape[-1])
        latest = ops.reshape(one_hot(tokens, shape[2]), shape)
        owed = ops.reshape(ops.reshape(both[1], shape) * kept + latest * each, (-1, shape[2]))
        return logits - owed, (state, owed), alignment

    return dataclasses.replace(decoding, step=step, state=(decoding.state, -bonus * is_slot))


def without_bare_spaces(
    decoding: Decoding, vocabulary: Vocabulary, source: SourceWords, ids: Tensor
) -> Decoding:
    """A space alone is never repeated and never last, or it could be the whole translation."""
    is_space, size = _writes_a_space(vocabulary, source, ids), ids.shape[1]
    after_space = NEVER * ops.expand_dims(is_space + (np.arange(size) == END).astype("float32"), 1)

    def step(tokens: Tensor, state: Any) -> tuple[Tensor, Any, Tensor]:
        logits, state, alignment = decoding.step(tokens, state)
        was_space = pick(is_space, ops.reshape(tokens, (ops.shape(ids)[0], -1)))
        barred = ops.reshape(ops.expand_dims(was_space, 2) * after_space, (-1, size))
        return logits + barred, state, alignment

    return dataclasses.replace(decoding, step=step)


def _writes_a_space(vocabulary: Vocabulary, source: SourceWords, ids: Tensor) -> Tensor:
    """The piece does, and so does a slot whose word is only that piece."""
    places = ops.clip(ids - vocabulary.slot_ids.start, 0, ops.shape(source.ids)[1] - 1)
    copied = pick(source.ids * ops.cast(source.size < 2, "int32"), places)
    pieces = ops.where(ids < vocabulary.slot_ids.start, ids, copied)
    return ops.cast(ops.equal(look_up(vocabulary.kinds, pieces), Kind.SPACE.value), "float32")


def _is_word(piece: bytes) -> bool:
    """A word may be a space and then a long piece. Chinese doubles its characters, as in "谢谢"."""
    return len(piece) > 2 if piece.startswith(b" ") else len(piece) > 3 and piece.isascii()
