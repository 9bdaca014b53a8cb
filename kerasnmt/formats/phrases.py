"""Text with inline codes: what every format's entries come down to."""

import collections
import enum
import itertools
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kerasnmt.text import placeholders


class Role(enum.Enum):
    PLACEHOLDER = enum.auto()  # moves with the sentence, as a name would
    OPEN = enum.auto()
    CLOSE = enum.auto()
    BOUNDARY = enum.auto()  # stays in place, and no sentence runs across it


@dataclass(eq=False)
class Code:
    """Markup or a placeholder. Each is a thing of its own, however many are spelt alike."""

    raw: str  # as the file has it
    role: Role = Role.PLACEHOLDER
    name: str = ""  # what an opening and its closing share
    shown: str | None = None  # what a corpus has in its place, if that is not `raw`


class TextCode(Code):
    """A code that is text to its file, and is escaped with the text around it."""


Phrase = list[str | Code]


def joined(pieces: Iterable[str | Code]) -> Phrase:
    """The same phrase, with no empty string and no two strings in a row."""
    phrase: Phrase = []
    for is_text, group in itertools.groupby(filter(None, pieces), lambda p: isinstance(p, str)):
        run = list(group)
        phrase += ["".join(map(str, run))] if is_text else run
    return phrase


def singly(phrase: Phrase) -> tuple[Phrase, str]:
    """A piece for each character or code, and a text that has the same indices."""
    pieces = [one for piece in phrase for one in (piece if isinstance(piece, str) else [piece])]
    return pieces, "".join(one if isinstance(one, str) else "\ufffc" for one in pieces)


def words_of(phrase: Phrase) -> str:
    return "".join(piece for piece in phrase if isinstance(piece, str))


def has_words(phrase: Phrase) -> bool:
    return any(map(str.isalpha, words_of(phrase)))


def codes_of(phrase: Phrase) -> list[Code]:
    return [piece for piece in phrase if isinstance(piece, Code)]


def placeholders_of(phrase: Phrase) -> list[str]:
    """What a program reads in it, such as `%s` and `<b>`, from the left."""
    shown = (one if isinstance(one, str) else one.shown or "\ufffc" for one in phrase)
    return placeholders.find("".join(shown))


def written(phrase: Phrase, escape: Callable[[str], str] = str) -> str:
    return "".join(escape(piece) if isinstance(piece, str) else piece.raw for piece in phrase)


def partners(pieces: Sequence[str | Code]) -> dict[Code, Code]:
    """Each properly nested opening's closing, and each such closing's opening."""
    found: dict[Code, Code] = {}
    waiting: list[Code] = []
    counts = collections.Counter[str]()  # of the names in `waiting`
    for code in codes_of(list(pieces)):
        if code.role is Role.OPEN:
            waiting.append(code)
            counts[code.name] += 1
        while code.role is Role.CLOSE and counts[code.name] and code not in found:
            opening = waiting.pop()
            counts[opening.name] -= 1
            if opening.name == code.name:
                found[opening], found[code] = code, opening
    return found


def respelling(spellings: dict[str, str], required: dict[str, str]) -> Callable[[str], str]:
    """An escape that spells characters as the source did, such as `&hellip;` or `\\u2026`."""
    own = {char: spelt for char, spelt in spellings.items() if len(char) == 1 and char != " "}
    table = str.maketrans(required | own)
    return lambda text: text.translate(table)


def is_same(one: Phrase, other: Phrase) -> bool:
    return written(one) == written(other)
