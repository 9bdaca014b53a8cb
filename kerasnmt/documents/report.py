"""What became of each entry of the files."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal

State = Literal["reused", "translated", "left"]


@dataclass(frozen=True, slots=True)
class Outcome:
    """An entry that needed a translation.

    Attributes:
        file, line: Where it stands in the input.
        source, text: It and its translation, with a line for each plural form. `text` is empty
            if the entry was left, and `reason` then says why.
        confidence: The least of its sentences'; None if it was reused or the model gives none.
        missing: The source's words that nothing translated.
        doubtful: Whether it was written with a missing word, an added symbol or a low confidence.
    """

    file: Path
    line: int
    state: State
    source: str
    text: str = ""
    confidence: float | None = None
    reason: str = ""
    missing: tuple[str, ...] = ()
    doubtful: bool = False


@dataclass
class FileReport:
    """The result of `translate_file`.

    Attributes:
        kept: How many entries had a translation already, or are not to be translated.
        entries: All others, in order.
        failures: For each file of a folder that was not written, the error's message.
        skipped: For each other file or folder that was not translated, what became of it and why.
    """

    kept: int = 0
    entries: list[Outcome] = field(default_factory=list)
    failures: dict[Path, str] = field(default_factory=dict)
    skipped: dict[Path, str] = field(default_factory=dict)

    @property
    def reused(self) -> int:
        return self._count("reused")

    @property
    def translated(self) -> int:
        return self._count("translated")

    @property
    def left(self) -> int:
        return self._count("left")

    def __str__(self) -> str:
        return (
            f"{self.kept:,} kept, {self.reused:,} reused, {self.translated:,} translated, "
            f"{self.left:,} left"
        )

    def _count(self, state: State) -> int:
        return sum(entry.state == state for entry in self.entries)
