"""TMX translation memories, with any number of languages."""

from collections.abc import Iterator

from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats.xml import Element, elements, segment_text
from kerasnmt.corpus.languages import choose_both
from kerasnmt.corpus.units import UNTRANSLATED, Request, Unit

_XML_LANG = "{http://www.w3.org/XML/1998/namespace}lang"


def read_tmx(file: File, request: Request) -> Iterator[Unit]:
    # A pass of its own, since only the last unit may show that `zh` is ambiguous.
    labels = (_language(one) for unit in elements(file, "tu") for one in unit.iterfind("{*}tuv"))
    spellings = {label.lower(): label for label in labels}
    if not spellings:
        return
    sides = choose_both(request.source, request.target, list(spellings.values()), file.name)
    wanted = [list(spellings)[side] for side in sides]
    for unit in elements(file, "tu"):
        segments = {_language(one).lower(): one.find("{*}seg") for one in unit.iterfind("{*}tuv")}
        source, target = (segment_text(segments.get(language)) for language in wanted)
        skipped = "" if all(language in segments for language in wanted) else UNTRANSLATED
        yield Unit(file.name, unit.sourceline, source, target, skipped)


def _language(variant: Element) -> str:
    return variant.get(_XML_LANG) or variant.get("lang", "")  # the second until TMX 1.2
