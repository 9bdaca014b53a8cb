import pytest

from kerasnmt.config import TextConfig
from kerasnmt.corpus import Corpus
from kerasnmt.translating.translator import Translator
from kerasnmt.vocabulary.description import describe
from kerasnmt.vocabulary.vocabulary import Vocabulary
from tests.fake_engines import Export

WORDS = {"units": "characters", "protect_spans": False, "sentences": False}


def sent(pairs, config, text, language="en"):
    """What a model with the vocabulary of these pairs is given for a text."""
    distinct = [(source, target + "z" * n) for source, target in pairs for n in range(20)]
    corpus = Corpus(distinct, source=language, target="de", clean=False)
    engine = Export()
    engine.info = describe(Vocabulary.learn(corpus, TextConfig(**config)), 4, 0)
    Translator(engine).translate([text])
    return engine.calls[0]


@pytest.mark.parametrize(("name", "expected"), [("miller", "smith"), ("Miller", "Smith")])
def test_a_model_of_words_gets_lower_case_only_if_it_knows_no_other(name, expected):
    assert sent([(name, "M IH L ER")], WORDS, "Smith") == [expected]


@pytest.mark.parametrize(("source", "expected"), [("a (b) c", "x (y) z"), ("a b c", "x y z")])
def test_a_model_reads_brackets_if_its_corpus_has_many(source, expected):
    assert sent([(source, source)], {}, "x (y) z") == [expected]


def test_a_configs_patterns_reach_the_host():
    assert sent([("a b", "c d")], {"span_patterns": [r"Rex\w"]}, "a Rexy") == ["a \ue000"]


@pytest.mark.parametrize(("source", "expected"), [("a + b", "x + y"), ("a b", "x \ue000 y")])
def test_a_model_reads_a_symbol_if_its_corpus_has_it(source, expected):
    assert sent([(source, source)], {}, "x + y") == [expected]


@pytest.mark.parametrize(("source", "expected"), [("7点来", "8点走"), ("7个", "\ue000点走")])
def test_a_model_reads_clock_times_if_its_corpus_has_them(source, expected):
    assert sent([(source, "um 19 Uhr")], {}, "8点走", "zh") == [expected]
