"""Spans that must not be translated, and the placeholders that stand in for them.

Exports store `PATTERN`, and hosts run it in Python, Java, Android (ICU) and JavaScript (with the
`u` flag). So it names every character itself: the engines disagree on `\\d`, `\\w`, `\\s`, `\\b`
and `.`. Every repeated group is bounded, since Java matches those by recursion, and an unbounded
run is either anchored by a look-behind or stops at its own opener, which keeps time linear.
"""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

from kerasnmt.text import mark_rules, placeholders, rules
from kerasnmt.text.normalize import normalize
from kerasnmt.text.portable import portable

PLACEHOLDERS = "".join(map(chr, range(0xE000, 0xE010)))

# Latin, Greek and Cyrillic. Chinese is left out because it runs into a span with no space.
_WORD = "A-Za-z0-9_\u00c0-\u052f\u1e00-\u1fff"
_DIGIT = "[0-9\uff10-\uff19]"
_IN_URL = f"[{_WORD}\u0530-\u0dff" + r".~:/?#@!\$&'*+,;=%\-]"
# Thai, Chinese, Japanese and Korean belong to an address only where they begin a part of it.
_WIDE_PART = "(?<=[/=#_])[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7a3]+"
_URL_TAIL = rf"{_IN_URL}*(?:(?:\({_IN_URL}*\)|{_WIDE_PART}){_IN_URL}*){{0,4}}(?<![.,;:!?'*])"
_ENDINGS = (
    "com|org|net|edu|gov|info|biz|dev|app|xyz|html?|txt|pdf|png|jpe?g|gif|svg|json|xml|csv|zip"
    "|docx?|xlsx?|pptx?|od[tsp]|exe|ya?ml|toml|ini|cfg|log|css|mp[34]|[a-z]{2}"
)
_IN_PATH = rf"[{_WORD}.~+\-]"
_CONVERSION = "[hlzL]{0,2}[sdifuxXeEgGcopr]"
_CURRENCY = "[\\$£¥\u20a0-\u20bf]"
_THIN = "\u00a0\u2009\u202f"
_NUMBER = rf"{_DIGIT}+(?:[.,:/'’–\-]{_DIGIT}+|[{_THIN}][0-9]{{3}}(?![0-9])){{0,16}}"
_UNIT = (
    # A per cent sign, unless it begins a placeholder: "10 %ige" has none, and "10 %s" has one.
    rf"%%?(?![@#*0-9\{{]|<[A-Za-z0-9_]+>[a-z]|\.[0-9]|\([a-z_]+\)[sd]|[A-Z]{{2}}|{_CONVERSION}(?![a-z]))"
    rf"|‰|°[CF]?(?![{_WORD}])|{_CURRENCY}(?![{_WORD}\{{\(])"
    r"|(?:km/h|[kcm]?m[²³]?|[km]?g|ml|ms|[kKMGT]i?B|[kMG]?Hz|kWh?|px|pt|dpi)"
    rf"(?![{_WORD}'’])"
)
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
    # <b>, <a href="...">, </0>, &amp; and a terminal's codes
    f"{placeholders.TAG}|&#?[A-Za-z0-9]{{2,8}};|\x1b\\[[0-9;?]{{0,32}}[A-Za-z]",
    # "$5" is a number.
    rf"(?!\$[0-9](?![0-9]*\$))(?:{placeholders.PATTERN})",
    # URLs
    rf"(?<![A-Za-z])(?:[A-Za-z]{{2,16}}://|(?:www|WWW)\.[{_WORD}]){_URL_TAIL}",
    # E-mail addresses, sites named without a scheme, and files
    rf"(?<![{_WORD}])[{_WORD}][{_WORD}.+/\-]{{0,63}}(?:@[{_WORD}\-]+(?:\.[{_WORD}\-]+){{1,8}}"
    rf"|(?<!\.)\.(?:{_ENDINGS})(?![{_WORD}@])(?:/{_URL_TAIL})?)",
    # /usr/bin, ~/notes, C:\Users and \\server\share
    rf"(?<![{_WORD}/.\)>])(?:(?:~|\.\.?)?/[A-Za-z_.]|[A-Za-z]:[\\/]|\\\\[A-Za-z])"
    rf"{_IN_PATH}*(?:[\\/]{_IN_PATH}*){{0,32}}(?<!\.)",
    # @names, #tags, AT&T, and an ampersand that stands for a word
    rf"(?<![{_WORD}])(?:[@#](?![0-9])[{_WORD}]+(?:[.\-][{_WORD}]+){{0,4}}"
    rf"|(?:[A-Z]{{1,3}}&[A-Z]|&(?= ))(?![{_WORD}]))",
    # Keycaps, and runs of emoji with their modifiers
    f"[0-9#*]\ufe0f?\u20e3|[{_PICTURES}][{_PICTURES}{_EMOJI_JOINERS}]*",
    # Names that hold a digit (H1N1, v2.1), and numbers with their sign, range and unit
    rf"(?<![{_WORD}])[A-Za-z]+[0-9][A-Za-z0-9_]*(?:[.,:/\-]{_DIGIT}+){{0,16}}"
    rf"|(?:(?<![{_WORD}\-])[−+±#\-])?(?:(?:{_CURRENCY}|§)[ {_THIN}]?)?{_NUMBER}"
    rf"(?:[ {_THIN}]?(?:{_UNIT}))?",
)
PATTERN = "|".join(_KINDS)
# Numbers that a model must read, since the other language spells them otherwise: 5月1号 is "May 1",
# 7点半 is "7:30" and "8 p.m." is "20 h".
TIMES = (
    r"(?<![A-Za-z0-9.,:/\-])(?:(?:1[0-2]|0?[1-9]) ?月(?: ?[0-3]?[0-9] ?[日号號])?"
    r"|[0-2]?[0-9] ?[点點](?: ?[0-5]?[0-9](?![0-9]))?"
    r"|[01]?[0-9](?:[:.][0-5][0-9])? ?(?:[ap]\.m\.?|[AP]\.M\.?|[ap]m|[AP]M)(?![A-Za-z0-9]))"
)
_TIMES = re.compile(TIMES)
_KEY_SIGN = re.compile("[&~_]")
_HIDDEN, _SPACE = re.compile(mark_rules.HIDDEN), re.compile(mark_rules.SPACE)
_WITHOUT_PLACEHOLDERS = dict.fromkeys(map(ord, PLACEHOLDERS))


