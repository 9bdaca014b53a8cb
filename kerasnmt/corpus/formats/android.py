"""Two Android strings.xml files, joined by the names of their strings."""

import re
from collections.abc import Iterator

from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats.xml import elements, name_of
from kerasnmt.corpus.languages import identify, is_reversed
from kerasnmt.corpus.units import UNTRANSLATABLE, UNTRANSLATED, Request, Unit

_ESCAPE = re.compile(r'\\u([0-9a-fA-F]{4})|\\(.)|"', re.DOTALL)
_REFERENCE = re.compile(r"[@?][\w.:*+]+/[\w.]+")
_LOCALE = re.compile(r"values-(?:b\+([\w+]+)|([a-z]{2,3}(?:-r[A-Z]{2})?))(?:-.*)?")

Key = tuple[str, str, str]  # the kind of resource, its name, and the item's quantity or position


def read_android(first: File, second: File, request: Request) -> Iterator[Unit]:
    if is_reversed((_locale(first), _locale(second)), request, f"{first.name} and {second.name}"):
        first, second = second, first
    sources, targets = dict(_strings(first)), dict(_strings(second))
    for key, unit in sources.items():
        other = targets.get(key)
        if other is None:
            yield unit._replace(skipped=unit.skipped or UNTRANSLATED)
        else:
            yield unit._replace(target=other.source, skipped=unit.skipped or other.skipped)
    for key, unit in targets.items():
        if key not in sources:
            yield unit._replace(source="", target=unit.source, skipped=unit.skipped or UNTRANSLATED)


def _locale(file: File) -> str:
    """The language in the name of the file's folder. Plain `values` has none."""
    found = _LOCALE.fullmatch(file.path.parent.name)
    locale = (found[1] or found[2]) if found else ""
    return locale if identify(locale) else ""


def _strings(file: File) -> Iterator[tuple[Key, Unit]]:
    for resource in elements(file, "string", "plurals", "string-array"):
        kind = name_of(resource)
        items = [resource] if kind == "string" else resource.findall("item")
        for at, item in enumerate(items):
            # Arrays of unlike length cannot be matched by position, so the length is in the key.
            part = item.get("quantity") or item.get("product") or f"{at} of {len(items)}"
            text, skipped = "".join(item.itertext()), ""
            if resource.get("translatable") == "false":
                skipped = UNTRANSLATABLE
            elif _REFERENCE.fullmatch(text.strip()):
                skipped = "reference to another resource"
            unit = Unit(file.name, item.sourceline, _unescape(text), "", skipped)
            yield (kind, resource.get("name", ""), part), unit


def _unescape(text: str) -> str:
    """Undo Android's backslashes. A bare quotation mark only protects white space."""

    def replace(found: re.Match[str]) -> str:
        code, letter = found.groups("")
        return chr(int(code, 16)) if code else " " if letter in ("n", "t") else letter

    # An emoji is escaped as two surrogates, which a trip through UTF-16 joins.
    halves = _ESCAPE.sub(replace, text).encode("utf-16", "surrogatepass")
    return halves.decode("utf-16", "surrogatepass")
