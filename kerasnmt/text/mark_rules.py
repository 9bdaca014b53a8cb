"""What counts as a mark: form around the words, which hosts carry and a model never reads.

Like every rule, these patterns run in Python, Java, Android (ICU) and JavaScript, so they follow
the limits stated in `span_rules`. They may also name Unicode categories. Each sees the line with
what earlier rules took masked: a boundary as line breaks, and any other mark as U+FFFB.
"""

import html.entities
from typing import Any

from kerasnmt.text import placeholders

CASED = r"\p{Lu}\p{Ll}0-9"
END = r"(?![^\x00])"  # engines disagree on "$" before a line separator
HIDDEN = (
    "[\x01-\x08\x0e-\x1f\x7f-\x84\x86-\x9f\u00ad\u034f\u061c\u200b\u200e\u200f\u202a-\u202e"
    "\u2060-\u2069\ufe00-\ufe0f\ufeff\ufff9-\ufffb]"
    # Joiners are spelling in Persian and in Indic scripts.
    "|(?<![\u0600-\u0dff])[\u200c\u200d]"
)
SPACE = "[\x85\u00a0\u1680\u2000-\u200a\u2028\u2029\u202f\u205f\u3000]"
# "&File", "Fi~le", "_File"; an underscore only in a short label, since code has them too.
ACCELERATOR = (
    r"[&~](?<![\p{L}0-9&~/][&~])(?=\p{L})(?![A-Za-z0-9]+;)"
    r"|[&~](?<=\p{L}[&~])(?=\p{Ll})(?![A-Za-z0-9]+[;=])"
    r"|_(?<=^[^_@#]{0,40}_)(?:(?<![\p{L}0-9]_)(?=\p{L})|(?<=\p{Lu}\p{Ll}{0,20}_)(?=\p{Ll}))"
    rf"(?=[^_]{{1,40}}{END})(?![^_]*\p{{L}}\.{END})"
)
ACCELERATOR_IN_BRACKETS = r"[\(（][&~_][A-Za-z0-9][\)）]"

# An ICU message's head, a turn to its next branch, its end, and what a branch must not translate.
_BRANCH = r" ?=?[A-Za-z0-9_\-]{1,40} ?\{"
MESSAGE = (
    rf"(\{{ ?[A-Za-z0-9_]{{1,80}} ?, ?(?:plural|selectordinal|select) ?,(?: ?offset: ?[0-9]+)?"
    rf"{_BRANCH})|(\}}{_BRANCH})|(\}} ?\}})|(#|'[\{{\}}#][^']{{0,80}}')|\{{[^\{{\}}]{{0,80}}\}}"
)

ENTITY = "&(?:#([0-9]{1,5})|#[xX]([0-9A-Fa-f]{1,4})|([A-Za-z]{2,8}));"
# Other entities, such as &amp;, travel as spans.
ENTITIES = {
    name: chr(code)
    for name, code in html.entities.name2codepoint.items()
    if 0xC0 <= code < 0x180 and chr(code).isalpha()
} | {"nbsp": " ", "thinsp": " ", "shy": "", "apos": "'", "rsquo": "’", "#39": "'", "#160": " "}

_ATTRIBUTES = '(?: (?:[^<>"]*"[^<"]*"){0,16}[^<>]*)?'
_TAG = r"[A-Za-z][A-Za-z0-9:._\-]*|[0-9]{1,3}"
_BLOCKS = (
    "p div br hr li ul ol dl dt dd h1 h2 h3 h4 h5 h6 table thead tbody tfoot tr td th caption "
    "blockquote pre section article aside header footer nav main figure figcaption details summary "
    "html head body title form fieldset legend select option button"
)
_INLINE = "a b i u s em strong span font mark small big sub sup del ins q cite abbr label"
_GAP = r"[ \u00a0\u2000-\u200a\u202f\u3000]"
_INDENT = r"[ \u00a0\u2000-\u200f\u3000\ufeff\ufffb]"
_BULLET = (
    r"(?:[\-*+–—]|#{1,6}|>{1,8}|\[[ xX]\]|\(?(?:[0-9]{1,3}|[A-Za-z]|[ivx]{2,4})\)"
    "|[•·‣⁃\u2190-\u21ff\u2460-\u249b\u25a0-\u27bf\U0001f300-\U0001faff]\ufe0f?)"
    f"(?={_GAP})|[•·‣⁃①-⑳]"
    "|[0-9一二三四五六七八九十]{1,3}、|（[0-9一二三四五六七八九十]{1,3}）"
)
_QUOTES = '"“”«»「」『』'


