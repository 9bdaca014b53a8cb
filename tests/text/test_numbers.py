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
    "text", ["三四百个", "十几万", "几百万", "千万别去", "万一", "百分之五", "三千克", "第一百名"]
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
