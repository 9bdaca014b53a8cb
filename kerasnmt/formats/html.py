"""HTML's tokens as they were written, and which of them are to be translated."""

import collections
import re
from collections.abc import Callable, Iterator, Sequence
from html.parser import HTMLParser
from typing import NamedTuple

from kerasnmt.formats import templates
from kerasnmt.formats.phrases import Code, Role
from kerasnmt.formats.splicing import line_starts, spliced


def _names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


_ICONS = _names("mat-icon md-icon v-icon")  # their text is the name of a picture
_ICON_CLASS = re.compile(r"(?<![\w-])(?:material-(?:icons|symbols)|google-symbols)")
INLINE_TAGS = _ICONS | _names(
    "a abbr acronym b bdi bdo big button cite code data del dfn em font i img input ins kbd label "
    "mark math nobr q s samp small span strike strong sub sup svg time tt u var wbr"
)
_CODE = _ICONS | _names("code kbd math pre samp script style svg textarea tt var")
_VOID = _names("area base br col embed hr img input link meta source track wbr")
# Elements that need no end tag, and the start tags that end them.
_ENDED_BY = {
    **{name: {name} for name in ("li", "tr", "optgroup")},
    **dict.fromkeys(("dd", "dt"), _names("dd dt")),
    **dict.fromkeys(("td", "th"), _names("td th tr")),
    "option": _names("option optgroup"),
    "p": _names("p div ul ol li dl table pre section form blockquote h1 h2 h3 h4 h5 h6 hr"),
}
# Ruby's markup and readings, as in <ruby>食<rt>た</rt></ruby>. No translation can use them.
RUBY = re.compile(r"<r[tp](?:\s[^<>]*)?>[^<]*|</?(?:ruby|r[btp]|rtc)(?:\s[^<>]*)?>", re.IGNORECASE)
ATTRIBUTE = re.compile(
    r"""(?<=[\s"'\ufffc])([^\s"'=<>/\ufffc]++)\s*+=\s*("[^"]*"|'[^']*'|[^\s"'>]+)"""
)
_MASK = "\ufffc"


class Token(NamedTuple):
    start: int
    raw: str
    # "start", "end", "text", "other", or "rest" for all after a tag or comment that never ends
    kind: str
    name: str = ""
    attributes: tuple[tuple[str, str | None], ...] = ()
    masked: str = ""  # `raw` without the templates' code, but as long

    def get(self, name: str) -> str:
        return dict(self.attributes).get(name) or ""

    @property
    def is_void(self) -> bool:
        return self.name in _VOID or self.raw.endswith("/>")

    @property
    def opts_out(self) -> bool:
        return self.get("translate").lower() == "no" or "notranslate" in self.get("class").split()

    @property
    def holds_code(self) -> bool:
        return self.name in _CODE or _ICON_CLASS.search(self.get("class")) is not None

    @property
    def is_verbatim(self) -> bool:
        return self.kind == "start" and (self.holds_code or self.opts_out)


class Node(NamedTuple):
    """One token, or all those of an element that is not to be translated."""

    tokens: Sequence[Token]
    is_kept: bool
    keeps_attributes: bool

    @property
    def code(self) -> Code:
        first, raw = self.tokens[0], "".join(token.raw for token in self.tokens)
        if first.name not in INLINE_TAGS:
            return Code(raw, Role.BOUNDARY)
        if first.is_void or self.is_kept:
            is_whole = first.is_void or (first.kind, self.tokens[-1].name) == ("start", first.name)
            return Code(raw, Role.PLACEHOLDER if is_whole else Role.BOUNDARY)
        return Code(raw, Role.OPEN if first.kind == "start" else Role.CLOSE, first.name)


class _Scope(NamedTuple):
    """What an open element's content inherits."""

    name: str = ""
    is_code: bool = False
    opts_out: bool = False
    is_foreign: bool = False

    @property
    def is_kept(self) -> bool:
        return self.is_code or self.opts_out or self.is_foreign


class _Scanner(HTMLParser):
    def __init__(self) -> None:
        super().__init__()
        self.events: list[tuple[tuple[int, int], Token]] = []

    def note(self, kind: str, name: str = "", attributes: Sequence = ()) -> None:
        self.events.append((self.getpos(), Token(0, "", kind, name, tuple(attributes))))

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        self.note("start", tag, attrs)

    handle_startendtag = handle_starttag

    def handle_endtag(self, tag: str) -> None:
        self.note("end", tag)

    def handle_data(self, data: str) -> None:
        if not self.events or self.events[-1][1].kind != "text":
            self.note("text")

    def handle_comment(self, data: str) -> None:
        self.note("other")

    handle_decl = handle_pi = unknown_decl = handle_comment  # type: ignore[assignment]

    def parse_marked_section(self, i: int, report: bool = True) -> int:
        """Some releases of Python fail an assertion on `<![x`, which is a comment to browsers."""
        return self.parse_bogus_comment(i)


def tokens(text: str) -> list[Token]:
    """A template's code and ruby's markup are part of the text or the tag that they stand in."""
    masks = ((start, end, _mask(text[start:end])) for start, end, _ in templates.find(text))
    masked = RUBY.sub(lambda found: _mask(found[0]), spliced(text, masks))
    scanner = _Scanner()
    # `close` takes quadratic time over unclosed tags. The space ends a text that waits for more.
    scanner.feed(masked + " " * 40)
    scanner.note("rest")
    lines = line_starts(text)
    starts = [lines[line - 1] + column for (line, column), _ in scanner.events]
    return [
        token._replace(start=start, raw=text[start:end], masked=masked[start:end])
        for (_, token), start, end in zip(
            scanner.events, starts, [*starts[1:], len(text)], strict=True
        )
        if start < len(text)
    ]


def nodes(text: str, is_foreign: Callable[[str], bool]) -> Iterator[Node]:
    """`is_foreign` says whether a `lang` is another language than the one to translate."""
    stack, counts = [_Scope()], collections.Counter[str]()
    kept: list[Token] = []
    keeps_attributes = False
    for token in tokens(text):
        while token.kind == "start" and token.name in _ENDED_BY.get(stack[-1].name, ()):
            counts[stack.pop().name] -= 1
        outer = scope = stack[-1]
        if token.kind == "start":
            scope = _inner_scope(outer, token, is_foreign)
            if not token.is_void:
                stack.append(scope)
                counts[token.name] += 1
        elif token.kind == "end" and counts[token.name]:
            while (scope := stack.pop()).name != token.name:
                counts[scope.name] -= 1
            counts[token.name] -= 1
        if kept and not (scope.is_kept and outer.is_kept):
            yield Node(kept, True, keeps_attributes)
            kept = []
        if not kept:
            keeps_attributes = outer.is_code or scope.opts_out or scope.is_foreign
        if scope.is_kept:
            kept.append(token)
        else:
            yield Node([token], False, False)
    if kept:
        yield Node(kept, True, keeps_attributes)


def _inner_scope(outer: _Scope, start: Token, is_foreign: Callable[[str], bool]) -> _Scope:
    opts_in = (dict(start.attributes).get("translate", "no") or "yes").lower() == "yes"
    language = "" if start.name == "html" else start.get("lang") or start.get("xml:lang")
    return _Scope(
        start.name,
        outer.is_code or start.holds_code,
        (outer.opts_out or start.opts_out) and not opts_in,
        is_foreign(language) if language else outer.is_foreign,
    )


def _mask(code: str) -> str:
    return re.sub("[^\n]", _MASK, code)
