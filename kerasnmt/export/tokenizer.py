"""SentencePiece's unigram segmentation, in ops that TFLite has built in.

Every op works on all positions at once. A loop over the bytes would spend its time in the
interpreter, so the two loops here run for the length of a word, not of the sentence.
"""

from typing import NamedTuple

import numpy as np
import tensorflow as tf
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from kerasnmt.export.stored_model import SCORE_SCALE
from kerasnmt.export.tables import Table, count_up_to
from kerasnmt.export.trie import Trie
from kerasnmt.export.utf8 import character_ends
from kerasnmt.info import Status
from kerasnmt.text.normalize import SPACE_MARK, SPACES
from kerasnmt.vocabulary.vocabulary import Vocabulary

_UNKNOWN_PENALTY = 10.0  # SentencePiece scores an unknown character this far below any piece
_IS_SPACE = Table([chr(byte) in SPACES for byte in range(256)])


class Tokens(NamedTuple):
    ids: tf.Tensor  # int32[S], zero past `length`
    ends: tf.Tensor  # int32[S], byte offsets in the caller's text, zero past `length`
    length: tf.Tensor
    status: tf.Tensor


class Tokenizer:
    """`Vocabulary.encode_source` for zero-padded UTF-8 bytes in NFC.

    The status is SOURCE_TOO_LONG if there are more than `max_pieces` pieces, or if the text fills
    `max_bytes` and stops inside a character; its start is kept. It is INVALID_INPUT, with no
    pieces, for anything else that is not UTF-8.
    """

    def __init__(self, vocabulary: Vocabulary, max_bytes: int, max_pieces: int) -> None:
        self.max_bytes = max_bytes
        self.max_pieces = max_pieces
        pieces, scores = _pieces(vocabulary)
        self._trie = Trie(pieces)
        self._sizes = Table(vocabulary.source_sizes)
        self._scores = Table(np.round(scores * SCORE_SCALE))
        ids = list(vocabulary.source_ids)
        self._ids = None if ids == list(range(len(ids))) else Table(ids)

    def __call__(self, text: tf.Tensor, max_pieces: int | None = None) -> Tokens:
        """Segment int32[N], for any static N up to `max_bytes`."""
        count = max_pieces or self.max_pieces
        text, status = self._validate(text)
        text, origins, size = _collapse_spaces(text)
        pieces, successors = self._best_pieces(text)

        starts = _follow(successors, count)
        stops = tf.gather(successors, starts)
        used = tf.cast(starts < size, tf.int32)
        ids = tf.gather(pieces, starts)
        return Tokens(
            ids=(self._ids[ids] if self._ids else ids) * used,
            ends=tf.gather(origins, stops - 1) * used,
            length=tf.reduce_sum(used),
            status=tf.where(stops[-1] < size, Status.SOURCE_TOO_LONG.value, status),
        )

    def _validate(self, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """The text with zeros in place of all that cannot be used, and its status."""
        size = text.shape[0]
        # 0xFF is never UTF-8.
        text = tf.where(text < 0, 0xFF, tf.minimum(text, 0xFF))
        ends = character_ends(text)
        valid, cut = tf.reduce_min(ends) > 0, ends[-1] > size
        if size < self.max_bytes:  # the caller dropped only padding, so nothing was cut off
            valid &= ~cut
        status = tf.where(cut, Status.SOURCE_TOO_LONG.value, Status.COMPLETE.value)
        return (
            tf.where(ends <= tf.where(valid, size, -1), text, 0),
            tf.where(valid, status, Status.INVALID_INPUT.value),
        )

    def _best_pieces(self, text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
        """For each position, the first piece of the best path from there, and where it leads."""
        size = text.shape[0]
        positions = np.arange(size, dtype=np.int32)
        candidates = self._trie.matches(text)  # [K, N]
        scores = tf.cast(self._scores[candidates], tf.float32)
        stops = tf.minimum(self._sizes[candidates] + positions, size - 1)

        # Every path visits a position that no piece spans, so scores can start afresh there.
        spanned = tf.cast(count_up_to(stops[-1], size) < positions, tf.int32)
        carried = tf.cast(spanned, tf.float32)

        def relax(best: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor]:
            better = tf.reduce_max(scores + tf.gather(best, stops), axis=0) * carried
            return better, tf.reduce_any(tf.not_equal(better, best))

        start = tf.cast(spanned * tf.int32.min, tf.float32), tf.constant(True)
        best, _ = tf.while_loop(lambda _best, changed: changed, relax, start)
        choices = tf.argmax(scores + tf.gather(best, stops), axis=0, output_type=tf.int32)
        chosen = choices * size + positions
        return (
            tf.gather(tf.reshape(candidates, [-1]), chosen),
            tf.gather(tf.reshape(stops, [-1]), chosen),
        )


def _pieces(vocabulary: Vocabulary) -> tuple[dict[bytes, int], np.ndarray]:
    """The id in `source_proto` of each piece, by its bytes; and the score of each id."""
    kind = ModelProto.SentencePiece
    model = ModelProto.FromString(vocabulary.source_proto)
    scores = np.array([piece.score for piece in model.pieces])
    unknown = scores.min() - _UNKNOWN_PENALTY
    ids: dict[bytes, int] = {}
    for id_, piece in enumerate(model.pieces):
        if piece.type == kind.BYTE:
            # An unknown character is paid for once, at its first byte.
            byte = vocabulary.surfaces[id_]
            ids.setdefault(byte, id_)
            scores[id_] = 0.0 if b"\x80" <= byte < b"\xc0" else unknown
        elif piece.type in (kind.NORMAL, kind.USER_DEFINED):
            ids[piece.piece.replace(SPACE_MARK, " ").encode()] = id_
    return ids, scores


def _collapse_spaces(text: tf.Tensor) -> tuple[tf.Tensor, tf.Tensor, tf.Tensor]:
    """Leave one space before each word and no other.

    Returns the new text int32[N + 2], which ends in a zero; the offset in `text` at which each
    of its bytes ends; and its size.
    """
    size = text.shape[0] + 2
    wide = tf.pad(text, [[3, 3]])
    triples = (wide[:-2] * 256 + wide[1:-1]) * 256 + wide[2:]
    marks = tf.cast(tf.equal(triples, int.from_bytes(SPACE_MARK.encode())), tf.int32)
    text = wide[2:-2]  # with a space at each end
    spaces = _IS_SPACE[text] + marks[2:] + marks[1:-1] + marks[:-2]

    kept = 1 - spaces[:-1] * spaces[1:]
    slots = tf.cumsum(kept, exclusive=True)[:, None]
    text = tf.where(spaces > 0, ord(" "), text)[:-1]
    return (
        tf.scatter_nd(slots, text * kept, [size]),
        tf.scatter_nd(slots, tf.range(size - 1) * kept, [size]),
        tf.reduce_sum(kept),
    )


def _follow(successors: tf.Tensor, count: int) -> tf.Tensor:
    """The first `count` positions on the path from 0. Each round doubles the part that is known."""
    path = tf.zeros([1], tf.int32)
    while path.shape[0] < count:
        path = tf.concat([path, tf.gather(successors, path)], 0)
        successors = tf.gather(successors, successors)
    return path[:count]
