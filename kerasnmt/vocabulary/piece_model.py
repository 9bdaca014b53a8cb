"""Learning a SentencePiece model, and putting its pieces in the order that the network needs."""

import io
import itertools
import math
import string
from collections import Counter
from collections.abc import Sequence
from typing import Any

import numpy as np
import sentencepiece
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from kerasnmt.config import TextConfig
from kerasnmt.text import spans
from kerasnmt.text.normalize import SPACE_MARK

PAD, UNKNOWN, BEGIN, END = range(4)

_MOST_CHARACTERS = 6000
_MOST_LONGER_PIECES = 16_000
_BYTES_FOR_A_PIECE = 422  # of both sides, in a corpus of over 1 MB
_TARGET_STEP = 64  # search takes pieces in groups of this size, and would pad the last


def piece_names(proto: bytes) -> list[str]:
    return [piece.piece for piece in ModelProto.FromString(proto).pieces]


def piece_scores(proto: bytes) -> dict[int, float]:
    """The log probability of each learned piece, by its id."""
    pieces = enumerate(ModelProto.FromString(proto).pieces)
    return {id_: piece.score for id_, piece in pieces if piece.type == piece.NORMAL}


def first_pieces(proto: bytes, count: int | None) -> sentencepiece.SentencePieceProcessor:
    model = ModelProto.FromString(proto)
    del model.pieces[count or len(model.pieces) :]
    return sentencepiece.SentencePieceProcessor(model_proto=model.SerializeToString())


def targets_first(proto: bytes, targets: list[str], slots: int) -> tuple[bytes, int]:
    """Renumber the pieces so that those of targets come first, and say how many they are."""
    model = ModelProto.FromString(proto)
    used = set(itertools.chain.from_iterable(first_pieces(proto, None).encode(targets)))
    characters = {SPACE_MARK, *string.printable, *"".join(targets)}
    first: list[Any] = []
    rest: list[Any] = []
    for id_, piece in enumerate(ModelProto.FromString(proto).pieces):
        needed = id_ in used or piece.piece in characters or piece.type != piece.NORMAL
        (first if needed else rest).append(piece)
    pieces = first + rest
    size = min(len(pieces), _TARGET_STEP * math.ceil(len(first) / _TARGET_STEP))
    kind = ModelProto.SentencePiece
    pieces[size:size] = [kind(piece=f"<slot {at}>", type=kind.CONTROL) for at in range(slots)]
    del model.pieces[:]
    model.pieces.extend(pieces)
    return model.SerializeToString(), size + slots


def learn_pieces(lines: Sequence[str], config: TextConfig) -> bytes:
    text = "".join(lines)
    counts = sorted(Counter(text).values(), reverse=True)
    # A character that was seen once is left to byte fallback, which also trains the bytes.
    characters = [count for count in counts[:_MOST_CHARACTERS] if count > 1]
    coverage = max(0.98, sum(characters) / len(text))
    alphabet = int(np.searchsorted(np.cumsum(counts), coverage * len(text))) + 1
    # Every character that the trainer might keep needs room, or it fails.
    symbols = list(spans.PLACEHOLDERS) if config.protect_spans else []
    smallest = END + 1 + 256 + len(symbols) + min(len(counts), alphabet + 64) + 1
    # A small decoder spells badly, so a large corpus gets whole words.
    size = len(text.encode())
    longer = min(_MOST_LONGER_PIECES, round(max(2.3 * math.sqrt(size), size / _BYTES_FOR_A_PIECE)))

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(lines),
        model_writer=model,
        model_type="unigram" if config.units == "pieces" else "char",
        vocab_size=max(smallest, config.vocabulary_size or smallest + longer),
        hard_vocab_limit=False,
        character_coverage=coverage,
        byte_fallback=True,
        split_digits=True,
        user_defined_symbols=symbols,
        normalization_rule_name="identity",
        remove_extra_whitespaces=False,
        max_sentence_length=1 << 20,
        pad_id=PAD,
        unk_id=UNKNOWN,
        bos_id=BEGIN,
        eos_id=END,
        unk_surface="",
        num_threads=4,  # the result depends on this number, so it is not the machine's
        minloglevel=2,
    )
    return model.getvalue()
