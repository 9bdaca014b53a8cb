"""What the labels of a header, or the keys of a record, say about the columns under them."""

import re
from collections import defaultdict
from collections.abc import Callable, Collection, Sequence
from pathlib import PurePosixPath
from typing import NamedTuple

from kerasnmt.corpus.counterparts import labels_in
from kerasnmt.corpus.hints import hint
from kerasnmt.corpus.languages import OtherLanguagesError, choose_both, direction, fits, matches
from kerasnmt.corpus.units import OTHER_LANGUAGES, Request, Unit
from kerasnmt.errors import InputError
from kerasnmt.text.languages import identify

Cells = Sequence[str]
Stated = Callable[[Cells], Sequence[str]]  # the languages that a row gives for its two texts

_LONGEST_LABEL = 60
_NOUN = "texts?|strings?|sentences?|segments?|terms?|phrases?|words?|content|value"
_SOURCE, _TARGET = "source|src|original|input", "target|tgt|trg|translation|translated|output"
_ROLES = (
    re.compile(f"(?:{_SOURCE}) ?({_NOUN})?|text|(?:text|sentence) ?1|原文|源文本|quelltext"),
    re.compile(
        f"(?:{_TARGET}) ?({_NOUN})?|(?:text|sentence) ?2|[译譯]文|翻[译譯]|zieltext|übersetzung"
    ),
)
_LANGUAGE = "(?:lang|language|locale)(?: ?(?:code|id|tag))?"
_ROLE_LANGUAGES = (
    re.compile(f"(?:{_SOURCE}|from) ?{_LANGUAGE}|{_LANGUAGE} ?(?:{_SOURCE}|from|1)|from|sl|源语言"),
    re.compile(f"(?:{_TARGET}|to) ?{_LANGUAGE}|{_LANGUAGE} ?(?:{_TARGET}|to|2)|to|tl|目标语言"),
)
_BOTH_LANGUAGES = re.compile("(?:lang(?:uage)? ?)?(?:pair|direction)|lp|langs|languages")
_ARROW = re.compile(r"\s*(?:-+>|[>→|/,]| to |(?<=[a-z])2(?=[a-z]))\s*")
_AROUND_A_LANGUAGE = re.compile(
    rf"(?<![^\W_])(?:{_NOUN}|{_SOURCE}|{_TARGET}|names?|version|reference|in(?= )|texte|texto|satz"
    r"|begriff|übersetzung)(?![^\W_])|[原译譯]文|翻[译譯]|文本|句子|术语|名称|内容",
    re.IGNORECASE,
)
_NUMBERING = re.compile(r"(?:.*[ _])?(?:id|no|nr|index|key)\.?|#")
_METADATA = re.compile(f"(?:.+ )?id|key|index|label|url|{_LANGUAGE}")
_TEXT = re.compile(f"{_NOUN}|message|translation|satz|文本|句子")
_IDENTIFIER = re.compile(r"[A-Za-z_.#-]{0,20}\d+(?:[_.:-]\d+)?\.?|[\da-fA-F-]{16,}")


class Named(NamedTuple):
    """The columns of the source and the target, unless a row's own languages say otherwise."""

    sides: tuple[int, int]
    stated: Stated | None = None
    by_role: bool = False

    def unit(self, origin: str, line: int, cells: Cells, request: Request) -> Unit:
        unit = Unit(origin, line, cells[self.sides[0]], cells[self.sides[1]])
        if self.stated is None:
            return unit
        if not any(labels := self.stated(cells)):
            return unit._replace(skipped="no language stated")
        found = direction(labels, request)
        return (
            unit.turned() if found < 0 else unit._replace(skipped="" if found else OTHER_LANGUAGES)
        )


def find_named(
    labels: Cells, below: Sequence[Cells], request: Request, where: str, data: Collection[int] = ()
) -> Named | None:
    """The columns that labels name, by language or by role. Those at `data` are no labels."""
    labels = [label.strip() if len(label) <= _LONGEST_LABEL else "" for label in labels]
    numbers = identifier_columns(below)
    texts = ["" if at in numbers or at in data else label for at, label in enumerate(labels)]
    roles = _by_role(texts, below, request, where)
    if len(request.columns) == 2 and not lists_languages(request):
        folded = [label.casefold() for label in labels]
        if all(column.casefold() in folded for column in request.columns):
            first, second = (folded.index(column.casefold()) for column in request.columns)
            is_stated = roles and roles.stated and {first, second} == set(roles.sides)
            return roles if is_stated else Named((first, second))
    # A column of numbers may be a side, as in "7, sieben", but only if no column of text is.
    with_numbers = [
        "" if at in data or (at in numbers and is_numbering(label)) else label
        for at, label in enumerate(labels)
    ]
    return (
        _by_language(texts, request, where)
        or roles
        or _by_language(with_numbers, request, where)
        or _by_role(with_numbers, below, request, where)
    )


