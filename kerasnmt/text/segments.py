"""From a line's tokens to the segments that the model translates, one call each."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from kerasnmt.text.normalize import lower, narrow
from kerasnmt.text.rules import compiled
from kerasnmt.text.symbols import is_learned
from kerasnmt.text.tokens import Line, Token, characters

# A sentence somewhat longer than those of training still does better whole than in halves.
_SLACK = 2
_NEVER_CUT_BYTES = 100
_CONTENT = ("text", "span", "stop", "accelerator")
_CLAUSE_END = "[,;:.!?] |[，；：、。！？]"
_PAUSE = "[,;:] |[，；：、]"
_READABLE_TERM = r"[\p{L}\p{M} '’\-]+"


class Lowered(NamedTuple):
    """A word that the model gets in lower case, and how its case returns."""

    start: int
    end: int
    spelling: str
    raised: str


@dataclass(slots=True)
class Segment:
    """A sentence, or a stretch of a long one, without the marks around it."""

    line: Line
    stretch: Sequence[Token]
    follows: bool = False  # whether it was cut from what precedes it
    continues: bool = False  # whether what follows it may belong to its sentence
    remembered: str | None = None  # its translation, if the model's memory has one
    text: str = ""  # what the model reads
    tokens: list[Token] = field(default_factory=list)  # one for each character of `text`
    spans: list[Token] = field(default_factory=list)
    marks: list[Token] = field(default_factory=list)  # that open or close
    accelerator: Token | None = None
    stop: Token | None = None
    lowered: list[Lowered] = field(default_factory=list)

    @property
    def start(self) -> int:
        return self.stretch[0].start

    @property
    def end(self) -> int:
        return self.stretch[-1].end

    @property
    def needs_model(self) -> bool:
        """Spans and punctuation alone are copied. A model that protects nothing gets everything."""
        if self.remembered is not None:
            return False
        return not self.line.info.placeholders or any(map(str.isalpha, self.text))


def split(line: Line) -> list[Segment]:
    """Divide a line at its boundaries and between its sentences, to suit the model."""
    if line.text in line.info.memory:
        return [Segment(line, line.tokens, remembered=line.info.memory[line.text])]
    if line.is_plain:
        return _segments(line, line.tokens, False, False)
    found, begin = [], 0
    for at, token in enumerate(line.tokens):
        is_boundary = token.kind == "boundary"
        if is_boundary or token.start in line.sentence_ends:
            found += _segments(line, line.tokens[begin:at], False, is_boundary)
            begin = at + is_boundary
    return found + _segments(line, line.tokens[begin:], False, False)


def cut(segment: Segment, at: int) -> list[Segment]:
    """Divide a segment before a character of its text."""
    line, stretch = segment.line, segment.stretch
    at = stretch.index(segment.tokens[at])
    first = _segments(line, stretch[:at], segment.follows, True)
    return first + _segments(line, stretch[at:], True, segment.continues)


def middle(text: str) -> int:
    """The clause end nearest the middle, else the word end, else the middle itself.

    The outer fifths do not count: a cut there would leave a scrap, and the rest still too long.
    """
    half, margin = len(text) // 2, len(text) // 5
    for boundary in (_CLAUSE_END, " "):
        ends = (match.end() for match in compiled(boundary).finditer(text))
        if inner := [end for end in ends if margin < end < len(text) - margin]:
            return min(inner, key=lambda end: abs(end - half))
    return half


def end_near(segment: Segment, position: int, *, clauses: bool = True) -> int | None:
    """The nearest stop that may end a sentence after all, else the nearest end of a clause."""
    text = segment.text
    for span in segment.spans:
        if span.text.endswith("."):  # 6 p.m.
            at = segment.tokens.index(span)
            text = f"{text[:at]}.{text[at + 1 :]}"
    for boundary in (segment.line.rules["doubtful_end"], _PAUSE)[: 2 if clauses else 1]:
        if ends := [
            one.end() for one in compiled(boundary).finditer(text) if one.end() < len(text)
        ]:
            return min(ends, key=lambda end: abs(end - position))
    return None


def with_terms_read(segment: Segment) -> tuple[Segment, list[str]]:
    """The segment with its glossary terms as plain words, and their required translations."""
    line = segment.line
    terms = [
        span
        for span in segment.spans
        if span.is_term and compiled(_READABLE_TERM).fullmatch(line.typed(span))
    ]
    if not (terms and segment.needs_model):
        return segment, []
    stretch = [
        char
        for token in segment.stretch
        for char in (characters(line.typed(token), token.start) if token in terms else [token])
    ]
    plain = Segment(line, stretch, segment.follows, segment.continues)
    _strip(plain)
    _lower(plain)
    return plain, [term.text for term in terms]


def _segments(line: Line, tokens: Sequence[Token], follows: bool, continues: bool) -> list[Segment]:
    info = line.info
    if not (stretch := _trimmed(tokens)):
        return []
    segment = Segment(line, stretch, follows, continues)
    segment.remembered = info.memory.get(line.text[segment.start : segment.end])
    _strip(segment)
    if not segment.needs_model:
        return [segment]
    most_bytes = min(info.max_source_bytes, max(_NEVER_CUT_BYTES, _SLACK * info.comfortable_bytes))
    too_long = info.split_sentences and len(segment.text.encode()) > most_bytes
    if (too_long or len(segment.spans) > len(info.placeholders)) and len(segment.text) > 1:
        return cut(segment, middle(segment.text))
    _lower(segment)
    return [segment]


def _trimmed(tokens: Sequence[Token]) -> Sequence[Token]:
    """Without the marks at the edges, except those whose partner is among the words."""
    if tokens and tokens[0].kind in _CONTENT and tokens[-1].kind in _CONTENT:
        return tokens
    content = [at for at, token in enumerate(tokens) if token.kind in _CONTENT]
    if not content:
        return ()
    begin, end = content[0], content[-1] + 1
    first, last = tokens[begin].start, tokens[end - 1].start
    for at in itertools.chain(range(begin), range(end, len(tokens))):
        if (partner := tokens[at].partner) and first < partner.start < last:
            begin, end = min(begin, at), max(end, at + 1)
    return tokens[begin:end]


def _strip(segment: Segment) -> None:
    """Set the marks aside. Every span has a placeholder of its own, counted from the left."""
    if segment.line.is_plain:
        segment.text = segment.line.text[segment.start : segment.end]
        segment.tokens = list(segment.stretch)
        return
    placeholders = segment.line.info.placeholders
    chars: list[str] = []
    previous = ""
    for token in segment.stretch:
        kind, char = token.kind, token.text
        if kind == "text":
            if previous == "close" and char in ".," and chars[-1:] == [" "]:  # « merci ».
                del chars[-1], segment.tokens[-1]
        elif kind == "space":
            char = " " if chars and chars[-1] != " " else ""
        elif kind == "hidden":
            char = ""
        elif kind == "stop":  # a question is still read as one
            known = (mark for mark in "?？!！" if is_learned(mark, segment.line.rules))
            char = next((mark for mark in known if narrow(mark) in narrow(token.text)), "")
            segment.stop = token
        elif token.partner and token.rule:
            if not (token.rule.get("soft") and segment.start <= token.partner.start < segment.end):
                segment.marks.append(token)
                char = ""
        elif kind == "accelerator" and not segment.accelerator:
            segment.accelerator, char = token, ""
        else:
            char = placeholders[len(segment.spans) % len(placeholders)]
            segment.spans.append(token)
            before, after = segment.line.touches(token)  # the model reads and/or as three words
            char = " " * before + char + " " * after
        for one in char:
            chars.append(one)
            segment.tokens.append(token)
        previous = kind
    segment.text = "".join(chars).rstrip(" ")
    del segment.tokens[len(segment.text) :]


def _lower(segment: Segment) -> None:
    rules = segment.line.rules
    for rule in rules["cases"]:
        if not compiled(rule["when"]).search(segment.text):
            continue
        chars = list(segment.text)
        for word in compiled(rule["word"]).finditer(segment.text):
            if rule["raise"] == "word" and word[0] in rules["acronyms"]:
                continue
            start, end = word.span()
            lowered = lower(word[0].replace("I", "ı") if rules["dotless_i"] else word[0])
            chars[start:end] = lowered
            first, last = segment.tokens[start], segment.tokens[end - 1]
            segment.lowered.append(Lowered(first.start, last.end, word[0], rule["raise"]))
            for pair in compiled(rule["sharp_s"]).finditer(lowered) if rule.get("sharp_s") else ():
                chars[start + pair.start() : start + pair.end()] = "ß", ""
        segment.tokens = list(itertools.compress(segment.tokens, chars))
        segment.text = "".join(chars)
