"""HTML pages and fragments."""

import html
import re
from collections.abc import Iterator
from pathlib import Path

from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.formats.html import Token, code_for, tokens, whole_elements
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
from kerasnmt.formats.splicing import Edit, line_finder, spliced
from kerasnmt.translating.translator import Translator

_ATTRIBUTE = re.compile(r"""\s([^\s"'=<>/]+)\s*=\s*("[^"]*"|'[^']*'|[^\s"'>]+)""")
_TEXT_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_TEXT_METAS = re.compile("(og:|twitter:)?(description|title)")
_REFERENCE = re.compile(r"&#?\w+;")
_TEMPLATE = re.compile(r"(\{\{.{0,500}?\}\}|\{%.{0,500}?%\})", re.DOTALL)
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}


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
