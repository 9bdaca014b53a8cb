"""Lines from a stream, as soon as they arrive."""

import io
from collections.abc import Iterator

from kerasnmt.errors import InputError

MOST_LINE_CHARACTERS = 1_000_000
_READ_BYTES = 1 << 18
_BLOCK_LINES = 4096


def read_blocks(stream: io.BufferedIOBase, name: str) -> Iterator[list[str]]:
    """Yield all the whole lines that are ready, and wait for input only when there is none.

    A file thus gives blocks large enough to batch, and a terminal one line at a time. Only LF ends
    a line. The lines before a bad one are yielded before the error.
    """
    number = 0
    for ready in _ready_lines(stream):
        for first in range(0, len(ready), _BLOCK_LINES):
            block: list[str] = []
            for data in ready[first : first + _BLOCK_LINES]:
                number += 1
                try:
                    block.append(_decode(data))
                except InputError as error:
                    yield block
                    raise InputError(f"{name}, line {number}: {error}") from None
            yield block


def check_length(length: int) -> None:
    if length > MOST_LINE_CHARACTERS:
        raise InputError(
            f"is over the limit of {MOST_LINE_CHARACTERS:,} characters for a line. "
            "End each paragraph with LF or CRLF."
        )


def _ready_lines(stream: io.BufferedIOBase) -> Iterator[list[bytes]]:
    unfinished = b""
    # Past four bytes a character, a line is too long whatever follows.
    while len(unfinished) // 4 <= MOST_LINE_CHARACTERS and (data := stream.read1(_READ_BYTES)):
        *lines, unfinished = (unfinished + data).split(b"\n")
        yield lines
    if unfinished:
        yield [unfinished]


def _decode(data: bytes) -> str:
    check_length(len(data) // 4)
    try:
        line = data.decode("utf-8-sig").removesuffix("\r")
    except UnicodeDecodeError:
        raise InputError(
            "is not UTF-8. Save the text as UTF-8, or convert it, as in: iconv -f gb18030 -t utf-8"
        ) from None
    check_length(len(line))
    return line
