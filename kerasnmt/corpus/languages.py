"""Telling whether a header, a file suffix or a tag names the language that the user means."""

import functools
import re
from collections.abc import Sequence
from typing import NamedTuple

import babel
import babel.core

from kerasnmt.corpus.units import Request
from kerasnmt.errors import InputError

# The "r" before a region is Android's spelling: values-zh-rCN.
_TAG = re.compile(r"([a-z]{2,3})(?:[-_+]([a-z]{4}))?(?:[-_+]r?([a-z]{2}|\d{3}))?")
_QUALIFIED = re.compile(r"(.+?)\s*[(（\[](.+)[)）\]]")
_LONGEST_NAME = 40
_CHINESE_NAMES = {
    "mandarin": "zh",
    "简体": "zh-hans",
    "繁体": "zh-hant",
    "繁體": "zh-hant",
    "繁体中文": "zh-hant",
    "汉语": "zh",
    "英文": "en",
    "日文": "ja",
    "韩文": "ko",
    "德文": "de",
    "法文": "fr",
    "俄文": "ru",
}


class Language(NamedTuple):
    code: str
    script: str = ""
    region: str = ""

    @property
    def usual_script(self) -> str:
        """The ISO 15924 code of the script that the language is most often written in."""
        likely = babel.core.get_global("likely_subtags")
        full = likely.get(f"{self.code}_{self.region}") or likely.get(self.code)
        return self.script or (full.split("_")[1] if full else "")


@functools.lru_cache(maxsize=1024)
def identify(label: str) -> Language | None:
    """The language of a code (`zh-CN`, `cmn`) or a name (`German`, `Deutsch`, `德语`), if known."""
    label = label.strip().casefold()
    if len(label) > _LONGEST_NAME:
        return None
    if language := _from_tag(label) or _from_tag(_names().get(label, "")):
        return language
    if qualified := _QUALIFIED.fullmatch(label):  # English (US), Chinese (Simplified), Text (de)
        name, detail = qualified.groups()
        base = identify(name)
        if base is None:
            return _from_tag(detail) if name == "text" else None
        guesses = (f"{detail} {name}", f"{detail}{name}", detail, f"{base.code}-{detail}")
        closer = map(identify, guesses)
        return next((one for one in closer if one and one.code == base.code), base)
    return None


def matches(wanted: str, labels: Sequence[str]) -> list[int]:
    """The positions of the labels that fit best: `zh` fits `zh-CN`, but `zh` itself fits better."""
    ranks = [_rank(wanted, label) for label in labels]
    best = max(ranks, default=0)
    return [index for index, rank in enumerate(ranks) if best and rank == best]


def choose(wanted: str, labels: Sequence[str], where: str) -> int:
    """The position of the one label that names the language."""
    found = matches(wanted, labels)
    if not found:
        listed = ", ".join(label[:40] for label in labels[:30] if label) or "none"
        raise InputError(
            f"{where}: found no language '{wanted}' among: {listed}. Check --source and --target."
        )
    if len(found) > 1:
        rivals = " and ".join(labels[index] for index in found)
        raise InputError(
            f"{where}: '{wanted}' fits {rivals}. Name the one you mean in --source or --target."
        )
    return found[0]


def choose_both(source: str, target: str, labels: Sequence[str], where: str) -> tuple[int, int]:
    first, second = choose(source, labels, where), choose(target, labels, where)
    if first == second:
        raise InputError(
            f"{where}: both '{source}' and '{target}' mean {labels[first]}, among: "
            f"{', '.join(labels)}. Check --source and --target."
        )
    return first, second


def is_reversed(stated: tuple[str, str], request: Request, where: str) -> bool:
    """Whether a bilingual file goes from the target to the source. It may omit a language."""

    def fit(labels: Sequence[str]) -> int:
        codes = request.source, request.target
        ranks = [_rank(code, label) for code, label in zip(codes, labels, strict=True) if label]
        return 1 + sum(ranks) if all(ranks) else 0

    candidates = [stated, request.columns] if len(request.columns) == 2 else [stated]
    for labels in candidates if any(stated) else candidates[::-1]:
        if fit(labels) or fit(labels[::-1]):
            return fit(labels[::-1]) > fit(labels)
    named = " to ".join(label or "unstated" for label in stated)
    raise InputError(
        f"{where}: goes from {named}, not between {request.source} and {request.target}. Check "
        "--source and --target, or, if the file is wrong, give its two languages with --columns."
    )


def _rank(wanted: str, label: str) -> int:
    if wanted.casefold() == label.strip().casefold():
        return 5
    ours, theirs = identify(wanted), identify(label)
    if ours is None or theirs is None or ours.code != theirs.code:
        return 0
    if ours == theirs:
        return 4
    if not (ours.script or ours.region) or not (theirs.script or theirs.region):
        return 1
    if ours.usual_script != theirs.usual_script:
        return 0
    if ours.region and theirs.region:
        return 3 if ours.region == theirs.region else 0
    return 2


def _from_tag(tag: str) -> Language | None:
    parts = _TAG.fullmatch(tag)
    if not parts:
        return None
    code, script, region = parts.groups("")
    code = babel.core.get_global("language_aliases").get(code, code).split("_")[0]
    if parts[1] == "src" or code not in babel.Locale("en").languages:  # CLDR: src is Sardinian
        return None
    if script and script.title() not in babel.Locale("en").scripts:
        return None
    return Language(code, script.title(), region.upper())


@functools.cache
def _names() -> dict[str, str]:
    """Codes by name, as a few widely used languages write the names."""
    names = dict(_CHINESE_NAMES)
    for writer in ("en", "zh", "zh_Hant", "de", "fr", "es", "pt", "it", "ru", "ja", "ko"):
        for code, name in babel.Locale.parse(writer).languages.items():
            names.setdefault(name.casefold(), code.lower())
    return names
