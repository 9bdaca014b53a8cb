"""HTML pages and fragments."""

import html
import itertools
import re
from collections.abc import Callable, Iterator
from pathlib import Path

from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.documents.verification import Outline, fill_verified
from kerasnmt.formats import templates
from kerasnmt.formats.html import ATTRIBUTE, INLINE_TAGS, RUBY, Node, Token, nodes, tokens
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
from kerasnmt.formats.plurals import locale_of
from kerasnmt.formats.splicing import Edit, line_finder, spliced
from kerasnmt.formats.xml import declaring_utf8
from kerasnmt.text.languages import identify
from kerasnmt.translating.translator import Translator

_TEXT_ATTRIBUTES = ("alt", "title", "placeholder", "aria-label")
_TEXT_METAS = re.compile("(og:|twitter:)?(description|title)")
_REFERENCE = re.compile(r"&#?\w+;")
_ESCAPES = {"&": "&amp;", "<": "&lt;", ">": "&gt;"}
_SPACES = " \t\n\r"


def translate_html(translator: Translator, markup: str) -> str:
    """Translate a page or a fragment that is in memory, whatever language it declares."""
    return fill_verified(fill_fragment, outline, markup, Filler(translator, Path("HTML")))


def fill(text: str, filler: Filler) -> str:
    edits = []
    for token in tokens(text):
        if token.kind == "start" and token.name == "html":
            filler.check_languages(token.get("lang") or token.get("xml:lang"))
        elif token.kind == "start" and token.name == "meta":
            raw = re.sub(r"""(?i)(charset\s*=\s*["']?)(?!utf-8)[\w-]+""", r"\1utf-8", token.raw)
            edits.append((token.start, token.start + len(token.raw), raw))
    return declaring_utf8(fill_fragment(spliced(text, edits), filler))


def outline(text: str, filler: Filler) -> Outline:
    """Each boundary, with the text and the inline tags before it."""
    pieces: Phrase = []
    for node in nodes(text, lambda tag: not (filler.suits(tag) or filler.suits(target=tag))):
        first = node.tokens[0]
        if first.kind == "text" and not node.is_kept:
            pieces += _phrase(first.raw)
            continue
        texts = ((*found.span(2), "") for found in _text_attributes(first))
        code = Code(spliced(node.code.raw, texts), node.code.role)
        if code.role is Role.BOUNDARY:
            yield code.raw, pieces
            pieces = []
        else:
            pieces.append(code)
    yield "", pieces


def fill_fragment(text: str, filler: Filler, first_line: int = 1) -> str:
    line_of = line_finder(text)
    found = _nodes(text, filler)
    blocks = list(_blocks(text, found))
    for node in found:
        first = node.tokens[0]
        if first.kind == "rest" and not node.is_kept:
            reason = "a tag or a comment starts there and never ends"
            filler.leave(line_of(first.start) + first_line - 1, first.raw[:200], reason)
        filler.report.kept += node.is_kept and any(one.kind == "text" for one in node.tokens)
    filler.report.kept += sum(role is Role.BOUNDARY for *_, role in templates.find(text))

    codes = {at: piece for *_, placed in blocks for at, piece in placed.items()}
    edits = []
    for token, raw in _new_tags(found, filler, lambda at: line_of(at) + first_line - 1):
        if token.start in codes:
            codes[token.start].raw = raw + codes[token.start].raw[len(token.raw) :]
        edits.append((token.start, token.start + len(token.raw), raw))
    entries = [Entry(line_of(start) + first_line - 1, [phrase]) for start, _, phrase, _ in blocks]
    rewritten: set[int] = set()
    changes: list[Edit] = []
    for (start, end, phrase, placed), filled in zip(
        blocks, filler.fill(entries, prose=True), strict=True
    ):
        if filled and not is_same(filled.phrases[0], phrase):
            changes.append((start, end, _written(filled.phrases[0], text[start:end])))
            rewritten.update(placed)
    return spliced(text, [*changes, *(edit for edit in edits if edit[0] not in rewritten)])


def fill_tag(raw: str, filler: Filler, line: int) -> str:
    """A start tag with its attributes translated."""
    found = _new_tags(_nodes(raw, filler), filler, lambda _: line)
    return spliced(raw, ((token.start, token.start + len(token.raw), new) for token, new in found))


def _nodes(text: str, filler: Filler) -> list[Node]:
    return list(nodes(text, lambda language: not filler.suits(language)))


def _new_tags(
    found: list[Node], filler: Filler, line_of: Callable[[int], int]
) -> Iterator[tuple[Token, str]]:
    """The start tags that change, and how they are then written."""
    edits: dict[Token, list[Edit]] = {}
    values = []
    for at, node in enumerate(found):
        if (token := node.tokens[0]).kind != "start" or node.keeps_attributes:
            continue
        edits[token] = [] if node.is_kept else list(_language_edits(token, filler))
        if token.name == "option" and not node.is_kept:
            edits[token] += _value_edits(token, (found[to] for to in range(at + 1, len(found))))
        for match in _text_attributes(token):
            raw = token.raw[slice(*match.span(2))]
            if has_words(phrase := _phrase(raw[1:-1] if raw[0] in "\"'" else raw)):
                values.append((token, match.span(2), raw, phrase))
    entries = [Entry(line_of(token.start), [phrase]) for token, *_, phrase in values]
    results = filler.fill(entries, prose=True)
    for (token, span, raw, phrase), filled in zip(values, results, strict=True):
        if filled and not is_same(filled.phrases[0], phrase):
            quote = "'" if raw[0] == "'" else '"'
            value = _written(filled.phrases[0], raw, {quote: html.escape(quote)})
            edits[token].append((*span, quote + value + quote))
    return ((token, spliced(token.raw, own)) for token, own in edits.items() if own)


