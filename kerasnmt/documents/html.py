"""HTML pages and fragments."""

import html
import re
from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from pathlib import Path
from typing import NamedTuple

from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.formats.phrases import (
    Code,
    Phrase,
    Role,
    has_words,
    is_same,
    joined,
    respelling,
    written,
)
from kerasnmt.formats.placeholders import INLINE_TAGS, names
from kerasnmt.formats.splicing import Edit, line_finder, line_starts, spliced
from kerasnmt.translating.translator import Translator

_VERBATIM = names("code kbd math pre samp script style svg textarea tt var")
_VOID = names("area base br col embed hr img input link meta source track wbr")
_UNCLOSED = names("dd dt li option p td th tr")  # the next of the same name may end one
_ATTRIBUTE = re.compile(r"""\s([^\s"'=<>/]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)""")
_TEXT_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_TEXT_METAS = re.compile("(og:|twitter:)?(description|title)")
_REFERENCE = re.compile(r"&#?\w+;")
_TEMPLATE = re.compile(r"(\{\{.{0,500}?\}\}|\{%.{0,500}?%\})", re.DOTALL)
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


class Token(NamedTuple):
    start: int
    raw: str
    kind: str  # "start", "end", "text" or "other"
    name: str = ""
    attributes: tuple[tuple[str, str | None], ...] = ()

    def get(self, name: str) -> str:
        return dict(self.attributes).get(name) or ""

    @property
    def is_void(self) -> bool:
        return self.name in _VOID or self.raw.endswith("/>")

    @property
    def opts_out(self) -> bool:
        return self.get("translate").lower() == "no" or "notranslate" in self.get("class").split()

    @property
    def is_verbatim(self) -> bool:
        return self.kind == "start" and (self.name in _VERBATIM or self.opts_out)


