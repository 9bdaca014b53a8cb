"""Markdown, as GitHub reads it."""

import collections
import functools
import itertools
import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Any

import regex
from markdown_it import MarkdownIt
from markdown_it.common.utils import unescapeAll
from markdown_it.token import Token

from kerasnmt.documents import html, markdown_inline
from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.documents.layout import lay_out
from kerasnmt.documents.markdown_inline import Link
from kerasnmt.documents.verification import Outline
from kerasnmt.formats import markdown
from kerasnmt.formats.phrases import Code, Phrase, codes_of, has_words, is_same, written
from kerasnmt.formats.splicing import Edit, line_starts, spliced
from kerasnmt.formats.templates import FRONT_MATTER

# What other tools read at the edges of a paragraph: a task's box, an alert, a container, an id.
_HEAD = re.compile(r"\[[ xX]\] |\[![A-Za-z]+\][+-]?\s*|:::+.*\n?|\[TOC\]$")
_TAIL = re.compile(r"\n[ \t]*:::+\Z|\s?\{[#:.][^{}]*\}\Z")
_TITLE = re.compile(r"""\s(?:"((?:[^"\\]|\\.)*)"|'((?:[^'\\]|\\.)*)')\s*\)\Z""")
# A line that starts with a letter starts no other block.
_SAFE_BREAK = regex.compile(r"(?<=[^\s\\]) (?=\p{L})")
_BLOCK_START = re.compile(r"\A(\d*)([^\w\s\\\[`<!*~&]|(?<=\A)[*~](?=[\s*~]|\Z))")
_NOT_PROSE = ("fence", "code_block", "math_block", "statement", "container_open")


@dataclass
class _Inline:
    """The text of a paragraph, a heading or a cell."""

    start: int
    end: int
    line: int
    content: str
    parent: str  # the tag around it
    indent: str  # what starts its later lines, such as "> "
    phrase: Phrase
    spellings: dict[str, str]


def fill(text: str, filler: Filler) -> str:
    parser, env = markdown.parser(), dict[str, Any]()
    tokens = _parse(text, parser, env)
    if any(token.level >= markdown.DEEPEST - 1 for token in tokens):
        line = max(token.map[0] for token in tokens if token.map) + 1
        raise filler.malformed(line, f"is nested past the limit of {markdown.DEEPEST} blocks.")
    filler.report.kept += sum(token.type in _NOT_PROSE for token in tokens)
    filler.report.kept += FRONT_MATTER.match(text) is not None
    edits = list(_html_edits(text, tokens, filler))
    inlines = list(_inlines(text, tokens, parser, env))
    before = [written(inline.phrase) for inline in inlines]
    _fill_codes(inlines, filler)

    worded = [inline for inline in inlines if has_words(inline.phrase)]

    def accepts(inline: _Inline, phrases: list[Phrase]) -> bool:
        return _write(phrases[0], inline, parser, env) is not None

    entries = [Entry(one.line, [one.phrase], functools.partial(accepts, one)) for one in worded]
    results = dict(zip(map(id, worded), filler.fill(entries, prose=True), strict=True))
    for inline, old in zip(inlines, before, strict=True):
        filled = results.get(id(inline))
        phrase = filled.phrases[0] if filled else inline.phrase
        if written(phrase) != old and (new := _write(phrase, inline, parser, env)):
            edits.append((inline.start, inline.end, _placed(new, inline)))
    return spliced(text, edits)


def outline(text: str, filler: Filler) -> Outline:
    for token in _parse(text, markdown.parser(), {}):
        if token.type == "html_block":
            yield from html.outline(token.content, filler)
        pieces: Phrase = []
        for one in token.children or ():
            if one.type in ("text", "text_special", "softbreak"):
                pieces.append(one.content or " ")
            elif one.type == "html_inline":
                pieces += [Code(str(key)) for key, _ in html.outline(one.content, filler)]
            else:
                detail = one.attrs.get("href") or one.attrs.get("src") or one.content
                pieces.append(Code(f"{one.type} {detail}"))
        yield (token.type, token.level, token.content * (token.type in _NOT_PROSE)), pieces


def _parse(text: str, parser: MarkdownIt, env: dict[str, Any]) -> list[Token]:
    blank = FRONT_MATTER.sub(lambda found: re.sub("[^\n]", " ", found[0]), text)
    return parser.parse(blank, env)


def _html_edits(text: str, tokens: Sequence[Token], filler: Filler) -> Iterator[Edit]:
    starts = [*line_starts(text), len(text)]
    for token in tokens:
        if token.type == "html_block" and token.map:
            start, end = starts[token.map[0]], starts[token.map[1]]
            lines = text[start:end].removesuffix("\n").split("\n")
            inner = token.content.removesuffix("\n").split("\n")
            first, later = (lines[at].removesuffix(inner[at].lstrip()) for at in (0, -1))
            new = html.fill_fragment(token.content, filler, token.map[0] + 1)
            if new != token.content:
                indent = later.removesuffix(inner[-1].removesuffix(inner[-1].lstrip()))
                body = new.strip().replace("\n", "\n" + indent)
                yield start, start + len(text[start:end].rstrip()), first + body


