"""XML, as a stream of elements or as a tree that gives its own text back.

No entity is expanded, and nothing is fetched.
"""

import codecs
import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from typing import IO
from xml.parsers import expat
from xml.sax.saxutils import escape

from kerasnmt.errors import InputError
from kerasnmt.formats.encodings import xml_encoding
from kerasnmt.formats.phrases import Code, Phrase, Role, joined, respelling

CDATA = {"<![CDATA[": True, "]]>": False}
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;", "\r": "&#13;"}
_DEEPEST = 256
_CHUNK_BYTES = 1 << 18
_MOST_ELEMENT_BYTES = 32 << 20


@dataclass(eq=False, slots=True)
class Leaf:
    """Text, or else (with `text` None) a comment, an entity, or a bracket of a CDATA section."""

    raw: str
    text: str | None = None

    def __str__(self) -> str:
        return self.raw


@dataclass(eq=False, slots=True)
class Element:
    tag: str = ""
    attributes: dict[str, str] = field(default_factory=dict)
    line: int = 0
    parent: "Element | None" = field(default=None, repr=False)
    opening: str = ""  # a stream's elements have neither this nor `closing`
    children: list["Element | Leaf"] = field(default_factory=list)
    closing: str = ""

    def __str__(self) -> str:
        return self.opening + self.content + self.closing

    @property
    def name(self) -> str:
        return self.tag.rpartition(":")[2]

    @property
    def content(self) -> str:
        return "".join([str(child) for child in self.children])

    @property
    def text(self) -> str:
        return "".join([child.text or "" for child in self.children])

    def get(self, name: str) -> str:
        return self.attributes.get(name, "")

    def inherited(self, name: str) -> str:
        return self.get(name) or (self.parent.inherited(name) if self.parent else "")

    def elements(self, *names: str) -> list["Element"]:
        found = [child for child in self.children if isinstance(child, Element)]
        return [child for child in found if child.name in names] if names else found

    def find(self, name: str) -> "Element | None":
        return next(iter(self.elements(name)), None)

    def descendants(self, *names: str) -> Iterator["Element"]:
        for child in self.elements():
            if not names or child.name in names:
                yield child
            yield from child.descendants(*names)

    def indent_of(self, child: "Element") -> str:
        """The line break and indentation before a child, if it starts a line."""
        at = self.children.index(child)
        found = re.search(r"\n[ \t]*\Z", "".join(map(str, self.children[max(0, at - 2) : at])))
        return found[0] if found else ""

    def set(self, name: str, value: str) -> None:
        self.attributes[name] = value
        spelt = f'''{name}="{escape(value, {'"': "&quot;"})}"'''
        for found in re.finditer(r"""(?<=\s)([^\s=]+)\s*=\s*(?:"[^"]*"|'[^']*')""", self.opening):
            if found[1] == name:
                self.opening = self.opening[: found.start()] + spelt + self.opening[found.end() :]
                return
        self.opening = re.sub(r"\s?/?>\Z", lambda end: f" {spelt}{end[0]}", self.opening, count=1)

    def append(self, elements: list["Element"]) -> None:
        """Add children after the last, and indent them like it."""
        if elements:
            indent = self.indent_of(old[-1]) if (old := self.elements()) else "\n"
            kept = self.content.rstrip()
            added = "".join(indent + str(element) for element in elements)
            self.replace_content(kept + added + self.content[len(kept) :])

    def replace_content(self, content: str) -> None:
        if not self.closing:
            self.opening, self.closing = self.opening[:-2].rstrip() + ">", f"</{self.tag}>"
        self.children = [Leaf(content)]


class _Parser:
    """Builds the elements of some names, or else all. Around those, only ancestors are kept."""

    def __init__(self, name: str, wanted: tuple[str, ...] | None = None) -> None:
        self.name, self.expat = name, expat.ParserCreate("utf-8")
        self.document = self._open = Element()
        self.finished: list[Element] = []
        # Where each part of the whole tree starts. Its text runs up to the next one.
        self.starts: list[tuple[int, Element | Leaf, str]] = []
        self._wanted, self._depth, self._fed = wanted, 0, 0
        self._held = self.document if wanted is None else None
        self.expat.StartElementHandler, self.expat.EndElementHandler = self._start, self._end
        self.expat.CharacterDataHandler = lambda text: self._add(Leaf(text, text), "raw")
        handler = "DefaultHandler" if wanted is None else "CommentHandler"
        setattr(self.expat, handler, lambda text: self._add(Leaf(f"<!--{text}-->"), "raw"))

    def feed(self, data: bytes, is_last: bool) -> None:
        try:
            self.expat.Parse(data, is_last)
        except expat.ExpatError as error:
            problem, advice = (
                expat.ErrorString(error.code),
                "Export it again, or correct that line.",
            )
            entity = re.match(rb"&\w+;", data[max(0, self.expat.ErrorByteIndex - self._fed) :])
            if entity and problem == expat.errors.XML_ERROR_UNDEFINED_ENTITY:
                problem += f" {entity[0].decode():.60}"
                advice = "XML has none of HTML's entities: write the character itself."
            raise self.error(f"is not valid XML ({problem}). {advice}") from None
        self._fed += len(data)

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.name}, line {self.expat.CurrentLineNumber}: {problem}")

    def _start(self, tag: str, attributes: dict[str, str]) -> None:
        self._depth += 1
        if self._depth > _DEEPEST:
            raise self.error(
                f"is nested too deeply. The limit is {_DEEPEST} elements inside one another: "
                "check that each is closed."
            )
        element = Element(tag, attributes, self.expat.CurrentLineNumber, self._open)
        self._add(element, "opening")
        if not self._held and element.name in (self._wanted or ()):
            self._held = element
        elif self._wanted == ():
            self.finished.append(element)
        self._open = element

    def _end(self, tag: str) -> None:
        if self._wanted is None:
            self.starts.append((self.expat.CurrentByteIndex, self._open, "closing"))
        if self._open is self._held:
            self.finished.append(self._open)
            self._held = None
        self._open, self._depth = self._open.parent or self.document, self._depth - 1

    def _add(self, node: Element | Leaf, part: str) -> None:
        if self._held:
            self._open.children.append(node)
        if self._wanted is None:
            self.starts.append((self.expat.CurrentByteIndex, node, part))

    @property
    def is_holding(self) -> bool:
        """Whether it waits for the end of an element or of a very long tag."""
        return bool(self._held) or self._fed - self.expat.CurrentByteIndex > _CHUNK_BYTES


