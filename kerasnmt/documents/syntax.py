"""Text that may be a program's syntax, though no rule for placeholders knows it."""

import re
from collections import Counter
from collections.abc import Iterator

from kerasnmt.formats.phrases import Phrase, Role, TextCode, joined, words_of, written
from kerasnmt.text import spans

_NAME = "[A-Za-z0-9_]++"
# Words that are joined to symbols as no prose has them.
_CODE = "|".join(
    (
        rf"(?<![\w:/]):(?![0-9]){_NAME}:?|\^[0-9]|\[\[[^\[\]]*\]\]|''[^\s']*''",
        rf"(?<!\w)(?P<fence>[@#~^=+!§:]){{1,3}}{_NAME}(?P=fence){{1,3}}",
        r"(?P<open>\^\[)|(?P<close>\]\(inflect: ?\w+\))",  # Apple's grammar agreement
        r"(?<!\w)__[A-Za-z0-9]++(?:[_.][A-Za-z0-9]++)*__",
        rf"(?<!\w){_NAME}(?:(?:=|::|->){_NAME})+|(?<![\w-])--[a-z]++(?:-[a-z]++)*",
    )
)
_HALVES = {"open": Role.OPEN, "close": Role.CLOSE}
_IDENTIFIER = r"(?<!\w)[A-Za-z][A-Za-z0-9]*+(?:_++[A-Za-z0-9]++)+"
# Symfony and Laravel choose among forms by the numbers before them: {1} one|]1,Inf[ many
_RANGE = re.compile(r"((?:^|\|) ?(?:\{[-\d, ]+\}|[\[\]] ?[-\w*]+ ?, ?[-+\w*]+ ?[\[\]]) ?)")
_SYMBOLS = re.compile(r"\^\[|[\^\[\]|$#@=*`{}]")
_MARKUP = "%<>\\"
_ACCELERATOR = re.compile(r"(?<![&~_])[&~_](?=\w)(?!#?\w+;)")
_DATE_FORMAT = re.compile(
    r"(?=.*(\w)\1)(?:(?:([yYMdDELHhKkmsSaAzZ])\2*+|'[^']*')(?:[ ,./:-]++|$)){2,}"
)
_KEY = re.compile(r"[a-z][\w-]++(?:\.[a-z][\w-]++)+", re.ASCII)


def protected(phrase: Phrase, underscores: bool) -> Phrase:
    """The phrase with codes for such words. With `underscores`, "ax_is" has an accelerator."""
    has_forms = "|" in words_of(phrase)
    pieces: Phrase = []
    for piece in phrase:
        if not isinstance(piece, str):
            pieces.append(piece)
            continue
        for at, part in enumerate(_RANGE.split(piece) if has_forms else [piece]):
            pieces += [TextCode(part, Role.BOUNDARY)] if at % 2 else _with_codes(part, underscores)
    return joined(pieces)


def _with_codes(text: str, underscores: bool) -> Iterator[str | TextCode]:
    unknown, done = _CODE if underscores else f"{_CODE}|{_IDENTIFIER}", 0
    # What the translator protects goes first, since a URL may hold such a word.
    either = f"{spans.PATTERN}|(?P<unknown>{unknown})"
    for found in re.finditer(either, text) if re.search(unknown, text) else ():
        if found["unknown"]:
            role = next((role for name, role in _HALVES.items() if found[name]), Role.PLACEHOLDER)
            yield from (text[done : found.start()], TextCode(found[0], role))
            done = found.end()
    yield text[done:]


def changed_symbol(source: str, target: str) -> str:
    """Why a program may read the target otherwise than the source, if it may."""
    ours, theirs = Counter(_SYMBOLS.findall(source)), Counter(_SYMBOLS.findall(target))
    added = [symbol for symbol in _MARKUP if target.count(symbol) > source.count(symbol)]
    for symbol in (*added, *(theirs - ours)):
        return f"the model added a {symbol}, which a program may take for markup"
    for symbol in ours - theirs:
        return f"the model dropped a {symbol}, which may be a program's markup"
    keys = _ACCELERATOR.findall(source)
    is_changed = len(keys) < 2 and _ACCELERATOR.findall(target) != keys
    return "its accelerator would change" if is_changed else ""


def why_not_prose(phrase: Phrase) -> str:
    """Empty for any string of a catalog that may be meant for people."""
    if _DATE_FORMAT.fullmatch(text := written(phrase)):
        return "it looks like the format of a date"
    return "it looks like a key or an address, and not like text" if _KEY.fullmatch(text) else ""