class Span(NamedTuple):
    """A range of characters that the model does not see, and what the translation gets for it."""

    start: int
    end: int
    text: str


@functools.cache
def compiled(own: tuple[str, ...] = ()) -> re.Pattern[str]:
    """`PATTERN`, outranked by a user's own patterns."""
    return re.compile("|".join([*(f"(?:{portable(one)})" for one in own), PATTERN]))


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


def protect_pair(source: str, target: str, patterns: Sequence[str] = ()) -> tuple[str, str]:
    """Swap the spans that both sides have for placeholders, numbered in the source's order.

    The source's `TIMES` stay.
    Accelerators go, as do the source's invisible characters and unusual spaces: hosts send none.
    """
    source, target = _without_placeholders(source), _without_placeholders(target)
    pattern = compiled(tuple(patterns))
    found = find(pattern, source)
    if found:
        read = {at for time in _TIMES.finditer(source) for at in range(*time.span())}
        found = [span for span in found if span.start not in read]
        left, right = shared(found, find(pattern, target))
        source, target = mask(source, left, PLACEHOLDERS), mask(target, right, PLACEHOLDERS)
    if _KEY_SIGN.search(source) and _KEY_SIGN.search(target):
        key = rules.compiled(f"{mark_rules.KEY_IN_BRACKETS}|{mark_rules.KEY}")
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
