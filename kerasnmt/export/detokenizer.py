"""SentencePiece's decoding, in ops that TFLite has built in."""

from typing import NamedTuple

import tensorflow as tf

from kerasnmt.export.tables import RunningSums, Table, count_up_to
from kerasnmt.export.utf8 import LONGEST_CHARACTER, character_ends
from kerasnmt.vocabulary.vocabulary import Vocabulary

_SHORT_BYTES = 256
_REPLACEMENT = "\ufffd".encode()


class Text(NamedTuple):
    text: tf.Tensor  # int32[M], zero-padded UTF-8 bytes
    ends: tf.Tensor  # int32[T], the offset at which each piece ends, zero past the length
    overflowed: tf.Tensor  # whether characters were left out for lack of room


class Detokenizer:
    """`Vocabulary.decode` for the ids that search can write. The text is always valid UTF-8."""

    def __init__(self, vocabulary: Vocabulary, max_pieces: int, max_bytes: int) -> None:
        self.max_pieces = max_pieces
        self.max_bytes = max_bytes
        surfaces = vocabulary.surfaces[: None if vocabulary.slot_ids else vocabulary.target_size]
        sizes = [len(surface) for surface in surfaces]
        self._bytes = Table(list(b"".join(surfaces)))
        self._sizes, self._starts = Table(sizes), RunningSums(sizes)

    def __call__(self, ids: tf.Tensor, length: tf.Tensor, max_bytes: int | None = None) -> Text:
        """Spell the first `length` of int32[T], for any static T."""
        room = max_bytes or self.max_bytes
        used = tf.cast(tf.range(ids.shape[0]) < length, tf.int32)
        ids *= used  # padding has no bytes
        sizes, starts = self._sizes[ids], self._starts[ids]
        first_bytes = self._bytes[starts]
        ends = tf.cumsum(sizes) - tf.cast(tf.equal(first_bytes[:1], ord(" ")), tf.int32)
        offsets = starts + sizes - ends  # from a byte's place in the text to that in the table
        has_fragment = tf.reduce_any(tf.equal(sizes, 1) & (first_bytes > 0x7F))

        # As in the tokenizer, the usual case stands outside the condition.
        short = min(room, _SHORT_BYTES)
        plain = tf.pad(self._join(offsets, ends, short), [[0, room - short]])
        text, ends, overflowed = tf.cond(
            has_fragment | (ends[-1] > short),
            # A few bytes more than fit show whether the last character is whole.
            lambda: _mend(self._join(offsets, ends, room + LONGEST_CHARACTER - 1), ends, room),
            lambda: Text(plain, ends, tf.constant(False)),
        )
        return Text(text, ends * used, overflowed)

    def _join(self, offsets: tf.Tensor, ends: tf.Tensor, size: int) -> tf.Tensor:
        """The first `size` bytes of the pieces, zero-padded."""
        positions = tf.range(size)
        sources = tf.gather(offsets, count_up_to(ends[:-1], size)) + positions
        written = tf.cast(positions < ends[-1], tf.int32)
        return self._bytes[sources * written] * written


def _mend(text: tf.Tensor, ends: tf.Tensor, room: int) -> Text:
    """Put U+FFFD for each stray byte, as SentencePiece does, and keep the characters that fit."""
    size = text.shape[0]
    old_ends = character_ends(text)
    whole = old_ends > 0
    stops = tf.cumsum(tf.where(whole, 1, len(_REPLACEMENT)))  # of each old byte in the new text
    fits = stops + tf.maximum(old_ends - tf.range(1, size + 1), 0) <= room
    limit = tf.reduce_max(tf.where(fits, stops, 0))

    positions = tf.range(room)
    owners = count_up_to(stops, room)
    replacement = Table(list(_REPLACEMENT[::-1]))[tf.gather(stops, owners) - positions - 1]
    kept = tf.gather(tf.where(whole, text, -1), owners)
    text = tf.where(kept < 0, replacement, kept) * tf.cast(positions < limit, tf.int32)
    ends = tf.gather(tf.pad(stops, [[1, 0]]), tf.minimum(ends, size))
    return Text(text, tf.minimum(ends, limit), ends[-1] > room)