def parse(text: str, name: str) -> tuple[Element, Element]:
    """The document, whose children are the root and all around it, and the root."""
    parser, data = _Parser(name), text.encode()
    parser.feed(data, True)
    ends = [offset for offset, _, _ in parser.starts[1:]] + [len(data)]
    for (offset, node, part), end in zip(parser.starts, ends, strict=True):
        setattr(node, part, data[offset:end].decode())
    return parser.document, parser.document.elements()[0]


def stream(file: IO[bytes], name: str, *names: str) -> Iterator[Element]:
    """Each element with one of the names, whole. With no names, every element, without children."""
    parser = _Parser(name, names)

    def refuse(entity: str, *_: object) -> None:
        raise parser.error(
            f"has the XML entity &{entity};, and entities are never expanded. Write its text in "
            "its place, and remove any <!ENTITY>."
        )

    parser.expat.EntityDeclHandler = parser.expat.SkippedEntityHandler = refuse
    parser.expat.buffer_text = True
    data, held_bytes = file.read(_CHUNK_BYTES), 0
    encoding = xml_encoding(data) or "utf-8"
    decode = codecs.getincrementaldecoder(encoding)().decode
    while True:
        try:
            parser.feed(decode(data, not data).encode(), not data)
        except UnicodeError as error:
            line = parser.expat.CurrentLineNumber + data.count(b"\n", 0, getattr(error, "start", 0))
            raise InputError(
                f"{name}, line {line}: is not valid XML (it is not {encoding} text). XML names its "
                "encoding in its first line: correct that."
            ) from None
        held_bytes = held_bytes + len(data) if parser.is_holding and not parser.finished else 0
        if held_bytes > _MOST_ELEMENT_BYTES:
            raise parser.error(f"has an element of over {_MOST_ELEMENT_BYTES >> 20} MB. Split it.")
        yield from parser.finished
        parser.finished.clear()
        if not data:
            return
        data = file.read(_CHUNK_BYTES)


def phrase_of(element: Element, role_of: Callable[[Element], Code | Role]) -> Phrase:
    """`role_of` gives one code for a whole child, or the role of its tags if it holds more text."""
    pieces: Phrase = []
    for child in element.children:
        if isinstance(child, Leaf):
            role = Role.PLACEHOLDER if child.raw.startswith("&") else Role.BOUNDARY
            pieces.append(child.text or Code(child.raw, role))
        elif isinstance(found := role_of(child), Code):
            pieces.append(found)
        else:
            closing = Role.CLOSE if found is Role.OPEN else found
            pieces += [Code(child.opening, found, child.tag), *phrase_of(child, role_of)]
            pieces.append(Code(child.closing, closing, child.tag))
    return joined(pieces)


def content_of(phrase: Phrase, source: Element) -> str:
    """The phrase as XML, with the character references, such as `&#160;`, that its source had."""
    leaves = [one for element in (source, *source.descendants()) for one in element.children]
    own = {one.text: one.raw for one in leaves if isinstance(one, Leaf) and one.text}
    escaped = respelling({char: raw for char, raw in own.items() if char != raw}, _ESCAPES)
    parts, in_cdata = [], False
    for piece in phrase:
        if isinstance(piece, Code):
            parts.append(piece.raw)
            in_cdata = CDATA.get(piece.raw, in_cdata)
        else:
            parts.append(piece.replace("]]>", "]]]]><![CDATA[>") if in_cdata else escaped(piece))
    return "".join(parts)


def declaring_utf8(text: str) -> str:
    return re.sub(r"""\A(<\?xml[^>]*encoding\s*=\s*["'])(?!(?i:utf-8))[\w.-]+""", r"\1UTF-8", text)
