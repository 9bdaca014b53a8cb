"""The translation of one file's entries: from the memory, from the model, or not at all."""

import contextlib
from collections.abc import Callable, Container, Sequence
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple

from kerasnmt.corpus.languages import fits
from kerasnmt.documents.carrying import Options, Question, Unusable, carry
from kerasnmt.documents.memory import Memory
from kerasnmt.documents.report import FileReport, Outcome, State
from kerasnmt.documents.syntax import why_not_prose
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
    context: str = ""  # gettext's msgctxt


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
    # For `verification`, which fills a file again with only some entries, by their numbers.
    only: Container[int] | None = None
    copies: bool = False  # whether those get their own source as a translation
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

    def leave(self, line: int, source: str, reason: str) -> None:
        self.report.entries.append(Outcome(self.path, line, "left", source, reason=reason))

    def fill(self, entries: Sequence[Entry], **how: bool) -> list[Filled | None]:
        """Each entry's translation, or None if it is left to a person. `how` is as in `Options`."""
        options = Options(self.target, **how)
        results: list[Filled | None] = []
        for start in range(0, len(entries), _ENTRIES_A_CALL):
            batch = entries[start : start + _ENTRIES_A_CALL]
            remembered = self._prepare(batch, options)
            results += [self._fill(*one, options) for one in zip(batch, remembered, strict=True)]
            self.progress(len(results), len(entries))
        return results

    def _prepare(self, entries: Sequence[Entry], options: Options) -> list[list[Phrase | None]]:
        """What the memory has for each phrase. The model translates all the rest in one call."""
        wanted: dict[Question, None] = {}

        def note(question: Question) -> Question:
            size = sum(len(piece) if isinstance(piece, str) else 1 for piece in question)
            if question not in self._known and size <= MOST_LINE_CHARACTERS:
                wanted[question] = None
            return question

        def look_up(phrase: Phrase, entry: Entry) -> Phrase | None:
            try:
                found = self.memory.find(phrase, entry.context)
                with contextlib.suppress(Unusable):
                    found or carry(phrase, note, options)
            except InputError as error:
                raise self.malformed(entry.line, str(error)) from None
            return found

        remembered = [[look_up(phrase, entry) for phrase in entry.phrases] for entry in entries]
        if wanted and not self.copies:
            texts = [one if codes.is_phrase(one) else str(one[0]) for one in wanted]
            self._known.update(zip(wanted, self.translator.translate(texts), strict=True))
        return remembered

    def _fill(
        self, entry: Entry, remembered: list[Phrase | None], options: Options
    ) -> Filled | None:
        used: list[Translation] = []
        phrases: list[Phrase] = []
        reason = ""
        try:
            if self.only is not None and len(self.report.entries) not in self.only:
                raise Unusable("the file would not read back with the same structure")
            phrases = [
                target or self._translate(entry, source, options, used)
                for source, target in zip(entry.phrases, remembered, strict=True)
            ]
        except Unusable as error:
            reason = str(error)
        least = min((one.confidence for one in used if one.confidence is not None), default=None)
        missing = tuple(dict.fromkeys(word for one in used for word in one.missing_words))
        if not (reason or self.copies):
            reason = self._objection(entry, phrases, least, () if options.prose else missing)

        source, text = ("\n".join(map(written, side)) for side in (entry.phrases, phrases))
        outcome = Outcome(self.path, entry.line, "left", source, "", least, reason, missing)
        if not reason:
            is_unsure = least is not None and least < (self.translator.info.doubtful_sentence or 0)
            state: State = "reused" if all(remembered) else "translated"
            is_changed = any(one.missing or one.added for one in used)
            outcome = replace(outcome, state=state, text=text, doubtful=is_unsure or is_changed)
        self.report.entries.append(outcome)
        return None if reason else Filled(phrases, reused=all(remembered))

    def _translate(
        self, entry: Entry, phrase: Phrase, options: Options, used: list[Translation]
    ) -> Phrase:
        """Adds the model's translations to `used`."""

        def ask(question: Question) -> codes.Phrase:
            if self.copies:
                return question
            if (found := self._known.get(question)) is None:
                raise Unusable(f"it is over the limit of {MOST_LINE_CHARACTERS:,} characters")
            used.append(found)
            if found.status:
                raise Unusable("the model's translation would be cut short")
            return found.phrase

        if not options.prose and (reason := why_not_prose(phrase)):
            raise Unusable(reason)
        count = len(used)
        try:
            return carry(phrase, ask, options)
        except Unusable:
            if not options.prose:
                raise
        del used[count:]
        self._prepare([entry], options := options._replace(in_pieces=True))
        return carry(phrase, ask, options)

    def _objection(
        self, entry: Entry, phrases: list[Phrase], confidence: float | None, missing: Sequence[str]
    ) -> str:
        if missing:
            return f"nothing in its translation stands for: {', '.join(missing)}"
        if confidence is not None and confidence < (self.min_confidence or 0):
            return f"its confidence is {confidence:.2f}"
        return "" if entry.accepts(phrases) else "its translation would break the file's syntax"
