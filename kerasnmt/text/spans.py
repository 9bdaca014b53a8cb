"""Spans that must not be translated, and the placeholders that stand in for them.

Exports store `PATTERN`, and hosts run it in Python, Java, Android (ICU) and JavaScript (with the
`u` flag). So it names every character itself: the engines disagree on `\\d`, `\\w`, `\\s`, `\\b`
and `.`. Every repeated group is bounded, since Java matches those by recursion, and an unbounded
run is either anchored by a look-behind or stops at its own opener, which keeps time linear.
"""

import re
from collections.abc import Sequence
from typing import NamedTuple

PLACEHOLDERS = "".join(map(chr, range(0xE000, 0xE010)))

# Latin, Greek and Cyrillic. Chinese is left out because it runs into a span with no space.
_WORD = "A-Za-z0-9_\u00c0-\u052f"
_DIGIT = "[0-9\uff10-\uff19]"
_IN_URL = rf"[{_WORD}.~:/?#@!\$&'*+,;=%\-]"
_URL_TAIL = rf"{_IN_URL}*(?:\({_IN_URL}*\){_IN_URL}*){{0,4}}(?<![.,;:!?'*])"
_PICTURES = (
    "\u00a9\u00ae\u203c\u2049\u2122\u2139\u2190-\u21ff\u2300-\u23ff\u24c2\u25a0-\u27bf\u2934\u2935"
    "\u2b00-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff"
    "\ue000-\uf8ff"  # private use: icon fonts, and the placeholders themselves
)
_EMOJI_JOINERS = "\u200d\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f"

_KINDS = (
    # `code`, ``code``, :role:`code` and `link <address>`_
    r"(?::[A-Za-z][A-Za-z0-9:_\-]{0,32}:)?"
    r"(?:`{2,3}[^`]+(?:`[^`]+){0,8}`{2,3}|(?<![A-Za-z])`[^`]+`_{0,2})",
    # <b>, <a href="...">, </0> and &amp;
    r"</?(?:[A-Za-z][A-Za-z0-9:._\-]*(?: [^<>]*)?|[0-9]{1,3})/?>|&#?[A-Za-z0-9]{2,8};",
    # {{name}}, {name}, ${name}, $name and a written \n
    r"\{\{[^\{\}]{0,80}\}\}|[%#\$]?\{[^\{\}]{0,80}\}|\$[A-Za-z_][A-Za-z0-9_]*|\\[nt]",
    # %s, %2$s, %(name)s, %.2f, %@ and Qt's %1
    r"%(?:[0-9]{1,2}\$|\([A-Za-z0-9_]+\))?[+#,\-]?[0-9]{0,3}(?:\.[0-9]{1,3})?[hlz]{0,2}"
    r"[sdifuxXeEgGcopr@%]|%[0-9]{1,2}(?![0-9])",
    # URLs
    rf"(?<![A-Za-z])(?:[A-Za-z]{{2,16}}://|(?:www|WWW)\.[{_WORD}]){_URL_TAIL}",
    # E-mail addresses, and sites named without a scheme
    rf"(?<![{_WORD}])[{_WORD}][{_WORD}.+\-]{{0,63}}(?:@[{_WORD}\-]+(?:\.[{_WORD}\-]+){{1,8}}"
    rf"|\.(?:com|org|net|edu|gov|io|cn)(?![{_WORD}@])(?:/{_URL_TAIL})?)",
    # Keycaps, and runs of emoji with their modifiers
    f"[0-9#*]\ufe0f?\u20e3|[{_PICTURES}][{_PICTURES}{_EMOJI_JOINERS}]*",
    # Names that hold a digit (H1N1, v2.1), and numbers with their sign, currency and per cent
    rf"(?:(?<![{_WORD}])[A-Za-z]+[0-9][A-Za-z0-9_]*|(?:(?<![{_WORD}\-])[−+\-])?[€£¥\$]?{_DIGIT}+)"
    rf"(?:[.,:/\-]{_DIGIT}+){{0,16}}(?:%(?![sd@0-9]))?",
)
PATTERN = "|".join(_KINDS)
_SPAN = re.compile(PATTERN)
_WITHOUT_PLACEHOLDERS = dict.fromkeys(map(ord, PLACEHOLDERS))


class Span(NamedTuple):
    """A range of characters that the model does not see, and what the translation gets for it."""

    start: int
    end: int
    text: str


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


def shared(source: Sequence[Span], target: Sequence[Span]) -> tuple[list[Span], list[Span]]:
    """Pair each occurrence in the source with the next equal one in the target, if there is one."""
    waiting: dict[str, list[Span]] = {}
    for span in reversed(target):
        waiting.setdefault(span.text, []).append(span)
    pairs = [(span, waiting[span.text].pop()) for span in source if waiting.get(span.text)]
    return [pair[0] for pair in pairs], [pair[1] for pair in pairs]


def protect_pair(source: str, target: str) -> tuple[str, str]:
    """Swap the spans that both sides have for placeholders, numbered in the source's order."""
    source, target = _without_placeholders(source), _without_placeholders(target)
    found = find(_SPAN, source)
    if not found:
        return source, target
    left, right = shared(found, find(_SPAN, target))
    return mask(source, left, PLACEHOLDERS), mask(target, right, PLACEHOLDERS)


def _without_placeholders(text: str) -> str:
    """A corpus's own private-use characters would teach the model to drop and invent spans."""
    if text.isascii() or max(text) < PLACEHOLDERS[0]:
        return text
    return text.translate(_WITHOUT_PLACEHOLDERS)
