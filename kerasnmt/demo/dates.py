"""A task that needs no download: dates as English writes them, and as Chinese does."""

import datetime
import random

_MONTHS = (
    "January", "February", "March", "April", "May", "June",
    "July", "August", "September", "October", "November", "December",
)  # fmt: skip
_WEEKDAYS = ("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")
_DIGITS = "〇一二三四五六七八九"
_FORMS = (
    "{month} {day}, {year}",
    "{day} {month} {year}",
    "{month} {ordinal}, {year}",
    "the {ordinal} of {month}, {year}",
    "{weekday}, {month} {day}, {year}",
    "{weekday} {day} {month} {year}",
)
_FIRST, _LAST = datetime.date(1850, 1, 1).toordinal(), datetime.date(2100, 1, 1).toordinal()


def pairs(count: int, seed: int = 0) -> list[tuple[str, str]]:
    """`count` (English, Chinese) pairs, each of a different day."""
    rng = random.Random(seed)
    days = map(datetime.date.fromordinal, rng.sample(range(_FIRST, _LAST), count))
    return [_pair(day, rng) for day in days]


def _pair(date: datetime.date, rng: random.Random) -> tuple[str, str]:
    form, letters = rng.choice(_FORMS), rng.choice((3, None))
    suffix = (
        "th" if date.day in (11, 12, 13) else {1: "st", 2: "nd", 3: "rd"}.get(date.day % 10, "th")
    )
    english = form.format(
        year=date.year,
        month=_MONTHS[date.month - 1][:letters],
        day=date.day,
        ordinal=f"{date.day}{suffix}",
        weekday=_WEEKDAYS[date.weekday()][:letters],
    )
    year = "".join(_DIGITS[int(digit)] for digit in str(date.year))
    weekday = "星期" + "一二三四五六日"[date.weekday()] if "weekday" in form else ""
    return english, f"{year}年{_number(date.month)}月{_number(date.day)}日{weekday}"


def _number(value: int) -> str:
    tens, ones = divmod(value, 10)
    return (
        (_DIGITS[tens] if tens > 1 else "")
        + ("十" if tens else "")
        + (_DIGITS[ones] if ones else "")
    )
