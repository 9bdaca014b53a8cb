"""Taking a phrase through a translator, and checking that all its codes came back."""

import html
import itertools
import re
from collections.abc import Callable, Iterator
from typing import NamedTuple

import regex

from kerasnmt.documents.icu import Choice, with_choices
from kerasnmt.formats.phrases import (
    Code,
    Phrase,
    Role,
    codes_of,
    has_words,
    joined,
    partners,
    words_of,
)
from kerasnmt.formats.placeholders import (
    Placeholder,
    is_positional,
    marked,
    placeholders_of,
    unmarked,
)
from kerasnmt.text.normalize import normalize

Ask = Callable[[str], str]

_GAP = re.compile(r"((?<! ) *(?:[\n\r\t\v\f\x85\u2028\u2029]|  )\s*)")
_STAND_IN = re.compile(r"(</?g\d+>|\{\d+\})")
_NO_LETTER = regex.compile(r"[^\p{L}\p{M}\p{N}]+")
_FORM = re.compile(r"\s|</?g\d+>")
_ACCELERATOR = re.compile(r"(?<![&~_])[&~_](?=\w)(?!#?\w+;)")
_ONE_UNDERSCORE = regex.compile(r"[^_~]*_\p{Ll}[^_~]*|(?:[^_~]* )?_\p{L}[^_~]*")
_SYNTAX = "%{}<>\\"
_UNWRITABLE = re.compile("[\x00-\x1f\x7f\x85\u2028\u2029\ufffe\uffff]")


class Unusable(Exception):
    """A translation must not be written. The message says why."""


class Options(NamedTuple):
    language: str  # of the translation, for its plural forms
    prose: bool = False  # whether only people read the text, so that "%" and "&" are just symbols
    in_pieces: bool = False  # whether every code stays in place, and the text goes bit by bit
    underscores: bool = False  # whether "ax_is" has an accelerator, and is no name from a program


def carry(phrase: Phrase, ask: Ask, options: Options) -> Phrase:
    """Translate a phrase, with `ask` for each run of text. White space between the runs stays."""
    return unmarked(_carry(with_choices(phrase, options.language), ask, options))


def check(source: Phrase, target: Phrase) -> None:
    """Refuse a target whose codes differ from the source's, or are in an order that breaks."""
    ours, theirs = codes_of(source), codes_of(target)
    if sorted(map(id, ours)) != sorted(map(id, theirs)):
        raise Unusable("its placeholders would change")
    # A letter or a symbol next to a placeholder may make another one of it.
    if placeholders_of(unmarked(source)) != placeholders_of(unmarked(target)):
        raise Unusable("its placeholders would change")
    if list(filter(is_positional, ours)) != list(filter(is_positional, theirs)):
        raise Unusable("its placeholders would change places, and have no numbers")
    if partners(ours) != partners(theirs):
        raise Unusable("its tags would not nest")


def _carry(phrase: Phrase, ask: Ask, options: Options) -> Phrase:
    result: Phrase = []
    for run in _runs(marked(phrase), options.in_pieces):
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


def _runs(phrase: Phrase, in_pieces: bool) -> Iterator[Phrase]:
    """The phrase, cut at in_pieces, at line breaks, and at a tag whose partner is beyond one."""
    pieces: Phrase = []
    for piece in phrase:
        if isinstance(piece, Code):
            pieces.append(piece)
        else:
            parts = enumerate(_GAP.split(piece))
            pieces += [Placeholder(part, Role.BOUNDARY) if at % 2 else part for at, part in parts]
    anywhere = partners(pieces)

    def is_boundary(piece: str | Code) -> bool:
        return isinstance(piece, Code) and (in_pieces or piece.role is Role.BOUNDARY)

    for _, group in itertools.groupby(pieces, is_boundary):
        stretch = list(group)
        parted = anywhere.keys() & codes_of(stretch) - partners(stretch).keys()
        parted |= {code for code in codes_of(stretch) if _is_stray(code, anywhere)}
        for _, run in itertools.groupby(stretch, parted.__contains__):
            yield joined(run)


def _is_stray(code: Code, paired: dict[Code, Code]) -> bool:
    """A lone `<name>` in a string is a placeholder, but a file's own lone tag stays in place."""
    is_tag = code.role in (Role.OPEN, Role.CLOSE)
    return is_tag and code not in paired and not isinstance(code, Placeholder)


def _translate(run: Phrase, ask: Ask, options: Options) -> Phrase:
    paired = partners(run)
    stand_ins: dict[Code, str] = {}
    for number, code in enumerate(codes_of(run)):
        if code not in paired:
            stand_ins[code] = f"{{{number}}}"
        elif code.role is Role.OPEN:
            stand_ins[code], stand_ins[paired[code]] = f"<g{number}>", f"</g{number}>"
    text = "".join(piece if isinstance(piece, str) else stand_ins[piece] for piece in run)
    source = text.strip()
    if options.underscores and _ONE_UNDERSCORE.fullmatch(source):
        # A translator takes a tilde for an accelerator wherever it stands.
        reply = ask(source.replace("_", "~")).strip().replace("~", "_")
    else:
        reply = ask(source).strip()
    if _is_copy(reply, source):
        return run  # a copy keeps even its spaces, and its marks where they were
    if not reply:
        raise Unusable("the model wrote nothing")
    reply = _UNWRITABLE.sub(lambda found: found[0] if found[0] in source else " ", reply)
    if not (options.prose or re.search("'[{<]", source)):
        reply = re.sub("'(?=[{<])", "’", reply)  # to ICU, that would quote the placeholder
    before, _, after = text.partition(source)
    codes = {stand_in: code for code, stand_in in stand_ins.items()}
    target = joined(codes.get(part, part) for part in _STAND_IN.split(before + reply + after))
    check(run, target)
    if not options.prose:
        _check_symbols(words_of(run), words_of(target))
    return target


def _is_copy(reply: str, source: str) -> bool:
    """Whether it has the same letters in the same order, and no new mark."""
    ours, theirs = (_FORM.sub("", normalize(html.unescape(text))) for text in (reply, source))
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
