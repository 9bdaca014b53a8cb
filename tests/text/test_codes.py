import pytest

from kerasnmt.text import placeholders
from kerasnmt.text.codes import Code
from kerasnmt.translating.translator import Translator
from tests.fake_engines import Export

NAME, BREAK = Code("span", 0), Code("boundary", 1)
OPEN, CLOSE = Code("open", 2), Code("close", 2)
PLACEHOLDERS = (
    "%*d %Lf %<name>s $t(app.name) @:common.terms %1$s {x:{width}} #name# %Y %'d \\033[1m"
)


def test_the_model_reads_a_placeholder_for_a_span_and_nothing_for_the_other_codes():
    engine = Export(str.upper)
    phrase = ["ein ", OPEN, "Hund", CLOSE, " mag ", NAME, BREAK, "ja \U00100000"]
    [found] = Translator(engine).translate([phrase])
    assert engine.calls[0][0] == "ein Hund mag \ue000"
    assert found.phrase == ["EIN ", OPEN, "HUND", CLOSE, " MAG ", NAME, BREAK, "JA \U00100000"]


def test_a_pair_for_which_no_word_is_left_comes_back_empty():
    phrase = [OPEN, "ein", CLOSE, " ", Code("open", 3), "Hund", Code("close", 3), " da"]
    [found] = Translator(Export(lambda _: "dog")).translate([phrase])
    assert sorted(p for p in found.phrase if p != "dog") == sorted(phrase[i] for i in (0, 2, 4, 6))


def test_codes_stay_in_place_for_a_model_that_has_no_placeholders():
    engine = Export(str.upper, placeholders="")
    [found] = Translator(engine).translate([["ein ", OPEN, "Hund", CLOSE, " mag ", NAME]])
    assert found.phrase == ["EIN ", OPEN, "HUND", CLOSE, " MAG ", NAME]


@pytest.mark.parametrize("placeholder", [*PLACEHOLDERS.split(), "<%= n %>"])
def test_the_model_never_reads_a_programs_placeholder(placeholder):
    engine, text = Export(), f"Nimm {placeholder} mit."
    assert Translator(engine).translate([text])[0].text == text
    assert engine.calls == [["Nimm \ue000 mit."]]
    assert placeholders.find(text) == [placeholder]


def test_a_placeholder_with_no_number_or_name_is_positional():
    found = placeholders.find("%s {} {:>4} %1$s %(n)d {0} <b>")
    assert list(filter(placeholders.is_positional, found)) == ["%s", "{}", "{:>4}"]
