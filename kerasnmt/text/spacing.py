"""What the script of a text says about how to handle it."""

from collections.abc import Iterable

import regex

from kerasnmt.text.rules import WORD as _WORD

_UNSPACED = regex.compile(
    r"[\p{Han}\p{Hiragana}\p{Katakana}\p{Thai}\p{Lao}\p{Khmer}\p{Myanmar}\p{Tibetan}]"
)
WORD = regex.compile(_WORD)


def is_unspaced(lines: Iterable[str]) -> bool:
    """Whether most lines are in a script that puts no spaces between words.

    Lines vote, not letters: technical Chinese holds more Latin letters than characters.
    """
    votes = [_UNSPACED.search(line) is not None for line in lines]
    return 2 * sum(votes) > len(votes)
