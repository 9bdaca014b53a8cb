"""Text that may be a program's syntax, though no rule for placeholders knows it."""

import re
from collections import Counter
from collections.abc import Iterator

from kerasnmt.formats.phrases import Phrase, Role, TextCode, joined, words_of, written
from kerasnmt.text import spans

# The translator takes these for punctuation or for Markdown, as they would be in prose.
_CODE = "|".join(
    (
        r"''[^\s']*''|(?<!\w)(?P<fence>[~!§:]){1,3}[A-Za-z0-9_]++(?P=fence){1,3}",
        r"(?P<open>\^\[)|(?P<close>\]\(inflect: ?\w+\))",  # Apple's grammar agreement
        r"(?<!\w)__[A-Za-z0-9]++(?:[_.][A-Za-z0-9]++)*__",
    )
)
_HALVES = {"open": Role.OPEN, "close": Role.CLOSE}
# Symfony and Laravel choose among forms by the numbers before them: {1} one|]1,Inf[ many
_RANGE = re.compile(r"((?:^|\|) ?(?:\{[-\d, ]+\}|[\[\]] ?[-\w*]+ ?, ?[-+\w*]+ ?[\[\]]) ?)")
_SYMBOLS = re.compile(r"\^\[|[\^\[\]|$#@=*`{}]")
_MARKUP = "%<>\\"
_ACCELERATOR = re.compile(r"(?<![&~_])[&~_](?=\w)(?!#?\w+;)")
_DATE_FORMAT = re.compile(
    r"(?=.*(\w)\1)(?:(?:([yYMdDELHhKkmsSaAzZ])\2*+|'[^']*')(?:[ ,./:-]++|$)){2,}"
)
_KEY = re.compile(r"[a-z][\w-]++(?:\.[a-z][\w-]++)+", re.ASCII)


def protected(phrase: Phrase) -> Phrase:
    """The phrase with codes for such words."""
    has_forms = "|" in words_of(phrase)
    pieces: Phrase = []
    for piece in phrase:
        if not isinstance(piece, str):
            pieces.append(piece)
            continue
        for at, part in enumerate(_RANGE.split(piece) if has_forms else [piece]):
            pieces += [TextCode(part, Role.BOUNDARY)] if at % 2 else _with_codes(part)
    return joined(pieces)


def _with_codes(text: str) -> Iterator[str | TextCode]:
    done = 0
    # What the translator protects goes first, since a URL may hold such a word.
    either = f"{spans.PATTERN}|(?P<unknown>{_CODE})"
    for found in re.finditer(either, text) if re.search(_CODE, text) else ():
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
