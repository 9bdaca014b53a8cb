"""Spellings that users type and a corpus may lack: lower case, and the other apostrophe.

Without them "hund" falls apart into letters, and shares nothing with "Hund".
"""

import itertools
from collections import Counter
from collections.abc import Iterable, Sequence

from kerasnmt.text.normalize import SPACE_MARK

APOSTROPHES = {"'": "’", "’": "'"}
_OUTNUMBERED = 20


def other_ids(pieces: Iterable[str]) -> dict[str, int]:
    """For each other spelling of a piece, that piece's id."""
    found: dict[str, int] = {}
    for id_, piece in enumerate(pieces):
        if piece.startswith(SPACE_MARK) and piece.istitle():
            found.setdefault(piece.lower(), id_)
        elif piece in APOSTROPHES:
            found[APOSTROPHES[piece]] = id_
    return found


def unread(pieces: Sequence[str], sources: Iterable[list[int]]) -> tuple[int, ...]:
    """The pieces that the sources nearly always spell otherwise.

    Both languages share the pieces, so the English "rock" would hide the German "Rock".
    """
    counts, others = Counter(itertools.chain.from_iterable(sources)), other_ids(pieces)
    return tuple(
        id_
        for id_, piece in enumerate(pieces)
        if piece in others and _OUTNUMBERED * counts[id_] < counts[others[piece]]
    )
