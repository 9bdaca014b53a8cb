"""Taking a phrase through a translator, and checking that its placeholders came back."""

import html
import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

import regex

from kerasnmt.documents.icu import Choice, with_choices
from kerasnmt.formats.phrases import (
    Code,
    Phrase,
    Role,
    TextCode,
    codes_of,
    has_words,
    joined,
    partners,
    placeholders_of,
    words_of,
)
from kerasnmt.text import codes, placeholders
from kerasnmt.text.normalize import normalize

Question = tuple[str | codes.Code, ...]
Ask = Callable[[Question], codes.Phrase]

_GAP = re.compile(r"((?<! ) *(?:[\n\r\t\v\f\x85\u2028\u2029]|  )\s*)")
_NO_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}\ufffc]+")
_FORM = re.compile(rf"\s|{placeholders.TAG}")
_ACCELERATOR = re.compile(r"(?<![&~_])[&~_](?=\w)(?!#?\w+;)")
_ONE_UNDERSCORE = regex.compile(r"[^_~]*_\p{Ll}[^_~]*|(?:[^_~]* )?_\p{L}[^_~]*")
_SYNTAX = "%{}<>\\"
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]")


class Unusable(Exception):
    """A translation must not be written. The message says why."""


class Options(NamedTuple):
    language: str  # of the translation, for its plural forms
    prose: bool = False  # whether only people read the text, so that "%" and "&" mean nothing more
    underscores: bool = False  # whether "ax_is" has an accelerator, and is no name from a program


def carry(phrase: Phrase, ask: Ask, options: Options) -> Phrase:
    """Translate a phrase, with `ask` for each run of text. White space between the runs stays."""
    pieces = _carry(with_choices(phrase, options.language), ask, options)
    return joined(piece.raw if isinstance(piece, TextCode) else piece for piece in pieces)


def check(source: Phrase, target: Phrase) -> None:
    """Refuse a target whose codes differ from the source's, or are in an order that breaks."""
    ours, theirs = placeholders_of(source), placeholders_of(target)
    if sorted(ours) != sorted(theirs) or set(codes_of(source)) != set(codes_of(target)):
        raise Unusable("its placeholders would change")
    if [*filter(placeholders.is_positional, ours)] != [*filter(placeholders.is_positional, theirs)]:
        raise Unusable("its placeholders would change places, and have no numbers")
    if partners(source) != partners(target):
        raise Unusable("its tags would not nest")


def _carry(phrase: Phrase, ask: Ask, options: Options) -> Phrase:
    pieces: Phrase = []
    for piece in phrase:
        parts = enumerate(_GAP.split(piece) if isinstance(piece, str) else [piece])
        pieces += [TextCode(str(part), Role.BOUNDARY) if at % 2 else part for at, part in parts]
    result: Phrase = []
    for _, group in itertools.groupby(pieces, _is_boundary):
        run = joined(group)
        for piece in _translate(run, ask, options) if has_words(run) else run:
            if not isinstance(piece, Choice):
                result.append(piece)
                continue
            result.append(piece.raw)
            for branch in piece.branches:
                inner = _carry(branch.phrase, ask, options)
                result += [f"{branch.before}{branch.key}{branch.after}{{", *inner, "}"]
            result.append(piece.end)
    return result


def _is_boundary(piece: str | Code) -> bool:
    return isinstance(piece, Code) and piece.role is Role.BOUNDARY


def _translate(run: Phrase, ask: Ask, options: Options) -> Phrase:
    paired = partners(run)
    numbered: dict[Code, codes.Code] = {}
    for number, code in enumerate(codes_of(run)):
        if code not in paired:
            is_half = code.role is not Role.PLACEHOLDER
            numbered[code] = codes.Code("boundary" if is_half else "span", number)
        elif code.role is Role.OPEN:
            numbered[code] = codes.Code("open", number)
            numbered[paired[code]] = codes.Code("close", number)
    words = words_of(run)
    # A translator takes a tilde for an accelerator wherever it stands.
    key = "~" if options.underscores and _ONE_UNDERSCORE.fullmatch(words.strip()) else "_"
    reply = ask(tuple(p.replace("_", key) if isinstance(p, str) else numbered[p] for p in run))

    def cleaned(text: str) -> str:
        text = _UNWRITABLE.sub(lambda found: found[0] if found[0] in words else " ", text)
        return text.replace(key, "_")

    by_number = {number: code for code, number in numbered.items()}
    target = joined(cleaned(one) if isinstance(one, str) else by_number[one] for one in reply)
    if _is_copy(target, run):
        return run  # a copy keeps even its spaces, and its marks where they were
    if not words_of(target).strip():
        raise Unusable("the model wrote nothing")
    if not (options.prose or re.search("'[{<]", words)):
        for at, piece in enumerate(target):  # to ICU, an apostrophe would quote the placeholder
            is_last = at == len(target) - 1
            quoting = "'(?=[{<])" if is_last else r"'(?=[{<]|\Z)"
            target[at] = re.sub(quoting, "’", piece) if isinstance(piece, str) else piece
    check(run, target)
    if not options.prose:
        _check_symbols(words, words_of(target))
    return target


def _is_copy(reply: Phrase, source: Phrase) -> bool:
    """Whether it has the same letters and placeholders in the same order, and no new mark."""

    def text_of(piece: str | Code) -> str:
        return piece if isinstance(piece, str) else "\ufffc" * (piece.role is Role.PLACEHOLDER)

    texts = ("".join(map(text_of, phrase)) for phrase in (reply, source))
    ours, theirs = (_FORM.sub("", normalize(html.unescape(text))) for text in texts)
    return set(ours) <= set(theirs) and _NO_LETTER.sub("", ours) == _NO_LETTER.sub("", theirs)


def _check_symbols(source: str, target: str) -> None:
    for symbol in _SYNTAX:
        if target.count(symbol) > source.count(symbol):
            raise Unusable(f"the model added a {symbol}, which a program may take for markup")
    if any(target.count(symbol) != source.count(symbol) for symbol in "{}"):
        raise Unusable("its braces would change")
    keys = _ACCELERATOR.findall(source)
    if len(keys) < 2 and _ACCELERATOR.findall(target) != keys:
        raise Unusable("its accelerator would change")
