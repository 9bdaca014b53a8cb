"""Where a paragraph divides into sentences, and where a long sentence is best cut."""

import re

import sentencex

CLAUSE_MARKS = ",;:，；：、"
_CLAUSE_END = re.compile("[,;:.!?] |[，；：、。！？]")
_WORD_END = re.compile(" ")


def sentence_starts(line: str, language: str) -> list[int]:
    """The offset of each sentence after the first. An unknown language gets general rules."""
    code = re.split("[-_]", language.lower())[0]
    return [found["start_index"] for found in sentencex.get_sentence_boundaries(code, line)[1:]]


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
