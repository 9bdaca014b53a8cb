"""The encoding that a file states for itself."""

import codecs
import re

_XML = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_PO = re.compile(rb"Content-Type:[^\n]{0,100}?charset=([\w.:-]+)", re.IGNORECASE)
_HTML = re.compile(rb"""<meta\b[^<>]*?charset\s*=\s*["']?([\w.:-]+)""", re.IGNORECASE)
# Browsers read these as the larger encodings that grew out of them.
_IN_BROWSERS = {"ascii": "cp1252", "iso8859-1": "cp1252", "gb2312": "gb18030", "gbk": "gb18030"}
_IN_BROWSERS |= {"shift_jis": "cp932", "euc_kr": "cp949", "utf-16": "utf-8"}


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


def html_encoding(start: bytes) -> str:
    name = _named(_HTML.search(start, 0, 1 << 12)) or xml_encoding(start)
    return _IN_BROWSERS.get(codecs.lookup(name).name, name) if name else ""


def _named(found: re.Match[bytes] | None) -> str:
    return found[1].decode() if found and is_encoding(found[1].decode()) else ""
