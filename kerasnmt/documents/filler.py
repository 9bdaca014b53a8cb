"""The translation of one file's entries: from the memory, from the model, or not at all."""

import contextlib
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import NamedTuple

from kerasnmt.corpus.languages import fits
from kerasnmt.documents.carrying import Options, Question, Unusable, carry
from kerasnmt.documents.memory import Memory
from kerasnmt.documents.report import FileReport, Outcome, State
from kerasnmt.errors import InputError
from kerasnmt.formats import NEEDS_REVIEW
from kerasnmt.formats.phrases import Phrase, written
from kerasnmt.text import codes
from kerasnmt.text.languages import identify
from kerasnmt.text.lines import MOST_LINE_CHARACTERS
from kerasnmt.translating.translation import Translation
from kerasnmt.translating.translator import Translator

_ENTRIES_A_CALL = 256


class Entry(NamedTuple):
    """What is translated whole or not at all: a paragraph, or a message with its plural forms."""

    line: int
    phrases: Sequence[Phrase]
    # Whether the format can hold these translations.
    accepts: Callable[[list[Phrase]], bool] = lambda phrases: True


class Filled(NamedTuple):
    phrases: list[Phrase]
    reused: bool

    @property
    def note(self) -> str:
        origin = "reused from the memory" if self.reused else "machine translation"
        return f"{NEEDS_REVIEW}: {origin}"


@dataclass
class Filler:
    translator: Translator
    path: Path
    out: Path = Path()
    existing: str | None = None  # the text of `out`, for a format that keeps its entries
    encoding: str = "utf-8"  # of a file that states none
    memory: Memory = field(default_factory=Memory)
    min_confidence: float | None = None
    progress: Callable[[int, int], None] = lambda done, total: None
    report: FileReport = field(default_factory=FileReport)
    _known: dict[Question, Translation] = field(default_factory=dict)

    @property
    def target(self) -> str:
        return self.translator.info.target

    def malformed(self, line: int, problem: str, path: Path | None = None) -> InputError:
        return InputError(f"{path or self.path}, line {line}: {problem}")

    def suits(self, source: str = "", target: str = "") -> bool:
        """Whether the model has the declared languages. A blank such as `LANGUAGE` is none."""
        info = self.translator.info
        stated = ((info.source, source), (info.target, target))
        return all(fits(ours, label) or not (label and identify(label)) for ours, label in stated)

    def check_languages(self, source: str = "", target: str = "", path: Path | None = None) -> None:
        if not self.suits(source, target):
            info = self.translator.info
            sides = (f"from {source}" * bool(source), f"into {target}" * bool(target))
            raise InputError(
                f"{path or self.path}: is to be translated {' '.join(filter(None, sides))}, but "
                f"the model translates from {info.source} into {info.target}. Choose another "
                "model, or correct the language that the file or its folder declares."
            )

    def fill(
        self, entries: Sequence[Entry], *, prose: bool = False, underscores: bool = False
    ) -> list[Filled | None]:
        """Each entry's translation, or None if it is left to a person.

        Args:
            prose: Whether only people read the text, and no program.
            underscores: Whether an underscore inside a word is an accelerator.
        """
        options = Options(self.target, prose, underscores=underscores)
        results: list[Filled | None] = []
        for start in range(0, len(entries), _ENTRIES_A_CALL):
            batch = entries[start : start + _ENTRIES_A_CALL]
            remembered = [[self.memory.find(phrase) for phrase in one.phrases] for one in batch]
            self._learn(
                [
                    phrase
                    for entry, found in zip(batch, remembered, strict=True)
                    for phrase, target in zip(entry.phrases, found, strict=True)
                    if target is None
                ],
                options,
            )
            results += [self._fill(*one, options) for one in zip(batch, remembered, strict=True)]
            self.progress(len(results), len(entries))
        return results

    def _learn(self, phrases: Sequence[Phrase], options: Options) -> None:
        """Translate, in one call, all that carrying these phrases will ask for."""
        wanted: dict[Question, None] = {}

        def note(question: Question) -> Question:
            size = sum(len(piece) if isinstance(piece, str) else 1 for piece in question)
            if question not in self._known and size <= MOST_LINE_CHARACTERS:
                wanted[question] = None
            return question

        for phrase in phrases:
            with contextlib.suppress(Unusable):
                carry(phrase, note, options)
        texts = [one if codes.is_phrase(one) else str(one[0]) for one in wanted]
        self._known.update(zip(wanted, self.translator.translate(texts), strict=True))

    def _fill(
        self, entry: Entry, remembered: list[Phrase | None], options: Options
    ) -> Filled | None:
        confidences: list[float] = []

        def ask(question: Question) -> codes.Phrase:
            if (found := self._known.get(question)) is None:
                raise Unusable(f"it is over the limit of {MOST_LINE_CHARACTERS:,} characters")
            if found.confidence is not None:
                confidences.append(found.confidence)
            if found.status:
                raise Unusable("the model's translation would be cut short")
            return found.phrase

        def record(state: State, phrases: Sequence[Phrase] = (), reason: str = "") -> None:
            source, text = ("\n".join(map(written, side)) for side in (entry.phrases, phrases))
            least = min(confidences, default=None)
            outcome = Outcome(self.path, entry.line, state, source, text, least, reason)
            self.report.entries.append(outcome)

        try:
            pairs = zip(entry.phrases, remembered, strict=True)
            phrases = [target or carry(source, ask, options) for source, target in pairs]
            if self.min_confidence and min(confidences, default=1) < self.min_confidence:
                raise Unusable(f"its confidence is {min(confidences):.2f}")
            if not entry.accepts(phrases):
                raise Unusable("its translation would break the file's syntax")
        except Unusable as reason:
            record("left", reason=str(reason))
            return None
        filled = Filled(phrases, reused=all(remembered))
        record("reused" if filled.reused else "translated", phrases)
        return filled
