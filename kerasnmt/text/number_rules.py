"""How languages write numbers. `numbers` rewrites a source's for the target by these."""

from typing import Any

from kerasnmt.text.mark_rules import END

# The decimal and the group separator, from CLDR 49. A region is listed where it differs.
SEPARATORS = {
    ".,": "aa ab ak am an ar as bm bn bo ce co cu cy dv dz ee en es-419 es-br es-bz es-cu es-do "
    "es-gt es-hn es-mx es-ni es-pa es-pe es-pr es-sv es-us fa fil fr-rw ga gd gn gu gv ha he hi "
    "ig ii io iu ja ki km kn ko kw la lg mg mi ml mn mr ms mt my nd ne nv ny oc om or os pa pi qu "
    "sa sd si sn so st sw ta te th ti tn ug ur vo wa yi yo yue za zh zu",
    ",\u00a0": "af ba be bg br cs cv es-cr et ff fi fr-ca gl ht hu hy ie ka kk ky lt lv nb nn no "
    "nr pl pt-ao pt-ch pt-cv pt-gq pt-gw pt-lu pt-mo pt-mz pt-pt pt-st pt-tl ru se sk sq ss sv "
    "tg tk ts tt uk uz ve",
    ",.": "az bs ca da de el es eu fo fr-lu fy hr ia id is it jv kl ku lb ln lo lu mk ms-bn ms-id "
    "nl ps pt qu-bo rn ro rw sc sg sl sr su sw-cd tr vi wo",
    ",\u202f": "eo fr rm",
    ".'": "de-ch de-li it-ch",
    ",'": "fr-ch",
    ".\u00a0": "to xh",
}
# Languages that count in ten thousands, with their words for 10^4, 10^8 and 10^12.
_MYRIADS = {"zh": "万 亿 万亿", "ja": "万 億 兆"}
_MYRIADS |= dict.fromkeys(("yue", "zh-hant", "zh-hk", "zh-tw"), "萬 億 萬億")
LANGUAGES = ("en", *_MYRIADS)

CURRENCY = "[\\$£¥\u20a0-\u20bf]"
_START = r"(?<![0-9０-９A-Za-z.:/_])(?<![0-9],)"
# A span that is a number, and not a name or an address that begins with digits.
NUMERIC = rf"^[−+±\-]?(?:{CURRENCY} ?)?[0-9０-９](?![^@]*@|[^A-Za-z]*\.[A-Za-z])"
NUMBER = rf"{_START}[0-9]+(?:[.,' \u00a0\u2009\u202f][0-9]+){{1,16}}(?![.,:/]?[0-9])"
# With "g" for the group separator and "d" for the decimal one.
WELL_FORMED = rf"^(?:[1-9][0-9]{{0,2}}(?:g[0-9]{{2,3}}){{0,6}}g[0-9]{{3}}|[0-9]+)(?:d[0-9]+)?{END}"
# What may be a version or an address. "3.11" is a number only before a word that counts.
_BYTE = "(?:25[0-5]|2[0-4][0-9]|1?[0-9]{1,2})"
_POINT = r"[0-9]+\.(?![0-9]{3}(?![0-9]))[0-9]+"
IDENTIFIER = (
    rf"(?<![0-9])(?:(?<=[Vv]ersion )[0-9]+\.[0-9]+|{_BYTE}(?:\.{_BYTE}){{3}}(?![0-9])"
    r"|[0-9][0-9.,]{0,30}(?=\.[a-z])"
    rf"|(?<=\p{{Lu}}\p{{L}}{{0,20}} ){_POINT}(?![0-9]| [mb]illion)|{_POINT}(?:[–\-]{_POINT})?"
    r"(?![0-9]| (?:\p{Ll}{3,20}s|percent|per|(?:m|b|tr)illion|feet)(?!\p{L})))"
)

