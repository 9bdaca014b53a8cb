"""From a line to its cells: characters, spans and marks.

The Java and JavaScript hosts do the same; tests/vectors/host.json holds all three to it.
"""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Literal

from kerasnmt.info import Info
from kerasnmt.text import spans
from kerasnmt.text.codes import Code
from kerasnmt.text.glossary import Glossary
from kerasnmt.text.rules import Rules, compiled, rules_of
from kerasnmt.text.sentences import sentence_ends

Kind = Literal[
    "text",  # a character, which the model reads
    "space",
    "span",  # the model reads a placeholder
    "lone",  # a mark that stays where it is at a sentence's edge, and is a span inside one
    "open",  # the marks of a pair, which go to the translation of the words between them
    "close",
    "wall",  # a mark that stays where it is, and divides sentences
    "hidden",
    "key",  # the sign before a menu's accelerator
]

_MOST_OPEN = 200
_IN_MESSAGE = {"reserved": "{}#"}
_CODE = {"reserved": "", "kept": True}
_MASKS = {"wall": "\n", "space": " ", "span": "\ufffc", "open": "\ufff9"}
_BLANK = re.compile("[ \ufffb]*")


@dataclass(slots=True, eq=False)
class Cell:
    kind: Kind
    start: int
    end: int
    text: str  # what the model reads for a character, and what the translation gets for the rest
    rule: dict[str, Any] | None = None
    partner: "Cell | None" = None
    # What a mark may pair with, and as which half.
    name: str = ""
    opens: bool = False
    closes: bool = False


@dataclass(frozen=True, slots=True)
class Line:
    text: str
    cells: Sequence[Cell]
    sentence_ends: frozenset[int] = frozenset()
    reserved: str = ""  # characters that would spoil its markup if the model added them


class Reader:
    """Runs a model's rules on lines in normal form."""

    def __init__(self, info: Info, glossary: Glossary | None = None) -> None:
        self.info, self.rules, self._glossary = info, rules_of(info), glossary
        source = info.span_pattern if info.rules else spans.PATTERN
        self.pattern = re.compile(source) if info.placeholders else None

    def read(self, line: str, codes: Mapping[str, Code] | None = None) -> Line:
        """`codes` are the characters that stand for a file's own markup."""
        rules, scan = self.rules, _Scan(line)
        if codes:
            scan.take_codes(codes, movable=bool(self.pattern))
        is_plain = compiled(rules["plain"]).match(line)
        if self.pattern and not is_plain:
            scan.take_messages(rules)
        found = spans.find(self.pattern, scan.view)
        if self._glossary:
            found = self._glossary.apply(scan.view, found)
        scan.protect(found)
        if is_plain:
            return Line(line, scan.cells())

        if self.pattern:
            scan.take_entities(rules)
        used = [rule for rule in rules["marks"] if self._applies(rule) and scan.take_marks(rule)]
        for rule in used:
            if "close" in rule:
                scan.pair(rule)
        cells = scan.cells()
        scan.mask([cell for cell in cells if cell.rule])
        ends = sentence_ends(scan.view, rules) if self.info.split_sentences else ()
        present = (cell.rule for cell in cells if cell.rule and cell.kind != "text")
        reserved = "".join({rule["reserved"] for rule in present})
        return Line(line, cells, frozenset(ends), reserved)

    def _applies(self, rule: dict[str, Any]) -> bool:
        """A model that protects nothing gets every visible character."""
        return bool(self.pattern) or (rule["kind"] in ("space", "hidden") and "close" not in rule)


