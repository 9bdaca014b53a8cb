"""XLIFF 1.2 and 2.0."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from kerasnmt.formats import FUZZY, UNTRANSLATABLE, UNTRANSLATED
from kerasnmt.formats.phrases import Code, Role
from kerasnmt.formats.xml import Element

UNITS = ("trans-unit", "segment")  # of 1.2 and of 2.0
# Inline elements for one tag of a pair, in XLIFF and TMX.
HALVES = dict.fromkeys(("bpt", "bx", "sc", "sm"), Role.OPEN)
HALVES |= dict.fromkeys(("ept", "ex", "ec", "em"), Role.CLOSE)
_NEW = ("new", "needs-translation")
_UNCONFIRMED = ("Draft", "RejectedTranslation", "RejectedSignOff")  # Trados's states of a segment


class Segment(NamedTuple):
    """A unit's source and target, or a part of each that XLIFF 1.2 marks with `<mrk>`."""

    unit: Element
    source: Element
    target: Element | None
    state: str
    is_part: bool = False

    @property
    def is_empty(self) -> bool:
        """Many tools start a target as a copy of its source. Symfony puts `__` before it."""
        if self.target is None or is_blank(self.target):
            return True
        is_new = self.state in (*_NEW, "initial") and not self.unit.get("subState")
        copies = ["__" + self.source.text, *([self.source.text] if is_new else [])]
        return self.target.text in copies

    @property
    def fault(self) -> str:
        """Why it is no finished translation, if it is not."""
        if self.unit.inherited("translate") == "no":
            return UNTRANSLATABLE
        if self.target is None or self.is_empty or self.state in _NEW:
            return UNTRANSLATED
        if any(map(is_blank, _parts(self.target).values())):
            return UNTRANSLATED
        is_open = self.state in ("initial", "fuzzy-match", "mt-suggestion", *_UNCONFIRMED)
        return FUZZY if is_open or self.state.startswith("needs-") else ""


def segments(unit: Element) -> Iterator[Segment]:
    children = {child.name: child for child in reversed(unit.elements())}
    source = children.get("seg-source") or children.get("source") or Element()
    target = children.get("target")
    state = unit.get("state")
    if target:
        state = target.get("state") or state or target.get("state-qualifier")
    targets = _parts(target) if target else {}
    if not (targets and (sources := _parts(source))):
        yield Segment(unit, source, target, state)
        return
    states = {one.get("id"): one.get("conf") for one in unit.descendants("seg")}
    for key, part in sources.items():
        own = states[key] if states.get(key) in _UNCONFIRMED else state
        yield Segment(unit, part, targets.get(key), own, is_part=True)


def languages(unit: Element) -> tuple[str, str]:
    def stated(side: str, modern: str) -> str:
        found = unit.inherited(f"{side}-language") or unit.inherited(modern)
        return found or (unit.find(side) or Element()).get("xml:lang")

    return stated("source", "srcLang"), stated("target", "trgLang")


def is_blank(element: Element) -> bool:
    return not element.text.strip() and not element.elements()


def is_part(element: Element) -> bool:
    return element.get("mtype") == "seg" and element.name == "mrk"


def shown_text(code: Element) -> str:
    """What the app has in place of an inline element, as far as the file says."""
    return code.text or code.get("equiv-text") or code.get("equiv") or code.get("disp")


def role_of(element: Element) -> Code | Role:
    get = element.get
    if is_part(element) and element.closing:
        return Role.BOUNDARY
    protected = get("mtype") == "protected" or get("translate") == "no"
    if element.name in ("g", "pc", "mrk") and element.closing and not protected:
        return Role.OPEN
    # Angular writes the two tags of a pair as START_LINK and CLOSE_LINK.
    if half := re.fullmatch(r"(START|CLOSE)_(.+?)(?:_\d+)?", get("id")):
        return Code(str(element), Role.OPEN if half[1] == "START" else Role.CLOSE, half[2])
    role = HALVES.get(element.name, Role.PLACEHOLDER)
    name = get("rid") or get("startRef") or get("id")
    return Code(str(element), role, name, shown_text(element) or None)


def _parts(side: Element) -> dict[str, Element]:
    marks = filter(is_part, side.descendants("mrk"))
    return {mark.get("mid") or str(number): mark for number, mark in enumerate(marks)}
