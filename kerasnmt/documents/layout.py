"""Laying a translation out over as many lines as its source had."""

import itertools
from collections.abc import Sequence

import regex

from kerasnmt.formats.phrases import Phrase, joined, singly

# Spaces, and the places between the characters of a script that has none.
ANY_BREAK = regex.compile(
    r"(?<=\S) +(?=\S)(?![!?:;»])|(?<=[\p{lb=ID}，。、；：！？])(?=[\p{lb=ID}“（《「])"
)
_CLAUSE_ENDS = ",;:.!?，。、；：！？"
_CLAUSE_BONUS = 6  # how many characters out of its way a cut goes to follow a clause


def lay_out(
    phrase: Phrase, widths: Sequence[int], breaks: regex.Pattern = ANY_BREAK
) -> list[Phrase]:
    """Cut a phrase in proportion to `widths`. With too few words there are fewer parts."""
    pieces, text = singly(phrase)
    gaps = [found.span() for found in breaks.finditer(text)]
    count = min(len(widths) - 1, len(gaps))
    parts, done, first, total = [], 0, 0, max(1, sum(widths))
    for made, reached in enumerate(itertools.islice(itertools.accumulate(widths), count)):
        aim = len(text) * reached / total
        best = (float("inf"), first)
        for at in range(first, len(gaps) - (count - made - 1)):
            start = gaps[at][0]
            best = min(
                best, (abs(start - aim) - _CLAUSE_BONUS * (text[start - 1] in _CLAUSE_ENDS), at)
            )
            if start > aim + _CLAUSE_BONUS:
                break
        start, end = gaps[best[1]]
        parts.append(joined(pieces[done:start]))
        done, first = end, best[1] + 1
    return [*parts, joined(pieces[done:])]
