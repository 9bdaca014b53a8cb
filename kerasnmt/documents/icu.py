"""ICU's plural and select arguments, whose branches are phrases of their own."""

import re
from dataclasses import dataclass, field

from kerasnmt.formats.phrases import Code, Phrase, TextCode, codes_of, joined, singly
from kerasnmt.formats.plurals import CATEGORIES, forms_for

_HEAD = re.compile(r"\{\s*[\w.]+\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?")
_BRANCH = re.compile(r"(\s*)([^\s{}]+)(\s*)\{")
_END = re.compile(r"\s*\}")
_BRACE = re.compile(r"'[{}]+'|[{}]")
_DEEPEST = 16


@dataclass(frozen=True)
class Branch:
    before: str
    key: str
    after: str
    phrase: Phrase


@dataclass(eq=False)
class Choice(Code):
    """A whole argument. `raw` is its head, up to the first branch."""

    branches: list[Branch] = field(default_factory=list)
    end: str = "}"


def with_choices(phrase: Phrase, language: str, depth: int = 0, counts: bool = False) -> Phrase:
    """The phrase, with a `Choice` for each argument, which has the language's plural forms."""
    pieces, text = singly(phrase)
    result: Phrase = []

    def add_text(start: int, end: int) -> None:
        result.extend(TextCode("#") if counts and one == "#" else one for one in pieces[start:end])

    done = 0
    while depth < _DEEPEST and (head := _HEAD.search(text, done)):
        at, branches, kind = head.end(), [], head[1]
        while (start := _BRANCH.match(text, at)) and (end := _closing(text, start.end())):
            inner = with_choices(
                pieces[start.end() : end], language, depth + 1, counts or kind != "select"
            )
            branches.append(Branch(start[1], start[2], start[3], inner))
            at = end + 1
        if not (branches and (closing := _END.match(text, at))):
            break
        if kind != "select":
            branches = _for_language(branches, language, kind == "selectordinal")
        add_text(done, head.start())
        result.append(Choice(head[0], branches=branches, end=closing[0]))
        done = closing.end()
    add_text(done, len(pieces))
    return joined(result)


def _closing(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return brace.start()
    return None


def _for_language(branches: list[Branch], language: str, ordinal: bool) -> list[Branch]:
    forms = {branch.key: branch for branch in branches}
    phrases = {key: branch.phrase for key, branch in forms.items()}
    # XLIFF's elements have ids, and a target must have each exactly once.
    if any(type(code) is Code for phrase in phrases.values() for code in codes_of(phrase)):
        return branches
    chosen = forms_for(language, phrases, ordinal=ordinal)
    # Flutter takes "zero" for exactly 0 in every language.
    kept = [one for one in branches if one.key not in CATEGORIES[1:] and one.key not in chosen]
    return kept + [
        Branch(style.before, key, style.after, phrases[source])
        for key, source in chosen.items()
        for style in [forms.get(key, forms[source])]
    ]
