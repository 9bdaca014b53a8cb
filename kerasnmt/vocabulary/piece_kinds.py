"""What kind each piece is, and which kinds make one word when they stand together."""

import enum

import numpy as np

from kerasnmt.text.spacing import is_unspaced

APOSTROPHES = {"'": "’", "’": "'"}
_FIRST_BYTES_OF_LETTERS = {*range(0xC3, 0xE2), *range(0xEA, 0xEE)}  # in UTF-8; not of Chinese


class Kind(enum.IntEnum):
    OTHER = 0  # a mark or a digit
    UNSPACED = 1  # in a script without spaces, each piece is a word
    SPACE = 2
    HYPHEN = 3
    APOSTROPHE = 4
    LATER_BYTE = 5  # of a character that has no piece
    LETTERS = 6
    LETTERS_TO_CAPITAL = 7  # the last one is a capital
    SPACE_AND_LETTERS = 8
    SPACE_AND_LETTERS_TO_CAPITAL = 9


def kind_of(surface: bytes) -> Kind:
    text = surface.decode(errors="replace")
    if b"\x80" <= surface < b"\xc0":
        return Kind.LATER_BYTE
    if len(surface) == 1 and surface[0] in _FIRST_BYTES_OF_LETTERS:
        return Kind.LETTERS
    if not text.strip().isalpha():
        marks = {" ": Kind.SPACE, "-": Kind.HYPHEN} | dict.fromkeys(APOSTROPHES, Kind.APOSTROPHE)
        return marks.get(text, Kind.OTHER)
    if is_unspaced([text]):
        return Kind.UNSPACED
    if text.startswith(" "):
        return Kind.SPACE_AND_LETTERS_TO_CAPITAL if text[-1].isupper() else Kind.SPACE_AND_LETTERS
    return Kind.LETTERS_TO_CAPITAL if text[-1].isupper() else Kind.LETTERS


def _table(*rules: tuple[list[Kind], list[Kind]]) -> np.ndarray:
    table = np.zeros((len(Kind), len(Kind)), bool)
    for before, after in rules:
        table[np.ix_(before, after)] = True
    return table


INNER_LETTERS = [Kind.LETTERS, Kind.LETTERS_TO_CAPITAL]
_CAPITALS = [Kind.LETTERS_TO_CAPITAL, Kind.SPACE_AND_LETTERS_TO_CAPITAL]
_LETTERS = [Kind.LATER_BYTE, Kind.LETTERS, Kind.SPACE_AND_LETTERS, *_CAPITALS]
WORD_KINDS = [Kind.UNSPACED, *_LETTERS]

# Both tables are indexed by the kinds of a piece and of the next one.
SAME_WORD = _table(([*_LETTERS, Kind.SPACE], INNER_LETTERS), (list(Kind), [Kind.LATER_BYTE]))
# Whether the next one may join the parts of a name, as in "Jean-Luc" and "O'Neill". An apostrophe
# needs a capital before it: the "d'" of "d'Angela" is a word to translate.
JOINS_A_NAME = _table((_LETTERS, [Kind.HYPHEN]), (_CAPITALS, [Kind.APOSTROPHE]))
