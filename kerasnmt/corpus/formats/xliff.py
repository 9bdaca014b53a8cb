"""XLIFF 1.2 and 2.0."""

from collections.abc import Iterator

from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats.xml import Element, elements, segment_text
from kerasnmt.corpus.languages import choose, is_reversed, matches
from kerasnmt.corpus.units import FUZZY, UNTRANSLATABLE, UNTRANSLATED, Request, Unit

_UNITS = ("trans-unit", "segment")  # of 1.2 and of 2.0


def read_xliff(file: File, request: Request) -> Iterator[Unit]:
    stated = list(dict.fromkeys(_languages(unit) for unit in elements(file, *_UNITS)))
    usable = stated
    if len(stated) > 1:  # XLIFF 1.2 may hold a <file> for each language
        labels = list(dict.fromkeys(label for pair in stated for label in pair if label))
        for code in (request.source, request.target):
            if matches(code, labels) or all(map(all, stated)):
                label = labels[choose(code, labels, file.name)]
                usable = [pair for pair in usable if label in pair or "" in pair]
    reverse = {pair: is_reversed(pair, request, file.name) for pair in usable}

    for unit in elements(file, *_UNITS):
        pair = _languages(unit)
        sides = [segment_text(unit.find(name)) for name in ("{*}source", "{*}target")]
        skipped = _fault(unit, sides[1]) if pair in reverse else "in other languages"
        source, target = reversed(sides) if reverse.get(pair) else sides
        yield Unit(file.name, unit.sourceline, source, target, skipped)


def _languages(unit: Element) -> tuple[str, str]:
    return (
        _inherited(unit, "source-language") or _inherited(unit, "srcLang"),
        _inherited(unit, "target-language") or _inherited(unit, "trgLang"),
    )


def _fault(unit: Element, translation: str) -> str:
    if _inherited(unit, "translate") == "no":
        return UNTRANSLATABLE
    if not translation.strip():
        return UNTRANSLATED
    target = unit.find("{*}target")
    state = target.get("state") or unit.get("state", "")
    if state in ("new", "needs-translation"):
        return UNTRANSLATED
    is_guess = not state and target.get("state-qualifier") in ("fuzzy-match", "mt-suggestion")
    return FUZZY if is_guess or state == "initial" or state.startswith("needs-") else ""


def _inherited(element: Element, attribute: str) -> str:
    values = (one.get(attribute) for one in (element, *element.iterancestors()))
    return next(filter(None, values), "")
