"""From what the model wrote for a segment to what the user reads, with every span there once."""

import itertools
from collections.abc import Sequence
from dataclasses import dataclass

from kerasnmt.text.normalize import lower, narrow
from kerasnmt.text.rules import compiled
from kerasnmt.text.segments import Segment
from kerasnmt.text.tokens import Line, Token

_WIDE_PUNCTUATION = "，；：、。！？"
_PUNCTUATION = ",;:.!?" + _WIDE_PUNCTUATION
_NARROW_PAUSES, _WIDE_PAUSES = ",;:,", "，；：、"
_FIRST_WIDE = "\u3000"
_FIRST_WORD, _ELIDED_WORD = 24, 8  # as many characters as a rule needs to see


@dataclass(slots=True)
class Written:
    """One character, or one whole span, of a translation, and the marks on each side of it."""

    text: str
    origin: int | None = None  # which character of the model's text; None if the host added it
    span: Token | None = None
    before: str = ""
    after: str = ""

    def is_one_of(self, chars: str) -> bool:
        return not self.span and self.text in chars


def is_finished(segment: Segment, text: str) -> bool:
    """Whether the model's text needs no change, as is usual."""
    line = segment.line
    if len(segment.stretch) != len(segment.text) or segment.stretch[-1].kind != "text":
        return False
    if segment.spans or segment.lowered or segment.follows or segment.continues or line.reserved:
        return False
    if not text.isascii() and any(mark in text for mark in line.info.placeholders):
        return False
    has_odd_space = any(pair in f"{text} " for pair in ("  ", "' ", "’ "))
    return text[:1].isalpha() and not text[0].islower() and not has_odd_space


def is_copy(segment: Segment, text: str) -> bool:
    """Whether the model wrote what it read, so that every mark can stay just where it was."""
    if text != segment.text or any(span.is_term for span in segment.spans):
        return False
    return segment.line.info.lower_capitals or not segment.lowered


def copied(segment: Segment) -> list[Written]:
    """The segment as it was typed, but for its numbers and a glossary's terms."""
    origins = {token: at for at, token in enumerate(segment.tokens) if segment.text[at] != " "}
    return [
        Written(token.text, origins.get(token), token)
        if token.kind == "span"
        else Written(segment.line.typed(token), origins.get(token))
        for token in segment.stretch
    ]


def with_spans(segment: Segment, text: str) -> tuple[list[Written], list[str]]:
    """The translation, empty if the model wrote nothing, and the spans that it dropped."""
    line = segment.line
    owed = dict(zip(line.info.placeholders, segment.spans, strict=False))
    written: list[Written] = []
    for origin, char in enumerate(text):
        if span := owed.pop(char, None):
            if line.touches(span)[0]:
                _drop(written, " ")
            written.append(Written(span.text, origin, span))
        elif char in line.info.placeholders or (char in line.reserved and char not in segment.text):
            if text[origin + 1 : origin + 2] in _PUNCTUATION:
                _drop(written, " ")
        elif not _is_needless(char, written, line):
            written.append(Written(char, origin))
    _drop(written, " ")
    _end_ordinals(written, line)
    _join_elided(written, line)
    if segment.stop:
        _drop(written, _PUNCTUATION + "… \u00a0\u202f")
    elif segment.continues:
        _reopen(written, segment)
    if written:
        for span in owed.values():
            _put_back(written, span, segment)
        _close(written, segment)
    return _kept_apart(written, segment), [span.text for span in owed.values()]


def match_first_capital(written: Sequence[Written], segment: Segment) -> None:
    """Begin with a capital if the source does, but not in the middle of a sentence."""
    line = segment.line
    words = (at for at, one in enumerate(written) if one.origin is not None or one.span)
    first = next((at for at in words if written[at].text[0].isalnum() or written[at].span), None)
    if first is None or not line.info.lower_capitals:
        return
    one = written[first]
    if one.span and not one.span.is_term:
        return
    source = next((token for token in segment.tokens if token.text[0].isalnum()), segment.tokens[0])
    letter = line.text[source.start] if source.is_term else source.text[0]
    both = f"{letter} {''.join(one.text for one in written[first : first + _FIRST_WORD])}"
    if not segment.follows:
        is_word = source.kind == "text" or source.is_term
        if is_word and compiled(line.rules["needs_capital"]).match(both):
            one.text = upper(one.text[0], line) + one.text[1:]
    elif not one.span and (word := compiled(line.rules["needs_no_capital"]).match(both)):
        one.text = one.text if word[1] in segment.text else lower(one.text)


def upper(text: str, line: Line) -> str:
    return (text.replace("i", "İ") if line.rules["dotted_i"] else text).upper()


