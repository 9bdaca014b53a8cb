"""Text whose markup a file's parser has found already, so that no rule need find it again."""

import itertools
import re
from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from kerasnmt.errors import InputError

_PRIVATE_USE = range(0x100000, 0x10FFFE)


class Code(NamedTuple):
    """One piece of markup in a `Phrase`.

    Attributes:
        kind: A `span` moves with the sentence, as a name does. An `open` and the `close` with its
            number go around the translation of the words between them, and must nest. A
            `boundary` stays in place, and no sentence runs across it.
        number: Tells it from the phrase's other codes.
    """

    kind: Literal["span", "open", "close", "boundary"]
    number: int


Phrase = Sequence[str | Code]


def is_phrase(text: object) -> bool:
    """A list of strings is none: it is more likely a pair or a batch that was given by mistake."""
    return isinstance(text, list | tuple) and any(isinstance(piece, Code) for piece in text)


def flattened(phrase: Phrase) -> tuple[str, dict[str, Code]]:
    """The phrase with a character for each code, which its text lacks, and the code of each."""
    used = set("".join(piece for piece in phrase if isinstance(piece, str)))
    unused = (char for char in map(chr, _PRIVATE_USE) if char not in used)
    found = [piece for piece in phrase if isinstance(piece, Code)]
    codes = dict(zip(unused, found, strict=False))
    if len(codes) < len(found):
        raise InputError(f"is over the limit of {len(codes):,} tags and placeholders.")
    chars = iter(codes)
    return "".join(piece if isinstance(piece, str) else next(chars) for piece in phrase), codes


def phrase_of(text: str, codes: Mapping[str, Code]) -> list[str | Code]:
    """The reverse of `flattened`."""
    phrase: list[str | Code] = []
    pieces = re.split(f"([{chr(_PRIVATE_USE[0])}-{chr(_PRIVATE_USE[-1])}])", text)
    for is_code, run in itertools.groupby(filter(None, pieces), codes.__contains__):
        text = "".join(run)
        phrase += [codes[char] for char in text] if is_code else [text]
    return phrase
