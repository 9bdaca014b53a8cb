import re

import pytest

from kerasnmt.errors import InputError
from kerasnmt.text.spans import PATTERN, PLACEHOLDERS, compiled, protect_pair

A, B, C = PLACEHOLDERS[:3]


@pytest.mark.parametrize(
    ("pair", "expected"),
    [
        (("Ein Hund", "A dog"), ("Ein Hund", "A dog")),
        (
            ("2 Hunde, 30 Katzen", "Two dogs, 30 cats"),
            (f"2 Hunde, {A} Katzen", f"Two dogs, {A} cats"),
        ),
        (("Open {file} in 3 s", "3秒后打开{file}"), (f"Open {A} in {B} s", f"{B}秒后打开{A}")),
        (("1 zu 1 zu 1", "1 to 1"), (f"{A} zu {B} zu 1", f"{A} to {B}")),
        (("3,5 m", "3.5 m"), ("3,5 m", "3.5 m")),
        ((f"Ein {C}Bild 7", f"A picture 7{B}"), (f"Ein Bild {A}", f"A picture {A}")),
        (("2020年5月1号", "May 1, 2020"), (f"{A}年5月1号", f"May 1, {A}")),
        (("May 1", "5月1号"), (f"May {A}", f"5月{A}号")),
        (("8个8点", "8 at 8"), (f"{A}个8点", f"{A} at 8")),
    ],
    ids=[
        "none",
        "spelled out",
        "reordered",
        "repeated",
        "rewritten",
        "private use",
        "date",
        "day",
        "time",
    ],
)
def test_training_protects_only_what_both_sides_have(pair, expected):
    assert protect_pair(*pair) == expected


def test_spans_beyond_the_last_placeholder_stay_as_they_are():
    text = " ".join(map(str, range(len(PLACEHOLDERS) + 1)))
    expected = f"{' '.join(PLACEHOLDERS)} {len(PLACEHOLDERS)}"
    assert protect_pair(text, text) == (expected, expected)


def test_the_pattern_avoids_what_regular_expression_engines_disagree_on():
    escapes = set(re.findall(r"\\(.)", PATTERN))
    assert escapes <= set(r"\.$(){}[]-")
    assert not re.search(r"\(\?(?!:|<?[=!])|&&|\[:", PATTERN)
    assert not re.search(r"(?<!\\)\)[*+]", PATTERN), "Java overflows its stack on these"


@pytest.mark.parametrize(
    ("own", "text", "expected"),
    [
        (r"\bSKU-(\d+)\b", "SKU-12 xSKU-3 SKU-٣", ["SKU-12", "3"]),
        (r"\[\[[^\]]+]]", "a [[b c]] 7", ["[[b c]]", "7"]),
        (r"{[\w\-]+}!|\#\S", "{a-b}! #ä", ["{a-b}!", "#ä"]),
    ],
)
def test_a_users_patterns_outrank_the_built_in_ones(own, text, expected):
    assert compiled((own,)).findall(text) == expected
    assert protect_pair(text, text, [own])[0].count(B) == 1


@pytest.mark.parametrize(
    "own", ["(", "a*", r"(a)\1", "(?i)a", "(?P<x>a)", "a++", r"[\W]", "a{,2}b"]
)
def test_a_pattern_that_another_host_would_misread_is_refused(own):
    with pytest.raises(InputError, match="span_patterns cannot hold"):
        compiled((own,))
