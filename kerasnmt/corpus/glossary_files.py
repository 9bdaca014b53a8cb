"""Reading a glossary file: TBX, any file of pairs, or a list of names to keep."""

import logging
import re
from collections.abc import Iterable
from pathlib import Path

from kerasnmt.corpus.cleaning import collect
from kerasnmt.corpus.files import File, check_encoding
from kerasnmt.corpus.formats.segments import segment_text
from kerasnmt.corpus.hints import only_hints_of
from kerasnmt.corpus.languages import Sides
from kerasnmt.corpus.reading import read_paths
from kerasnmt.corpus.units import Request
from kerasnmt.errors import InputError
from kerasnmt.formats.xml import Element
from kerasnmt.info import Info
from kerasnmt.text.normalize import normalize

log = logging.getLogger(__name__)

Concept = tuple[list[str], list[str]]  # its terms, and its translations from the best down

# How term lists such as TICO-19's put several choices in a cell: "one [when ...] : another".
_CHOICES = re.compile(r"(?<!\d) : | : (?!\d)")
_USAGE_NOTE = re.compile(r" \[[^][]*\](?= : |$)")
_PREFERRED = ("preferred", "standardized", "recommended")
_RETIRED = ("deprecated", "superseded", "notrecommended", "obsolete", "forbidden", "rejected")


def read_terms(path: Path, info: Info, encoding: str = "utf-8") -> dict[str, str]:
    """Each term with the best of its translations. A name to keep is its own."""
    path = path.expanduser()
    if not path.exists():
        raise InputError(f"{path}: no such glossary. Check the path.")
    check_encoding(encoding)
    request = Request(info.source, info.target, encoding=encoding, terms=True)
    entries: Iterable[Concept]
    with only_hints_of("encoding"):  # a command's other options are not about its glossary
        if path.is_file() and _is_tbx(file := File.at(path)):
            entries = _read_tbx(file, request)
        else:
            store, rows = collect(read_paths([path], request), str(path), clean=False)
            pairs = map(store.pair, rows)
            entries = ((_choices(one, two), _choices(two, one)) for one, two in pairs)
    terms: dict[str, str] = {}
    for synonyms, translations in entries:
        for term in synonyms:
            terms.setdefault(term, translations[0])
    return terms


def _choices(cell: str, other: str) -> list[str]:
    """A colon is part of the term if the other language has one too, or between two numbers."""
    has_notes = _USAGE_NOTE.search(cell) and cell != other
    if " : " not in cell or (re.search("[:：]", other) and not has_notes):
        return [cell]
    return _CHOICES.split(_USAGE_NOTE.sub("", cell))


def _is_tbx(file: File) -> bool:
    return file.suffix == ".tbx" or (
        file.suffix == ".xml" and file.root_name() in ("martif", "tbx")
    )


def _read_tbx(file: File, request: Request) -> list[Concept]:
    """TBX of 2008 or of 2019, which renamed the elements; translate-toolkit reads only the first.

    A deprecated term is still found in a source, but is never chosen as a translation.
    """
    concepts = []
    for concept in file.elements("termEntry", "conceptEntry"):
        by_language: dict[str, list[tuple[str, int]]] = {}
        for section in concept.descendants("langSet", "langSec"):
            by_language.setdefault(section.get("xml:lang") or section.get("lang"), []).extend(
                (text, _standing(term))
                for term in section.descendants("term")
                if (text := normalize(segment_text(term)))
            )
        concepts.append((concept.line, by_language))
    languages = dict.fromkeys(language for _, concept in concepts for language in concept)
    if not languages:
        raise InputError(f"{file.name}: has no termEntry or conceptEntry. Export it as TBX.")
    sides = Sides(request, languages, file.name)
    entries: list[tuple[int, Concept]] = []
    complete = 0
    for line, by_language in concepts:
        sources, targets = sides.pick(by_language, f"{file.name}, line {line}")
        ranked = sorted(targets or (), key=lambda term: -term[1])
        if sources and (translations := [text for text, standing in ranked if standing >= 0]):
            entries += [(standing, ([text], translations)) for text, standing in sources]
            complete += 1
    level = logging.INFO if complete else logging.WARNING
    log.log(level, "%s: %d of %d entries have both languages.", file.name, complete, len(concepts))
    # A word that names two concepts means the one for which it is the better term.
    return [entry for _, entry in sorted(entries, key=lambda ranked: -ranked[0])]


def _standing(term: Element) -> int:
    """1 for a preferred term, -1 for one that is not to be used, and else 0."""
    notes = (term.parent or term).descendants("termNote", "administrativeStatus", "descrip")
    statuses = [
        # A status is a value, or a flag such as <termNote type="forbidden">true</termNote>.
        re.sub(r"\W", "", note.get("type") if text == "true" else text).lower()
        for note in notes
        if (text := note.text.strip().lower()) and text.count(" ") < 2
    ]
    if any(status.startswith(_RETIRED) for status in statuses):
        return -1
    return int(any(status.startswith(_PREFERRED) for status in statuses))
