"""What a reader is asked for, and what it gives back."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import NamedTuple

from kerasnmt.formats import UNTRANSLATED

Key = tuple[str, ...]  # what a message is called in its catalog

OTHER_LANGUAGES = "in other languages"


@dataclass(frozen=True)
class Request:
    source: str
    target: str
    columns: tuple[str, ...] = ()
    encoding: str = "utf-8"
    terms: bool = False  # a glossary, whose rows may be a name alone, or end in a comment


class Unit(NamedTuple):
    """A line, row or translation unit: a pair, unless `skipped` gives a reason."""

    origin: str
    line: int
    source: str
    target: str
    skipped: str = ""
    context: str = ""  # gettext's msgctxt

    def turned(self) -> "Unit":
        return self._replace(source=self.target, target=self.source)


def join(sources: Mapping[Key, Unit], targets: Mapping[Key, Unit]) -> Iterator[Unit]:
    """Pair the units of two catalogs of one language each. Both hold their text as `source`."""
    for key, unit in sources.items():
        other = targets.get(key)
        if other is None:
            yield unit._replace(skipped=unit.skipped or UNTRANSLATED)
        else:
            yield unit._replace(target=other.source, skipped=unit.skipped or other.skipped)
    for key, unit in targets.items():
        if key not in sources:
            yield unit.turned()._replace(skipped=unit.skipped or UNTRANSLATED)