def between(line: Line, gap: Sequence[Token], left: str, right: str) -> str:
    """What lies between two segments, with or without a space as the target's script wants."""
    texts = [line.typed(token) for token in gap]
    kinds = [token.kind for token in gap]
    if left and right and "boundary" not in kinds:
        # Even in Chinese, "3" and "5" must not become "35". In Thai a space ends a sentence.
        edges = left[-1] + right[0]
        is_thai = any("\u0e00" <= char < "\u1800" for char in edges)
        if not (line.info.target_spaces or edges.isascii() or is_thai):
            texts = [text for text in texts if text != " "]
        elif "space" not in kinds and left[-1] not in "—-":
            texts.insert([*kinds, "open"].index("open"), " ")
    return "".join(texts)


def _is_needless(char: str, written: Sequence[Written], line: Line) -> bool:
    """A space too many, or a full stop after "p.m."."""
    if not written:
        return char == " "
    if span := written[-1].span:
        return char == span.text[-1] == "." or (char == " " and line.touches(span)[1])
    return char == written[-1].text == " "


def _drop(written: list[Written], chars: str) -> None:
    while written and written[-1].is_one_of(chars):
        written.pop()


def _end_ordinals(written: Sequence[Written], line: Line) -> None:
    """Turn "3th" into "3rd"."""
    for at in (at for at, one in enumerate(written) if one.span):
        after = written[at + 1 : at + 4]
        both = f"{written[at].text}\n{_without_spans(after)}"
        fits = (end for pattern, end in line.rules["ordinals"] if compiled(pattern).match(both))
        for one, char in zip(after, next(fits, ""), strict=False):
            one.text = char


def _join_elided(written: list[Written], line: Line) -> None:
    """Turn "l' Afrique" into "l'Afrique"."""
    for at in range(len(written) - 2, 0, -1) if line.rules["elision"] else ():
        if written[at].is_one_of(" "):
            before, after = written[max(at - _ELIDED_WORD, 0) : at], [written[at + 1]]
            both = f"{_without_spans(before)}\n{_without_spans(after)}"
            if compiled(line.rules["elision"]).match(both):
                del written[at]


def _without_spans(written: Sequence[Written]) -> str:
    return "".join(" " if one.span else one.text for one in written)


def _reopen(written: list[Written], segment: Segment) -> None:
    """The model takes every segment for a sentence and closes it, where the source only pauses."""
    last = segment.text[-1]
    if not written or last in ".!?。！？":
        return
    origin = written.pop().origin if written[-1].is_one_of(".。") else None
    _drop(written, " ")
    # A Chinese writer's space is a comma.
    after = segment.line.text[segment.end : segment.end + 2]
    if last >= _FIRST_WIDE and after[:1] == " " and after[1:] >= _FIRST_WIDE and last.isalpha():
        last = ","
    pause = (_NARROW_PAUSES + _WIDE_PAUSES).find(last)
    if pause >= 0 and written and not written[-1].is_one_of(_PUNCTUATION):
        pauses = _WIDE_PAUSES if written[-1].text[-1] >= _FIRST_WIDE else _NARROW_PAUSES
        written.append(Written(pauses[pause % len(pauses)], origin))


def _close(written: list[Written], segment: Segment) -> None:
    """End as the source does, if the model could not read that."""
    if stop := segment.stop:
        text, before = stop.text, segment.line.text[stop.start - 1]
        if before >= _FIRST_WIDE > written[-1].text[-1]:
            text = narrow(text).replace("。", ".").replace("……", "…").replace("——", "—")
        written += [Written(char) for char in (" " if before == " " else "") + text]


def _put_back(written: list[Written], span: Token, segment: Segment) -> None:
    """Insert a dropped span between words, about as far along as it stood in the source."""
    place, length, size = segment.tokens.index(span), len(segment.tokens), len(written)
    inner = (at for at, one in enumerate(written) if _opens_gap(one, at == size - 1))
    at = min([0, *inner, size], key=lambda gap: abs(gap * (length - 1) - place * size))
    inserted = [Written(span.text, span=span)]
    neighbour = written[at - 1].text[-1] if at else written[0].text[0]
    if segment.line.info.target_spaces or neighbour.isascii():
        inserted.insert(0 if at else 1, Written(" "))
    written[at:at] = inserted


def _opens_gap(one: Written, is_last: bool) -> bool:
    return one.is_one_of(" " + (_PUNCTUATION if is_last else _WIDE_PUNCTUATION))


def _kept_apart(written: list[Written], segment: Segment) -> list[Written]:
    """Put a space where a span would otherwise fuse with a digit or another span."""
    spaced = written[:1]
    for left, right in itertools.pairwise(written):
        touching = left.text[-1] + right.text[0]
        if left.span and right.span:
            # In 5 m<sup>2</sup>, a mark comes between them.
            has_mark = any(left.span.end == mark.start for mark in segment.marks)
            fuses = touching.isalnum() and not (has_mark and left.span.end < right.span.start)
        else:
            fuses = bool(left.span or right.span) and touching.isdigit()
        if fuses and touching.isascii():
            spaced.append(Written(" "))
        spaced.append(right)
    return spaced
