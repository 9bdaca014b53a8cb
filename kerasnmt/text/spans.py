"""Spans that must not be translated, and the placeholders that stand in for them."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from kerasnmt.text import mark_rules, number_rules, rules
from kerasnmt.text.normalize import normalize
from kerasnmt.text.portable import portable
from kerasnmt.text.span_rules import PATTERN

PLACEHOLDERS = "".join(map(chr, range(0xE000, 0xE010)))

_TIMES = re.compile(number_rules.READ_TIME)
_ACCELERATOR_MARK = re.compile("[&~_]")
_HIDDEN, _SPACE = re.compile(mark_rules.HIDDEN), re.compile(mark_rules.SPACE)
_WITHOUT_PLACEHOLDERS = dict.fromkeys(map(ord, PLACEHOLDERS))


class Span(NamedTuple):
    """A range of characters that the model does not see, and what the translation gets for it."""

    start: int
    end: int
    text: str
    is_term: bool = False


@functools.cache
def compiled(own: tuple[str, ...] = ()) -> re.Pattern[str]:
    """`PATTERN`, outranked by a user's own patterns."""
    return re.compile(f"{joined(own)}|{PATTERN}" if own else PATTERN)


def joined(own: Sequence[str]) -> str:
    """A user's own patterns as one that every host can run."""
    return "|".join(f"(?:{portable(one)})" for one in own)


def find(pattern: re.Pattern[str] | None, text: str) -> list[Span]:
    matches = pattern.finditer(text) if pattern else ()
    return [Span(*match.span(), match[0]) for match in matches if match[0]]


def mask(text: str, spans: Sequence[Span], marks: Sequence[str]) -> str:
    """Swap each span for its mark. The spans may come in any order."""
    pieces, done = [], 0
    for span, mark in sorted(zip(spans, marks, strict=False)):
        pieces += [text[done : span.start], mark]
        done = span.end
    return "".join(pieces) + text[done:]


def without_times(spans: Sequence[Span], text: str) -> list[Span]:
    times = {at for time in _TIMES.finditer(text) for at in range(*time.span())}
    return [span for span in spans if span.start not in times]


def shared(source: Sequence[Span], target: Sequence[Span]) -> tuple[list[Span], list[Span]]:
    """Pair each occurrence in the source with the next equal one in the target, if there is one."""
    waiting: dict[str, list[Span]] = {}
    for span in reversed(target):
        waiting.setdefault(span.text, []).append(span)
    pairs = [(span, waiting[span.text].pop()) for span in source if waiting.get(span.text)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def protect_pair(source: str, target: str, patterns: Sequence[str] = ()) -> tuple[str, str]:
    """Swap the spans that both sides have for placeholders, numbered in the source's order.

    The source's dates and clock times stay, for the model to read. Accelerators go, as do the
    source's invisible characters and unusual spaces: hosts send none.
    """
    source, target = _without_placeholders(source), _without_placeholders(target)
    pattern = compiled(tuple(patterns))
    found = find(pattern, source)
    if found:
        left, right = shared(without_times(found, source), find(pattern, target))
        source, target = mask(source, left, PLACEHOLDERS), mask(target, right, PLACEHOLDERS)
    if _ACCELERATOR_MARK.search(source) and _ACCELERATOR_MARK.search(target):
        key = rules.compiled(f"{mark_rules.ACCELERATOR_IN_BRACKETS}|{mark_rules.ACCELERATOR}")
        if len(key.findall(source)) == len(key.findall(target)) == 1:
            source, target = key.sub("", source) or source, key.sub("", target) or target
    if not source.isprintable():
        source = normalize(_HIDDEN.sub("", _SPACE.sub(" ", source))) or source
    return source, target


def _without_placeholders(text: str) -> str:
    """A corpus's own private-use characters would teach the model to drop and invent spans."""
    if text.isascii() or max(text) < PLACEHOLDERS[0]:
        return text
    return text.translate(_WITHOUT_PLACEHOLDERS)
