"""The text of a segment in TMX, XLIFF or TBX, with placeholders for its inline codes."""

import itertools
import re
from collections.abc import Iterator
from typing import NamedTuple

import regex

from kerasnmt.formats.xliff import HALVES, is_part, shown_text
from kerasnmt.formats.xml import Element
from kerasnmt.text import spans

# Elements that stand for, or hold, the codes of the original document.
_FORMATTING = {*HALVES, "it"}
_PLACEHOLDERS = {"ph", "x"}
_LINE_BREAK = re.compile(r"<br\s*/?>|\\n|\s+", re.IGNORECASE)
_PROTECTED = re.compile(spans.PATTERN)
_MOST_CODE_CHARACTERS = 60

# XML cannot hold these two characters, so they are free to mark where a space may be needed.
_GAP, _SEAM = "\0", "\1"
_UNSPACED = r"[\p{Han}\p{Kana}\p{Hira}\u3000-\u303f\uff00-\uffef]"
_SPACE_NEEDED = regex.compile(rf"(?<!{_UNSPACED})(?:(?<=[\w.,:;!?])\x00(?=\w)|\x01)(?!{_UNSPACED})")


class _Code(NamedTuple):
    key: str  # the same on both sides
    text: str  # what the app has there, if translating would keep that whole


def segment_text(element: Element | None) -> str:
    return segment_pair(element, None)[0]


def segment_pair(source: Element | None, target: Element | None) -> tuple[str, str]:
    """A placeholder keeps its own text, such as `%s`, or else gets a number, such as `{1}`.

    One with no text that only one side has is left out, as formatting is.
    """
    sides = [
        [] if one is None else list(_parts(one, itertools.count())) for one in (source, target)
    ]
    left, right = ({one.key: one.text for one in side if isinstance(one, _Code)} for side in sides)
    written = "".join(str(part) for side in sides for part in side) if left else ""
    numbers = (text for number in itertools.count(1) if (text := f"{{{number}}}") not in written)
    shared = {key: left[key] or right[key] or next(numbers) for key in left if key in right}
    texts = [
        "".join(
            one if isinstance(one, str) else one.text or shared.get(one.key, _GAP) for one in side
        )
        for side in sides
    ]
    return _spaced(texts[0]), _spaced(texts[1])


def _spaced(text: str) -> str:
    if _GAP not in text and _SEAM not in text:
        return text
    text = re.sub("[\0\1]+", lambda marks: max(marks[0]), text)
    return _SPACE_NEEDED.sub(" ", text).replace(_GAP, "").replace(_SEAM, "")


def _parts(element: Element, unnamed: Iterator[int]) -> Iterator[str | _Code]:
    for child in element.children:
        if not isinstance(child, Element):
            yield child.text or ""
        elif (name := child.name) in _PLACEHOLDERS:
            yield _code(child, unnamed)
        elif name == "ut":  # TMX's unknown code
            yield _GAP
        elif name == "cp":  # a control character, which XML cannot hold
            yield " "
        elif name not in _FORMATTING and child.get("mtype") != "x-sdl-deleted":
            yield _SEAM if is_part(child) else ""
            yield from _parts(child, unnamed)


def _code(element: Element, unnamed: Iterator[int]) -> str | _Code:
    text = shown_text(element)
    kinds = {element.get(name) for name in ("ctype", "type", "subType")}
    if _LINE_BREAK.fullmatch(text) or kinds & {"lb", "pb", "xlf:lb", "xlf:pb"}:
        return _SEAM
    is_rtf = text.startswith("\\")
    is_whole = len(text) <= _MOST_CODE_CHARACTERS and not is_rtf and _PROTECTED.fullmatch(text)
    key = element.get("id") or element.get("x") or f"unnamed {text or next(unnamed)}"
    return _Code(key, text if is_whole else "")
