"""XLIFF 1.2 and 2.0."""

from collections.abc import Iterator

from kerasnmt.corpus.counterparts import language_in_name
from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats.segments import segment_pair
from kerasnmt.corpus.languages import direction, fits, is_reversed, matches, spellings
from kerasnmt.corpus.units import OTHER_LANGUAGES, Request, Unit
from kerasnmt.formats import xliff

SUFFIXES = (".xlf", ".xliff", ".sdlxliff", ".mqxliff", ".mxliff", ".txlf")


def stated_languages(file: File) -> list[tuple[str, str]]:
    """XLIFF 1.2 may hold a <file> for each language."""
    return list(dict.fromkeys(map(xliff.languages, file.elements(*xliff.UNITS))))


def read_xliff(file: File, request: Request, language: str = "") -> Iterator[Unit]:
    """`language` is that of the targets, where the file states none and its path has one."""
    language = language or ("" if request.columns else language_in_name(file, request))
    stated = {
        pair: (pair[0], pair[1] or ("" if fits(language, pair[0]) else language))
        for pair in stated_languages(file)
    }
    usable = list(stated)
    if len(stated) > 1:
        labels = list(dict.fromkeys(label for pair in stated.values() for label in pair if label))
        codes = request.source, request.target
        for code, other in (codes, codes[::-1]):
            if matches(code, labels) or all(map(all, stated.values())):
                accepted = {"", *spellings(code, other, labels, file.name)}
                usable = [pair for pair in usable if accepted & set(stated[pair])]
        usable = [pair for pair in usable if direction(stated[pair], request)] or usable
    reverse = {pair: is_reversed(stated[pair], request, file.name) for pair in usable}

    for element in file.elements(*xliff.UNITS):
        pair = xliff.languages(element)
        for segment in xliff.segments(element):
            skipped = segment.fault if pair in reverse else OTHER_LANGUAGES
            texts = segment_pair(segment.source, segment.target)
            unit = Unit(file.name, element.line, *texts, skipped)
            yield unit.turned() if reverse.get(pair) else unit
