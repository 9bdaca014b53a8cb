"""From a line to its tokens: characters, spans and marks."""

import re
from collections.abc import Mapping, Sequence
from typing import Any

from kerasnmt.info import Info
from kerasnmt.text import spans, symbols
from kerasnmt.text.codes import Code
from kerasnmt.text.glossary import Glossary
from kerasnmt.text.numbers import Numbers
from kerasnmt.text.rules import Rules, compiled, rules_of
from kerasnmt.text.sentences import sentence_ends
from kerasnmt.text.tokens import Kind, Line, Token, characters

_MOST_OPEN = 200
_IN_MESSAGE = {"reserved": "{}#"}
_CODE = {"reserved": "", "kept": True}
_MASKS = {"boundary": "\n", "space": " ", "span": "\ufffa", "open": "\ufff9"}
_BLANK = re.compile("[ \ufffb]*")


class Lexer:
    """Runs the rules for a model on lines in normal form."""

    def __init__(self, info: Info, glossary: Glossary | None = None) -> None:
        self.info, self.rules, self._glossary = info, rules_of(info), glossary
        self.pattern = re.compile(self.rules["spans"]) if info.placeholders else None

    def read(self, line: str, codes: Mapping[str, Code] | None = None) -> Line:
        """`codes` are the characters that stand for a file's own markup."""
        rules, scan = self.rules, _Scan(line)
        if codes:
            scan.take_codes(codes, movable=bool(self.pattern))
        plain = compiled(rules["plain"]).match(line)
        is_plain = plain and (not plain[1] or symbols.is_learned(plain[1], rules))
        if self.pattern and not is_plain:
            scan.take_messages(rules)
        # Of all spans, only these can be in a plain line.
        has_spans = not is_plain or rules["own_patterns"] or rules["amount"]
        found, times = self._spans(scan.view) if self.pattern and has_spans else ([], [])
        found = self._glossary.apply(scan.view, found) if self._glossary else found
        scan.protect(found)
        if is_plain:
            return Line(line, scan.tokens(), self.info, rules, is_plain=not found)

        if self.pattern:
            scan.take_entities(rules)
        used = [rule for rule in rules["marks"] if self._applies(rule) and scan.take_marks(rule)]
        for rule in used:
            if "close" in rule:
                scan.pair(rule)
        tokens = scan.tokens()
        scan.mask([token for token in tokens if token.rule])
        ends = set(sentence_ends(scan.view, rules) if self.info.split_sentences else ())
        present = (token.rule for token in tokens if token.rule and token.kind != "text")
        reserved = "".join({rule["reserved"] for rule in present})
        if self.pattern:
            # An entity such as &apos; is read whatever it stands for, as a time is.
            scan.mask([token for token in tokens if token.kind == "span"])
            scan.mask(times)
            entities = (one for one in tokens if one.kind == "text" and one.end - one.start > 1)
            scan.mask([Token("text", one.start, one.end, "a") for one in entities])
            tokens = symbols.carry(tokens, scan.view, ends, rules)
            ends.update(token.end for token in tokens if token.kind == "stop")
        return Line(line, tokens, self.info, rules, frozenset(ends), reserved)

    def _spans(self, view: str) -> tuple[list[spans.Span], list[Token]]:
        """The spans, with numbers as the target writes them, and the times that the model reads."""
        rules, numbers = self.rules, Numbers(view, self.rules)
        found = {span.start: span.end for span in spans.find(self.pattern, view)}
        times = []
        for time in compiled(rules["times"]).finditer(view) if found and rules["times"] else ():
            start, end = time.span()
            inner = [at for at in range(start, end) if at in found]
            if start not in found or found[inner[-1]] > end:
                continue
            if rules["reads_times"] or time[0].isascii():
                for at in inner:
                    del found[at]
                if rules["reads_times"]:
                    times.append(Token("span", start, end, ""))
                else:
                    found[start] = end
        rewritten = (spans.Span(*one, numbers.rewritten(*one)) for one in sorted(found.items()))
        return list(rewritten), times

    def _applies(self, rule: dict[str, Any]) -> bool:
        """A model that protects nothing gets every visible character."""
        return bool(self.pattern) or (rule["kind"] in ("space", "hidden") and "close" not in rule)


