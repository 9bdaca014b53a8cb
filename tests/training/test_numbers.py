import random
import re

import pytest

from kerasnmt.text.spans import PLACEHOLDERS, protect_pair
from kerasnmt.training.numbers import number_pairs

ENGLISH = (
    *("zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"),
    *("eleven", "twelve", "thirteen", "fourteen", "fifteen", "sixteen", "seventeen", "eighteen"),
    "nineteen",
)
TENS = ("twenty", "thirty", "forty", "fifty", "sixty", "seventy", "eighty", "ninety")
MONTHS = "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec"


def english_value(text):
    total = 0
    for word in re.split("[- ]", text.lower()):
        if word in ("hundred", "thousand"):
            total += total % 10 * (99 if word == "hundred" else 999)
        else:
            total += ENGLISH.index(word) if word in ENGLISH else 20 + 10 * TENS.index(word)
    return total


def chinese_value(text):
    if text.isdigit():
        return int(text)
    parts = re.findall("(?=.)([^十百千]?)([十百千]?)", text.replace("两", "二"))
    units = {"": 1, "十": 10, "百": 100, "千": 1000}
    return sum("零一二三四五六七八九".index(digit or "一") * units[unit] for digit, unit in parts)


def made(pairs, source, target, count=300):
    return number_pairs(pairs * 70, source, target, count, random.Random(0))


def test_both_sides_get_the_same_new_number():
    found = made([("他四十岁。", "He is forty years old.")], "zh-CN", "English")
    assert len(set(found)) > 80
    for chinese, english in found:
        words = english.removeprefix("He is ").removesuffix(" years old.")
        assert chinese_value(chinese.strip("他岁。")) == english_value(words)


@pytest.mark.parametrize(
    ("pair", "taught"),
    [
        (("他四十岁。", "He is forty years old."), ("他#岁。", "He is # years old.")),
        (
            ("我五月去了北京。", "I went to Beijing in May."),
            ("我#去了北京。", "I went to Beijing in #."),
        ),
        (("我七点起床。", "I get up at 7 o'clock."), ("我#起床。", "I get up at #.")),
    ],
)
def test_a_value_is_also_taught_as_the_placeholder_that_hosts_send(pair, taught):
    found = number_pairs([pair] * 70, "zh", "en", 100, random.Random(0), with_spans=True)
    protected = {protect_pair(*one) for one in found}
    assert tuple(side.replace("#", PLACEHOLDERS[0]) for side in taught) in protected
    assert len(protected) > 5


def test_digits_give_a_template_for_words():
    found = made([("It costs 30 euros.", "Ça coûte 30 euros.")], "en", "fr", 2000)
    assert ("It costs seventy-five euros.", "Ça coûte soixante-quinze euros.") in found


def test_a_number_that_would_have_to_agree_is_never_put_in_a_sentence():
    found = made([("I see thirty girls.", "Je vois trente filles.")], "en", "fr", 2000)
    assert not [pair for pair in found if "un filles" in pair[1]]
    assert ("twenty-one", "vingt-et-un") in found


def test_a_sentence_keeps_its_capital():
    found = made([("Zwei Hunde spielen.", "Two dogs play.")], "de", "en")
    assert ("Sieben Hunde spielen.", "Seven dogs play.") in found


def test_dates_keep_their_month_and_day():
    found = made([("生日是5月1号。", "The birthday is May 1st.")], "zh", "en")
    dates = [pair for pair in found if "1st" not in pair[1]]
    assert len(set(dates)) > 100
    for chinese, english in dates:
        month, day = re.fullmatch("生日是(.+)月(.+)[日号]。", chinese).groups()
        name, number = english.rstrip(".").split()[-2:]
        assert chinese_value(month) == MONTHS.split().index(name[:3]) + 1
        assert chinese_value(day) == int(number)


def test_a_month_keeps_the_word_before_it_right():
    found = made([("in the month of May", "au mois de mai")], "en", "fr")
    assert ("in the month of June", "au mois de juin") in found
    assert not [pair for pair in found if re.search("de [ao]", pair[1])]


def test_a_chinese_weekday_is_taught_in_both_its_forms():
    days = dict(
        zip(
            "一二三四五六日", ["Mon", "Tues", "Wednes", "Thurs", "Fri", "Satur", "Sun"], strict=True
        )
    )
    assert set(made([("我周六有空。", "I'm free on Saturday.")], "zh", "en")) == {
        (f"我{week}{day}有空。", f"I'm free on {name}day.")
        for week in ("周", "星期")
        for day, name in days.items()
    }
    assert not made([("我周六有空。", "I'm free on Sunday.")], "zh", "en")


def test_the_afternoon_is_counted_past_twelve_in_french():
    found = made([("六点来。", "Viens à six heures.")], "zh", "fr", 1000)
    timed = [(re.match(r"(下午|晚上|上午)(\d+)点(\d*)分?来", zh), fr) for zh, fr in found]
    timed = [(time.groups(), fr) for time, fr in timed if time]
    assert len(timed) > 40
    for (period, hour, minute), french in timed:
        hours = int(hour) % 12 + (0 if period == "上午" else 12)
        assert french == f"Viens à {hours} h {minute}".strip() + "."


def test_half_past_in_chinese():
    assert ("现在是7点半。", "It is 7:30.") in made(
        [("现在是三点。", "It is 3 o'clock.")], "zh", "en", 600
    )


@pytest.mark.parametrize(
    ("pair", "source", "target"),
    [
        (("I have one dog.", "J'ai un chien."), "en", "fr"),
        (("two million people", "deux millions de gens"), "en", "fr"),
        (("I have three dogs.", "J'ai quatre chiens."), "en", "fr"),
        (("今晚三点来。", "Come at three o'clock tonight."), "zh", "en"),
        (("three dogs", "three dogs"), "src", "tgt"),
        (("three dogs", "tri ki"), "en", "br"),
    ],
)
def test_nothing_is_made_without_a_sound_template(pair, source, target):
    assert made([pair], source, target) == []


@pytest.mark.parametrize("code", ["es", "ru", "ja", "ko", "th", "ar", "tr", "fi", "nb", "pt-BR"])
def test_other_languages_have_their_own_words(code):
    found = made([("5 dogs", "5本" if code == "ja" else "5 x")], "en", code)
    assert found
    assert not [pair for pair in found if re.search(r"\d", pair[1])]
