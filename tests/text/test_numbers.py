import datetime
import random
from decimal import Decimal

import pytest
from babel.dates import format_date
from babel.numbers import format_decimal, get_decimal_symbol, get_group_symbol, parse_decimal
from unicode_rbnf import RbnfEngine

from kerasnmt.text.number_rules import SEPARATORS
from kerasnmt.translating.translator import Translator
from tests.fake_engines import Export

WORDS = {
    "万亿": 12,
    "万": 4,
    "亿": 8,
    " thousand": 3,
    " million": 6,
    " billion": 9,
    " trillion": 12,
}


def carried(texts, source, target):
    found = Translator(Export(source=source, target=target)).translate(texts)
    return [one.text for one in found]


def value(text, language):
    word = next((word for word in WORDS if text.endswith(word)), "")
    return parse_decimal(text.removesuffix(word), language, strict=True) * 10 ** WORDS.get(word, 0)


def numerals(number):
    """Chinese for a number under 10,000, by the schoolbook."""
    digits = zip(f"{number:04}", ["千", "百", "十", ""], strict=True)
    text = "".join(
        "零" if digit == "0" else "零一二三四五六七八九"[int(digit)] + unit
        for digit, unit in digits
    )
    return text.replace("零零", "零").strip("零")


def test_the_separators_are_cldrs():
    for separators, tags in SEPARATORS.items():
        for locale in tags.replace("-", "_").split():
            assert get_decimal_symbol(locale) + get_group_symbol(locale) == separators, locale


@pytest.mark.parametrize("other", ["fr", "de", "zh"])
def test_a_number_keeps_its_value_there_and_back(other):
    chance = random.Random(other)
    numbers = [Decimal(chance.randrange(10 ** chance.randint(1, 10))) for _ in range(200)]
    numbers = [number / 10 ** chance.randrange(4) for number in numbers]
    there = carried([f"{format_decimal(one, locale='en')} kg" for one in numbers], "en", other)
    assert [value(text.removesuffix(" kg"), other) for text in there] == numbers
    back = carried(there, other, "en")
    assert [value(text.removesuffix(" kg"), "en") for text in back] == numbers


def test_an_amount_keeps_its_value_into_chinese_and_back():
    chance = random.Random(0)
    words = [word for word in WORDS if word.isascii()]
    texts = [f"{chance.randint(1, 9999) / 10:g}{chance.choice(words)}" for _ in range(200)]
    values = [value(text, "en") for text in texts]
    there = carried(texts, "en", "zh")
    assert [parse_chinese(text) for text in there] == values
    assert [value(text, "en") for text in carried(there, "zh", "en")] == values


def parse_chinese(text):
    return Decimal(text) if text.isdigit() else value(text, "zh")


def test_chinese_numerals_become_digits():
    chance = random.Random(0)
    pairs = [(chance.randint(1, 9999), chance.randint(1000, 9999)) for _ in range(200)]
    texts = [numerals(number) for _, number in pairs] + [
        f"{numerals(a)}万{numerals(b)}" for a, b in pairs
    ]
    values = [number for _, number in pairs] + [10_000 * a + b for a, b in pairs]
    assert [value(text, "en") for text in carried(texts, "zh", "en")] == values


@pytest.mark.parametrize(("source", "target"), [("en", "fr"), ("zh", "en")])
def test_a_number_above_twenty_in_words_becomes_digits(source, target):
    chance, engine = random.Random(0), RbnfEngine.for_language(source)
    numbers = [*range(21, 100), *(chance.randint(100, 10**6 - 1) for _ in range(100))]
    numbers = numbers if source == "en" else numbers[:79]
    texts = [engine.format_number(number).text for number in numbers]
    assert [value(text, target) for text in carried(texts, source, target)] == numbers


@pytest.mark.parametrize(
    "text",
    [
        "twenty or nineteen",
        "in nineteen eighty-four",
        "at seven thirty",
        "the twenty-first",
        "a forty-year-old",
        "a hundred and fifty",
        "three or four thousand",
        "thirty to forty",
        "ninety-nine point five",
        "the sixties",
    ],
)
def test_a_small_number_or_a_part_of_another_stays_in_words(text):
    assert carried([text], "en", "fr") == [text]


def test_a_chinese_date_keeps_its_day_in_english():
    days = [datetime.date(2020, 1, 1) + datetime.timedelta(n) for n in range(0, 366, 5)]
    texts = [f"{day.year}年{day.month}月{day.day}日" for day in days]
    assert carried(texts, "zh", "en") == [format_date(day, "long", "en") for day in days]


