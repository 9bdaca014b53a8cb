"""Made-up pairs that teach numbers, dates and times, of which a corpus shows only a few.

A real pair whose sides hold the same value becomes a template, and other values take its place.
Spellings come from CLDR. It has none for the time as people say it, so `_CLOCKS` has those.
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

Pair = tuple[str, str]
_Writer = Callable[[random.Random], Pair | None]

_HAN = "〇零一二两三四五六七八九十百千万亿"
_SMALL = range(3, 13)  # fit any noun. "One" is often an article, and "two" has forms of its own
_LARGE = (*range(13, 101), *range(110, 1000, 10), *range(1000, 10_000, 500))
_NOT_COUNTED = frozenset("月点号楼多几")  # after a date, an hour, a floor or a round number
_MOST_USES = 30  # of a template, on average, lest the model learn a few sentences by heart
_BARE_SHARE = 0.03
_SHARES = {"number": 0.6, "month": 0.08, "date": 0.12, "time": 0.2}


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


class _Language:
    def __init__(self, code: str) -> None:
        self.code = code
        self.locale = babel.Locale.parse(code)
        self._engine = RbnfEngine.for_language({"nb": "no"}.get(code, code))
        self.spellings = functools.cache(self._spellings)
        self.values = {
            _plain(text): value
            for value in (2, *_SMALL, *_LARGE)
            for text in self.spellings(value).values()
        }
        self.months = list(babel.dates.get_month_names(locale=self.locale).values())
        self.is_han = self.spell(3) == "三"
        if self.is_han:
            self.values["两"] = 2
            self.months = [f"{self.spell(month)}月" for month in range(1, 13)]
            number, month = rf"[{_HAN}\d]+(?:[.,:]\d+)*", rf"[{_HAN}\d]+月"
        else:
            names = [*self.values, *map(self.spell, (1, 10**6, 10**9))]
            words = {word for name in names for word in _plain(name).split()}
            word = "|".join(map(re.escape, sorted(words, key=len, reverse=True)))
            # A whole run of them, so that the "two" of "two million" is not taken for 2.
            number = rf"(?i:\b(?:(?:{word}|\d+(?:[.,:]\d+)*)\b[- ]?)+)(?<![- ])"
            month = rf"\b(?:{'|'.join(map(re.escape, self.months))})\b"
        self.number, self.month = re.compile(number), re.compile(month)
        self._date = self.locale.datetime_skeletons.get("MMMMd", "d MMMM")
        date = re.escape(re.sub("[ML]+月?", "M", str(self._date)).replace("'", ""))
        date = re.sub(r"\bd+\b(?!\\ M$)(?=.*M)|d+$|d+(?=\\ M|日)", "D", date, count=1)
        day = rf"(?P<day>[{_HAN}\d]+)" if self.is_han else r"\b(?P<day>\d+)(?:st|nd|rd|th|er)?\b"
        parts = {"M": f"(?:{month})", "D": day, "日": "[日号]"}
        self.date = re.compile("".join(parts.get(character, character) for character in date))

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


class _Time(NamedTuple):
    hour: int  # 1 to 23
    minute: int
    in_digits: bool
    has_period: bool  # says which half of the day, and is then in digits

    @property
    def on_dial(self) -> int:
        return (self.hour - 1) % 12 + 1


def _english_time(time: _Time, spell: Callable[[int], str], rng: random.Random | None) -> str:
    hour, minute = time.on_dial, time.minute
    if time.in_digits:
        digits = f"{hour}:{minute:02}" if minute else str(hour)
        if not time.has_period:
            return digits if minute else f"{hour} o'clock"
        period = rng.choice((" {}.m.", " {}.m.", " {}m", "{}m", " {}M")) if rng else " {}.m."
        period = period.format("a" if time.hour < 12 else "p")
        return digits + (period.upper() if "M" in period else period)
    if minute in (15, 30) and (not rng or rng.random() < 0.6):
        return f"{'half' if minute == 30 else 'a quarter'} past {spell(hour)}"
    return f"{spell(hour)} {spell(minute)}" if minute else f"{spell(hour)} o'clock"


def _chinese_time(time: _Time, spell: Callable[[int], str], rng: random.Random | None) -> str:
    write = str if time.in_digits else lambda value: "两" if value == 2 else spell(value)
    periods = {0: "凌晨", 5: "早上", 9: "上午", 12: "中午", 13: "下午", 18: "晚上"}
    period = periods[max(start for start in periods if start <= time.hour)]
    minutes = f"{write(time.minute)}分" if time.minute else ""
    if time.minute == 30 and (not rng or rng.random() < 0.8):
        minutes = "半"
    elif rng and rng.random() < 0.3:
        minutes = {0: "钟", 15: "一刻"}.get(time.minute, minutes[:-1])
    return f"{period if time.has_period else ''}{write(time.on_dial)}点{minutes}"


def _french_time(time: _Time, spell: Callable[[int], str], _: random.Random | None) -> str:
    if time.in_digits:
        return f"{time.hour} h {time.minute:02}".removesuffix(" 00")
    minutes = {0: "", 15: "et quart", 30: "et demie"}.get(time.minute, spell(time.minute))
    hour = {1: "une heure", 12: "midi"}.get(time.hour, f"{spell(time.hour)} heures")
    return f"{hour} {minutes}".strip().replace("midi et demie", "midi et demi")


def _german_time(time: _Time, spell: Callable[[int], str], _: random.Random | None) -> str:
    if time.in_digits:
        return f"{time.hour}:{time.minute:02} Uhr".replace(":00", "")
    if time.minute == 30:
        return f"halb {spell(time.hour % 12 + 1)}"
    hour = "ein" if time.hour == 1 else spell(time.hour)
    return f"{hour} Uhr {spell(time.minute) if time.minute else ''}".strip()


class _Clock(NamedTuple):
    time: str  # a pattern whose first group is the hour
    unfit: str  # what else in a sentence would contradict another time
    write: Callable[[_Time, Callable[[int], str], random.Random | None], str]  # varies, given rng


_CLOCKS = {
    "en": _Clock(
        r"\b(\w+)(?:(?::\d\d)? ?[ap]\.?m\b(?:\.(?!$))?(?<!am)|:\d\d| o'clock)"
        r"|(?<=\bat )(\w+)(?=[.?]$| every| tomorrow| on )",
        r"morning|noon|evening|night|half|quarter|\b(past|[ap]\.?m)\b",
        _english_time,
    ),
    "zh": _Clock(
        rf"(?:凌晨|早上|上午|中午|下午|晚上)?([{_HAN}\d]+)点(?:钟|半|[{_HAN}\d]+分)?",
        "[早晨午晚夜刻差整]",
        _chinese_time,
    ),
    "fr": _Clock(
        r"\b([^\W\d]+(?:-\w+)?(?= heure)|\d+) ?(?:heures?|h(?: ?\d\d)?)\b(?: du \w+| et demie)?",
        "matin|midi|soir|nuit|quart|moins",
        _french_time,
    ),
    "de": _Clock(
        r"\b(\w+)(?:[:.]\d\d)? Uhr\b",
        "[Mm]orgens|[Mm]ittag|[Aa]bend|[Nn]acht|früh|halb|Viertel",
        _german_time,
    ),
}


def number_pairs(
    pairs: Sequence[Pair], source: str, target: str, count: int, rng: random.Random
) -> list[Pair]:
    """Up to `count` pairs. None if CLDR lacks a language or the corpus has no numbers."""
    left, right = _language(language_code(source)), _language(language_code(target))
    if not left or not right or count <= 0:
        return []
    numbered = [pair for pair in pairs if left.number.search(pair[0])]
    templates = {
        "number": list(_numbers(numbered, left, right)),
        "month": list(_months(pairs, left, right)),
        "date": list(_dates(numbered, left, right)),
        "time": list(_times(numbered, left, right)),
    }
    made: list[Pair] = []
    whole = sum(_SHARES[kind] for kind, writers in templates.items() if writers)
    for kind, writers in templates.items():
        if writers:
            wanted = min(round(count * _SHARES[kind] / whole), _MOST_USES * len(writers))
            attempts = (rng.choice(writers)(rng) for _ in range(5 * wanted))
            made += [pair for _, pair in zip(range(wanted), filter(None, attempts), strict=False)]
    rng.shuffle(made)
    return made[:count]


@functools.cache
def _language(code: str) -> _Language | None:
    try:
        return _Language(code)
    except (ValueError, babel.UnknownLocaleError):
        return None


def _numbers(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Writer]:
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

    def write(old: int, gaps: Sequence[_Gap], is_large: bool, rng: random.Random) -> Pair | None:
        is_bare = rng.random() < _BARE_SHARE
        pool = _LARGE[:88] if rng.random() < 0.75 else _LARGE
        new = rng.choice(pool if is_large or is_bare else _SMALL)
        if is_bare:
            return left.spell(new), right.spell(new)
        for language in languages:
            plural = language.locale.plural_form
            if plural(new) != plural(old) or len(set(language.spellings(new).values())) > 1:
                return (left.spell(new), right.spell(new)) if rng.random() < 0.3 else None
        return gaps[0].fill(left.spell(new)), gaps[1].fill(right.spell(new))

    for value, *gaps in templates:
        counted = [_counted(*side) for side in zip(languages, gaps, strict=True)]
        if all(counted) and _NOT_COUNTED.isdisjoint(counted):
            is_large = all(large[word] for word in counted)
            yield from [functools.partial(write, value, gaps, is_large)] * (4 if is_large else 1)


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


def _months(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Writer]:
    def write(old: int, gaps: Sequence[_Gap], in_digits: bool, rng: random.Random) -> Pair | None:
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
            yield functools.partial(write, ours[0], gaps, in_digits)


def _dates(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Writer]:
    def write(gaps: Sequence[_Gap], rng: random.Random) -> Pair:
        date = datetime.date(2001, 1, 1) + datetime.timedelta(rng.randrange(365))
        ours, theirs = left.write_date(date, rng, True), right.write_date(date, rng, False)
        return gaps[0].fill(ours), gaps[1].fill(theirs)

    for source, target in pairs:
        if (ours := left.date.search(source)) and (theirs := right.date.search(target)):
            is_only = left.month_in(source) and right.month_in(target)
            if is_only and left.value(ours["day"]) == right.value(theirs["day"]):
                yield functools.partial(write, (_Gap.around(ours), _Gap.around(theirs)))


def _times(pairs: Sequence[Pair], left: _Language, right: _Language) -> Iterator[_Writer]:
    if left.code not in _CLOCKS or right.code not in _CLOCKS:
        return

    def write(gaps: Sequence[_Gap], rng: random.Random) -> Pair:
        # Hosts hide a source's digits from the model, but for those before 点, a.m. or p.m.
        in_digits = left.code in ("en", "zh") and rng.random() < 0.65
        has_period = in_digits and (left.code == "en" or rng.random() < 0.4)
        minute = rng.choice((0, 0, 0, 0, 30, 30, 30, 15, 45, rng.randrange(10, 60, 5)))
        time = _Time(rng.randint(1, 23 if has_period else 12), minute, in_digits, has_period)
        ours = _CLOCKS[left.code].write(time, left.spell, rng)
        return gaps[0].fill(ours), gaps[1].fill(_CLOCKS[right.code].write(time, right.spell, None))

    for source, target in pairs:
        ours = _hour_in(left, source)
        if ours and (theirs := _hour_in(right, target)) and ours[0] % 12 == theirs[0] % 12:
            yield functools.partial(write, (ours[1], theirs[1]))


def _hour_in(language: _Language, text: str) -> tuple[int, _Gap] | None:
    clock = _CLOCKS[language.code]
    for found in re.finditer(clock.time, text):
        if hour := language.value(found[found.lastindex or 0]):
            gap = _Gap.around(found)
            rest = f"{gap.before} {gap.after}"
            others = [language.value(number) for number in language.number.findall(rest)]
            is_fit = not re.search(rf"{clock.unfit}|\d", rest) and not set(others) - {None, 1}
            return (hour, gap) if is_fit else None
    return None
