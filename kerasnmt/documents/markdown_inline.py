"""From a line of Markdown to a phrase, and back to Markdown that has the same marks."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from markdown_it.token import Token

from kerasnmt.formats import html
from kerasnmt.formats.phrases import Code, Phrase, Role, joined, partners, respelling, written

_ESCAPES = {char: "\\" + char for char in "\\`*_[]<>&~$#!"}
_EMPHASES = ("em", "strong", "s")
# GitHub links these, and CommonMark takes them for text. Then :emoji: and a heading's {#id}.
_BARE = re.compile(
    r"((?:https?://|www\.)[!-;=?-~]*[\w/=#]|(?<!\w):[a-z0-9_+-]{2,}:(?!\w))", re.ASCII
)


@dataclass(eq=False)
class Link(Code):
    """The end of a link, or a whole image. `raw` changes when its own texts are translated."""

    alt: str = ""


def read(tokens: Sequence[Token]) -> tuple[Phrase, dict[str, str]]:
    """The phrase, and the characters that were written as escapes or entities."""
    spellings = {one.content: one.markup for one in tokens if one.type == "text_special"}
    pieces = joined(_pieces(tokens))
    # Raw HTML such as <kbd>Ctrl</kbd> comes as tags with text between them.
    pairs, phrase, at = partners(pieces), [], 0
    while at < len(pieces):
        piece, end = pieces[at], at + 1
        if isinstance(piece, str):
            phrase += [Code(p) if i % 2 else p for i, p in enumerate(_BARE.split(piece))]
        elif piece in pairs and piece.raw[0] == "<" and html.tokens(piece.raw)[0].is_verbatim:
            end = pieces.index(pairs[piece], at) + 1
            phrase.append(Code(written(pieces[at:end], respelling(spellings, {}))))
        else:
            phrase.append(piece)
        at = end
    return joined(phrase), spellings


def _pieces(tokens: Sequence[Token]) -> Iterator[str | Code]:
    rest = iter(tokens)
    for token in rest:
        if token.type in ("text", "text_special"):
            yield token.content
        elif token.type == "softbreak":
            yield " "
        elif token.type == "hardbreak":
            yield Code("\\\n", Role.BOUNDARY)
        elif token.markup == "autolink":
            yield Code(next(one for one in rest if one.type == "link_close").meta["raw"])
        elif token.type == "link_open":
            yield Code("[", Role.OPEN, "link")
        elif token.type == "link_close":
            raw, end = token.meta["raw"], token.meta["label_end"]
            # In [text] and [text][], the text is also the name of the address.
            closing = "]" + raw[: end + 1] if raw[end:] in ("]", "][]") else raw[end:]
            yield Link(closing, Role.CLOSE, "link")
        elif token.type == "image":
            raw, alt = token.meta["raw"], token.content
            yield Link(
                f"![{alt}][{alt}]" if raw.removesuffix("[]") == f"![{alt}]" else raw, alt=alt
            )
        elif token.tag in _EMPHASES:
            yield Code(token.markup, Role.OPEN if token.nesting > 0 else Role.CLOSE, token.type[:2])
        elif token.type == "html_inline":
            tag = html.tokens(token.content)[0]
            opens = tag.is_verbatim and not tag.is_void
            yield (
                Code(tag.raw, Role.OPEN, tag.name)
                if opens
                else html.Node([tag], tag.is_verbatim, False).code
            )
        elif token.type == "template":
            yield Code(token.content, token.meta["role"])
        elif token.type == "footnote_ref":
            yield Code(f"[^{token.meta['label']}]")
        else:
            fence = "$$" if token.type == "math_inline_double" else "$"
            yield Code(token.meta.get("raw") or fence + token.content + fence)


def spellings_of(phrase: Phrase, own: dict[str, str]) -> Iterator[Phrase]:
    """Ways to write a phrase, the plainest first. The pieces are Markdown, and need no escape."""
    for required, spaced in (({}, False), (_ESCAPES, False), (_ESCAPES, True)):
        escape = respelling(own, required)
        pieces = [escape(piece) if isinstance(piece, str) else piece for piece in phrase]
        yield _spaced(pieces) if spaced else pieces


def _spaced(phrase: Phrase) -> Phrase:
    """Emphasis needs no space inside its marks, and may need one outside, as in **注意：** 不要."""
    result: Phrase = []
    for at, piece in enumerate(phrase):
        if isinstance(piece, str):
            before, after = (phrase[at - 1] if at else ""), [*phrase[at + 1 : at + 2], ""][0]
            if _is_emphasis(before, Role.OPEN):
                piece = piece.lstrip()
            elif _is_emphasis(before, Role.CLOSE) and piece[0].isalnum():
                piece = " " + piece
            if _is_emphasis(after, Role.CLOSE):
                piece = piece.rstrip()
            elif _is_emphasis(after, Role.OPEN) and piece[-1:].isalnum():
                piece += " "
        result.append(piece)
    return result


def _is_emphasis(piece: str | Code, role: Role) -> bool:
    return isinstance(piece, Code) and piece.role is role and piece.raw[0] in "*_~"
