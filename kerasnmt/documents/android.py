"""Android's string resources."""

import re
from pathlib import Path

from kerasnmt.documents import storage
from kerasnmt.documents.filler import Entry, Filled, Filler
from kerasnmt.documents.verification import Outline
from kerasnmt.formats import android, xml
from kerasnmt.formats.android import Key, Resource
from kerasnmt.formats.plurals import forms_for
from kerasnmt.formats.splicing import merged
from kerasnmt.formats.xml import Element, Leaf

# Names for what a program compares or stores, such as a ListPreference's entryValues.
_KEY_NAME = re.compile(r"(?:^|_)(?:keys?|values?|ids?)(?:_|$)|[a-z](?:Keys?|Values?)$")


def fill(text: str, filler: Filler) -> str:
    document, root = _parse(text, filler.path, filler)
    filler.check_languages(_language(filler.path, root), _language(filler.out))
    sources, end = android.resources(root)
    existing: dict[Key, Resource] = {}
    if filler.existing is not None:
        declared = {key: uri for key, uri in root.attributes.items() if key.startswith("xmlns:")}
        prologue = document.children[: document.children.index(root)]
        document, root = _parse(filler.existing, filler.out, filler)
        filler.check_languages(target=_language(filler.out, root), path=filler.out)
        existing, end = android.resources(root)
    elif "tools:locale" in root.attributes:
        root.set("tools:locale", filler.target)

    chosen, elsewhere = dict(existing), _in_other_files(filler)
    work = []
    for key, resource in sources.items():
        is_done = key in existing and not all(map(android.is_blank, existing[key].items))
        if is_done or key in elsewhere or not (items := _items(resource, filler)):
            filler.report.kept += 1
        elif _KEY_NAME.search(key[1]) and all(map(_is_identifier, items.values())):
            reason = "its name says that a program compares or stores it"
            filler.leave(resource.element.line, resource.element.text.strip(), reason)
        else:
            work.append((key, items))
    entries = [
        Entry(sources[key].element.line, [android.read(item)[0] for item in items.values()])
        for key, items in work
    ]
    for (key, items), filled in zip(work, filler.fill(entries), strict=True):
        if filled:  # all else stays out, or it would hide the default language's
            chosen[key] = _filled(sources[key], items, filled, existing.get(key))

    order = [key for key in merged(sources, existing) if key in chosen]
    content = "".join(str(chosen[key]) for key in order)
    if content or root.children:
        root.replace_content(content + end)
    if filler.existing is not None:
        for name, uri in declared.items():
            if name not in root.attributes and f"{name.removeprefix('xmlns:')}:" in content:
                root.set(name, uri)
        _share_entities("".join(map(str, prologue)), document, root, content)
    return xml.declaring_utf8(str(document))


def outline(text: str, filler: Filler) -> Outline:
    for key, resource in android.resources(_parse(text, filler.out, filler)[1])[0].items():
        for at, item in enumerate(resource.items):
            yield (
                (key, item.get("quantity") or at),
                [] if android.is_blank(item) else android.read(item)[0],
            )


def has_strings(text: str, path: Path) -> bool:
    """Whether a file of a folder is one to translate: layouts and colours are not."""
    is_listed = "<resources" in text and re.search('<(string|plurals|array)|type="string"', text)
    return bool(is_listed) and not android.is_never_translated(path)


def _parse(text: str, path: Path, filler: Filler) -> tuple[Element, Element]:
    document, root = xml.parse(text, str(path))
    if root.tag != "resources":
        raise filler.malformed(
            root.line, f"is XML with the root <{root.tag}>, not Android's strings or XLIFF.", path
        )
    return document, root


def _language(path: Path, root: Element | None = None) -> str:
    return android.locale_of(path.absolute()) or (root.get("tools:locale") if root else "")


def _in_other_files(filler: Filler) -> set[Key]:
    """Android refuses a string that two files of a folder have."""
    found: set[Key] = set()
    if android.locale_of(filler.out.absolute()):
        for path in filler.out.parent.glob("*.xml"):
            if path.name != filler.out.name:
                root = xml.parse(storage.read(path, "utf-8").text, str(path))[1]
                found.update(android.resources(root)[0])
    return found


def _is_identifier(item: Element) -> bool:
    return re.fullmatch(r"[a-z0-9_.-][\w.-]*|[A-Z_]+", item.text.strip(), re.ASCII) is not None


def _share_entities(prologue: str, document: Element, root: Element, content: str) -> None:
    """Strings such as `&app;` need the source's declarations."""
    doctype = re.search(r"<!DOCTYPE.*\]\s*>", prologue, re.DOTALL)
    is_needed = re.search(r"&(?!(?:amp|lt|gt|quot|apos);)\w+;", content)
    if doctype and is_needed and "<!DOCTYPE" not in str(document):
        document.children.insert(document.children.index(root), Leaf(doctype[0] + "\n"))


def _items(resource: Resource, filler: Filler) -> dict[str, Element]:
    """The elements to translate: for plurals, by the quantity that each will have."""
    items = [
        item
        for item in resource.items
        if not (android.is_blank(item) or android.fault(item, filler.path))
    ]
    if resource.element.tag != "plurals":
        return {str(at): item for at, item in enumerate(items)}
    forms = {item.get("quantity"): item for item in items}
    chosen = forms_for(filler.target, {key: android.read(item)[0] for key, item in forms.items()})
    return {quantity: forms[source] for quantity, source in chosen.items()}


def _filled(
    source: Resource, items: dict[str, Element], filled: Filled, old: Resource | None
) -> Resource:
    element = source.element
    contents = [android.content(*pair) for pair in zip(filled.phrases, items.values(), strict=True)]
    if element.tag == "plurals":
        _set_quantities(element, items, contents)
    else:
        for item, content in zip(items.values(), contents, strict=True):
            item.replace_content(content)
    lead, _, trail = old or source
    indent = re.search(r"\n[ \t]*\Z|\Z", lead)
    return Resource(f"{lead}<!-- {filled.note} -->{indent[0] if indent else ''}", element, trail)


def _set_quantities(plurals: Element, items: dict[str, Element], contents: list[str]) -> None:
    """Give each quantity an item. Comments stay before the items that they stood before."""
    old = plurals.elements("item")
    indent = plurals.indent_of(old[-1])
    leads, lead = {}, ""
    for child in plurals.children:
        if isinstance(child, Element) and child.tag == "item":
            leads[child.get("quantity")], lead = lead, ""
        else:
            lead += str(child)
    children: list[Element | Leaf] = []
    for (quantity, item), content in zip(items.items(), contents, strict=True):
        new = Element(item.tag, dict(item.attributes), opening=item.opening, closing=item.closing)
        if quantity != item.get("quantity"):
            new.set("quantity", quantity)
        new.replace_content(content)
        children += [Leaf(leads.pop(quantity, indent)), new]
    orphans = [Leaf(text.rstrip()) for text in leads.values()]
    plurals.children = [*orphans, *children, Leaf(lead)]