def _language_edits(token: Token, filler: Filler) -> Iterator[Edit]:
    """`lang` and `dir` follow the text into the target language."""
    locale = locale_of(filler.target)
    direction = locale.text_direction if locale else "ltr"
    new = {name: filler.target.replace("_", "-") for name in ("lang", "xml:lang")}
    new = {name: tag for name, tag in new.items() if identify(token.get(name))}
    if not new and token.name not in ("html", "body"):
        return
    if token.get("dir").lower() in ("ltr", "rtl"):
        new["dir"] = direction
    elif direction == "rtl" and not token.get("dir") and token.name != "body":
        yield _addition(token, "dir", direction)
    for found in ATTRIBUTE.finditer(token.masked):
        if value := new.get(found[1].lower()):
            yield *found.span(2), re.sub("""[^"']+""", value, found[2])


def _value_edits(option: Token, following: Iterator[Node]) -> list[Edit]:
    """An option with no `value` submits its text, which must not change with the language."""
    inner = itertools.takewhile(
        lambda one: one.kind == "text" or one.name in INLINE_TAGS,
        (node.tokens[0] for node in following),
    )
    text = " ".join("".join(one.raw for one in inner if one.kind == "text").split())
    if any("value" in name for name, _ in option.attributes) or not has_words(_phrase(text)):
        return []
    value = written(templates.phrase_of(text), lambda words: words.replace('"', "&quot;"))
    return [_addition(option, "value", value)]


def _addition(token: Token, name: str, value: str) -> Edit:
    end = len(token.raw.removesuffix(">").removesuffix("/"))
    return end, end, f' {name}="{value}"'


def _text_attributes(token: Token) -> Iterator[re.Match[str]]:
    found = ATTRIBUTE.finditer(token.masked) if token.kind == "start" else ()
    return (one for one in found if _holds_text(token, one[1].lower()))


def _holds_text(token: Token, attribute: str) -> bool:
    if (token.name, attribute) == ("meta", "content"):
        return _TEXT_METAS.fullmatch(token.get("name") or token.get("property")) is not None
    if (token.name, attribute) == ("input", "value"):  # a named button sends its value
        return token.get("type") in ("button", "submit", "reset") and not token.get("name")
    if attribute == "label":
        return token.name in ("option", "optgroup", "track")
    return attribute in _TEXT_ATTRIBUTES and token.name not in ("link", "style")


def _blocks(text: str, found: list[Node]) -> Iterator[tuple[int, int, Phrase, dict[int, Code]]]:
    """Each run of text and inline tags without the space around it, and its tags by place."""
    pieces: Phrase = []
    placed: dict[int, Code] = {}
    start = 0
    for node in [*_menus_apart(found), Node([Token(len(text), "", "other")], False, False)]:
        first = node.tokens[0]
        if first.kind == "text" and not node.is_kept:
            pieces += _phrase(first.raw)
        elif (code := node.code).role is not Role.BOUNDARY:
            pieces.append(placed.setdefault(first.start, code))
        else:
            raw = text[start : first.start]
            if has_words(pieces):
                begin = start + len(raw) - len(raw.lstrip(_SPACES))
                yield begin, start + len(raw.rstrip(_SPACES)), _trimmed(joined(pieces)), placed
            pieces, placed, start = [], {}, first.start + len(code.raw)


def _menus_apart(found: list[Node]) -> Iterator[Node]:
    """The space between two links, or between a button and a tag, stays as it is."""
    tags = [(node.tokens[0].kind, node.tokens[0].name) for node in found]
    for at, node in enumerate(found):
        first, around = node.tokens[0], tags[max(0, at - 1) : at + 2 : 2]
        has_button = ("end", "button") in around[:1] or ("start", "button") in around[1:]
        if first.raw.isspace() and (has_button or around == [("end", "a"), ("start", "a")]):
            node = node._replace(tokens=[first._replace(kind="other")])
        yield node


def _trimmed(phrase: Phrase) -> Phrase:
    for at, strip in (0, str.lstrip), (-1, str.rstrip):
        if isinstance(edge := phrase[at], str):
            phrase[at] = strip(edge, " ")
        else:
            edge.raw = strip(edge.raw, _SPACES)
    return joined(phrase)


def _phrase(raw: str) -> Phrase:
    """A template's code is kept as it is written, and a statement keeps the space around it."""
    pieces = templates.phrase_of(raw)
    for at, code in enumerate(pieces):
        if isinstance(code, Code) and code.role is Role.BOUNDARY:
            if at and isinstance(before := pieces[at - 1], str):
                pieces[at - 1] = text = before.rstrip(_SPACES)
                code.raw = before[len(text) :] + code.raw
            if at + 1 < len(pieces) and isinstance(after := pieces[at + 1], str):
                pieces[at + 1] = text = after.lstrip(_SPACES)
                code.raw += after.removesuffix(text)
    return joined(
        html.unescape(re.sub(f"[{_SPACES}]+", " ", RUBY.sub("", one)))
        if isinstance(one, str)
        else one
        for one in pieces
    )


def _written(phrase: Phrase, source: str, more: dict[str, str] | None = None) -> str:
    spellings = {html.unescape(one): one for one in _REFERENCE.findall(source)}
    return written(phrase, respelling(spellings, _ESCAPES | (more or {})))
