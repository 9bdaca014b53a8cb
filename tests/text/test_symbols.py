import random
import string

import pytest

from kerasnmt.text import symbols
from kerasnmt.translating.translator import Translator
from tests.fake_engines import Export

SYMBOLS = string.punctuation + "§±×÷≈∞†¬¤"
NAMES = "C++ C# Ctrl+C --dry-run -o :logo ^1 @bob #top AT&T f(o) a[o] os.Lock my_obj .config"
NAMES += " .5 1e-3 0o17"


def spoil(sentence):
    """Knows only letters and the punctuation of plain prose, and writes other letters."""
    kept = (char for char in sentence if char.isalpha() or char in " .,'-" or char >= "\ue000")
    return "".join(kept).replace("o", "u")


@pytest.mark.parametrize("form", ["We go {} to town.", "We go to town {}", "We go {}x to town."])
def test_a_random_run_of_symbols_arrives(form):
    chance = random.Random(form)
    runs = ["".join(chance.choices(SYMBOLS, k=chance.randint(1, 5))) for _ in range(250)]
    translator = Translator(Export(spoil, source="en", rules={"symbols": [".", "-", "'"]}))
    for run, found in zip(runs, translator.translate(map(form.format, runs)), strict=True):
        assert run in found.text
        assert "tuwn" in found.text


@pytest.mark.parametrize("name", NAMES.split())
def test_a_name_with_symbols_is_not_translated(name):
    [found] = Translator(Export(spoil, source="en")).translate([f"Do try {name} on it."])
    assert found.text == f"Du try {name} un it."


@pytest.mark.parametrize(
    "text", ["do/go", "dog(s)", "go,go", "go...go", "go—go", "o.o.", "go*", "o-o"]
)
def test_words_beside_the_punctuation_of_prose_are_translated(text):
    [found] = Translator(Export(spoil, source="en")).translate([f"We {text} now"])
    assert "o" not in found.text


def test_a_corpus_teaches_the_runs_that_it_has_often():
    sources = ["It's well-known, (so): yes.", "Oh... use a+b?"] * 3 + ["Wow!!"] * 2
    assert symbols.learned(sources) == (".", "...", ":", "?")
