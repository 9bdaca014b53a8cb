"""Gettext catalogues."""

import re
from collections.abc import Iterator
from typing import Any

from babel.messages import Catalog, Message, pofile

from kerasnmt.corpus.files import File
from kerasnmt.corpus.languages import is_reversed
from kerasnmt.corpus.units import FUZZY, UNTRANSLATED, Request, Unit
from kerasnmt.errors import InputError


class _Entries(Catalog):
    """Entries as they stand. Babel's catalogue merges repeats and rejects a header's odd date."""

    num_plurals = 6  # the most that a language has

    def __init__(self) -> None:
        super().__init__()
        self.entries: list[Message] = []

    def __setitem__(self, id: Any, message: Message) -> None:
        self.entries.append(message)


def read_po(file: File, request: Request) -> Iterator[Unit]:
    catalog = _Entries()
    parser = pofile.PoFileParser(catalog, abort_invalid=True)
    try:
        parser.parse(_lines(file, request.encoding))
    except InputError:
        raise
    except (pofile.PoFileError, ValueError) as error:
        raise _invalid(file, getattr(error, "lineno", parser.offset) + 1, str(error)) from None
    header = "".join(str(entry.string) for entry in catalog.entries if not entry.id)
    language = re.search(r"^Language: *([\w-]+)", header, re.MULTILINE)
    reverse = is_reversed(("", language[1] if language else ""), request, file.name)
    plural_form = 0 if re.search(r"nplurals *= *1\b", header) else 1

    entries = [(entry, FUZZY if entry.fuzzy else "") for entry in catalog.entries if entry.id]
    entries += [(entry, "obsolete") for entry in catalog.obsolete.values()]
    for entry, fault in entries:
        text: Any = entry.string
        pairs = [(entry.id, text)]
        if entry.pluralizable:
            pairs = [(entry.id[0], text[0]), (entry.id[1], text[plural_form])]
        for original, translation in pairs:
            source, target = (translation, original) if reverse else (original, translation)
            skipped = fault or ("" if translation else UNTRANSLATED)
            yield Unit(file.name, entry.lineno or 0, str(source), str(target), skipped)


def _lines(file: File, encoding: str) -> Iterator[str]:
    for number, line in enumerate(map(str.strip, file.lines(encoding)), 1):
        if line and not line.startswith("#") and not line.endswith('"'):
            raise _invalid(file, number, "no closing quotation mark")  # Babel would drop a letter
        yield "" if line.startswith("#~|") else line  # from msgmerge; Babel rejects them


def _invalid(file: File, line: int, problem: str) -> InputError:
    return InputError(
        f"{file.name}, line {line}: is not a valid PO file ({problem:.200}). Try msgfmt --check."
    )
