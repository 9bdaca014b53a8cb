"""The text rules, as data that every host runs alike.

They are the library's, so an upgrade improves every model. A model's file adds only what it was
trained with: see `Trained`.
"""

import functools
import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import regex

from kerasnmt.info import Info
from kerasnmt.text import language_rules, mark_rules, number_rules, span_rules, symbol_rules
from kerasnmt.text.languages import language_code

Rules = dict[str, Any]

_WIDE = "\u0e00-\u0eff\u1000-\u109f\u1780-\u17ff\u3040-\u9fff\uf900-\ufaff\U00020000-\U0003ffff"
# A character that makes one word with its like. Those of Chinese are a word each.
IN_WORD = rf"(?![{_WIDE}])[\p{{L}}\p{{M}}\p{{N}}]"
# A word without its punctuation, or one character of Chinese or Japanese.
WORD = rf"(?:{IN_WORD}){{1,200}}|[\p{{L}}\p{{N}}]\p{{M}}*"
# A line that has no mark and one sentence, which saves running the other rules on it.
_PLAIN = (
    r"^(?![^\n]*(?:[^\p{L}]['’\-,，]|['’\-][^\p{L}]|ℹ))\p{L}[\p{L} ,，'’\-]*([.!?。！？])?"
    + mark_rules.END
)
# Release 2 stored all its rules. Its span pattern had the user's own before this.
_FIRST_OF_RELEASE_2 = r"|(?::[A-Za-z][A-Za-z0-9:_\-]{0,32}:)?"
_ACRONYMS_OF_RELEASE_2 = r"_\]\)\(\?!\(\?:([^\)]+)\)"

compiled = functools.cache(regex.compile)


class Trained(NamedTuple):
    """What a model was trained with, which `Info.rules` holds."""

    languages: Sequence[str] = ()  # the source's and the target's codes, however they were named
    own_patterns: str = ""  # a user's spans
    acronyms: Sequence[str] = ()  # words that the model knows in capitals
    reads_brackets: bool = False  # and quotation marks, inside a sentence
    reads_times: bool = False  # the digits of dates and clock times
    symbols: Sequence[str] | None = None  # the runs that it knows; None if they were not counted
    cases: Sequence[Rules] = ()  # for a model of single words, in place of the library's


GENERAL: Rules = {
    "plain": _PLAIN,
    "in_word": IN_WORD,
    "word": WORD,
    "spans": span_rules.PATTERN,
    "spaced_number": span_rules.SPACED_NUMBER,
    "message": mark_rules.MESSAGE,
    "entity": mark_rules.ENTITY,
    "entities": mark_rules.ENTITIES,
    "doubtful_end": language_rules.DOUBTFUL_END,
    "needs_capital": language_rules.NEEDS_CAPITAL,
    "name": symbol_rules.NAME,
    "run": symbol_rules.RUN,
    "stop": symbol_rules.STOP,
    "usual_run": symbol_rules.USUAL,
    "counted": symbol_rules.COUNTED,
    "numeric": number_rules.NUMERIC,
    "number": number_rules.NUMBER,
    "well_formed": number_rules.WELL_FORMED,
    "identifier": number_rules.IDENTIFIER,
    "numerals": number_rules.NUMERALS,
    "quantity_piece": number_rules.QUANTITY_PIECE,
    "layouts": number_rules.LAYOUTS,
    "read_number": number_rules.READ_NUMBER,
    "first_of_release_2": _FIRST_OF_RELEASE_2,
    "acronyms_of_release_2": _ACRONYMS_OF_RELEASE_2,
}
_SEPARATORS = {
    tag: separators for separators, tags in number_rules.SEPARATORS.items() for tag in tags.split()
}


def source_rules(tag: str) -> Rules:
    """The rules that depend on the source language. The `*_rules` modules say what each means."""
    code = tag.partition("-")[0]
    return {
        "marks": mark_rules.marks(language_rules.MONTHS.get(code, "")),
        "sentence_end": language_rules.sentence_end(code),
        "no_end": language_rules.no_end(code),
        "cases": language_rules.cases(code),
        "dotless_i": code in language_rules.DOTLESS_I,
    } | number_rules.source_rules(code)


def target_rules(tag: str) -> Rules:
    code = tag.partition("-")[0]
    return {
        "needs_no_capital": language_rules.needs_no_capital(code),
        "elision": language_rules.elision(code),
        "dotted_i": code in language_rules.DOTLESS_I,
    } | number_rules.target_rules(tag if tag in number_rules.LANGUAGES else code)


def language_tag(label: str) -> str:
    """`de-ch` for `de_CH`, and `de` for `German`."""
    return "-".join([language_code(label), *re.split("[-_]", label.lower())[1:2]])


def rules_of(info: Info) -> Rules:
    """All the rules for a model."""
    trained = _trained(info)
    source, target = trained.languages or map(language_tag, (info.source, info.target))
    rules: Rules = GENERAL | source_rules(source) | target_rules(target)
    rules |= trained._asdict() | {"cases": rules["cases"] if info.lower_capitals else trained.cases}
    for mark in rules["marks"]:
        if trained.reads_brackets and mark.get("prose"):
            mark |= {"soft": True, "reserved": ""}
    if not info.split_sentences:
        rules["stop"] = ""
    if rules["myriads"] == rules["target_myriads"]:
        rules |= {"amount": rules["in_words"], "unconverted": "", "date": ""}
    if rules["date"] and rules["months"]:
        rules["times"] = rules["hours"]
    else:
        rules["date"] = ""

    ours, theirs = (
        _SEPARATORS.get(tag) or _SEPARATORS.get(tag.partition("-")[0], "")
        for tag in (source, target)
    )
    rules["separators"] = ours if theirs and theirs != ours else ""
    rules["target_separators"] = theirs or ".,"
    spaced = rules["spaced_number"] if ours[1:].isspace() else ""
    first = [trained.own_patterns, rules["date"], rules["amount"], spaced]
    rules["spans"] = "|".join(filter(None, [*first, rules["spans"]])) if info.placeholders else ""
    return rules


def _trained(info: Info) -> Trained:
    stored = info.rules
    if "marks" not in stored:
        return Trained(**{name: stored[name] for name in Trained._fields if name in stored})
    cases = stored["cases"]
    acronyms = re.search(_ACRONYMS_OF_RELEASE_2, cases[-1]["word"]) if cases else None
    return Trained(
        own_patterns=info.span_pattern.rpartition(_FIRST_OF_RELEASE_2)[0],
        acronyms=acronyms[1].split("|") if acronyms else (),
        reads_brackets=any(mark.get("soft") for mark in stored["marks"]),
        cases=cases,
    )
