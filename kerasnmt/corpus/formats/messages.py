"""JSON or ARB messages: a file for each language, joined by key."""

from collections.abc import Iterator

from kerasnmt.corpus.files import File
from kerasnmt.corpus.units import Key, Request, Unit, join
from kerasnmt.formats import FUZZY, messages


def read_messages(source: File, target: File, request: Request) -> Iterator[Unit]:
    yield from join(dict(_units(source, request)), dict(_units(target, request)))


def _units(file: File, request: Request) -> Iterator[tuple[Key, Unit]]:
    root = messages.parse(file.text(request.encoding), file.name)
    for key, member in messages.strings(root):
        fault = FUZZY if key and messages.needs_review(root, key[0]) else ""
        yield key, Unit(file.name, member.line, str(member.value), "", fault)
