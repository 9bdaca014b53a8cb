"""Plain text."""

import re
from collections.abc import Iterator

from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.documents.layout import lay_out
from kerasnmt.documents.verification import Outline
from kerasnmt.formats.phrases import has_words, written
from kerasnmt.formats.splicing import line_finder, spliced

_LINE = re.compile(r"(?m)^[^\S\n]*(?:(?P<bullet>[-*+•>]|\d{1,3}[.)]) +)?(?P<text>\S(?:.*\S)?)")
_WRAP_WIDTHS = range(40, 101)


def fill(text: str, filler: Filler) -> str:
    line_of = line_finder(text)
    paragraphs = [lines for lines in _paragraphs(text) if has_words([_joined(lines)])]
    entries = [Entry(line_of(lines[0].start()), [[_joined(lines)]]) for lines in paragraphs]
    edits = []
    for lines, filled in zip(paragraphs, filler.fill(entries, prose=True), strict=True):
        if filled and written(filled.phrases[0]) != _joined(lines):
            parts = lay_out(filled.phrases[0], [len(line["text"]) for line in lines])
            spans = [line.span("text") for line in lines[: len(parts)]]
            spans[-1] = spans[-1][0], lines[-1].end()
            edits += [(*span, written(part)) for span, part in zip(spans, parts, strict=True)]
    return spliced(text, edits)


def outline(text: str, filler: Filler) -> Outline:
    return (("", [block]) for block in re.split(r"\n\s*\n", text))


def _joined(lines: list[re.Match[str]]) -> str:
    return " ".join(line["text"] for line in lines)


def _paragraphs(text: str) -> Iterator[list[re.Match[str]]]:
    """Each line alone, but for those that an editor wrapped."""
    for block in re.finditer(r"(?m)(?:^[^\S\n]*\S.*\n?)+", text):
        lines = list(_LINE.finditer(text, *block.span()))
        width = max(len(line[0]) for line in lines)
        # Lines that are all without a stop are a list, such as one of captions.
        is_wrapped = width in _WRAP_WIDTHS and re.search(r"[.!?:][\"'”’)]?\s*\Z", block[0])
        paragraph = lines[:1]
        for line in lines[1:]:
            last = paragraph[-1]
            is_full = len(last[0]) + 1 + len(line["text"].split()[0]) > width * 0.85
            goes_on = re.search(r"[\w,;]\Z", last["text"]) or line["text"][0].islower()
            if not (is_wrapped and is_full and goes_on) or line["bullet"]:
                yield paragraph
                paragraph = []
            paragraph.append(line)
        yield paragraph
