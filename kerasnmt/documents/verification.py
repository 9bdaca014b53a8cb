"""Reading a translated file again, before it is written."""

import collections
import dataclasses
from collections.abc import Callable, Hashable, Iterator

from kerasnmt.documents.filler import Filler
from kerasnmt.documents.icu import arguments_of
from kerasnmt.documents.report import FileReport
from kerasnmt.errors import InputError
from kerasnmt.formats.phrases import Phrase, codes_of, written

# A file's keys or blocks in order, each with its text. A catalog's texts are its translations.
Outline = Iterator[tuple[Hashable, Phrase]]
Fill = Callable[[str, Filler], str]
Read = Callable[[str, Filler], Outline]

_MOST_TRIALS = 48  # each fills the whole file, so their number must not grow with it


def fill_verified(fill: Fill, outline: Read, text: str, filler: Filler) -> str:
    """Fill a file, but leave each entry whose translation would change more than its words.

    The result must read as it would if those entries were copies of their sources: with the same
    keys, blocks, code and placeholders. Halving finds the entries that are to blame.
    """

    def run(only: set[int] | None, copies: bool = False) -> tuple[str, FileReport]:
        trial = dataclasses.replace(filler, report=FileReport(), only=only, copies=copies)
        if only is not None:
            trial.progress = lambda done, total: None
        return fill(text, trial), trial.report

    def shape(result: str) -> list[tuple]:
        return [
            (key, sorted(code.raw for code in codes_of(phrase)), arguments_of(phrase))
            for key, phrase in outline(result, filler)
        ]

    def is_sound(result: str, numbers: set[int]) -> bool:
        expected = shape(run(numbers, copies=True)[0])
        try:
            return shape(result) == expected
        except InputError:
            return False

    result, filler.report = run(None)
    entries = filler.report.entries
    filled = [number for number, entry in enumerate(entries) if entry.state != "left"]
    if not filled or is_sound(result, set(filled)):
        return result

    sound: set[int] = set()
    groups = collections.deque(_halves(filled))
    for _ in range(_MOST_TRIALS):
        if groups:
            numbers = sound.union(group := groups.popleft())
            if is_sound(run(numbers)[0], numbers):
                sound = numbers
            else:
                groups += _halves(group)
    result, report = run(sound)
    for number in set(filled) - sound:
        entries[number] = report.entries[number]
    return result


def check_kept(outline: Read, before: str, after: str, filler: Filler) -> None:
    """Every translation that a catalog had must still be in it."""
    old, new = (
        {(key, written(phrase)) for key, phrase in outline(text, filler)}
        for text in (before, after)
    )
    if lost := sorted(text for _, text in old - new if text.strip()):
        raise InputError(
            f"{filler.out}: was not written, as it would lose the translation {lost[0]!r:.80}. "
            "Name a new file."
        )


def _halves(numbers: list[int]) -> list[list[int]]:
    middle = len(numbers) // 2
    return [numbers[:middle], numbers[middle:]] if middle else []
