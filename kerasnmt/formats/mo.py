"""The entries of a compiled gettext catalog.

Python's own reader forgets each msgid_plural, and Babel's rejects a header's odd date.
"""

import struct
from collections.abc import Iterator

from kerasnmt.errors import InputError
from kerasnmt.formats.encodings import po_encoding
from kerasnmt.formats.po import Message

_BYTE_ORDERS = {b"\xde\x12\x04\x95": "<", b"\x95\x04\x12\xde": ">"}


def parse(data: bytes, name: str) -> Iterator[Message]:
    """The header comes first, since the entries are sorted."""
    charset = "utf-8"
    try:
        for number, (key, value) in enumerate(_strings(data), 1):
            if not key:
                charset = po_encoding(value) or charset
            context, _, originals = key.decode(charset).rpartition("\x04")
            translations = value.decode(charset, "strict" if key else "replace").split("\0")
            yield Message(number, context, tuple(originals.split("\0")[:2]), tuple(translations))
    except (struct.error, UnicodeDecodeError) as error:
        raise InputError(
            f"{name}: is not a valid MO file ({error}). Give its .po file instead."
        ) from None


def _strings(data: bytes) -> Iterator[tuple[bytes, bytes]]:
    if not (order := _BYTE_ORDERS.get(data[:4])):
        raise struct.error("it does not begin as one")
    count, *tables = struct.unpack_from(f"{order}3I", data, 8)
    room = len(data)  # strings that overlap could make a small file endless
    for number in range(count):
        found = []
        for table in tables:
            length, start = struct.unpack_from(f"{order}2I", data, table + 8 * number)
            room -= length
            if room < 0 or start + length > len(data):
                raise struct.error("it is cut short")
            found.append(data[start : start + length])
        yield found[0], found[1]