class _Scanner(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.events: list[tuple[tuple[int, int], Token]] = []

    def _note(self, kind: str, name: str = "", attributes: Sequence = ()) -> None:
        self.events.append((self.getpos(), Token(0, "", kind, name, tuple(attributes))))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self._note("start", tag, attrs)

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self._note("end", tag)

    def handle_data(self, data: str) -> None:
        if not self.events or self.events[-1][1].kind != "text":
            self._note("text")

    def handle_comment(self, data: str) -> None:
        self._note("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Some releases of Python fail an assertion on `<![x`, which is a comment to browsers."""
        return self.parse_bogus_comment(i)


def tokens(text: str) -> list[Token]:
    scanner = _Scanner()
    scanner.feed(text)
    scanner.close()
    lines = line_starts(text)
    starts = [lines[line - 1] + column for (line, column), _ in scanner.events]
    return [
        token._replace(start=start, raw=text[start:end])
        for (_, token), start, end in zip(
            scanner.events, starts, [*starts[1:], len(text)], strict=False
        )
    ]


def translate_html(translator: Translator, markup: str) -> str:
    """Translate a page or a fragment that is in memory, whatever language it declares."""
    return fill_fragment(markup, Filler(translator, Path("HTML")))


def fill(text: str, filler: Filler) -> str:
    edits = []
    for token in tokens(text):
        if token.kind == "start" and token.name == "html":
            filler.check_languages(token.get("lang") or token.get("xml:lang"))
            tag = filler.target.replace("_", "-")
            raw = re.sub(r"""(?i)([\s:]lang\s*=\s*["']?)[\w-]+""", rf"\g<1>{tag}", token.raw)
        elif token.kind == "start" and token.name == "meta":
            raw = re.sub(r"""(?i)(charset\s*=\s*["']?)(?!utf-8)[\w-]+""", r"\1utf-8", token.raw)
        else:
            continue
        edits.append((token.start, token.start + len(token.raw), raw))
    return fill_fragment(spliced(text, edits), filler)


def fill_fragment(text: str, filler: Filler, first_line: int = 1) -> str:
    text = fill_attributes(text, filler, first_line)
    line_of = line_finder(text)
    blocks = list(_blocks(text))
    entries = [Entry(line_of(start) + first_line - 1, [phrase]) for start, _, phrase in blocks]
    edits = []
    for (start, end, phrase), filled in zip(blocks, filler.fill(entries, prose=True), strict=True):
        if filled and not is_same(filled.phrases[0], phrase):
            edits.append((start, end, _written(filled.phrases[0], text[start:end])))
    return spliced(text, edits)


def fill_attributes(text: str, filler: Filler, first_line: int = 1) -> str:
    line_of = line_finder(text)
    values = []
    for token, *_ in whole_elements(tokens(text)):
        if token.kind == "start" and not token.opts_out:
            for found in _ATTRIBUTE.finditer(token.raw):
                raw = found[2][1:-1] if found[2][0] in "\"'" else found[2]
                if _holds_text(token, found[1].lower()) and has_words(phrase := _phrase(raw)):
                    values.append((token.start + found.start(2), found[2], phrase))
    entries = [Entry(line_of(start) + first_line - 1, [phrase]) for start, _, phrase in values]
    edits: list[Edit] = []
    for (start, raw, phrase), filled in zip(values, filler.fill(entries, prose=True), strict=True):
        if filled and not is_same(filled.phrases[0], phrase):
            quote = "'" if raw[0] == "'" else '"'
            value = _written(filled.phrases[0], raw, {quote: html.escape(quote)})
            edits.append((start, start + len(raw), quote + value + quote))
    return spliced(text, edits)


def whole_elements(found: Sequence[Token]) -> Iterator[Sequence[Token]]:
    """Each token alone, but those of an element that must not be translated together."""
    at = 0
    while at < len(found):
        first, end = found[at], at + 1
        waiting = [first.name] if first.is_verbatim and not first.is_void else []
        while waiting and end < len(found):
            token = found[end]
            if token.kind == "start" and waiting == [token.name] and token.name in _UNCLOSED:
                break
            if token.kind == "start" and not token.is_void:
                waiting.append(token.name)
            elif token.kind == "end" and token.name in waiting:
                while waiting.pop() != token.name:
                    pass
            elif token.kind == "end" and first.name in _UNCLOSED | INLINE_TAGS:
                break  # the end of its parent
            end += 1
        yield found[at:end]
        at = end


def code_for(element: Sequence[Token]) -> Code:
    first, raw = element[0], "".join(token.raw for token in element)
    if first.name not in INLINE_TAGS:
        return Code(raw, Role.BOUNDARY)
    if first.is_verbatim or first.is_void:
        return Code(raw)
    return Code(raw, Role.OPEN if first.kind == "start" else Role.CLOSE, first.name)


def _holds_text(token: Token, attribute: str) -> bool:
    if (token.name, attribute) == ("meta", "content"):
        return _TEXT_METAS.fullmatch(token.get("name") or token.get("property")) is not None
    if (token.name, attribute) == ("input", "value"):  # a named button sends its value
        return token.get("type") in ("button", "submit", "reset") and not token.get("name")
    return attribute in _TEXT_ATTRIBUTES and token.name not in ("link", "style")


def _blocks(text: str) -> Iterator[tuple[int, int, Phrase]]:
    """Each run of text and inline tags, without the white space around it."""
    pieces: Phrase = []
    start = 0
    for element in [*whole_elements(tokens(text)), [Token(len(text), "", "other")]]:
        if element[0].kind == "text":
            pieces += _phrase(element[0].raw)
        elif (code := code_for(element)).role is not Role.BOUNDARY:
            pieces.append(code)
        else:
            raw = text[start : element[0].start]
            if has_words(pieces):
                begin = start + len(raw) - len(raw.lstrip(" \t\n\r"))
                yield begin, start + len(raw.rstrip(" \t\n\r")), _trimmed(joined(pieces))
            pieces, start = [], element[0].start + len(code.raw)


def _trimmed(phrase: Phrase) -> Phrase:
    if isinstance(phrase[0], str):
        phrase[0] = phrase[0].lstrip(" ")
    if isinstance(phrase[-1], str):
        phrase[-1] = phrase[-1].rstrip(" ")
    return joined(phrase)


def _phrase(raw: str) -> Phrase:
    """A template's expressions are kept as they are written, unescaped."""
    return joined(
        Code(part, Role.BOUNDARY if part.startswith("{%") else Role.PLACEHOLDER)
        if at % 2
        else html.unescape(re.sub("[ \t\n\r]+", " ", part))
        for at, part in enumerate(_TEMPLATE.split(raw))
    )


def _written(phrase: Phrase, source: str, more: dict[str, str] | None = None) -> str:
    spellings = {html.unescape(one): one for one in _REFERENCE.findall(source)}
    return written(phrase, respelling(spellings, _ESCAPES | (more or {})))