_DIGITS = "一二三四五六七八九"
_ONES = "one two three four five six seven eight nine"
_TEENS = "ten eleven twelve thirteen fourteen fifteen sixteen seventeen eighteen nineteen"
_TENS = "twenty thirty forty fifty sixty seventy eighty ninety"
_WORDS = dict(zip(f"{_ONES} {_TEENS}".split(), range(1, 20), strict=True))
_WORDS |= dict(zip(_TENS.split(), range(20, 100, 10), strict=True)) | {"hundred": 100}
_PARTS = {"third": 3, "quarter": 4, "fourth": 4, "fifth": 5, "sixth": 6, "eighth": 8, "tenth": 10}
_ENGLISH_MONTHS = (
    "January February March April May June July August September October November December"
)
NUMERALS: dict[str, int] = {
    **{month[:3]: value for value, month in enumerate(_ENGLISH_MONTHS.split(), 1)},
    **_WORDS,
    **_PARTS,
    **{"a": 1, "A": 1},
    **{word.title(): value for word, value in _WORDS.items()},
    **{digit: value for value, digit in enumerate(_DIGITS, 1)},
    **{"零": 0, "〇": 0, "两": 2, "兩": 2, "十": 10, "百": 100, "千": 1000},
    **{"万": 10**4, "萬": 10**4, "亿": 10**8, "億": 10**8},
    **{"thousand": 10**3, "million": 10**6, "billion": 10**9, "trillion": 10**12},
}
_ARABIC = r"(?:[0-9]{1,3},[0-9]{3}|[0-9０-９]{1,6})(?:[.．][0-9０-９]{1,3})?"
_HAN = f"[{_DIGITS}两兩]"
# 千克 is a kilogram, and 百分 per cent.
_LARGE = "(?:百(?!分)|千(?![克米瓦卡])|[万萬亿億])"
_UNITS = f"(?:[多余餘]?{_LARGE}){{1,3}}"
# In 三百一天, "300 a day", the last digit is no part of the number.
_LAST = (
    f"(?:零?{_HAN}?十[{_DIGITS}]?|零[{_DIGITS}]|[{_DIGITS[1:]}]|一(?![\u4e00-\u9fff])"
    "|[0-9]{1,4}(?![0-9]))?"
)
_SMALL = f"{_HAN}?十{_HAN}?|{_HAN}"
_CHINESE = (
    f"(?<![{_DIGITS}两兩十百千万萬亿億几幾数數第点點])(?:{_ARABIC} ?|{_SMALL}){_UNITS}"
    f"(?:零?(?:{_ARABIC}|{_SMALL}){_UNITS}){{0,6}}{_LAST}"
    f"(?![{_DIGITS[1:]}十万萬亿億几幾点點0-9])"
)
# A small model confuses the numbers above twenty, so one in words becomes digits. Next to another
# number, it is part of a date, a year or a time.
_CHINESE += (
    f"|(?<![{_DIGITS}两兩十百千万萬亿億几幾数數第点點月])(?!二十[^{_DIGITS}])[{_DIGITS[1:]}]十[{_DIGITS}]?"
    f"(?![{_DIGITS}两兩十百千万萬亿億几幾多余餘点點号號日月世年来來]|分之)"
)
# A year is read digit by digit.
_HAN_YEAR = f"(?<![〇零{_DIGITS}])[一二][〇零{_DIGITS}]{{3}}(?![〇零{_DIGITS}十百千万萬])"
_CHINESE += f"|{_HAN_YEAR}"
# Values that have a sign or two parts: 百分之三十, 三分之一, 零下五 and 三点二十分. 一点 is also
# "a little", and 这两点十分重要 is "these two points are very important".
_HAN_HOUR = f"二?十[{_DIGITS}]?|[零两兩{_DIGITS[1:]}]|(?<![^午晨夜是在])一"
_CHINESE_COMPOUND = (
    f"(?<![零{_DIGITS}两兩十百千万萬几幾第])"
    f"(?:(?:(?:(?:{_SMALL})?[百千]|{_SMALL}|[0-9]{{1,3}})分之|零下 ?)(?:一?百|{_SMALL}|{_ARABIC})"
    f"|(?<![这這那哪下述])(?:{_HAN_HOUR})[点點]"
    f"(?:[二三四五]十[{_DIGITS}]?分?|十[{_DIGITS}]分?|(?:十|零[{_DIGITS}])分))"
    f"(?![零{_DIGITS}十百千万萬亿億几幾多点點钟鐘%％0-9０-９]|分[钟鐘]|[.．][0-9０-９])"
)
_ONE, _TEEN, _TEN = (
    "(?:" + "|".join(f"[{word[0].upper()}{word[0]}]{word[1:]}" for word in words.split()) + ")"
    for words in (_ONES, _TEENS, _TENS)
)
_MILLION = "(?:m|b|tr)illion"
_ANY_WORD = f"(?:{_ONE}|{_TEEN}|{_TEN}|hundred|thousand|{_MILLION})"
_UNDER_100 = f"(?:{_TEN}(?:[ \\-]{_ONE})?|{_TEEN}|{_ONE})"
_UNDER_1000 = f"(?:{_ONE} hundred(?: (?:and )?{_UNDER_100})?|{_UNDER_100})"
_APART = r"(?=[EFNOSTefnost])(?<![\-'’])(?<! and )(?<! or | to )" + "".join(
    f"(?<![{word[0].upper()}{word[0]}]{word[1:]} )" for word in (*_WORDS, "thousand", "illion")
)
_ENDED = rf"(?![A-Za-z\-'’]|(?: and| or| to)? {_ANY_WORD}(?![a-z])| point| and a )"
_IN_WORDS = (
    rf"{_APART}(?!(?:{_ONE}|{_TEEN}|[Tt]wenty){_ENDED})"
    f"{_UNDER_1000}(?: thousand(?: (?:and )?{_UNDER_1000})?)?{_ENDED}"
)
_ENGLISH = (
    f"(?<![0-9] and )(?<![0-9] or ){_ARABIC} (?:thousand|{_MILLION})(?![A-Za-z])"
    f"|{_APART}{_UNDER_1000} {_MILLION}{_ENDED}|{_IN_WORDS}"
)
# A host matches a span again without its line, so a whole text needs no "of" or "degrees".
_FRACTION = rf"(?<![\-'’])(?:[Aa]|{_ONE})[ \-](?:{'|'.join(_PARTS)})s?"
_MINUS = f"[Mm]inus (?:{_UNDER_100}|{_ARABIC})"
_ENGLISH_COMPOUND = f"{_FRACTION}(?= of )|{_MINUS}(?= degree)|^(?:{_FRACTION}|{_MINUS}){END}"
# How the parts of such a value are written in digits: "a" is the first group, and "b" the second.
LAYOUTS = [
    ["百分之(.+)", "a%"],
    ["(.+)分之(.+)", "b/a"],
    ["(?:零下|[Mm]inus)(.+)", "-a"],
    ["(.+)[点點]零(.)分", "a:0b"],
    ["(.+)[点點]([^分]+)分?", "a:b"],
    [rf"(.+)[ \-]({'|'.join(_PARTS)})s?", "a/b"],
    ["(.+)", "a"],
]
# A model sees no digits, so it guesses how "3rd" ends. These match a span, "\n" and the rest.
_ENGLISH_ORDINALS = [
    [rf"^{digits}\n(?:st|nd|rd|th)(?!\p{{L}})", ending]
    for digits, ending in (
        *((f"[0-9]*(?<!1){last}", ending) for last, ending in enumerate(("st", "nd", "rd"), 1)),
        ("[0-9]+", "th"),
    )
]
QUANTITY_PIECE = "[0-9][0-9.,]*|[A-Za-z]+|[^ ]"

