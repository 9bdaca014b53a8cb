"""Android's string resources in two languages, joined by name."""

from collections.abc import Iterable, Iterator

from kerasnmt.corpus.files import File
from kerasnmt.corpus.languages import is_reversed
from kerasnmt.corpus.units import Key, Request, Unit, join
from kerasnmt.formats import FUZZY, android
from kerasnmt.formats.phrases import Code, Role


def read_android(first: File, second: File, request: Request) -> Iterator[Unit]:
    stated = android.locale_of(first.path), android.locale_of(second.path)
    if is_reversed(stated, request, f"{first.name} and {second.name}"):
        first, second = second, first
    yield from join_android([first], [second])


def join_android(sources: Iterable[File], targets: Iterable[File]) -> Iterator[Unit]:
    """A string may be in any file of its folder. A later file's replaces an earlier one's."""
    yield from join(
        {key: unit for file in sources for key, unit in _strings(file)},
        {key: unit for file in targets for key, unit in _strings(file)},
    )


def _strings(file: File) -> Iterator[tuple[Key, Unit]]:
    for root in file.elements("resources"):
        for key, resource in android.resources(root)[0].items():
            for at, item in enumerate(items := resource.items):
                # Arrays of unlike length cannot be matched by position, so the key has the length.
                part = item.get("quantity") or f"{at} of {len(items)}"
                text = "".join(map(_plain, android.read(item)[0]))
                fault = android.fault(item, file.path) or (FUZZY if resource.needs_review else "")
                yield (*key[:3], part), Unit(file.name, item.line, text, "", fault)


def _plain(piece: str | Code) -> str:
    if isinstance(piece, str):
        return piece
    return piece.shown or (" " if piece.role is Role.BOUNDARY else "")
