"""Changing parts of a file's text, and nothing around them."""

import bisect
import re
from collections.abc import Callable, Hashable, Iterable
from typing import TypeVar

Edit = tuple[int, int, str]  # a start, an end, and what takes the place of the text between
Key = TypeVar("Key", bound=Hashable)


def spliced(text: str, edits: Iterable[Edit]) -> str:
    pieces, done = [], 0
    for start, end, new in sorted(edits, key=lambda edit: edit[:2]):
        pieces += [text[done:start], new]
        done = end
    return "".join(pieces) + text[done:]


def line_starts(text: str) -> list[int]:
    return [0, *(found.end() for found in re.finditer("\n", text))]


def line_finder(text: str) -> Callable[[int], int]:
    """A function from an offset to the number of its line."""
    starts = line_starts(text)
    return lambda offset: bisect.bisect_right(starts, offset)


def merged(source: Iterable[Key], existing: Iterable[Key]) -> list[Key]:
    """The existing keys in their order, and each new one after its predecessor in `source`."""
    followers: dict[Key | None, list[Key]] = {None: []} | {key: [key] for key in existing}
    last = None
    for key in source:
        if key in followers:
            last = key
        else:
            followers[last].append(key)
    return [key for group in followers.values() for key in group]
