"""Spellings that users type and a corpus may lack: the other case, and the other apostrophe.

Without them "hund" falls apart into letters and shares nothing with "Hund", and the button
"Cancel" passes for a name.
"""

import itertools
import re
from collections import Counter
from collections.abc import Iterable, Sequence

from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from kerasnmt.text.normalize import SPACE_MARK
from kerasnmt.vocabulary.piece_kinds import APOSTROPHES

_OUTNUMBERED = 20
_VARIANT_PENALTY = 0.5  # so a variant loses a tie with the pieces that spell the same letters
_WORD = re.compile(r"[^\W\d_]+")


def other_ids(pieces: Sequence[str], capitalised: Iterable[int] = ()) -> dict[str, int]:
    """For each other spelling of a piece, that piece's id. `capitalised` pieces get a capital."""
    found: dict[str, int] = {}
    for id_, piece in enumerate(pieces):
        if piece.startswith(SPACE_MARK) and piece.istitle():
            found.setdefault(piece.lower(), id_)
        elif piece in APOSTROPHES:
            found[APOSTROPHES[piece]] = id_
    return found | {pieces[id_].title(): id_ for id_ in capitalised}


def with_variants(proto: bytes, variants: dict[str, int]) -> bytes:
    """A SentencePiece model, followed by the other spellings that are not among its pieces."""
    model = ModelProto.FromString(proto)
    for variant, id_ in variants.items():
        model.pieces.add(piece=variant, score=model.pieces[id_].score - _VARIANT_PENALTY)
    return model.SerializeToString()


def truecased(sources: Sequence[str]) -> list[str]:
    """Each first word in lower case, if that is how it is usually written inside a sentence."""
    inside = Counter(word for source in sources for word in _WORD.findall(source)[1:])

    def usual(source: str) -> str:
        word = first[0] if (first := _WORD.match(source)) else ""
        is_lower = word.istitle() and inside[word.lower()] > inside[word]
        return word.lower() + source[len(word) :] if is_lower else source

    return list(map(usual, sources))


def piece_counts(sources: Iterable[list[int]]) -> Counter[int]:
    return Counter(itertools.chain.from_iterable(sources))


def lower_case_starts(pieces: Sequence[str], counts: Counter[int]) -> tuple[int, ...]:
    """The pieces with which the sources' lower-case words start."""
    return tuple(
        id_
        for id_, piece in enumerate(pieces)
        if counts[id_] and piece[0] == SPACE_MARK and piece[1:].isalpha()
        if piece.title().lower() == piece != piece.title()
    )


def unread(pieces: Sequence[str], others: dict[str, int], counts: Counter[int]) -> tuple[int, ...]:
    """The pieces that the sources nearly always spell otherwise.

    Both languages share the pieces, so the English "rock" would hide the German "Rock".
    """
    return tuple(
        id_
        for id_, piece in enumerate(pieces)
        if piece in others and _OUTNUMBERED * counts[id_] < counts[others[piece]]
    )
