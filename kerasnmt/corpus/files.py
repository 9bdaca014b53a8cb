"""Opening a file, plain, compressed or in a zip, within the limits."""

import bz2
import codecs
import contextlib
import gzip
import io
import lzma
import re
import zipfile
import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path, PurePath
from typing import IO, Any, Self

from kerasnmt.corpus.hints import hint
from kerasnmt.errors import InputError, argument
from kerasnmt.formats import xml
from kerasnmt.formats.encodings import is_encoding

MOST_LINE_CHARACTERS = 1_000_000
MOST_UNPACKED_BYTES = 32 << 30
# Text packs 3 to 1, and XML up to 50 to 1. The ratio is judged only past a size that is harmless.
MOST_PACKING_RATIO = 200
HARMLESS_BYTES = 32 << 20
MOST_DOCUMENT_BYTES = 256 << 20  # of a format that is parsed whole

_DECOMPRESSORS: dict[str, Callable[..., Any]] = {
    ".gz": gzip.open,
    ".bz2": bz2.open,
    ".xz": lzma.open,
}

# Decoding runs ahead of reading, so a bad byte is marked, and reported when its line arrives.
_BAD_BYTE = "\udc80"
codecs.register_error("kerasnmt.mark", lambda error: (_BAD_BYTE, error.end))


@dataclass(frozen=True)
class File:
    name: str  # for messages
    path: PurePath
    packed_bytes: int
    open_packed: Callable[[], IO[bytes]]

    @classmethod
    def at(cls, path: Path) -> Self:
        if path.is_file():
            return cls(str(path), path, path.stat().st_size, lambda: path.open("rb"))
        with path.open("rb") as pipe:  # readers look twice, and a pipe can be read once
            data = pipe.read(MOST_DOCUMENT_BYTES + 1)
        if len(data) > MOST_DOCUMENT_BYTES:
            raise InputError(
                f"{path}: a pipe may carry {MOST_DOCUMENT_BYTES >> 20} MB. Use a file."
            )
        return cls(str(path), path, len(data), lambda: io.BytesIO(data))

    @property
    def plain_path(self) -> PurePath:
        return without_compression(self.path)

    @property
    def suffix(self) -> str:
        return self.plain_path.suffix.lower()

    @contextlib.contextmanager
    def open(self) -> Iterator[IO[bytes]]:
        """The unpacked bytes. A failure to read them, at any point, is an `InputError`."""
        decompress = _DECOMPRESSORS.get(self.path.suffix.lower())
        try:
            with self.open_packed() as packed:
                yield (
                    io.BufferedReader(_Metered(decompress(packed), self)) if decompress else packed
                )
        except PermissionError as error:
            raise InputError(f"{self.name}: cannot be read: {error.strerror}.") from error
        except NotImplementedError as error:  # such as Deflate64, which Windows uses for large zips
            raise InputError(f"{self.name}: {error}. Unpack it first.") from error
        except (OSError, EOFError, zlib.error, lzma.LZMAError, zipfile.BadZipFile) as error:
            raise InputError(
                f"{self.name}: is damaged, cut short or misnamed ({error}). Get a whole copy."
            ) from error

    def start(self) -> bytes:
        """Enough of the first bytes to hold a header."""
        with self.open() as stream:
            return stream.read(1 << 16)

    def read(self) -> bytes:
        with self.open() as stream:
            data = stream.read(MOST_DOCUMENT_BYTES + 1)
        if len(data) > MOST_DOCUMENT_BYTES:
            raise InputError(
                f"{self.name}: is over the limit of {MOST_DOCUMENT_BYTES >> 20} MB for this kind "
                "of file. Split it, or convert it to TSV."
            )
        return data

    def text(self, encoding: str, advice: str = "") -> str:
        """All of it, for a format that is parsed whole."""
        text = self.read().decode(encoding, "kerasnmt.mark")
        if (at := text.find(_BAD_BYTE)) >= 0:
            raise self._not_text(text.count("\n", 0, at) + 1, encoding, advice)
        return re.sub("(?m)^\ufeff", "", re.sub("\r\n?", "\n", text))

    def elements(self, *names: str) -> Iterator[xml.Element]:
        """Its XML elements of these names, one at a time."""
        with self.open() as stream:
            yield from xml.stream(stream, self.name, *names)

    def root_name(self) -> str:
        return next(self.elements()).name

    def lines(self, encoding: str, newline: str = "\n") -> Iterator[str]:
        """The lines with their ends. `newline` is as for `open`: by default only LF ends one."""
        with self.open() as stream:
            text = io.TextIOWrapper(stream, encoding, "kerasnmt.mark", newline)
            number = 0
            try:
                while line := text.readline(MOST_LINE_CHARACTERS + 1):
                    number += 1
                    if _BAD_BYTE in line or (number == 1 and 4 * line.count("\0") > len(line)):
                        raise UnicodeError  # the NULs are UTF-16 read as something else
                    if len(line) > MOST_LINE_CHARACTERS:
                        raise InputError(
                            f"{self.name}, line {number}: is over the limit of "
                            f"{MOST_LINE_CHARACTERS:,} characters. End each line with LF or CRLF."
                        )
                    if number == 1 and "\n" not in line and "\r" in line.rstrip():
                        raise InputError(
                            f"{self.name}: its lines end with a lone CR. Save it with LF or CRLF."
                        )
                    yield line.removeprefix("\ufeff")  # joined files have a mark on later lines too
            except UnicodeError:
                raise self._not_text(max(number, 1), encoding) from None

    def _not_text(self, line: int, encoding: str, advice: str = "") -> InputError:
        advice = advice or "Save the file as UTF-8" + hint(
            ", or name its encoding, as in {}. Others are big5, cp1252 and utf-16 "
            "(Excel's Unicode Text)",
            *("encoding", "gb18030"),
        )
        return InputError(f"{self.name}, line {line}: is not {encoding} text. {advice}.")


def check_encoding(encoding: str) -> None:
    if not is_encoding(encoding):
        raise InputError(
            f"Unknown {argument('encoding')} '{encoding}'. Examples: utf-8, utf-16, gb18030, big5, "
            "cp1252."
        )


def without_compression(path: PurePath) -> PurePath:
    return path.with_suffix("") if path.suffix.lower() in _DECOMPRESSORS else path


def check_unpacked_size(file: File, unpacked_bytes: int) -> None:
    allowed = min(MOST_UNPACKED_BYTES, max(HARMLESS_BYTES, MOST_PACKING_RATIO * file.packed_bytes))
    if unpacked_bytes > allowed:
        raise InputError(
            f"{file.name}: unpacks to over {allowed >> 20:,} MB; the limit is "
            f"{MOST_PACKING_RATIO} times an archive's size, and {MOST_UNPACKED_BYTES >> 30} GB. "
            "If you trust it, unpack it yourself."
        )


class _Metered(io.RawIOBase):
    """A decompressing stream that stops at the limit, as it states no size beforehand."""

    def __init__(self, stream: Any, file: File) -> None:
        self._stream, self._file, self._total = stream, file, 0

    def readable(self) -> bool:
        return True

    def readinto(self, buffer: Any) -> int:
        count = self._stream.readinto(memoryview(buffer)[: 1 << 20])
        self._total += count
        check_unpacked_size(self._file, self._total)
        return count