def refuse_other_languages(labels: Cells, request: Request, where: str) -> None:
    """Raise if the labels are a header that names languages, since they are not those asked for."""
    names = [_language_in(one, request) for one in labels if not is_numbering(one)]
    asked = matches(request.source, names) + matches(request.target, names)
    named = {identify(name) or name for name in names if name}
    has_role = any(_find_each(_ROLES, labels))
    # Short words are often codes too: "to, zu" is a pair, not Tongan and Zulu.
    is_clear = asked or any(len(name) > 3 or name == "en" for name in names)
    if (len(named) > 1 and is_clear) or (named and has_role and not asked):
        try:
            choose_both(request.source, request.target, names, where)
        except OtherLanguagesError as error:
            advice = hint(" If this is no header, give {}.", "columns")
            raise OtherLanguagesError(f"{error}{advice}") from None


def lists_languages(request: Request) -> bool:
    """Whether `columns` gives each column's language, and not two names from the header."""
    return all(matches(code, request.columns) for code in (request.source, request.target))


def identifier_columns(rows: Sequence[Cells]) -> set[int]:
    """The columns that hold only numbers, or the likes of `s001`."""
    return columns_of(rows, _IDENTIFIER.fullmatch)


def columns_of(rows: Sequence[Cells], test: Callable[[str], object]) -> set[int]:
    """The columns that are not empty, and whose every filled cell passes the test."""
    passed: dict[int, bool] = {}
    for cells in rows:
        for at, cell in enumerate(map(str.strip, cells)):
            if cell and passed.get(at, True):
                passed[at] = len(cell) <= _LONGEST_LABEL and bool(test(cell))
    return {at for at, has_passed in passed.items() if has_passed}


def by_names_within(labels: Cells, request: Request) -> Named | None:
    """`English headline, Deutsche Schlagzeile`. The sides of a pair would name one language."""
    codes = request.source, request.target
    found: list[list[int]] = [[], []]
    for at, label in enumerate(labels):
        words = _words(label).split() if len(label) <= _LONGEST_LABEL else []
        names = [
            _language_in(word, request) for word in words if len(word) > 3 or not word.isascii()
        ]
        sides = {
            side for name in names for side, code in enumerate(codes) if name and fits(code, name)
        }
        if len(sides) == 1 and len(words) < 4 and not label.strip().endswith(tuple(".!?。")):
            found[sides.pop()].append(at)
    return Named((found[0][0], found[1][0])) if len(found[0]) == len(found[1]) == 1 else None


def is_metadata(label: str, other: str) -> bool:
    """Whether a header such as `key, text` says that a column is about the text beside it."""
    return bool(_METADATA.fullmatch(_words(label[:60])) and _TEXT.fullmatch(_words(other[:60])))


def is_numbering(label: str) -> bool:
    return bool(_NUMBERING.fullmatch(label.strip().lower()))


def stated_in(first: int | None, second: int | None) -> Stated:
    return lambda cells: ["" if at is None else cells[at].strip() for at in (first, second)]


def _by_language(labels: Cells, request: Request, where: str) -> Named | None:
    """`English`, else `English Text` or `text_en`, else labels that differ only in a language."""
    codes = request.source, request.target
    for names in labels, [_language_in(label, request) for label in labels]:
        sources, targets = (matches(code, names) for code in codes)
        if sources and targets and len({*sources, *targets}) > 1:
            if names is not labels and len(sources + targets) > 2:
                raise _several(labels, sources, targets, where)
            return Named(choose_both(*codes, names, where))
    by_pattern: dict[str, dict[int, int]] = defaultdict(dict)
    for at, label in enumerate(labels):
        words = _words(label)
        for name, pattern in labels_in(PurePosixPath(words)) if words.count(" ") < 4 else ():
            for side, code in enumerate(codes):
                if fits(code, name):
                    by_pattern[pattern].setdefault(side, at)
    pairs = list(
        dict.fromkeys((one[0], one[1]) for one in by_pattern.values() if len({*one.values()}) == 2)
    )
    if len(pairs) > 1:
        raise _several(labels, [one[0] for one in pairs], [one[1] for one in pairs], where)
    return Named(pairs[0]) if pairs else None


def _several(
    labels: Cells, sources: Sequence[int], targets: Sequence[int], where: str
) -> InputError:
    listed = ", ".join(labels[at] for at in sorted({*sources, *targets}))
    advice = hint(
        "Name the two to read, as in {}.",
        *("columns", f"{labels[sources[0]]},{labels[targets[0]]}"),
        otherwise="Keep only two of them.",
    )
    return InputError(f"{where}: several columns name the languages: {listed:.300}. {advice}")


