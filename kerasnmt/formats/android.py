"""Android's string resources."""

import collections
import re
from pathlib import PurePath
from typing import NamedTuple

from kerasnmt.formats import NEEDS_REVIEW, UNTRANSLATABLE
from kerasnmt.formats.html import INLINE_TAGS
from kerasnmt.formats.phrases import Code, Phrase, Role, is_same, joined, respelling
from kerasnmt.formats.xml import CDATA, Element, content_of, phrase_of
from kerasnmt.text.languages import identify

# "car" is a kind of screen, though also a language's code.
_FOLDER = re.compile(r"values(?:-b\+([\w+]+)|-(?!car\b)([a-z]{2,3}(?:-r[A-Z]{2})?)\b)?(-.*)?")
_KINDS = {"string": "string", "plurals": "plurals", "string-array": "array", "array": "array"}
_REFERENCE = re.compile(r"@null|@empty|@[\w.:*+]+/[\w.]+|\?[A-Za-z*][\w.:*/]*")
_VALUE = re.compile(r"#[0-9A-Fa-f]{3,8}|-?[\d.]+(?:di?p|sp|p[xt]|%)?|true|false")
_TOKEN = re.compile(r'(?:\\u[0-9a-fA-F]{4})+|\\.|"|[ \t\n]+|[^\\" \t\n]+', re.DOTALL)
_ESCAPES = {"\\": "\\\\", "'": "\\'", '"': '\\"', "\n": "\\n", "\t": "\\t"}
_QUOTED = re.compile(r'"(?:[^"\\]|\\.)*"')
_SOFT_SPACE = Code(" ")  # white space that Android collapses, and drops at the ends

Key = tuple[str, str, str, int]  # a kind, a name, a product, and how many before it had those


class Resource(NamedTuple):
    lead: str  # the white space and comments before it
    element: Element
    trail: str  # a comment on the rest of its line

    def __str__(self) -> str:
        return f"{self.lead}{self.element}{self.trail}"

    @property
    def items(self) -> list[Element]:
        """The elements that hold its texts. A colour or a size has none."""
        kind = _kind(self.element)
        if kind == "string":
            return [self.element]
        return self.element.elements("item") if kind in _KINDS.values() else []

    @property
    def needs_review(self) -> bool:
        return f"<!-- {NEEDS_REVIEW}" in self.lead


def qualifiers(folder: PurePath) -> tuple[str, str] | None:
    """A `values` folder's language and its other qualifiers, either of which may be empty."""
    if not (found := _FOLDER.fullmatch(folder.name)):
        return None
    locale = found[1] or found[2] or ""
    return (
        (locale, found[3] or "") if identify(locale) else ("", folder.name.removeprefix("values"))
    )


def locale_of(file: PurePath) -> str:
    return (qualifiers(file.parent) or ("", ""))[0]


def resources(root: Element) -> tuple[dict[Key, Resource], str]:
    """The root's children, and what follows the last."""
    between: list[list[str]] = [[]]
    for child in root.children:
        if isinstance(child, Element):
            between.append([])
        else:
            between[-1].append(child.raw)
    gaps = list(map("".join, between))
    found: dict[Key, Resource] = {}
    seen = collections.Counter[tuple[str, str, str]]()
    for at, element in enumerate(root.elements()):
        name = _kind(element), element.get("name"), element.get("product") or "default"
        comment = re.match(rf"[ \t]*<!--(?! {NEEDS_REVIEW}).*?-->", gaps[at + 1])
        trail = comment[0] if comment else ""
        gaps[at + 1] = gaps[at + 1].removeprefix(trail)
        found[*name, seen[name]] = Resource(gaps[at], element, trail)
        seen[name] += 1
    return found, gaps[-1]


def is_never_translated(file: PurePath) -> bool:
    return re.match("do_?not_?translate", file.name) is not None


