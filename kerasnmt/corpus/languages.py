"""Telling whether a header, a path or a tag names the language that the user means."""

import functools
from collections.abc import Collection, Iterable, Mapping, Sequence
from typing import TypeVar

from kerasnmt.corpus.hints import check_languages, hint
from kerasnmt.corpus.units import Request
from kerasnmt.errors import InputError, argument
from kerasnmt.text.languages import identify, language_code

T = TypeVar("T")


class OtherLanguagesError(InputError):
    """A file lacks a language that was asked for. In a folder, that only leaves it out."""


def matches(wanted: str, labels: Sequence[str]) -> list[int]:
    """The positions of the labels that fit best: `zh` fits `zh-CN`, but `zh` itself fits better."""
    ranks = [_rank(wanted, label) for label in labels]
    best = max(ranks, default=0)
    return [index for index, rank in enumerate(ranks) if best and rank == best]


def fits(wanted: str, label: str) -> bool:
    return _rank(wanted, label) > 0


def is_english(label: str) -> bool:
    return language_code(label) == "en"


def choose(wanted: str, labels: Sequence[str], where: str) -> int:
    """The position of the one label that names the language."""
    found = matches(wanted, labels)
    if not found:
        listed = ", ".join(label[:40] for label in labels[:30] if label) or "none"
        raise OtherLanguagesError(
            f"{where}: found no language '{wanted}' among: {listed}. {check_languages()}"
        )
    if len(found) > 1:
        rivals = " and ".join(labels[index] for index in found)
        advice = hint(
            f"Name the one you mean in {{}} or {argument('target')}.",
            "source",
            otherwise="Keep only one of them.",
        )
        raise InputError(f"{where}: '{wanted}' fits {rivals}. {advice}")
    return found[0]


def choose_both(source: str, target: str, labels: Sequence[str], where: str) -> tuple[int, int]:
    first, second = choose(source, labels, where), choose(target, labels, where)
    if first == second:
        raise InputError(
            f"{where}: both '{source}' and '{target}' mean {labels[first]}, among: "
            f"{', '.join(labels)}. {check_languages()}"
        )
    return first, second


def spellings(wanted: str, other: str, labels: Iterable[str], where: str) -> set[str]:
    """All the labels that may stand for a language, where each unit or file has its own.

    Tools write `en` in one and `en-US` in the next. Another script is another language, and so is
    a label that fits the `other` language better, as in `pt` to `pt-BR`.
    """
    found = list(dict.fromkeys(labels))
    best = [found[at] for at in matches(wanted, found)]
    if len(scripts := set(map(_script, best))) != 1:
        choose(wanted, found, where)  # raises
    close = {label for label in found if _rank(wanted, label) > _rank(other, label)}
    return {*best, *(label for label in close if _script(label) in scripts)}


class Sides:
    """Picks the source and the target from units that hold any number of languages."""

    def __init__(self, request: Request, labels: Collection[str], where: str) -> None:
        codes = request.source, request.target
        self._wanted = [
            (one, spellings(one, two, labels, where)) for one, two in (codes, codes[::-1])
        ]
        if self._wanted[0][1] & self._wanted[1][1]:
            choose_both(*codes, list(labels), where)

    def pick(self, by_label: Mapping[str, T], where: str) -> list[T | None]:
        picked: list[T | None] = []
        for code, accepted in self._wanted:
            labels = [label for label in by_label if label in accepted]
            picked.append(by_label[labels[choose(code, labels, where)]] if labels else None)
        return picked


def direction(stated: Sequence[str], request: Request) -> int:
    """1 if two labels go from the source to the target, -1 if back, and 0 if neither.

    A label may be empty.
    """

    def fit(labels: Sequence[str]) -> int:
        codes = request.source, request.target
        ranks = [_rank(code, label) for code, label in zip(codes, labels, strict=True) if label]
        return 1 + sum(ranks) if all(ranks) else 0

    forth, back = fit(stated), fit(stated[::-1])
    return -1 if back > forth else 1 if forth else 0


def is_reversed(stated: tuple[str, str], request: Request, where: str) -> bool:
    """Whether a bilingual file goes from the target to the source. It may omit a language."""
    candidates = [stated, request.columns] if len(request.columns) == 2 else [stated]
    for labels in candidates if any(stated) else candidates[::-1]:
        if found := direction(labels, request):
            return found < 0
    named = " to ".join(label or "unstated" for label in stated)
    raise OtherLanguagesError(
        f"{where}: goes from {named}, not between {request.source} and {request.target}. "
        + check_languages()
        + hint(" If the file is wrong, give its two languages with {}.", "columns")
    )


def _script(label: str) -> str:
    language = identify(label)
    return language.usual_script if language else ""


@functools.lru_cache(maxsize=4096)
def _rank(wanted: str, label: str) -> int:
    if wanted.casefold() == label.strip().casefold():
        return 7
    ours, theirs = identify(wanted), identify(label)
    if ours is None or theirs is None or ours.code != theirs.code:
        return 0
    if ours == theirs:
        return 6
    same_variant = ours.variant == theirs.variant
    if not (ours.script or ours.region) or not (theirs.script or theirs.region):
        return 1 + same_variant
    if ours.usual_script != theirs.usual_script:
        return 0
    if ours.region and theirs.region:
        return 4 + same_variant if ours.region == theirs.region else 0
    return 3
