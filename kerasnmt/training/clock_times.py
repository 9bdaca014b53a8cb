"""How four languages say the time of day. CLDR knows only how it is printed."""

import random
from collections.abc import Callable
from typing import NamedTuple

HAN_DIGITS = "〇零一二两三四五六七八九十百千万亿"


class Time(NamedTuple):
    hour: int  # 1 to 23
    minute: int
    in_digits: bool
    has_period: bool  # says which half of the day, and is then in digits

    @property
    def on_dial(self) -> int:
        return (self.hour - 1) % 12 + 1


def _english_time(time: Time, spell: Callable[[int], str], rng: random.Random | None) -> str:
    hour, minute = time.on_dial, time.minute
    if time.in_digits:
        digits = f"{hour}:{minute:02}" if minute else str(hour)
        if time.has_period:
            return f"{digits} {'a' if time.hour < 12 else 'p'}.m."
        return digits if minute else f"{hour} o'clock"
    if minute in (15, 30) and (not rng or rng.random() < 0.6):
        return f"{'half' if minute == 30 else 'a quarter'} past {spell(hour)}"
    return f"{spell(hour)} {spell(minute)}" if minute else f"{spell(hour)} o'clock"


def _chinese_time(time: Time, spell: Callable[[int], str], rng: random.Random | None) -> str:
    write = str if time.in_digits else lambda value: "两" if value == 2 else spell(value)
    periods = {0: "凌晨", 5: "早上", 9: "上午", 12: "中午", 13: "下午", 18: "晚上"}
    period = periods[max(start for start in periods if start <= time.hour)]
    period *= time.has_period
    minutes = f"{write(time.minute)}分" if time.minute else ""
    if rng and time.in_digits and minutes and rng.random() < 0.5:
        return f"{period}{time.on_dial}:{time.minute:02}"
    if time.minute == 30 and (not rng or rng.random() < 0.8):
        minutes = "半"
    elif rng and rng.random() < 0.3:
        minutes = {0: "钟", 15: "一刻"}.get(time.minute, minutes[:-1])
    return f"{period}{write(time.on_dial)}点{minutes}"


def _french_time(time: Time, spell: Callable[[int], str], _: random.Random | None) -> str:
    if time.in_digits:
        return f"{time.hour} h {time.minute:02}".removesuffix(" 00")
    minutes = {0: "", 15: "et quart", 30: "et demie"}.get(time.minute, spell(time.minute))
    hour = {1: "une heure", 12: "midi"}.get(time.hour, f"{spell(time.hour)} heures")
    return f"{hour} {minutes}".strip().replace("midi et demie", "midi et demi")


def _german_time(time: Time, spell: Callable[[int], str], _: random.Random | None) -> str:
    if time.in_digits:
        return f"{time.hour}:{time.minute:02} Uhr".replace(":00", "")
    if time.minute == 30:
        return f"halb {spell(time.hour % 12 + 1)}"
    hour = "ein" if time.hour == 1 else spell(time.hour)
    return f"{hour} Uhr {spell(time.minute) if time.minute else ''}".strip()


class Clock(NamedTuple):
    time: str  # a pattern whose first group is the hour
    unfit: str  # what else in a sentence would contradict another time
    # Takes a speller of numbers. With a generator it varies its style, as a source should.
    write: Callable[[Time, Callable[[int], str], random.Random | None], str]


CLOCKS = {
    "en": Clock(
        r"\b(\w+)(?:(?::\d\d)? ?[ap]\.?m\b(?:\.(?!$))?(?<!am)|:\d\d| o'clock)"
        r"|(?<=\bat )(\w+)(?=[.?]$| every| tomorrow| on )",
        r"morning|noon|evening|night|half|quarter|\b(past|[ap]\.?m)\b",
        _english_time,
    ),
    "zh": Clock(
        rf"(?:凌晨|早上|上午|中午|下午|晚上)?([{HAN_DIGITS}\d]+)点(?:钟|半|[{HAN_DIGITS}\d]+分)?",
        "[早晨午晚夜刻差整]",
        _chinese_time,
    ),
    "fr": Clock(
        r"\b([^\W\d]+(?:-\w+)?(?= heure)|\d+) ?(?:heures?|h(?: ?\d\d)?)\b(?: du \w+| et demie)?",
        "matin|midi|soir|nuit|quart|moins",
        _french_time,
    ),
    "de": Clock(
        r"\b(\w+)(?:[:.]\d\d)? Uhr\b",
        "[Mm]orgens|[Mm]ittag|[Aa]bend|[Nn]acht|früh|halb|Viertel",
        _german_time,
    ),
}