# Clock times and dates. A model must read the digits of Chinese ones, since 7点半 is "7:30". It
# often changes a month or "8 p.m.", so that time is one span. So is a date between English and
# Chinese, which order its parts differently.
_TIME_START = r"(?<![A-Za-z0-9.,:/\-])"
_MONTH, _DAY = "1[0-2]|0?[1-9]", "[0-3]?[0-9]"
_HOUR = _TIME_START + "[0-2]?[0-9] ?[点點](?: ?[0-5]?[0-9](?![0-9]))?"
READ_TIME = f"{_TIME_START}(?:{_MONTH}) ?月(?: ?{_DAY} ?[日号號])?|{_HOUR}"
_HAN_DAY = f"[二三]?十[{_DIGITS}]?|[{_DIGITS}]"
_DATE = (
    f"{_TIME_START}(?<![{_DIGITS}十第])(?:([0-9]{{4}}|{_HAN_YEAR}) ?年 ?)?"
    f"({_MONTH}|(?:十[一二]?|[{_DIGITS}])(?=月(?:{_HAN_DAY}|{_DAY})[日号號])) ?月"
    f"(?:份| ?({_DAY}|{_HAN_DAY}) ?[日号號])?"
)
_MONTH_NAME = (
    f"(?:{_ENGLISH_MONTHS.replace(' ', '|')}|(?:Jan|Feb|Mar|Apr|Ju[nl]|Aug|Sept?|Oct|Nov|Dec)"
    r"(?:\.(?= [0-9]))?)"
)
_NTH, _YEAR = "(?:3[01]|[12][0-9]|0?[1-9])(?:st|nd|rd|th)?", "(?:, ?| )[12][0-9]{3}"
# The look-aheads take the year, the month and the day, in whatever order they are written.
# In "in March 20 people came", the number is no day.
_ENGLISH_DATE = (
    rf"(?=[0-9ADFJMNOS]){_TIME_START}(?=(?:[^;]{{0,20}}([0-9]{{4}}))?)"
    r"(?=[^A-Z]{0,8}([A-Z][a-z]{2}))(?=(?:(?:[A-Za-z.]{3,9} )?([0-9]{1,2})(?![0-9]))?)"
    rf"(?:(?:(?<![Ii]n ){_MONTH_NAME} {_NTH}|{_NTH}(?: of)? {_MONTH_NAME})(?:{_YEAR})?"
    rf"|{_MONTH_NAME}{_YEAR})(?![A-Za-z0-9%]|[.,:/\-–][0-9]| ?[ap]\.?m(?![a-z])"
    f"| (?:thousand|{_MILLION}|per ?cent))"
)
_ENGLISH_TIME = (
    _TIME_START + r"[01]?[0-9](?:[:.][0-5][0-9])? ?"
    r"(?:[ap]\.m\.?|[AP]\.M\.?|[ap]m|[AP]M)(?![A-Za-z0-9])"
)
# The numbers that a model reads and must write again. Months and quarters of an hour become words.
READ_NUMBER = (
    r"(?<![0-9])(?!(?<=[:.点點])(?:00|15|30|45))[0-9]{1,4}(?![0-9]| ?月)"
    f"|(?<![{_DIGITS}十百千万萬几幾点點])(?:[{_DIGITS[1:]}]十[{_DIGITS}]?|十[{_DIGITS}])"
    f"(?![{_DIGITS}月百千万萬亿億几幾])"
)


