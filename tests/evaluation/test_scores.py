import math

import pytest
import sacrebleu

from kerasnmt.evaluation.scores import bleu, character_error_rate, chrf, word_accuracy


def test_bleu_is_the_geometric_mean_of_precisions_times_the_brevity_penalty():
    expected = 100 * math.exp(1 - 6 / 5) * (4 / 5 * 3 / 4 * 2 / 3 * 1 / 2) ** 0.25
    assert bleu(["a b c d x"], ["a b c d e f"]) == pytest.approx(expected)


@pytest.mark.parametrize(
    ("hypothesis", "reference", "tokenizer"),
    [
        ("A dog runs on the grass.", "A dog runs on the sand.", "13a"),
        ("我用 Python 写了一个程序。", "我用 Python 写了两个程序。", "zh"),
        ("私はりんごをたべます。", "私はりんごをたべました。", "char"),
        ("ฉันรักประเทศไทย", "ฉันรักประเทศจีน", "char"),
    ],
)
def test_bleu_tokenizes_by_the_script_of_the_references(hypothesis, reference, tokenizer):
    expected = sacrebleu.corpus_bleu([hypothesis], [[reference]], tokenize=tokenizer).score
    assert 0 < expected < 100
    assert bleu([hypothesis], [reference]) == expected


def test_chrf_is_sacrebleus():
    assert chrf(["a cat"], ["a hat"]) == sacrebleu.corpus_chrf(["a cat"], [["a hat"]]).score


def test_a_source_counts_once_and_any_of_its_references_is_right():
    sources = ["read", "cat", "read", "read"]
    hypotheses = ["rid", "kit", "rid", "rid"]
    references = ["red", "kat", "rid", "reed"]
    assert word_accuracy(sources, hypotheses, references) == 50


def test_character_errors_are_counted_against_the_nearest_reference():
    sources = ["a", "a", "b"]
    hypotheses = ["kitten", "kitten", "中国"]
    references = ["something else", "sitting", "中国人"]
    assert character_error_rate(sources, hypotheses, references) == 100 * (3 + 1) / (7 + 3)


@pytest.mark.parametrize("score", [bleu, chrf])
@pytest.mark.parametrize(("hypotheses", "references"), [(["a"], ["a", "b"]), ([], [])])
def test_unequal_or_empty_sides_are_refused(score, hypotheses, references):
    with pytest.raises(ValueError, match=f"{len(hypotheses)} hypotheses"):
        score(hypotheses, references)
