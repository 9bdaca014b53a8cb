"""Taking a phrase through a translator, and checking that its placeholders came back."""

import html
import itertools
import re
from collections.abc import Callable
from typing import NamedTuple

import regex

from kerasnmt.documents import syntax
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
    written,
)
from kerasnmt.text import codes, placeholders
from kerasnmt.text.normalize import normalize

Question = tuple[str | codes.Code, ...]
Ask = Callable[[Question], codes.Phrase]

_GAP = re.compile(r"((?<! ) *(?:[\n\r\t\v\f\x85\u2028\u2029]|  )\s*)")
_NO_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}\ufffc]+")
_FORM = re.compile(rf"\s|{placeholders.TAG}")
_ONE_UNDERSCORE = regex.compile(r"[^_~]*_\p{Ll}[^_~]*|(?:[^_~]* )?_\p{L}[^_~]*")
_LINKS = ("a", "link", "button", "label")
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]")


class Unusable(Exception):
    """A translation must not be written. The message says why."""


class Options(NamedTuple):
    language: str  # of the translation, for its plural forms
    prose: bool = False  # whether only people read the text, so that "%" and "&" mean nothing more
    underscores: bool = False  # whether "ax_is" has an accelerator, and is no name from a program
    flutter: bool = False  # whether Flutter reads its plurals
    in_pieces: bool = False  # whether every code stays in place, and the text goes piece by piece


def carry(phrase: Phrase, ask: Ask, options: Options) -> Phrase:
    """Translate a phrase, with `ask` for each run of text. White space between the runs stays."""
    pieces = _carry(with_choices(phrase, options.language, options.flutter), ask, options)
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
    for piece in _links_apart(syntax.protected(phrase)):
        parts = enumerate(_GAP.split(piece) if isinstance(piece, str) else [piece])
        pieces += [TextCode(str(part), Role.BOUNDARY) if at % 2 else part for at, part in parts]
    result: Phrase = []

    def is_boundary(piece: str | Code) -> bool:
        return isinstance(piece, Code) and (options.in_pieces or piece.role is Role.BOUNDARY)

    for _, group in itertools.groupby(pieces, is_boundary):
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


def _links_apart(phrase: Phrase) -> Phrase:
    """Neighbouring links are a menu and no sentence, unless a sentence lists them."""
    links = _links(phrase)
    edges = [-1, *itertools.chain(*links), len(phrase)]
    gaps = [
        words_of(phrase[end + 1 : start])
        for end, start in zip(edges[::2], edges[1::2], strict=True)
    ]
    is_menu = not has_words(list(gaps))
    cuts = set()
    for number, (start, end) in enumerate(links):
        before, after = gaps[number], gaps[number + 1]
        # A button is part of a sentence only in the middle of one.
        if _name(phrase[start]) == "button" and not (has_words([before]) and has_words([after])):
            cuts |= {start, end + 1}
        if number and (is_menu or not before.strip(" \xa0|·•")):
            cuts |= {links[number - 1][1] + 1, start}
    cut = TextCode("", Role.BOUNDARY)
    return [one for at, piece in enumerate(phrase) for one in [cut] * (at in cuts) + [piece]]


def _links(phrase: Phrase) -> list[tuple[int, int]]:
    """Where each outermost link or button that has words opens and closes."""
    pairs, found, done = partners(phrase), [], -1
    places = {piece: at for at, piece in enumerate(phrase) if isinstance(piece, Code)}
    for code, at in places.items():
        if at > done and code.role is Role.OPEN and code.name in _LINKS and code in pairs:
            done = places[pairs[code]]
            found += [(at, done)] if has_words(phrase[at:done]) else []
    return found


def _name(piece: str | Code) -> str:
    return piece.name if isinstance(piece, Code) else ""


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
    # Where '' stands for an apostrophe, as in Java's messages, a single one starts a quotation.
    apostrophe = "''" if "''" in written(run) and not options.prose else "'"

    def for_model(text: str) -> str:
        return text.replace("_", key).replace(apostrophe, "'")

    def cleaned(text: str) -> str:
        text = _UNWRITABLE.sub(lambda found: found[0] if found[0] in words else " ", text)
        return text.replace(key, "_").replace("'", apostrophe)

    reply = ask(tuple(for_model(one) if isinstance(one, str) else numbered[one] for one in run))
    by_number = {number: code for code, number in numbered.items()}
    target = joined(cleaned(one) if isinstance(one, str) else by_number[one] for one in reply)
    if _is_copy(target, run):
        return run  # a copy keeps even its spaces, and its marks where they were
    if not words_of(target).strip():
        raise Unusable("the model wrote nothing")
    if not (options.prose or re.search("'[{<']", written(run))):
        for at, piece in enumerate(target):  # to ICU, an apostrophe would quote the placeholder
            is_last = at == len(target) - 1
            quoting = "'(?=[{<])" if is_last else r"'(?=[{<]|\Z)"
            target[at] = re.sub(quoting, "’", piece) if isinstance(piece, str) else piece
    check(run, target)
    if len(_links(target)) < len(_links(run)):
        raise Unusable("a link would lose its text")
    if not options.prose and (change := syntax.changed_symbol(words, words_of(target))):
        raise Unusable(change)
    return target


def _is_copy(reply: Phrase, source: Phrase) -> bool:
    """Whether it has the same letters and placeholders in the same order, and no new mark."""

    def text_of(piece: str | Code) -> str:
        return piece if isinstance(piece, str) else "\ufffc" * (piece.role is Role.PLACEHOLDER)

    texts = ("".join(map(text_of, phrase)) for phrase in (reply, source))
    ours, theirs = (_FORM.sub("", normalize(html.unescape(text))) for text in texts)
    return set(ours) <= set(theirs) and _NO_LETTER.sub("", ours) == _NO_LETTER.sub("", theirs)