def source_rules(language: str) -> dict[str, Any]:
    """An `amount` has a currency, the start of a range, and a number with a word such as 万.

    A `date` has a year, a month and a day. Where it is a span, the only `times` are `hours`.
    Between languages that count alike, only a number `in_words` is an amount, and no date a span.
    What is `unconverted` is a number before a word that changes its value, where the model sees
    only a placeholder.
    """
    is_myriad = language in _MYRIADS
    plain = compound = date = hours = times = ""
    if is_myriad:
        plain, compound, date = _CHINESE, _CHINESE_COMPOUND, _DATE
        hours, times = _HOUR, READ_TIME
    elif language == "en":
        plain, compound, date = _ENGLISH, _ENGLISH_COMPOUND, _ENGLISH_DATE
        hours = times = _ENGLISH_TIME
    first = rf"(?:([0-9]{{1,3}}(?:\.[0-9]{{1,3}})?)(?:[\-–~～到至]| to )(?!{compound}))?"
    scale = f"[多余餘]?{_LARGE}|月|[点點]半" if is_myriad else "[MmBb]illi[oa][a-z]*"
    return {
        "myriads": is_myriad,
        "amount": plain and rf"{_START}(?<![0-9][\-–])({CURRENCY}?){first}({compound}|{plain})",
        "in_words": f"{_START}()()({_IN_WORDS})" if language == "en" else "",
        "unconverted": rf"[\ue000-\ue00f] ?(?:{scale})",
        "date": date,
        "hours": hours,
        "times": times,
    }


def target_rules(language: str) -> dict[str, Any]:
    """`scales` are powers of ten with their words, and `more` is how to write 300多万.

    `dates` are how to write a month alone, with a day, with a year, and with both.
    """
    scales: list[tuple[int, str]] = []
    months, dates = [], []
    if language in _MYRIADS:
        scales = list(zip((4, 8, 12), _MYRIADS[language].split(), strict=True))
        months = [f"{month}月" for month in range(1, 13)]
        dates = ["M", "Md日", "y年M", "y年Md日"]
    elif language == "en":
        months, dates = _ENGLISH_MONTHS.split(), ["M", "M d", "M y", "M d, y"]
        scales = [(6, " million"), (9, " billion"), (12, " trillion")]
    return {
        "target_myriads": language in _MYRIADS,
        "scales": [list(scale) for scale in reversed(scales)],
        "months": months,
        "dates": dates,
        "ordinals": _ENGLISH_ORDINALS if language == "en" else [],
        "more": "over #" if language == "en" else "#+",
    }