class _Scan:
    """What has been found in a line so far, and the `view` of it that the next rule gets."""

    def __init__(self, line: str) -> None:
        self._line = self.view = line
        self._marks: dict[int, Cell] = {}
        self._spans: dict[int, Cell] = {}
        self._taken = bytearray(len(line))
        self._in_span = bytearray(len(line) + 1)

    def take_codes(self, codes: Mapping[str, Code], movable: bool) -> None:
        """Half a pair is a boundary, as is every code for a model that has no placeholders."""
        opened: dict[int, Cell] = {}
        for at, char in enumerate(self._line):
            if code := codes.get(char):
                kind: Kind = "span" if movable and code.kind == "span" else "wall"
                cell = self._marks[at] = Cell(kind, at, at + 1, char, _CODE)
                self._taken[at] = 1
                if code.kind == "open" and movable:
                    opened[code.number] = cell
                elif code.kind == "close" and (opening := opened.pop(code.number, None)):
                    opening.kind, opening.partner = "open", cell
                    cell.kind, cell.partner = "close", opening
        self.mask(list(self._marks.values()))

    def take_messages(self, rules: Rules) -> None:
        depth, found = 0, []
        for match in compiled(rules["message"]).finditer(self.view):
            depth += bool(match[1])
            if depth and match.lastindex:
                found.append(self._take("span" if match[4] else "wall", match, _IN_MESSAGE))
                depth -= bool(match[3])
        self.mask(found)

    def protect(self, found: Sequence[spans.Span]) -> None:
        for start, end, text in found:
            if not any(self._taken[start:end]):
                self._spans[start] = Cell("span", start, end, text)
                self._in_span[start + 1 : end] = b"\1" * (end - start - 1)

    def take_entities(self, rules: Rules) -> None:
        found = []
        for match in compiled(rules["entity"]).finditer(self.view):
            code = int(match[1] or "0") or int(match[2] or "0", 16)
            char = rules["entities"].get(match[3] or f"#{code}")
            if char is None and code <= 0xFFFF and chr(code).isalpha():
                char = chr(code)
            if char is not None and self._is_free(match):
                kind: Kind = "space" if char == " " else "text" if char else "hidden"
                found.append(self._take(kind, match, None))
                found[-1].text = char
        self.mask(found)

    def take_marks(self, rule: dict[str, Any]) -> bool:
        found = {}
        for match in compiled(rule["pattern"]).finditer(self.view):
            if self._is_free(match):
                found[match.span()] = self._take(rule["kind"], match, rule)
                found[match.span()].opens = True
        for match in compiled(rule["close"]).finditer(self.view) if "close" in rule else ():
            if self._is_free(match):
                found[match.span()] = self._take(rule["kind"], match, rule)
            if match.span() in found:
                found[match.span()].closes = True
        if found:
            self.mask(list(found.values()), undecided="close" in rule)
        return bool(found)

    def pair(self, rule: dict[str, Any]) -> None:
        """Join the rule's marks, but never across one half of an earlier rule's pair."""
        stack: list[Cell] = []
        for _, cell in sorted(self._marks.items()):
            if cell.kind == "open":
                stack.append(cell)
            elif cell.kind == "close":
                while stack.pop() is not cell.partner:
                    pass
            elif cell.rule is rule:
                at = len(stack) - 1
                while at >= 0 and not stack[at].partner and stack[at].name != cell.name:
                    at -= 1
                if cell.closes and at >= 0 and not stack[at].partner:
                    stack[at].kind, stack[at].partner = "open", cell
                    cell.kind, cell.partner = "close", stack[at]
                    del stack[at:]
                elif cell.opens and len(stack) < _MOST_OPEN:
                    stack.append(cell)

    def cells(self) -> list[Cell]:
        line = self._line
        if not (self._marks or self._spans):
            return [Cell(_kind(char), at, at + 1, char) for at, char in enumerate(line)]
        cells, at = [], 0
        while at < len(line):
            cell = self._marks.get(at) or self._spans.get(at)
            cell = cell or Cell(_kind(line[at]), at, at + 1, line[at])
            other = cell.partner
            if other and other.start > at and _BLANK.fullmatch(self.view, cell.end, other.start):
                cell = Cell("lone", at, other.end, line[at : other.end], cell.rule)  # an empty pair
            cells.append(cell)
            at = cell.end
        return cells

    def mask(self, cells: Sequence[Cell], *, undecided: bool = False) -> None:
        pieces, done = [], 0
        for cell in sorted(cells, key=lambda cell: cell.start):
            char = cell.text if cell.kind == "text" else _MASKS.get(cell.kind, "\ufffb")
            char = "\ufffb" if undecided else char
            pieces += [self.view[done : cell.start], char * (cell.end - cell.start)]
            done = cell.end
        self.view = "".join(pieces) + self.view[done:]

    def _is_free(self, match: Any) -> bool:
        """A mark may cover whole spans, but not a part of one."""
        start, end = match.span()
        return not (self._in_span[start] or self._in_span[end] or any(self._taken[start:end]))

    def _take(self, kind: Kind, match: Any, rule: dict[str, Any] | None) -> Cell:
        start, end = match.span()
        name = (match[1] or "").lower() if match.re.groups else ""
        self._marks[start] = Cell(kind, start, end, self._line[start:end], rule, name=name)
        self._taken[start:end] = b"\1" * (end - start)
        return self._marks[start]


def _kind(char: str) -> Kind:
    return "space" if char == " " else "text"
