"""A line as the lexer leaves it: characters, spans and marks."""

import functools
import itertools
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, Literal

from kerasnmt.info import Info
from kerasnmt.text.rules import Rules

Kind = Literal[
    "text",  # a character, which the model reads
    "space",
    "span",  # the model reads a placeholder
    "standalone",  # a mark that stays where it is at a sentence's edge, and is a span inside one
    "open",  # the marks of a pair, which go to the translation of the words between them
    "close",
    "boundary",  # a mark that stays where it is, and divides sentences
    "stop",  # punctuation such as "!!", which ends a segment and replaces the model's own
    "hidden",
    "accelerator",  # the "&" of "&File"
]


@dataclass(slots=True, eq=False)
class Token:
    kind: Kind
    start: int
    end: int
    text: str  # what the model reads for a character, and what the translation gets for the rest
    rule: dict[str, Any] | None = None
    partner: "Token | None" = None
    is_term: bool = False  # a span whose text is from a glossary
    # What a mark may pair with, and as which half.
    name: str = ""
    opens: bool = False
    closes: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    tokens: Sequence[Token]
    info: Info
    rules: Rules
    sentence_ends: frozenset[int] = frozenset()
    reserved: str = ""  # characters that would spoil its markup if the model added them
    is_plain: bool = False  # one sentence of nothing but text and single spaces

    def typed(self, token: Token) -> str:
        return self.text[token.start : token.end]

    def touches(self, token: Token) -> tuple[bool, bool]:
        """Whether a run of symbols has a word directly before it, and one directly after it."""
        if token.kind != "standalone" or token.rule:
            return False, False
        before, after = (
            self.text[token.start - 1 : token.start],
            self.text[token.end : token.end + 1],
        )
        return before.isalpha() and before < "\u0e00", after.isalpha() and after < "\u0e00"


def characters(text: str, start: int = 0) -> list[Token]:
    """A token for each character of a text that begins at `start` in its line."""
    return list(map(_character, text, itertools.count(start)))


# A character's token never changes, so lines can share it, which is faster than making it.
@functools.lru_cache(maxsize=1 << 14)
def _character(char: str, at: int) -> Token:
    return Token("space" if char == " " else "text", at, at + 1, char)
