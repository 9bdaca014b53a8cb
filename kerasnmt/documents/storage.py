"""Reading a file as text, and writing its translation with the same line ends."""

import codecs
import collections
import contextlib
import hashlib
import re
import shutil
from collections.abc import Iterator
from pathlib import Path
from typing import NamedTuple

from filelock import SoftFileLock, Timeout

from kerasnmt.atomic import atomically
from kerasnmt.errors import InputError, argument
from kerasnmt.formats import encodings, po

MOST_BYTES = 64 << 20
_LINE_END = re.compile("(\r\n|\r|\n)")
_STATED = dict.fromkeys((".po", ".pot"), encodings.po_encoding)
_STATED |= dict.fromkeys((".html", ".htm", ".xhtml"), encodings.html_encoding)
_LOCK_SECONDS = 30
_LINES_AHEAD = 8


class Stored(NamedTuple):
    text: str  # with LF for every line end, and no byte order mark
    raw: str

    def encoded(self, text: str) -> bytes:
        """A changed text in UTF-8, where each line ends as it did."""
        parts = _LINE_END.split(self.raw.removeprefix("\ufeff"))
        ends, lines = parts[1::2] or ["\n"], text.split("\n")
        chosen = [ends[min(old, len(ends) - 1)] for old in _origins(parts[::2], lines)]
        chosen[-1] = ""
        mark = "\ufeff" if self.raw.startswith("\ufeff") else ""
        return (mark + "".join(map(str.__add__, lines, chosen))).encode()


def _origins(old: list[str], new: list[str]) -> Iterator[int]:
    """For each new line, the old one that it is or stands near. A true diff is not linear."""
    counts, places = collections.Counter(old), {line: at for at, line in enumerate(old)}
    at = 0
    for line in new:
        ahead = old[at : at + _LINES_AHEAD]
        if len(old) == len(new):
            found = at
        elif counts[line] == 1:
            found = places[line]
        else:
            found = at + ahead.index(line) if line in ahead else -1
        yield found if found >= 0 else at
        at = found + 1 if found >= 0 else at


def fingerprint(path: Path) -> bytes | None:
    """None where there is no file."""
    if not path.is_file():
        return None
    with reading(path), path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").digest()


def write(data: bytes, path: Path, source: Path, expected: bytes | None) -> None:
    """Write a translation of `source`, unless the fingerprint of `path` is no longer `expected`."""
    place = path.resolve()
    # The lock keeps two runs from both passing the check, and then both writing.
    lock = SoftFileLock(place.with_name(f".{place.name}.lock"), timeout=_LOCK_SECONDS)
    with contextlib.ExitStack() as stack, atomically(place) as draft:
        draft.write_bytes(data)
        if place.exists():
            shutil.copymode(place, draft)
        else:  # as private as its source
            draft.chmod(draft.stat().st_mode & source.stat().st_mode | 0o600)
        try:
            stack.enter_context(lock)
        except Timeout:
            raise InputError(
                f"{path}: another run is writing it. If none is, delete {lock.lock_file}."
            ) from None
        if fingerprint(place) != expected:
            raise InputError(
                f"{path}: {'changed' if expected else 'appeared'} while it was being translated, "
                "and was left as it is. Run the command again."
            )


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from error


def read(path: Path, encoding: str) -> Stored:
    """`encoding` is for a file that states none."""
    with reading(path), path.open("rb") as stream:
        data = stream.read(MOST_BYTES + 1)
    if len(data) > MOST_BYTES:
        raise InputError(f"{path}: is over the limit of {MOST_BYTES >> 20} MB. Split it.")
    by_content = _STATED.get(path.suffix.lower(), encodings.xml_encoding)
    stated = encodings.marked_encoding(data) or by_content(data)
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
    if by_content is encodings.po_encoding and codecs.lookup(stated or encoding).name != "utf-8":
        raw = po.without_byte_escapes(raw, stated or encoding)
    return Stored(_LINE_END.sub("\n", raw.removeprefix("\ufeff")), raw)
