"""ICU's plural and select arguments, whose branches are phrases of their own."""

import re
from dataclasses import dataclass, field, replace

from kerasnmt.errors import InputError
from kerasnmt.formats.phrases import (
    Code,
    Phrase,
    TextCode,
    codes_of,
    joined,
    placeholders_of,
    singly,
    words_of,
)
from kerasnmt.formats.plurals import CATEGORIES, forms_for

_HEAD = re.compile(r"\{\s*[\w.]+\s*,\s*(plural|selectordinal|select)\s*,(?:\s*offset:\s*\d+)?")
_BRANCH = re.compile(r"(\s*)([^\s{}]+)(\s*)\{")
_END = re.compile(r"\s*\}")
_BRACE = re.compile(r"'[{}]+'|[{}]")
_DEEPEST = 16
_DEEPEST_PLURALS = 3  # each multiplies the text inside it by the language's number of forms
# To Flutter these are other names for the categories, and not exact numbers.
_FLUTTER_KEYS = {"=0": "zero", "=1": "one", "=2": "two"}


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


def with_choices(
    phrase: Phrase, language: str, flutter: bool = False, outer: tuple[str, ...] = ()
) -> Phrase:
    """The phrase, with a `Choice` for each argument, which has the language's plural forms.

    `outer` has the kinds of the arguments around it. With no language, the forms stay.
    """
    plurals = len(outer) - outer.count("select")
    if len(outer) > _DEEPEST or plurals > _DEEPEST_PLURALS:
        raise InputError(
            f"is past the limit of {_DEEPEST_PLURALS} plurals, or {_DEEPEST} selects, inside one "
            "another. Split the message."
        )
    if not (outer or _HEAD.search(words_of(phrase))):
        return phrase
    pieces, text = singly(phrase)
    result: Phrase = []

    def add_text(start: int, end: int) -> None:
        result.extend(TextCode("#") if plurals and one == "#" else one for one in pieces[start:end])

    done = 0
    while head := _HEAD.search(text, done):
        at, branches, kind = head.end(), [], head[1]
        while (start := _BRANCH.match(text, at)) and (end := _closing(text, start.end())):
            inner = with_choices(pieces[start.end() : end], language, flutter, (*outer, kind))
            branches.append(Branch(start[1], start[2], start[3], inner))
            at = end + 1
        if not (branches and (closing := _END.match(text, at))):
            break
        if kind != "select":
            branches = _for_language(branches, language, kind == "selectordinal", flutter)
        add_text(done, head.start())
        result.append(Choice(head[0], branches=branches, end=closing[0]))
        done = closing.end()
    add_text(done, len(pieces))
    return joined(result)


def arguments_of(phrase: Phrase) -> set[str]:
    """Its placeholders, and the arguments that choose among branches, at any depth."""

    def collect(pieces: Phrase) -> set[str]:
        found = set(placeholders_of(pieces))
        for choice in (one for one in pieces if isinstance(one, Choice)):
            found = found.union([choice.raw], *(collect(one.phrase) for one in choice.branches))
        return found

    return {"".join(one.split()) for one in collect(with_choices(phrase, ""))}


def _closing(text: str, start: int) -> int | None:
    depth = 1
    for brace in _BRACE.finditer(text, start):
        depth += {"{": 1, "}": -1}.get(brace[0], 0)
        if not depth:
            return brace.start()
    return None


def _for_language(
    branches: list[Branch], language: str, ordinal: bool, flutter: bool
) -> list[Branch]:
    # XLIFF's elements have ids, and a target must have each exactly once.
    if not language or any(type(code) is Code for one in branches for code in codes_of(one.phrase)):
        return branches
    aliases = _FLUTTER_KEYS if flutter else {}
    forms = {aliases.get(branch.key, branch.key): branch for branch in branches}
    chosen = forms_for(language, {key: one.phrase for key, one in forms.items()}, ordinal=ordinal)
    # Flutter takes "zero" for exactly 0 in every language.
    kept = [
        one
        for one in branches
        if one.key not in CATEGORIES[1:] and aliases.get(one.key, one.key) not in chosen
    ]
    return kept + [
        replace(forms.get(key) or replace(forms[source], key=key), phrase=forms[source].phrase)
        for key, source in chosen.items()
    ]
