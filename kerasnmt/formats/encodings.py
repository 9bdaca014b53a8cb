"""The encoding that a file states for itself."""

import codecs
import re

_XML = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_PO = re.compile(rb"Content-Type:[^\n]{0,100}?charset=([\w.:-]+)", re.IGNORECASE)


def is_encoding(name: str) -> bool:
    try:
        "".encode(name)
    except (LookupError, ValueError):
        return False
    return True


def marked_encoding(start: bytes) -> str:
    """That of a byte order mark. Like the others here, it is empty if there is none."""
    if start.startswith((codecs.BOM_UTF16_LE, codecs.BOM_UTF16_BE)):
        return "utf-16"
    return "utf-8" if start.startswith(codecs.BOM_UTF8) else ""


def xml_encoding(start: bytes) -> str:
    unmarked = {b"<\0": "utf-16-le", b"\0<": "utf-16-be"}.get(start[:2])
    return marked_encoding(start) or unmarked or _named(_XML.match(start))


def po_encoding(start: bytes) -> str:
    """A template's `CHARSET` is none, and `ASCII` is a default that editors outgrow."""
    name = _named(_PO.search(re.sub(rb'"\s*\n\s*"', b"", start[: 1 << 16])))
    return name if name and codecs.lookup(name).name != "ascii" else ""


def _named(found: re.Match[bytes] | None) -> str:
    return found[1].decode() if found and is_encoding(found[1].decode()) else ""