def marks(months: str = "") -> list[dict[str, Any]]:
    """The rules, of which an earlier one outranks a later one.

    Each has a `pattern`, and the `kind` (see `tokens.Kind`) of what that matches. A rule with
    `close` finds pairs, whose first groups must be equal, and its `kind` is that of a mark with no
    partner. The model may not add `reserved` characters to a line that has the rule's marks.
    A `prose` rule becomes `soft` for a model that knows brackets and quotation marks well: inside a
    sentence they are left to it, and it writes the target's own.

    Args:
        months: What follows "3. " when that is a date, and not the number of an item.
    """
    number = r"[0-9]{1,3}(?:\.[0-9]{1,3}){0,4}\." + f"(?={_GAP})"
    item = f"(?:{_BULLET}|{number}" + (f"(?!{_GAP}{months}))" if months else ")")
    code = "(code|kbd|samp|tt|script|style|bpt|ept|ph)"

    def prose(kind: str, opening: str, closing: str, reserved: str) -> dict[str, Any]:
        return _pair(kind, opening, closing, reserved) | {"prose": True}

    return [
        _single("span", rf"<{code}{_ATTRIBUTES}>[^<]*</\1>", "<>&"),
        _single("standalone", r"<!--[^<]*?-->|<[!?][A-Za-z][^<>]*>", "<>&"),
        _single("boundary", placeholders.STATEMENT),
        _single("span", "&(?:amp|lt|gt);", "<>&"),
        _single("boundary", f"</?(?:{_names(_BLOCKS)}){_ATTRIBUTES}/?>", "<>&"),
        # A partner may be on another line, so the order of these must stay.
        _tags("boundary", _names(_INLINE)),
        _tags("standalone", _TAG),
        _single("span", f"<(?:{_TAG}){_ATTRIBUTES}/>", "<>&"),
        _pair(
            "standalone",
            "(?:\x1b\\[(?!(?:0{0,2}|2[2-9]|[34]9)m)[0-9;]{1,32}m){1,8}",
            "(?:\x1b\\[(?:0{0,2}|2[2-9]|[34]9)m){1,8}",
        ),
        _single("span", r"\\[*_\[\]|#`]|&&"),
        _single("boundary", r"\|+", "|"),
        _single(
            "boundary", rf"(?={item})(?<=(?:^|\n){_INDENT}{{0,40}}){item}(?:{_GAP}{item}){{0,7}}"
        ),
        _single("standalone", rf"{ACCELERATOR_IN_BRACKETS}|\[\^[A-Za-z0-9]{{1,20}}\]"),
        _pair(
            "standalone",
            rf"!?\[(?:(?<![{CASED}]\[)|(?=[^\[\]]{{0,200}}\]\())",  # but not that of a[i]
            r"\](?:\([^\(\)]{0,2000}(?:\([^\(\)]{0,200}\)[^\(\)]{0,200}){0,4}\)|\[[^\[\]]{0,80}\])?",
            "[]",
        ),
        _pair(
            "standalone",
            r"\*\*(?<!\*\*\*)(?:(?=[^ *])|(?<![\p{L}0-9.,!?]\*\*)(?=\*[^ *]))",
            r"\*\*(?<=[^ ]\*\*)(?!\*)",
            "*",
        ),
        _pair("standalone", "~~(?=[^ ])", "~~(?<=[^ ]~~)", "~"),
        _single("accelerator", ACCELERATOR, "&~_"),
        _flanked("standalone", "__", "_"),
        _flanked("text", r"\*", "*"),
        _flanked("text", "_", "_"),
        _flanked("span", "&(?:quot|[lrb]dquo|[lr]aquo|#34);", _QUOTES),
        _pair("hidden", "[\u2066-\u2068]", "\u2069"),
        prose(
            "standalone",
            rf"(?<![{CASED}])[„{_QUOTES}](?=[^ ])|(?<![^ \n\ufffb])«",
            rf"(?<=[^ \n])[{_QUOTES}](?![{CASED}])|»(?![{CASED}])",
            "„" + _QUOTES,
        ),
        prose("text", r"(?<![^ \n\ufffb])['‘‚‹›](?=[^ ])", rf"(?<=[^ ])['‘’‹›](?![{CASED}])", ""),
        prose("text", rf"\((?<![{CASED}]\()|（", r"[\)）]", "()（）"),
        prose("text", "[《【]", "[》】]", ""),
        _single("hidden", HIDDEN),
        _single("space", SPACE),
    ]


def _single(kind: str, pattern: str, reserved: str = "") -> dict[str, Any]:
    return {"kind": kind, "pattern": pattern, "reserved": reserved}


def _pair(kind: str, opening: str, closing: str, reserved: str = "") -> dict[str, Any]:
    return _single(kind, opening, reserved) | {"close": closing}


def _tags(kind: str, name: str) -> dict[str, Any]:
    return _pair(kind, f"<({name}){_ATTRIBUTES}(?<!/)>", f"</({name}) ?>", "<>&")


def _flanked(kind: str, mark: str, reserved: str) -> dict[str, Any]:
    return _pair(kind, f"(?<![{CASED}]){mark}(?=[^ ])", f"(?<=[^ ]){mark}(?![{CASED}])", reserved)


def _names(names: str) -> str:
    return "|".join([*names.split(), *names.upper().split()])
