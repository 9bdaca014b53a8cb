"""HTML's tokens, as they were written."""

from collections.abc import Iterator, Sequence
from html.parser import HTMLParser
from typing import NamedTuple

from kerasnmt.formats.phrases import Code, Role
from kerasnmt.formats.splicing import line_starts


def _names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


INLINE_TAGS = _names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd label mark "
    "math nobr q ruby s samp small span strike strong sub sup svg time tt u var wbr"
)
_VERBATIM = _names("code kbd math pre samp script style svg textarea tt var")
_VOID = _names("area base br col embed hr img input link meta source track wbr")
_UNCLOSED = _names("dd dt li option p td th tr")  # the next of the same name may end one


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