class _Scan:
    """What has been found in a line so far, and the `view` of it that the next rule gets."""

    def __init__(self, line: str) -> None:
        self._line = self.view = line
        self._marks: dict[int, Token] = {}
        self._spans: dict[int, Token] = {}
        self._taken = bytearray(len(line))
        self._in_span = bytearray(len(line) + 1)

    def take_codes(self, codes: Mapping[str, Code], movable: bool) -> None:
        """Half a pair is a boundary, as is every code for a model that has no placeholders."""
        opened: dict[int, Token] = {}
        for at, char in enumerate(self._line):
            if code := codes.get(char):
                kind: Kind = "span" if movable and code.kind == "span" else "boundary"
                token = self._marks[at] = Token(kind, at, at + 1, char, _CODE)
                self._taken[at] = 1
                if code.kind == "open" and movable:
                    opened[code.number] = token
                elif code.kind == "close" and (opening := opened.pop(code.number, None)):
                    opening.kind, opening.partner = "open", token
                    token.kind, token.partner = "close", opening
        self.mask(list(self._marks.values()))

    def take_messages(self, rules: Rules) -> None:
        depth, found = 0, []
        for match in compiled(rules["message"]).finditer(self.view):
            depth += bool(match[1])
            if depth and match.lastindex:
                found.append(self._take("span" if match[4] else "boundary", match, _IN_MESSAGE))
                depth -= bool(match[3])
        self.mask(found)

    def protect(self, found: Sequence[spans.Span]) -> None:
        for start, end, text, is_term in found:
            if not any(self._taken[start:end]):
                self._spans[start] = Token("span", start, end, text, is_term=is_term)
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
        stack: list[Token] = []
        for _, token in sorted(self._marks.items()):
            if token.kind == "open":
                stack.append(token)
            elif token.kind == "close":
                while stack.pop() is not token.partner:
                    pass
            elif token.rule is rule:
                at = len(stack) - 1
                while at >= 0 and not stack[at].partner and stack[at].name != token.name:
                    at -= 1
                if token.closes and at >= 0 and not stack[at].partner:
                    stack[at].kind, stack[at].partner = "open", token
                    token.kind, token.partner = "close", stack[at]
                    del stack[at:]
                elif token.opens and len(stack) < _MOST_OPEN:
                    stack.append(token)

    def tokens(self) -> list[Token]:
        line = self._line
        if not (self._marks or self._spans):
            return characters(line)
        tokens, at = [], 0
        while at < len(line):
            token = self._marks.get(at) or self._spans.get(at)
            token = token or Token("space" if line[at] == " " else "text", at, at + 1, line[at])
            other = token.partner
            if other and other.start > at and _BLANK.fullmatch(self.view, token.end, other.start):
                token = Token(
                    "standalone", at, other.end, line[at : other.end], token.rule
                )  # an empty pair
            tokens.append(token)
            at = token.end
        return tokens

    def mask(self, tokens: Sequence[Token], *, undecided: bool = False) -> None:
        pieces, done = [], 0
        for token in sorted(tokens, key=lambda token: token.start):
            char = token.text if token.kind == "text" else _MASKS.get(token.kind, "\ufffb")
            char = "\ufffb" if undecided else char
            pieces += [self.view[done : token.start], char * (token.end - token.start)]
            done = token.end
        self.view = "".join(pieces) + self.view[done:]

    def _is_free(self, match: Any) -> bool:
        """A mark may cover whole spans, but not a part of one."""
        start, end = match.span()
        return not (self._in_span[start] or self._in_span[end] or any(self._taken[start:end]))

    def _take(self, kind: Kind, match: Any, rule: dict[str, Any] | None) -> Token:
        start, end = match.span()
        name = (match[1] or "").lower() if match.re.groups else ""
        self._marks[start] = Token(kind, start, end, self._line[start:end], rule, name=name)
        self._taken[start:end] = b"\1" * (end - start)
        return self._marks[start]
