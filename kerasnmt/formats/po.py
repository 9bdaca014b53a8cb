"""Gettext's PO and POT files. Babel's reader forgets how an entry was written, and its escapes."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from babel.messages import pofile

from kerasnmt.errors import InputError
from kerasnmt.formats.splicing import line_finder

_GAP = r"(?:\s|#~(?!\|))*+"  # each line of an obsolete entry starts with #~
_STRING = re.compile(r'"((?:[^"\\\n]|\\.)*+)"')
_STRINGS = rf"(?:{_GAP}{_STRING.pattern})++".replace('"((', '"(?:(')
_FORM = re.compile(rf"msgstr(?:\[(\d+)\])?{_STRINGS}")
_COMMENTS = re.compile(r"(?:\s*+#.*)*+\s*+")
_MESSAGE = re.compile(
    rf"\s*+(?P<comments>(?:#(?!~[ \t]*msg).*\s*+)*+)(?P<obsolete>#~)?{_GAP}"
    rf"(?:msgctxt(?P<context>{_STRINGS}){_GAP})?msgid(?P<id>{_STRINGS})"
    rf"(?:{_GAP}msgid_plural(?P<plural>{_STRINGS}))?"
    rf"(?P<forms>(?:{_GAP}msgstr(?:\[\d+\])?{_STRINGS})++)(?=[ \t\r]*(?:#|$))",
    re.MULTILINE,
)
_ESCAPE = re.compile(r"((?:\\[0-3]?[0-7]{1,2}|\\x[0-9A-Fa-f]{1,2})+)|\\(.)")
_LETTERS = dict(zip('ntrabfv"\\', '\n\t\r\a\b\f\v"\\', strict=True))
_RARE = {code: f"\\{code:03o}" for code in range(32) if chr(code) not in "\n\t\r"}
_RARE |= {ord(_LETTERS[letter]): f"\\{letter}" for letter in "abfv"}
# GNOME's and KDE's entries in which translators give their names.
_CREDITS = re.compile(
    r"translator[-_ ]credits|(?:_: )?(?:NAME|EMAIL) OF TRANSLATORS(?:\n.*)?|Your (?:names|emails)",
    re.IGNORECASE,
)

Span = tuple[int, int]


class Message(NamedTuple):
    line: int  # in a compiled file, the entry's number
    context: str
    originals: tuple[str, ...]  # the msgid, and its plural if it has one
    translations: tuple[str, ...]
    flags: tuple[str, ...] = ()
    is_obsolete: bool = False
    # Where the file has all of it, its comments, and each msgstr.
    span: Span = (0, 0)
    comments: Span = (0, 0)
    forms: tuple[Span, ...] = ()

    @property
    def key(self) -> tuple[str, str]:
        return self.context, self.originals[0]

    @property
    def is_header(self) -> bool:
        return self.key == ("", "") and not self.is_obsolete

    @property
    def is_credits(self) -> bool:
        return any(map(_CREDITS.fullmatch, self.key))


def parse(text: str, name: str, encoding: str = "utf-8") -> Iterator[Message]:
    """`encoding` is that of bytes which are written as escapes, such as `\\351`."""
    line_of = line_finder(text)

    def value(strings: str | None) -> str:
        joined = "".join(_STRING.findall(strings or ""))
        return _ESCAPE.sub(lambda found: _unescaped(found, encoding), joined)

    at = 0
    while at < len(text):
        found = _MESSAGE.match(text, at)
        forms = list(_FORM.finditer(text, *found.span("forms"))) if found else []
        if not found or any(int(form[1] or 0) != index for index, form in enumerate(forms)):
            start, at = at, (_COMMENTS.match(text, at) or forms[0]).end()
            if at == start:
                raise InputError(
                    f"{name}, line {line_of(at)}: is not a valid PO file (this entry is broken). "
                    "msgfmt --check shows how."
                )
            continue
        flags = ",".join(re.findall(r"(?m)^[ \t]*#,(.*)", found["comments"]))
        yield (
            Message(
                line_of(found.start("id")),
                value(found["context"]),
                tuple(value(one) for one in found.group("id", "plural") if one),
                tuple(value(form[0]) for form in forms),
                tuple(flags.replace(",", " ").split()),
                bool(found["obsolete"]),
                (found.start("comments"), at := found.end()),
                found.span("comments"),
                tuple(form.span() for form in forms),
            )
        )


def header_fields(messages: Iterable[Message]) -> dict[str, str]:
    """By their names in lower case."""
    header = next((one.translations[0] for one in messages if one.is_header), "")
    lines = (line.partition(":") for line in header.split("\n"))
    return {name.strip().lower(): value.strip() for name, _, value in lines}


def quoted(text: str, *, wrap: bool = True) -> str:
    return pofile.normalize(text, width=76 if wrap else 0).translate(_RARE)


def without_byte_escapes(text: str, encoding: str) -> str:
    """A file's text with `é` for `\\351`, so that it can be saved in another encoding."""

    def replace(found: re.Match[str]) -> str:
        chars = _unescaped(found, encoding)
        return found[0] if chars.isascii() else pofile.escape(chars)[1:-1].translate(_RARE)

    def in_line(line: re.Match[str]) -> str:
        return _ESCAPE.sub(replace, line[0])

    return re.sub(r'(?m)^[ \t]*(?:#[~|]+[ \t]*)?(?:msg|").*', in_line, text)


def _unescaped(found: re.Match[str], encoding: str) -> str:
    if found[2]:
        return _LETTERS.get(found[2], found[0])
    codes = (int(one[1:], 16) if one[0] == "x" else int(one, 8) for one in found[1].split("\\")[1:])
    return bytes(codes).decode(encoding, "replace")