def fault(item: Element, file: PurePath) -> str:
    """Why an item is not to be translated, if it is not."""
    if item.inherited("translatable") == "false" or is_never_translated(file):
        return UNTRANSLATABLE
    if _REFERENCE.fullmatch(item.text.strip()):
        return "reference to another resource"
    is_typed = item.parent is not None and item.parent.tag == "array"
    return "colour, size or number" if is_typed and _VALUE.fullmatch(item.text.strip()) else ""


def is_blank(item: Element) -> bool:
    pieces = (one for one in read(item)[0] if not _is_cdata(one))
    return all(one.isspace() if isinstance(one, str) else one.raw[:4] == "<!--" for one in pieces)


def read(item: Element) -> tuple[Phrase, dict[str, str]]:
    """The text as the app sees it, and the characters that were written as escapes."""
    pieces: Phrase = []
    spellings: dict[str, str] = {}
    quoted = False
    for piece in phrase_of(item, _role):
        for token in _TOKEN.findall(piece) if isinstance(piece, str) else ():
            if token == '"':
                quoted = not quoted
            elif len(token) > 2 and token.startswith("\\u"):
                pieces.append(text := _code_units(token))
                spellings |= {char: _escaped(char, token) for char in text}
            elif token.startswith("\\"):
                pieces.append({"n": "\n", "t": "\t"}.get(token[1], token[1]))
            elif quoted or token.strip(" \t\n"):
                pieces.append(token)
            else:
                pieces.append(_SOFT_SPACE)
        if isinstance(piece, Code):
            pieces.append(piece)
    inner = [
        at for at, piece in enumerate(pieces) if piece is not _SOFT_SPACE and not _is_cdata(piece)
    ]
    return joined(
        piece if piece is not _SOFT_SPACE else " " * bool(inner and inner[0] < at < inner[-1])
        for at, piece in enumerate(pieces)
    ), spellings


def content(phrase: Phrase, item: Element) -> str:
    """The XML that Android reads as this phrase, written in the style of `item`."""
    source, spellings = read(item)
    if is_same(phrase, source):
        return item.content
    escape = respelling(spellings, _ESCAPES)
    pieces = [escape(piece) if isinstance(piece, str) else piece for piece in phrase]
    inner = [at for at, piece in enumerate(pieces) if not _is_cdata(piece)]
    if _QUOTED.fullmatch(item.text.strip()) and not any(map(_is_cdata, pieces)):
        return content_of(['"', *pieces, '"'], item)
    tags = set(re.findall(r'<\w[^<>\\"]*"[^<>\\]*>', item.text))
    for at, piece in enumerate(pieces):
        if isinstance(piece, str):
            if at == inner[0]:
                piece = re.sub(r"\A(?=[@?])", r"\\", piece)
            # Android drops these quotation marks, but people expect to find them in a tag.
            for tag in tags:
                piece = piece.replace(escape(tag.replace('"', "")), tag.replace("'", "\\'"))
            ends = r"|\A " * (at == inner[0]) + r"| \Z" * (at == inner[-1])
            pieces[at] = re.sub("(?<= ) " + ends, r"\\u0020", piece)
    return content_of(pieces, item)


def _kind(element: Element) -> str:
    written = element.get("type") if element.tag == "item" else element.tag
    return _KINDS.get(written, written)


def _role(element: Element) -> Code | Role:
    if element.name == "g":  # <xliff:g> holds what must not be translated
        return Code(str(element), shown=element.text)
    if not element.children:
        return Code(str(element), Role.BOUNDARY)
    return Role.OPEN if element.name in (*INLINE_TAGS, "annotation") else Role.BOUNDARY


def _is_cdata(piece: str | Code) -> bool:
    return isinstance(piece, Code) and piece.raw in CDATA


def _code_units(escapes: str) -> str:
    return bytes.fromhex(escapes.replace("\\u", "")).decode("utf-16-be", "replace")


def _escaped(char: str, like: str) -> str:
    digits = char.encode("utf-16-be").hex()
    digits = digits if like.islower() else digits.upper()
    return "".join(f"\\u{digits[at : at + 4]}" for at in range(0, len(digits), 4))
