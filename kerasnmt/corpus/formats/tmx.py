"""TMX translation memories, with any number of languages."""

from collections.abc import Iterator

from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats.segments import segment_pair
from kerasnmt.corpus.languages import Sides
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.formats import UNTRANSLATED
from kerasnmt.formats.xml import Element


def read_tmx(file: File, request: Request) -> Iterator[Unit]:
    # A pass of its own, since only the last unit may show that `zh` is ambiguous.
    labels = dict.fromkeys(
        _language(one) for unit in file.elements("tu") for one in unit.elements("tuv")
    )
    if not labels:
        return
    sides = Sides(request, labels, file.name)
    for unit in file.elements("tu"):
        segments = {_language(one): one.find("seg") for one in unit.elements("tuv")[::-1]}
        source, target = sides.pick(segments, f"{file.name}, line {unit.line}")
        skipped = UNTRANSLATED if source is None or target is None else ""
        yield Unit(file.name, unit.line, *segment_pair(source, target), skipped)


def _language(variant: Element) -> str:
    return variant.get("xml:lang") or variant.get("lang")  # the second until TMX 1.2
