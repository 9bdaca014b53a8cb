"""Where a paragraph divides into sentences, and where a long sentence is best cut."""

import re

import sentencex

CLAUSE_MARKS = ",;:，；：、"
_CLAUSE_END = re.compile("[,;:.!?] |[，；：、。！？]")
_WORD_END = re.compile(" ")
# sentencex takes quadratic time on text with many quotation marks: a minute for a megabyte.
_WINDOW = 8192


def sentence_starts(line: str, language: str) -> list[int]:
    """The offset of each sentence after the first. An unknown language gets general rules."""
    code = re.split("[-_]", language.lower())[0]
    line = re.sub(r"\s", " ", line)  # sentencex panics on "A\u00a0." and other wide spaces
    starts: list[int] = []
    at = 0
    while at < len(line):
        found = sentencex.get_sentence_boundaries(code, line[at : at + _WINDOW])[1:]
        starts += [at + sentence["start_index"] for sentence in found]
        # The window's last sentence may be cut off, so the next window begins with it.
        at = starts[-1] if found and at + _WINDOW < len(line) else at + _WINDOW
    return starts


def cut_point(text: str) -> int:
    """The clause end nearest the middle, else the word end, else the middle itself.

    The outer fifths do not count: a cut there would leave a scrap, and the rest still too long.
    """
    middle, margin = len(text) // 2, len(text) // 5
    for boundary in (_CLAUSE_END, _WORD_END):
        ends = (match.end() for match in boundary.finditer(text))
        if inner := [end for end in ends if margin < end < len(text) - margin]:
            return min(inner, key=lambda end: abs(end - middle))
    return middle
