"""A user's own terms, which become spans whose text is the user's translation."""

from collections.abc import Mapping, Sequence

from kerasnmt.errors import InputError
from kerasnmt.info import Info
from kerasnmt.text.normalize import lower, normalize
from kerasnmt.text.rules import IN_WORD, compiled
from kerasnmt.text.spans import Span

# Of UTF-8, on both sides together. Hosts read all of it whenever they open the export.
MOST_STORED_BYTES = 256 * 1024


def storable(terms: Mapping[str, str], info: Info) -> dict[str, str]:
    """The terms as `Info.glossary` holds them, if an export can."""
    check_placeholders(info)
    stored = Glossary(terms).terms
    size = sum(len(text.encode()) for entry in stored.items() for text in entry)
    if size > MOST_STORED_BYTES:
        raise InputError(
            f"The glossary's {len(stored):,} terms take {size:,} bytes, and an export holds up to "
            f"{MOST_STORED_BYTES:,}. Keep the terms that the model gets wrong."
        )
    return stored


def check_placeholders(info: Info) -> None:
    if not info.placeholders:
        raise InputError(
            "A glossary needs placeholders, and this model has none. Train it with protect_spans."
        )


def holds_terms(text: str, translations: Sequence[str]) -> bool:
    """Whether a text has each as often as it is listed, perhaps with a capital or short ending."""
    words = compiled(f"(?:{IN_WORD}){{1,200}}").finditer(text)
    # From each offset inside a word, how far that word goes on.
    rest = {at: word.end() - at for word in words for at in range(word.start() + 1, word.end())}
    for term in translations:
        spellings = (term, term[0].upper() + term[1:])
        longest_ending = 2 if len(term) > 3 else 0
        count = sum(
            text.startswith(spellings, at) and rest.get(at + len(term), 0) <= longest_ending
            for at in range(len(text))
            if at not in rest
        )
        if count < translations.count(term):
            return False
    return True


class Glossary:
    """Finds whole terms in any letter case, with two exceptions.

    One in capitals matches only so: "WHO" is not "who". One with a capital on both sides is a name
    or a label, and does not match in lower case: "Save" is not the verb of "doctors save lives".
    """

    def __init__(self, terms: Mapping[str, str]) -> None:
        self.terms: dict[str, str] = {}
        self._any_case: dict[str, str] = {}
        self._labels: dict[str, str] = {}
        self._lengths: dict[str, set[int]] = {}  # of the terms that begin with each character
        for entry in terms.items():
            term, translation = (normalize(s) if isinstance(s, str) else "" for s in entry)
            if not (term and translation):
                raise InputError(f"The glossary entry {entry!r:.80} needs text on both sides.")
            self.terms.setdefault(term, translation)
            if not term.isupper():
                is_label = term[0].isupper() and translation[0].isupper()
                (self._labels if is_label else self._any_case).setdefault(lower(term), translation)
            self._lengths.setdefault(lower(term)[0], set()).add(len(term))

    def apply(self, line: str, protected: Sequence[Span]) -> list[Span]:
        """The line's terms, longest first, and the protected spans that no term covers.

        A term never begins or ends inside a span: "Hund" must not rewrite example.com/Hund.
        """
        words = compiled(f"(?:{IN_WORD})+").finditer(line)
        inside = {at for word in words for at in range(word.start() + 1, word.end())}
        inside -= {edge for span in protected for edge in (span.start, span.end)}
        inside |= {at for span in protected for at in range(span.start + 1, span.end)}
        lowered = lower(line)
        found = [
            Span(start, end, translation, is_term=True)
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
        label = self._labels.get(lowered) if text != lowered else None
        return self.terms.get(text) or label or self._any_case.get(lowered)
