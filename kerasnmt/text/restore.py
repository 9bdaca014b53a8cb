"""From what the model wrote for a part to what the user reads, with every span there once.

The Java and JavaScript hosts do the same; tests/vectors/host.json holds all three to it.
"""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from kerasnmt.info import Info
from kerasnmt.text.cells import Cell, Line
from kerasnmt.text.parts import Part
from kerasnmt.text.sentences import CLAUSE_MARKS

_WIDE_PUNCTUATION = "，；：、。！？"
_PUNCTUATION = ",;:.!?" + _WIDE_PUNCTUATION
_COMMA_FOR_STOP = {".": ",", "。": "，"}


@dataclass(slots=True)
class Written:
    """One character, or one whole span, of a translation, and the marks on each side of it."""

    text: str
    origin: int | None = None  # which character of the model's text; None if the host added it
    span: Cell | None = None
    before: str = ""
    after: str = ""


def is_finished(part: Part, text: str, info: Info) -> bool:
    """Whether the model's text needs no change, as is usual."""
    if part.spans or part.marks or part.key or part.lowered or part.continues or part.line.reserved:
        return False
    has_placeholder = not text.isascii() and any(mark in text for mark in info.placeholders)
    return not has_placeholder and "  " not in f" {text} "


def with_spans(part: Part, text: str, info: Info) -> tuple[list[Written], list[str]]:
    """The translation, empty if the model wrote nothing, and the spans that it dropped."""
    missing = dict(zip(info.placeholders, part.spans, strict=False))
    cells: list[Written] = []
    for origin, char in enumerate(text):
        after_space = bool(cells) and cells[-1].text == " "
        if span := missing.pop(char, None):
            cells.append(Written(span.text, origin, span))
        elif char in info.placeholders or (char in part.line.reserved and char not in part.text):
            if after_space and text[origin + 1 : origin + 2] in _PUNCTUATION:
                cells.pop()
        elif char != " " or (cells and not after_space):
            cells.append(Written(char, origin))
    if cells and cells[-1].text == " ":
        cells.pop()

    # The model takes every part for a sentence, and closes it.
    is_open = part.continues and part.text[-1] not in ".!?。！？"
    if is_open and cells and cells[-1].text in _COMMA_FOR_STOP:
        stop = cells.pop()
        if part.text[-1] in CLAUSE_MARKS:
            cells.append(Written(_COMMA_FOR_STOP[stop.text], stop.origin))
        elif cells and cells[-1].text == " ":
            cells.pop()

    for span in missing.values() if cells else ():
        _put_back(cells, span, part.cells.index(span), len(part.cells), info)
    return _kept_apart(cells), [span.text for span in missing.values()]


def between(line: Line, gap: Sequence[Cell], left: str, right: str, info: Info) -> str:
    """What lies between two parts, with or without a space as the target's script wants."""
    texts = [line.text[cell.start : cell.end] for cell in gap]
    kinds = [cell.kind for cell in gap]
    if left and right and "wall" not in kinds:
        # Even in Chinese, "3" and "5" must not become "35".
        if not (info.target_spaces or (left[-1].isascii() and right[0].isascii())):
            texts = [text for text in texts if text != " "]
        elif "space" not in kinds:
            texts.insert([*kinds, "open"].index("open"), " ")
    return "".join(texts)


def _put_back(cells: list[Written], span: Cell, place: int, length: int, info: Info) -> None:
    """Insert a dropped span between words, about as far along as it stood in the source."""
    last = len(cells) - 1
    gaps = [0, *(at for at, cell in enumerate(cells) if _opens_gap(cell, at == last)), len(cells)]
    at = min(gaps, key=lambda gap: abs(gap * (length - 1) - place * len(cells)))
    inserted = [Written(span.text, span=span)]
    if at > 0 and (info.target_spaces or cells[at - 1].text[-1].isascii()):
        inserted.insert(0, Written(" "))
    if at == 0 and (info.target_spaces or cells[0].text[0].isascii()):
        inserted.append(Written(" "))
    cells[at:at] = inserted


def _opens_gap(cell: Written, is_last: bool) -> bool:
    return not cell.span and cell.text in " " + (_PUNCTUATION if is_last else _WIDE_PUNCTUATION)


def _kept_apart(cells: list[Written]) -> list[Written]:
    """Put a space where a span would otherwise fuse with a digit or another span."""
    spaced = cells[:1]
    for left, right in itertools.pairwise(cells):
        if left.span or right.span:
            touching = left.text[-1] + right.text[0]
            fuses = touching.isalnum() if left.span and right.span else touching.isdigit()
            if fuses and touching.isascii():
                spaced.append(Written(" "))
        spaced.append(right)
    return spaced
