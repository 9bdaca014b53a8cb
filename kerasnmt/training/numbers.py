"""Made-up pairs that teach numbers, dates and times, of which a corpus shows only a few.

A real pair whose sides hold the same value becomes a template, and other values take its place.
Spellings come from CLDR.
"""

import datetime
import functools
import random
import re
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

import babel
import babel.dates
from unicode_rbnf import RbnfEngine

from kerasnmt.text.languages import language_code
from kerasnmt.training.clock_times import CLOCKS, HAN_DIGITS, Time

Pair = tuple[str, str]

_SMALL = range(3, 13)  # fit any noun. "One" is often an article, and "two" has forms of its own
_LARGE = range(13, 101)
_ROUND = (*range(110, 1000, 10), *range(1000, 10_000, 500))
_NOT_COUNTED = frozenset("月点号楼多几")  # after a date, an hour, a floor or a round number
_ANY_SPAN = "4711"
_MOST_USES = 30  # of a template, on average, lest the model learn a few sentences by heart
_BARE_SHARE = 0.03  # numbers with no sentence around them
_SPAN_SHARE = 0.35  # hosts send most values as placeholders, and words around them must still fit
_SHARES = {"number": 0.6, "month": 0.08, "weekday": 0.15, "date": 0.12, "time": 0.2}


class _Gap(NamedTuple):
    """A sentence with a value cut out."""

    before: str
    after: str

    @classmethod
    def around(cls, found: re.Match[str]) -> "_Gap":
        return cls(found.string[: found.start()], found.string[found.end() :])

    def fill(self, text: str) -> str:
        if not self.before and self.after:
            text = text[:1].upper() + text[1:]
        return self.before + text + self.after.removeprefix("." if text.endswith(".") else "")


# A pair's two gaps, and what writes the pair with a new value.
_Template = tuple[Sequence[_Gap], Callable[[Sequence[_Gap], random.Random], Pair | None]]


class _Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.locale = babel.Locale.parse(code)
        self._engine = RbnfEngine.for_language({"nb": "no"}.get(code, code))
        self.spellings = functools.cache(self._spellings)
        self.values = {
            _plain(text): value
            for value in (2, *_SMALL, *_LARGE, *_ROUND)
            for text in self.spellings(value).values()
        }
        self.months = list(babel.dates.get_month_names(locale=self.locale).values())
        self.is_han = self.spell(3) == "三"
        if self.is_han:
            self.values["两"] = 2
            self.months = [f"{self.spell(month)}月" for month in range(1, 13)]
            number, month = rf"[{HAN_DIGITS}\d]+(?:[.,:]\d+)*", rf"[{HAN_DIGITS}\d]+月"
        else:
            names = [*self.values, *map(self.spell, (1, 10**6, 10**9))]
            words = {word for name in names for word in _plain(name).split()}
            word = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
            # A whole run of them, so that the "two" of "two million" is not taken for 2.
            number = rf"(?i:\b(?:(?:{word}|\d+(?:[.,:]\d+)*)\b[- ]?)+)(?<![- ])"
            month = rf"\b(?:{'|'.join(map(re.escape, self.months))})\b"
        days = [babel.dates.get_day_names("wide", locale=self.locale)]
        if self.is_han:
            days.append(babel.dates.get_day_names("abbreviated", locale=self.locale))
        self.weekdays = [[names[day] for names in days] for day in range(7)]
        self.number, self.month = re.compile(number), re.compile(month)
        self._date = self.locale.datetime_skeletons.get("MMMMd", "d MMMM")
        digits = f"[{HAN_DIGITS}\\d]+" if self.is_han else r"\b\d+"
        fields = {"d": f"(?P<day>{digits})(?:st|nd|rd|th|er)?", "M": f"(?:{month})"}
        # A name such as 五月 holds the 月 that follows the month in CLDR's pattern.
        pattern = str(self._date).replace("L", "M").replace("M月", "M")
        parts = (
            fields.get(value[0], "") if kind == "field" else re.escape(str(value))
            for kind, value in babel.dates.tokenize_pattern(pattern)
        )
        self.date = re.compile("".join(parts).replace("日", "[日号]") + r"(?!\d)")

    def _spellings(self, value: int) -> dict[str, str]:
        """By CLDR's name for the form, without the forms for cases, calendars and cheques."""
        forms = self._engine.format_number(value)
        wanted = ("masculine", "feminine", "neuter")
        found = {
            name.removeprefix("spellout-cardinal-"): text
            for name, text in forms.text_by_ruleset.items()
        }
        usual = forms.text_by_ruleset.get("spellout-numbering", forms.text)
        kept = {"": usual} | {name: found[name] for name in wanted if name in found}
        return {name: text.replace("\xad", "") for name, text in kept.items()}

    def spell(self, value: int) -> str:
        return re.sub(
            "^二(?=[百千])", "两" if self.code == "zh" else "二", self.spellings(value)[""]
        )

    def value(self, text: str) -> int | None:
        if text.isdecimal() and len(text) < 5:
            return int(text)
        is_one = _plain(text) == self.spell(1)
        return 1 if is_one else self.values.get(_plain(re.sub("^两(?=.)", "二", text)))

    def month_in(self, text: str) -> tuple[int, re.Match[str]] | None:
        found = list(self.month.finditer(text))
        if len(found) != 1:
            return None
        name = found[0][0]
        month = self.value(name[:-1]) if self.is_han else self.months.index(name) + 1
        return (month, found[0]) if month else None

    def weekday_in(self, text: str) -> tuple[int, _Gap] | None:
        edge = "" if self.is_han else r"\b"
        found = [
            (day, _Gap.around(one))
            for day, names in enumerate(self.weekdays)
            for name in names
            if name in text
            for one in re.finditer(edge + re.escape(name) + edge, text)
        ]
        return found[0] if len(found) == 1 else None

    def write_month(self, month: int, in_digits: bool) -> str:
        return f"{month}月" if self.is_han and in_digits else self.months[month - 1]

    def write_date(self, date: datetime.date, rng: random.Random, is_source: bool) -> str:
        text = str(babel.dates.format_date(date, self._date, self.locale))
        if self.code == "zh" and is_source:
            if rng.random() < 0.3:
                text = re.sub(r"\d+", lambda digits: self.spell(int(digits[0])), text)
            return text.replace("日", rng.choice("日号"))
        return re.sub("^1 ", "1er ", text) if self.code == "fr" and not is_source else text