def _by_role(labels: Cells, below: Sequence[Cells], request: Request, where: str) -> Named | None:
    sources, targets = _find_each(_ROLES, labels)
    if sources and targets:
        # Beside source_text and target_text, a plain "source" tells where the pair came from.
        alike = [
            (one, two)
            for one in sources
            for two in targets
            if _noun(labels[one]) == _noun(labels[two])
        ]
        sides = alike[0] if alike else (sources[0], targets[0])
        return Named(sides, _stated(labels, below, request, where), by_role=True)
    # A role beside one language, such as "Source, German": the language decides the direction.
    names = [_language_in(label, request) for label in labels]
    left, right = matches(request.source, names), matches(request.target, names)
    if len(role := sources or targets) == 1 and len(left + right) == 1 and role != left + right:
        return Named((left[0], role[0]) if left else (role[0], right[0]), by_role=True)
    return None


def _stated(labels: Cells, below: Sequence[Cells], request: Request, where: str) -> Stated | None:
    """How to read each row's own languages, if some columns give them."""
    codes = request.source, request.target

    def column(pattern: re.Pattern[str], test: Callable[[str], object]) -> int | None:
        [found] = _find_each([pattern], labels)
        filled = (
            at for at in found for cells in below if at < len(cells) and test(cells[at].strip())
        )
        return next(filled, None)

    def is_language(cell: str) -> bool:
        return bool(identify(cell)) or cell in codes

    first, second = (column(pattern, is_language) for pattern in _ROLE_LANGUAGES)
    if first is not None or second is not None:
        return stated_in(first, second)
    if (
        both := column(_BOTH_LANGUAGES, lambda cell: all(map(is_language, _two(cell))))
    ) is not None:
        return lambda cells: _two(cells[both].strip())
    if (either := column(re.compile(_LANGUAGE), is_language)) is None:
        return None
    seen: set[str] = set()

    def one_of_them(cells: Cells) -> tuple[str, str]:
        """A plain "language" may be either side's, so it can tell no direction."""
        label = cells[either].strip()
        seen.update(
            code for code in codes if fits(code, label) and not all(fits(c, label) for c in codes)
        )
        if len(seen) > 1:
            raise InputError(
                f"{where}: the column {labels[either]} holds both languages, so the direction of "
                "a row is unclear. Call it source_lang or target_lang."
            )
        return (label, "") if fits(request.source, label) else ("", label)

    return one_of_them


def _two(cell: str) -> list[str]:
    """The languages in `de-en`, `de_DE-en_US` or `de → en`."""
    parts = _ARROW.split(cell)
    cuts = ([cell[:at], cell[at + 1 :]] for at, char in enumerate(cell[:40]) if char in "-_")
    halves = [two for two in cuts if all(map(identify, two))]
    # de-DE-en could also be de, and German as in "EN".
    halves.sort(key=lambda two: two[1][:2].isupper())
    return parts if len(parts) == 2 else halves[0] if halves else [cell, cell]


def _language_in(label: str, request: Request) -> str:
    """The language in a label such as `Source text (English)`, `de_text` or `Deutscher Satz`."""
    if len(label) > _LONGEST_LABEL:
        return ""
    rest = _AROUND_A_LANGUAGE.sub("", re.sub(r"(?<=[a-z])(?=[A-Z][a-z])", " ", label))
    rest = rest.strip(" _-.:*/")
    if rest[:1] in "([（":
        rest = rest.strip("()[]（） ")
    for name in label.strip(), rest, re.sub("(?<=sch)e[rs]?$", "", rest):
        if identify(name) or any(fits(code, name) for code in (request.source, request.target)):
            return name
    return ""


def _words(label: str) -> str:
    """`sourceLang`, `Source_Lang` and `source lang` are one label."""
    spaced = re.sub(r"(?<=[a-z])(?=[A-Z])|(?<=[文语語])(?=\w)", " ", label)
    return " ".join(re.findall(r"[^\W_]+", spaced)).casefold()


def _noun(label: str) -> str:
    found = re.search(_NOUN, _words(label))
    return found[0] if found else ""


def _find_each(patterns: Sequence[re.Pattern[str]], labels: Cells) -> list[list[int]]:
    # A label has no full stop: "Text." is a sentence.
    words = [_words(one) if re.fullmatch(r"[\w :*-]{1,60}", one.strip()) else "" for one in labels]
    return [[at for at, one in enumerate(words) if pattern.fullmatch(one)] for pattern in patterns]
