"""XLIFF 1.2 and 2.0."""

from kerasnmt.documents.filler import Entry, Filled, Filler
from kerasnmt.formats import UNTRANSLATABLE, xliff, xml
from kerasnmt.formats.xml import Element, Leaf


def fill(text: str, filler: Filler) -> str:
    document, root = xml.parse(text, str(filler.path))
    if root.name != "xliff":
        raise filler.malformed(root.line, f"has the root <{root.tag}>, so it is not XLIFF.")
    modern = root.attributes.get("version", "").startswith("2")
    source, target = ("srcLang", "trgLang") if modern else ("source-language", "target-language")
    files = [root] if modern else root.elements("file")
    stated = [(one.attributes.get(source, ""), one.attributes.get(target, "")) for one in files]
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
        if space := source.attributes.get("xml:space"):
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
        if unit.attributes.get("approved") == "yes":
            unit.set("approved", "no")
