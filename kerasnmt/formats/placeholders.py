"""What a program reads in a string: its placeholders and tags. They become codes."""

import re

from kerasnmt.formats.phrases import Code, Phrase, Role, joined


def names(spaced: str) -> frozenset[str]:
    return frozenset(spaced.split())


INLINE_TAGS = names(
    "a abbr acronym b bdi bdo big cite code data del dfn em font i img input ins kbd label mark "
    "math nobr q ruby s samp small span strike strong sub sup svg time tt u var wbr"
)
_BLOCK_TAGS = names("br div h1 h2 h3 h4 h5 h6 hr li ol p pre table td th tr ul")

_PRINTF = (
    r"%(?P<position>\d+\$|\([\w.]+\))?[-+#0',]*(?:\d+|\*(?:\d+\$)?)?(?:\.(?:\d+|\*(?:\d+\$)?))?"
    r"(?:(?:hh?|ll?|[Lzjt])?[diouxXeEfFgGaAcspn]|[tT][A-Za-z]|[bBSCmrqvy@]|<PRI\w+>)"
)
_KINDS = (
    r"(?P<statement>\{%.{0,500}?%\}|\{\{[<%#/].{0,500}?\}\})",  # of Jinja, Liquid and Hugo
    r"<(?P<end>/)?(?P<tag>[A-Za-z][\w:.-]*|\d+)(?:\s+[\w:-]+\s*=[^<>]*|\s*/?)>",
    r"\{\{.{0,200}?\}\}\}?|[%#$]?\{(?:[^{}\n]|\{\w*\}){0,200}\}",
    # %%, %#@count@, %NAME%, %PRODUCTNAME and %<name>s
    r"%%|%(?:\d+\$)?#@\w+@|%[A-Za-z]\w+%(?![\w(])|%[A-Z][A-Z_]{2,}\d*|%<\w+>[a-z]",
    rf"(?P<printf>{_PRINTF})|%L?\d+|%[A-Za-z]",
    # $t(key), $(ARG1), $name$, $name, $1, #name# and Vue's @:key
    r"\$t?\([^()\n]{1,200}\)|\$\w+\$|\$[A-Za-z_]\w*|\$\d(?!\d|[.,]\d)|#[A-Za-z]\w*#",
    r"@(?:\.[a-z]+)?:\w+(?:\.\w+)*",
    # Escapes that are still written out, a terminal's colour codes among them
    r"\\(?:033|x1[Bb])\[[\d;]*[A-Za-z]|\\(?:[0-7]{1,3}|x[0-9A-Fa-f]{2}|[abfv]\b)",
)
_PLACEHOLDER = re.compile("|".join(_KINDS), re.ASCII)
_POSITIONAL = re.compile(rf"\{{(?:[:!][^{{}}]*)?\}}|{_PRINTF}")


class Placeholder(Code):
    """A code that is text to its file, and is escaped with the text around it."""


def marked(phrase: Phrase) -> Phrase:
    """The phrase, with a code for each placeholder in its text."""
    pieces: Phrase = []
    for piece in joined(phrase):
        if isinstance(piece, Code):
            pieces.append(piece)
            continue
        done = 0
        for found in _PLACEHOLDER.finditer(piece):
            name = found["tag"] or ""
            pieces += [piece[done : found.start()], Placeholder(found[0], _role(found), name)]
            done = found.end()
        pieces.append(piece[done:])
    return joined(pieces)


def unmarked(phrase: Phrase) -> Phrase:
    return joined(piece.raw if isinstance(piece, Placeholder) else piece for piece in phrase)


def placeholders_of(phrase: Phrase) -> list[str]:
    """As a sorted list, for telling whether two phrases take the same arguments."""
    return sorted(piece.raw for piece in marked(phrase) if isinstance(piece, Code))


def is_positional(code: Code) -> bool:
    """Whether its argument depends on its place, as with `%s` and `{}` but not `%1$s`."""
    found = _POSITIONAL.fullmatch(code.raw if code.shown is None else code.shown)
    return found is not None and not found["position"]


def _role(found: re.Match[str]) -> Role:
    if found["statement"] or (found["tag"] or "").lower() in _BLOCK_TAGS:
        return Role.BOUNDARY
    if not found["tag"] or found[0].endswith("/>"):
        return Role.PLACEHOLDER
    return Role.CLOSE if found["end"] else Role.OPEN