def _inlines(text: str, tokens: Sequence[Token], parser: MarkdownIt, env: Any) -> Iterator[_Inline]:
    starts = [*line_starts(text), len(text) + 1]
    searchable = text.replace("\0", "\ufffd")
    done = 0
    for parent, token in itertools.pairwise(tokens):
        if token.type != "inline" or not token.content or not token.map:
            continue
        is_cell = parent.tag in ("th", "td")
        content = token.content.replace("|", "\\|") if is_cell else token.content
        lines = [line.strip() for line in content.split("\n")]
        first, last = token.map[0], token.map[0] + len(lines) - 1

        def find(line: int, wanted: str) -> int:
            return searchable.rfind(wanted, starts[line], starts[line + 1] - 1)

        if is_cell:
            start = searchable.find(content, max(done, starts[first]))
        else:
            start = find(first, lines[0])
        last_start = find(last, lines[-1]) if last > first else start
        done = end = last_start + len(lines[-1])
        indent = text[starts[first + 1] : find(first + 1, lines[1])] if last > first else ""

        content = token.content
        if parent.tag == "p" and (head := _HEAD.match(content)):
            content = content[head.end() :].lstrip()
            first += head[0].count("\n")
            start = find(first, content.partition("\n")[0].strip())
        if tail := _TAIL.search(content):
            end = text.rindex(tail[0].strip(), start, end)
            end = starts[last] - 1 if "\n" in tail[0] else end - tail[0][0].isspace()
            content = content[: tail.start()]
        if content:
            children = parser.parseInline(content, env)[0].children or []
            phrase, spellings = markdown_inline.read(children)
            yield _Inline(start, end, first + 1, content, parent.tag, indent, phrase, spellings)


def _fill_codes(inlines: Sequence[_Inline], filler: Filler) -> None:
    """Translate the texts inside codes: images' descriptions, titles, and HTML's attributes."""
    texts: list[tuple[Code, int, int, str, Entry]] = []
    for inline in inlines:
        for code in codes_of(inline.phrase):
            if not isinstance(code, Link):
                if re.match(r"<\w+\s", code.raw):
                    code.raw = html.fill_tag(code.raw, filler, inline.line)
                continue
            places = []  # the later first, so that the other stays where it is
            if title := _TITLE.search(code.raw):
                places.append((*title.span(title.lastindex or 1), "\\\"'&"))
            if code.alt:
                places.append((2, 2 + len(code.alt), "\\[]<&`"))
            for start, end, specials in places:
                phrase: Phrase = [" ".join(unescapeAll(code.raw[start:end]).split())]
                if has_words(phrase):
                    texts.append((code, start, end, specials, Entry(inline.line, [phrase])))
    results = filler.fill([entry for *_, entry in texts], prose=True)
    for (code, start, end, specials, entry), filled in zip(texts, results, strict=True):
        if filled and not is_same(filled.phrases[0], entry.phrases[0]):
            new = written(filled.phrases[0]).translate({ord(one): "\\" + one for one in specials})
            code.raw = code.raw[:start] + new + code.raw[end:]


def _write(phrase: Phrase, inline: _Inline, parser: MarkdownIt, env: Any) -> str | None:
    """Markdown that reads back as this very phrase, if there is any."""
    if is_same(phrase, inline.phrase) and not any(map(_may_change, codes_of(phrase))):
        return inline.content
    widths = [len(line) for line in inline.content.split("\n")]
    is_wrapped = len(widths) > 1 and "\n" not in written(phrase)
    for pieces in markdown_inline.spellings_of(phrase, inline.spellings):
        lines = lay_out(pieces, widths, _SAFE_BREAK) if is_wrapped else [pieces]
        text = "\n".join(map(written, lines)).strip(" ")
        if inline.parent == "p":
            if not _is_paragraph(text, parser, env):
                text = "\n".join(_BLOCK_START.sub(r"\1\\\2", line) for line in text.split("\n"))
            if not _is_paragraph(text, parser, env):
                continue
        elif ("\n" in text and not is_wrapped) or text.endswith((" #", "\\")):
            continue
        found, _ = markdown_inline.read(parser.parseInline(text, env)[0].children or [])
        if _gist(found) == _gist(phrase):
            return text
    return None


def _may_change(code: Code) -> bool:
    return isinstance(code, Link) or code.raw.startswith("<")


def _is_paragraph(text: str, parser: MarkdownIt, env: Any) -> bool:
    tokens = parser.parse(text, {"references": collections.ChainMap({}, env.get("references", {}))})
    return [token.tag for token in tokens] == ["p", "", "p"] and tokens[1].content == text


def _gist(phrase: Phrase) -> tuple[list[str], str]:
    marks = [code.raw[0] + code.role.name for code in codes_of(phrase) if code.raw[0] not in "hw:"]
    return marks, "".join(written(phrase).split())


def _placed(text: str, inline: _Inline) -> str:
    if inline.parent in ("th", "td"):
        return text.replace("|", "\\|")
    if "  \n" in inline.content:
        text = text.replace("\\\n", "  \n")
    return text.replace("\n", "\n" + inline.indent)