def _plain(text: str) -> str:
    return text.lower().replace("-", " ")


def number_pairs(
    pairs: Sequence[Pair],
    source: str,
    target: str,
    count: int,
    rng: random.Random,
    with_spans: bool = False,
) -> list[Pair]:
    """Up to `count` pairs. None if CLDR lacks a language or the corpus has no numbers.

    `with_spans`, some have the same digits on both sides for a value, to become a placeholder.
    """
    left, right = _language(language_code(source)), _language(language_code(target))
    if not left or not right or count <= 0:
        return []
    numbered = [pair for pair in pairs if left.number.search(pair[0])]
    templates = {
        "number": list(_numbers(numbered, left, right)),
        "month": list(_months(pairs, left, right)),
        "weekday": list(_weekdays(pairs, left, right)),
        "date": list(_dates(numbered, left, right)),
        "time": list(_times(numbered, left, right)),
    }

    def attempt(template: _Template) -> Pair | None:
        gaps, write = template
        stands_apart = not any(gap.after[:1].isdigit() for gap in gaps)
        if with_spans and stands_apart and rng.random() < _SPAN_SHARE:
            return gaps[0].fill(_ANY_SPAN), gaps[1].fill(_ANY_SPAN)
        return write(gaps, rng)

    made: list[Pair] = []
    whole = sum(_SHARES[kind] for kind, writers in templates.items() if writers)
    for kind, writers in templates.items():
        if writers:
            wanted = min(round(count * _SHARES[kind] / whole), _MOST_USES * len(writers))
            attempts = (attempt(rng.choice(writers)) for _ in range(5 * wanted))
            made += [pair for _, pair in zip(range(wanted), filter(None, attempts), strict=False)]
    rng.shuffle(made)
    return made[:count]


@functools.cache
def _language(code: str) -> _Language | None:
    try:
        return _Language(code)
    except (ValueError, babel.UnknownLocaleError):
        return None


def _numbers(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Template]:
    languages, templates = (left, right), []
    for pair in pairs:
        ours, theirs = (_by_value(*side) for side in zip(languages, pair, strict=True))
        for value in sorted(ours.keys() & theirs.keys()):
            templates.append((value, ours[value], theirs[value]))
    # "Years" is seen after large numbers, and "o'clock" is not.
    large = Counter(
        _counted(language, gap)
        for value, *gaps in templates
        for language, gap in zip(languages, gaps, strict=True)
        if value > 24
    )

    def write(old: int, is_large: bool, gaps: Sequence[_Gap], rng: random.Random) -> Pair | None:
        is_bare = rng.random() < _BARE_SHARE
        pool = _LARGE if rng.random() < 0.85 else _ROUND
        new = rng.choice(pool if is_large or is_bare else _SMALL)
        if is_bare:
            return left.spell(new), right.spell(new)
        for language in languages:  # a number that the sentence would not agree with stands alone
            plural = language.locale.plural_form
            if plural(new) != plural(old) or len(set(language.spellings(new).values())) > 1:
                return (left.spell(new), right.spell(new)) if rng.random() < 0.3 else None
        return gaps[0].fill(left.spell(new)), gaps[1].fill(right.spell(new))

    for value, *gaps in templates:
        counted = [_counted(*side) for side in zip(languages, gaps, strict=True)]
        if all(counted) and _NOT_COUNTED.isdisjoint(counted):
            is_large = all(large[word] for word in counted)
            yield from [(gaps, functools.partial(write, value, is_large))] * (4 if is_large else 1)


