"""XLIFF 1.2 and 2.0."""

from pathlib import Path

from kerasnmt.documents.filler import Entry, Filled, Filler
from kerasnmt.documents.verification import Outline
from kerasnmt.formats import UNTRANSLATABLE, xliff, xml
from kerasnmt.formats.xml import Element, Leaf

_WHOLE_UNITS = ("trans-unit", "unit")  # of 1.2 and of 2.0


def fill(text: str, filler: Filler) -> str:
    document, root = _parse(text, filler.path, filler)
    if filler.existing is not None:
        text, filler.path = _merged(root, filler.existing, filler), filler.out
        document, root = _parse(text, filler.path, filler)
    modern = _is_modern(root)
    source, target = ("srcLang", "trgLang") if modern else ("source-language", "target-language")
    files = [root] if modern else root.elements("file")
    stated = [(one.get(source), one.get(target)) for one in files]
    if stated and not any(filler.suits(*languages) for languages in stated):
        filler.check_languages(*stated[0])

    slots = []
    for file, languages in zip(files, stated, strict=True):
        suits = filler.suits(*languages)  # one document of 1.2 may hold several languages
        if suits and not languages[1]:
            file.set(target, filler.target.replace("_", "-"))
        for unit in file.descendants(*xliff.UNITS):
            if not unit.find("source"):
                raise filler.malformed(unit.line, f"this <{unit.tag}> has no <source>. Add one.")
            found = list(filter(_is_wanted, xliff.segments(unit))) if suits else []
            filler.report.kept += not found
            slots += found
    entries = [Entry(one.source.line, [xml.phrase_of(one.source, xliff.role_of)]) for one in slots]
    for slot, filled in zip(slots, filler.fill(entries), strict=True):
        if filled:
            _write(slot, filled, modern)
    return xml.declaring_utf8(str(document))


def outline(text: str, filler: Filler) -> Outline:
    for unit in _parse(text, filler.out, filler)[1].descendants(*xliff.UNITS):
        for one in xliff.segments(unit):
            target = None if one.is_empty else one.target
            phrase = xml.phrase_of(target, xliff.role_of) if target else []
            yield (unit.inherited("id"), one.source.content), phrase


def _parse(text: str, path: Path, filler: Filler) -> tuple[Element, Element]:
    document, root = xml.parse(text, str(path))
    if root.name != "xliff":
        raise filler.malformed(root.line, f"has the root <{root.tag}>, so it is not XLIFF.", path)
    return document, root


def _is_modern(root: Element) -> bool:
    return root.get("version").startswith("2")


def _merged(source: Element, existing: str, filler: Filler) -> str:
    """`existing`, with the units and the translations of `source` that it lacks."""
    document, root = _parse(existing, filler.out, filler)
    if _is_modern(root) != _is_modern(source):
        problem = f"has another version of XLIFF than {filler.path}. Name a new file."
        raise filler.malformed(root.line, problem, filler.out)
    stated = dict.fromkeys(map(xliff.languages, source.descendants(*xliff.UNITS)))
    if stated and not any(filler.suits(*languages) for languages in stated):
        filler.check_languages(*next(iter(stated)))
    for name, uri in source.attributes.items():
        if name.startswith("xmlns:") and not root.get(name):
            root.set(name, uri)
    files = _files(root, filler)
    for key, file in (new_files := _files(source, filler)).items():
        is_only = len(files) == len(new_files) == 1  # then its name does not matter
        if old := next(iter(files.values())) if is_only else files.get(key):
            _merge_file(file, old, filler)
        else:
            root.append([file])
    return str(document)


def _files(root: Element, filler: Filler) -> dict[str, Element]:
    files = (one for one in root.elements("file") if filler.suits("", one.get("target-language")))
    return {file.get("original") or file.get("id") or str(file.line): file for file in files}


def _merge_file(source: Element, existing: Element, filler: Filler) -> None:
    def sources(unit: Element) -> str:
        return " ".join(word for one in unit.descendants("source") for word in one.text.split())

    def is_empty(unit: Element) -> bool:
        units = (unit, *unit.descendants("segment"))
        return all(part.is_empty for one in units for part in xliff.segments(one))

    olds = {one.get("id") or sources(one): one for one in existing.descendants(*_WHOLE_UNITS)}
    added = []
    for new in source.descendants(*_WHOLE_UNITS):
        if new.inherited("translate") == "no":
            new.set("translate", "no")
        if not (old := olds.get(new.get("id") or sources(new))):
            added.append(new)
        elif is_empty(old) and (sources(old) != sources(new) or not is_empty(new)):
            notes = [one for one in old.elements("note") if str(one) not in new.content]
            old.opening, old.children, old.closing = new.opening, new.children, new.closing
            old.append(notes)
        elif sources(old) != sources(new):
            reason = f"{filler.out} has a translation of another source under its id"
            filler.leave(new.line, sources(new), reason)
    (existing.find("body") or existing).append(added)


def _is_wanted(segment: xliff.Segment) -> bool:
    has_place = segment.target is not None or not segment.is_part
    is_text = segment.fault != UNTRANSLATABLE and not xliff.is_blank(segment.source)
    return segment.is_empty and has_place and is_text


def _write(slot: xliff.Segment, filled: Filled, modern: bool) -> None:
    unit, source = slot.unit, slot.source
    target = unit.find("target")
    if target is None:
        tag = unit.tag.removesuffix(unit.name) + "target"
        target = Element(tag, opening=f"<{tag}/>")
        if space := source.get("xml:space"):
            target.set("xml:space", space)
        at = unit.children.index(source) + 1
        unit.children[at:at] = [Leaf(unit.indent_of(source)), target]
    (slot.target or target).replace_content(xml.content_of(filled.phrases[0], source))
    if modern:  # 2.0 has no state between "initial" and "translated"
        unit.set("state", "initial")
        unit.set("subState", "kerasnmt:needs-review")
    else:
        target.set("state", "needs-review-translation")
        target.set("state-qualifier", "leveraged-tm" if filled.reused else "mt-suggestion")
        if unit.get("approved") == "yes":
            unit.set("approved", "no")