@pytest.mark.parametrize(
    ("english", "chinese"),
    [
        ("MMMM d, y", "y年M月d日"),
        ("d MMMM y", "y年M月d日"),
        ("MMM d y", "y年M月d日"),
        ("MMMM d,y", "y年M月d日"),
        ("MMMM d", "M月d日"),
        ("dd MMM", "M月d日"),
        ("d'th of' MMMM", "M月d日"),
        ("MMMM y", "y年M月"),
    ],
)
def test_an_english_date_keeps_its_day_in_chinese(english, chinese):
    days = [datetime.date(1985, 1, 1) + datetime.timedelta(n) for n in range(0, 20_000, 271)]
    found = carried([f"on {format_date(day, english, 'en')} at 5" for day in days], "en", "zh")
    assert found == [f"on {format_date(day, chinese, 'zh')} at 5" for day in days]


@pytest.mark.parametrize(
    "text",
    [
        "In March 20 people came",
        "June 45",
        "Last May 3 percent left",
        "May 3-5",
        "3 Mayors",
        "May 5 p.m.",
        "June 1,500",
    ],
)
def test_a_number_beside_a_month_need_not_be_a_day(text):
    assert carried([text], "en", "zh") == [text]


def test_a_chinese_year_is_read_digit_by_digit():
    years = [str(year) for year in range(1000, 2200, 7)]
    for zero in "〇零":
        spelled = [
            year.translate(str.maketrans("0123456789", f"{zero}一二三四五六七八九"))
            for year in years
        ]
        assert carried(spelled, "zh", "en") == years
    assert carried(["二〇〇八年八月八日"], "zh", "en") == ["August 8, 2008"]


def test_minutes_become_digits():
    assert carried(["三十分钟"], "zh", "en") == ["30分钟"]


def test_a_chinese_clock_time_keeps_its_minutes():
    def say(number):
        return RbnfEngine.for_language("zh").format_number(number).text

    rng = random.Random(0)
    times = [(rng.randint(1, 23), minute) for minute in range(1, 60)]
    texts = [f"是{say(hour)}点{'零' * (minute < 10)}{say(minute)}分" for hour, minute in times]
    assert carried(texts, "zh", "en") == [f"是{hour}:{minute:02}" for hour, minute in times]
    assert carried(["两点五十起飞"], "zh", "en") == ["2:50起飞"]


@pytest.mark.parametrize(
    ("source", "text", "expected"),
    [
        ("zh", "三分之二的人", "2/3的人"),
        ("zh", "二十分之一", "1/20"),
        ("zh", "三百分之一", "1/300"),
        ("zh", "千分之五", "5/1000"),
        ("zh", "零下十二度", "-12度"),
        ("zh", "零下 2.5 度", "-2.5 度"),
        ("zh", "3到零下五度", "3到-5度"),
        ("en", "two-thirds of it", "2/3 of it"),
        ("en", "read a quarter of it", "read 1/4 of it"),
        ("en", "it is minus twenty-one degrees", "it is -21 degrees"),
    ],
)
def test_a_fraction_or_a_value_below_zero_stays_whole(source, text, expected):
    assert carried([text], source, "en" if source == "zh" else "zh") == [expected]


@pytest.mark.parametrize("text", ["lend me a quarter", "a third time", "six minus five"])
def test_words_that_only_resemble_a_fraction_or_a_sign_are_left_to_the_model(text):
    assert carried([text], "en", "zh") == [text]


def test_a_chinese_percentage_keeps_its_sign():
    engine = RbnfEngine.for_language("zh")
    numbers = [*((engine.format_number(n).text, n) for n in range(1, 101)), ("百", 100), (2.5, 2.5)]
    found = carried([f"百分之{text}" for text, _ in numbers], "zh", "en")
    assert found == [f"{number}%" for _, number in numbers]


@pytest.mark.parametrize(
    "text",
    [
        "三四百个",
        "十几万",
        "几百万",
        "千万别去",
        "万一",
        "百分之十几",
        "三千克",
        "第一百名",
        "一五一十",
        "零下十几度",
        "这两点十分重要",
        "有一点十分重要",
        "三点十分钟",
        "三点一四",
        "十分之好",
    ],
)
def test_what_is_no_exact_amount_is_left_to_the_model(text):
    assert carried([text], "zh", "en") == [text]


@pytest.mark.parametrize(
    "text",
    [
        "Python 3.11 runs",
        "to 2.4 now",
        "version 1.500",
        "1.2.3",
        "10.0.0.1",
        "1,2,3",
        "a 1,500.txt",
        "#1,500",
    ],
)
def test_what_may_be_a_version_or_a_name_stays(text):
    assert carried([text], "en", "fr") == [text]


def test_a_users_own_pattern_is_never_rewritten():
    engine = Export(source="en", target="fr", rules={"own_patterns": "1,500"})
    assert Translator(engine).translate(["1,500 or 2,500"])[0].text == "1,500 or 2\u202f500"