def _by_value(language: _Language, text: str) -> dict[int, _Gap]:
    """The numbers above 1 that come once."""
    found = [(language.value(one[0]), one) for one in language.number.finditer(text)]
    counts = Counter(value for value, _ in found)
    return {
        value: _Gap.around(one)
        for value, one in found
        if value and 1 < value < 1500 and counts[value] == 1
        if not (one[0].istitle() and one.start())  # part of a name
        if not re.search(r"[$€£#第/'-]$|\d", text[max(0, one.start() - 1) : one.start()])
    }


def _counted(language: _Language, gap: _Gap) -> str:
    """The word that follows a number."""
    found = re.match(r"[\u3040-\u9fff]" if language.is_han else r" [^\W\d]+", gap.after)
    return found[0] if found and not language.month.match(found[0].strip()) else ""


def _months(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Template]:
    def write(old: int, in_digits: bool, gaps: Sequence[_Gap], rng: random.Random) -> Pair | None:
        new = rng.randint(1, 12)
        # The word before may depend on a vowel: "de mai", but "d'avril".
        for language in (left, right):
            if len({language.months[month - 1][0].lower() in "aeiou" for month in (old, new)}) > 1:
                return None
        ours, theirs = (language.write_month(new, in_digits) for language in (left, right))
        return gaps[0].fill(ours), gaps[1].fill(theirs)

    for source, target in pairs:
        ours = left.month_in(source)
        if ours and (theirs := right.month_in(target)) and ours[0] == theirs[0]:
            in_digits = any(found[0][0].isdigit() for found in (ours[1], theirs[1]))
            gaps = _Gap.around(ours[1]), _Gap.around(theirs[1])
            yield gaps, functools.partial(write, ours[0], in_digits)


def _weekdays(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Template]:
    """Chinese counts its weekdays, so a model that knows 三 takes 星期三 for "three weeks"."""

    def write(gaps: Sequence[_Gap], rng: random.Random) -> Pair:
        day = rng.randrange(7)
        return gaps[0].fill(rng.choice(left.weekdays[day])), gaps[1].fill(right.weekdays[day][0])

    for source, target in pairs if left.is_han or right.is_han else ():
        ours = left.weekday_in(source)
        if ours and (theirs := right.weekday_in(target)) and ours[0] == theirs[0]:
            yield (ours[1], theirs[1]), write


def _dates(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Template]:
    def write(gaps: Sequence[_Gap], rng: random.Random) -> Pair:
        date = datetime.date(2001, 1, 1) + datetime.timedelta(rng.randrange(365))
        ours, theirs = left.write_date(date, rng, True), right.write_date(date, rng, False)
        return gaps[0].fill(ours), gaps[1].fill(theirs)

    for source, target in pairs:
        if (ours := left.date.search(source)) and (theirs := right.date.search(target)):
            is_only = left.month_in(source) and right.month_in(target)
            if is_only and left.value(ours["day"]) == right.value(theirs["day"]):
                yield (_Gap.around(ours), _Gap.around(theirs)), write


def _times(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Template]:
    if left.code not in CLOCKS or right.code not in CLOCKS:
        return

    def write(gaps: Sequence[_Gap], rng: random.Random) -> Pair:
        # Hosts hide a source's digits from the model, but for those before 点.
        in_digits = left.is_han and rng.random() < 0.65
        has_period = in_digits and rng.random() < 0.4
        minute = rng.choice((0, 0, 0, 0, 30, 30, 30, 15, 45, rng.randrange(10, 60, 5)))
        time = Time(rng.randint(1, 23 if has_period else 12), minute, in_digits, has_period)
        ours = CLOCKS[left.code].write(time, left.spell, rng)
        return gaps[0].fill(ours), gaps[1].fill(CLOCKS[right.code].write(time, right.spell, None))

    for source, target in pairs:
        ours = _hour_in(left, source)
        if ours and (theirs := _hour_in(right, target)) and ours[0] % 12 == theirs[0] % 12:
            yield (ours[1], theirs[1]), write


def _hour_in(language: _Language, text: str) -> tuple[int, _Gap] | None:
    clock = CLOCKS[language.code]
    for found in re.finditer(clock.time, text):
        if hour := language.value(found[found.lastindex or 0]):
            gap = _Gap.around(found)
            rest = f"{gap.before} {gap.after}"
            others = [language.value(number) for number in language.number.findall(rest)]
            is_fit = not re.search(rf"{clock.unfit}|\d", rest) and not set(others) - {None, 1}
            return (hour, gap) if is_fit else None
    return None
