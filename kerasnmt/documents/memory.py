"""People's translations, for reuse where a source is exactly the same."""

import re
import unicodedata
from collections import Counter, defaultdict
from collections.abc import Iterable

from kerasnmt.corpus.units import Unit
from kerasnmt.documents.carrying import Unusable, check
from kerasnmt.documents.icu import Choice, arguments_of, with_choices
from kerasnmt.formats.phrases import Code, Phrase, codes_of, joined


class Memory:
    def __init__(self, units: Iterable[Unit] = ()) -> None:
        self._targets: defaultdict[str, Counter[tuple[str, str]]] = defaultdict(Counter)
        for unit in units:
            if not unit.skipped and unit.source.strip() and unit.target.strip():
                self._targets[_key(unit.source)][unit.target.strip(), unit.context] += 1

    def __len__(self) -> int:
        return len(self._targets)

    def find(self, phrase: Phrase, context: str = "") -> Phrase | None:
        """The commonest translation that has the phrase's own placeholders and codes.

        One with the same context comes first, and then one with none.
        """
        text = "".join(map(_shown, phrase))
        if not (targets := self._targets.get(_key(text))):
            return None
        before, _, after = text.partition(text.strip())
        has_choice = any(isinstance(piece, Choice) for piece in with_choices(phrase, ""))
        for target, _ in sorted(
            targets, key=lambda one: (one[1] != context, bool(one[1]), -targets[one])
        ):
            if "\n" not in text.strip():  # a line break may end a cue, a cell or a heading
                target = " ".join(filter(None, map(str.strip, target.splitlines())))
            if re.search("[\x00-\x08\x0b\x0c\x0e-\x1f\ufffe\uffff]", target):
                continue
            if has_choice:  # another language has other branches
                if not codes_of(phrase) and arguments_of([target]) == arguments_of(phrase):
                    return [before + target + after]
                continue
            found = _with_codes(before + target + after, codes_of(phrase))
            try:
                check(phrase, found)
            except Unusable:
                continue
            return found
        return None


def _with_codes(text: str, codes: list[Code]) -> Phrase:
    """Put each code where the text spells it. Those spelt alike keep their order."""
    waiting: defaultdict[str, list[Code]] = defaultdict(list)
    for code in reversed(codes):
        if shown := _shown(code):
            waiting[shown].append(code)
    spellings = "|".join(map(re.escape, sorted(waiting, key=len, reverse=True)))
    parts = re.split(f"({spellings})", text) if waiting else [text]
    return joined(waiting[part].pop() if waiting.get(part) else part for part in parts)


def _shown(piece: str | Code) -> str:
    if isinstance(piece, str):
        return piece
    return piece.raw if piece.shown is None else piece.shown


def _key(source: str) -> str:
    return unicodedata.normalize("NFC", source.strip())
