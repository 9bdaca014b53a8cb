"""Reading a file as text, and writing its translation with the same line ends."""

import re
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from kerasnmt.atomic import atomically
from kerasnmt.errors import InputError, argument
from kerasnmt.formats.encodings import marked_encoding, po_encoding, xml_encoding

MOST_BYTES = 64 << 20
_LINE_END = re.compile("\r\n|\r|\n")


class Stored(NamedTuple):
    text: str  # with LF for every line end, and no byte order mark
    raw: str

    def write(self, text: str, path: Path) -> None:
        """Write a changed text, in UTF-8."""
        if text == self.text:
            text = self.raw
        else:
            ends = Counter(_LINE_END.findall(self.raw))
            text = text.replace("\n", max(ends, key=ends.__getitem__, default="\n"))
            text = "\ufeff" * self.raw.startswith("\ufeff") + text
        with atomically(path.resolve()) as draft:
            draft.write_bytes(text.encode())
            if path.exists():
                draft.chmod(path.stat().st_mode)


def read(path: Path, encoding: str) -> Stored:
    """`encoding` is for a file that states none."""
    try:
        with path.open("rb") as stream:
            data = stream.read(MOST_BYTES + 1)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: is over the limit of {MOST_BYTES >> 20} MB. Split it.")
    stated = _stated_encoding(path, data)
    try:
        raw = data.decode(stated or encoding)
    except UnicodeError as error:
        line = data.count(b"\n", 0, getattr(error, "start", 0)) + 1
        advice = (
            "It says that it is: correct that, or save it so."
            if stated
            else f"Save it as UTF-8, or name its {argument('encoding')}, such as cp1252 or gb18030."
        )
        raise InputError(
            f"{path}, line {line}: is not {stated or encoding} text. {advice}"
        ) from None
    if "\0" in raw:
        line = raw.count("\n", 0, raw.index("\0")) + 1
        raise InputError(
            f"{path}, line {line}: holds a NUL, so it is not {encoding} text. Save it as UTF-8, "
            f"or name its {argument('encoding')}, such as utf-16-le."
        )
    return Stored(_LINE_END.sub("\n", raw.removeprefix("\ufeff")), raw)


def _stated_encoding(path: Path, data: bytes) -> str:
    is_po = path.suffix.lower() in (".po", ".pot")
    return marked_encoding(data) or (po_encoding(data) if is_po else xml_encoding(data))
