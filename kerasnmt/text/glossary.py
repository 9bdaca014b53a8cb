"""A user's own terms, which become spans whose text is the user's translation."""

from collections.abc import Mapping, Sequence

import regex

from kerasnmt.errors import InputError
from kerasnmt.text.normalize import normalize
from kerasnmt.text.parts import lower
from kerasnmt.text.spans import Span

# The line-breaking classes left out are those of scripts that put no spaces between words.
_WORD = regex.compile(r"[^\W\p{lb=ID}\p{lb=CJ}\p{lb=SA}]+")


class Glossary:
    """Finds whole terms in any letter case, but one in capitals only so: "WHO" is not "who"."""

    def __init__(self, terms: Mapping[str, str]) -> None:
        self._exact: dict[str, str] = {}
        self._any_case: dict[str, str] = {}
        self._lengths: dict[str, set[int]] = {}  # of the terms that begin with each character
        for entry in terms.items():
            term, translation = (normalize(s) if isinstance(s, str) else "" for s in entry)
            if not (term and translation):
                raise InputError(f"The glossary entry {entry!r:.80} needs text on both sides.")
            self._exact.setdefault(term, translation)
            if not term.isupper():
                self._any_case.setdefault(lower(term), translation)
            self._lengths.setdefault(lower(term)[0], set()).add(len(term))

    def apply(self, line: str, protected: Sequence[Span]) -> list[Span]:
        """The line's terms, longest first, and the protected spans that no term covers.

        A term never begins or ends inside a span: "Hund" must not rewrite example.com/Hund.
        """
        inside = {at for word in _WORD.finditer(line) for at in range(word.start() + 1, word.end())}
        inside -= {edge for span in protected for edge in (span.start, span.end)}
        inside |= {at for span in protected for at in range(span.start + 1, span.end)}
        lowered = lower(line)
        found = [
            Span(start, end, translation)
            for start, char in enumerate(lowered)
            if start not in inside
            for length in self._lengths.get(char, ())
            if (end := start + length) <= len(line) and end not in inside
            if (translation := self._translation(line[start:end], lowered[start:end]))
        ]
        found.sort(key=lambda term: term.start - term.end)
        taken: set[int] = set()
        chosen = []
        for span in (*found, *protected):
            if taken.isdisjoint(range(span.start, span.end)):
                taken.update(range(span.start, span.end))
                chosen.append(span)
        return sorted(chosen)

    def _translation(self, text: str, lowered: str) -> str | None:
        return self._exact.get(text) or self._any_case.get(lowered)
