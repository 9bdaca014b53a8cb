import pytest

from kerasnmt.text.sentences import rules_for, sentence_ends


@pytest.mark.parametrize("language", ["de", "de-AT", "deu", "German"])
def test_a_language_may_be_named_in_any_way(language):
    assert sentence_ends("Am 3. Mai bzw. Freitag. Gut.", rules_for(language)) == [23]


def test_a_very_long_line_is_split_at_every_sentence():
    sentence = "Dr. Müller kommt am 3. Mai zurück. "
    line = (sentence * 3000).strip()
    expected = range(len(sentence) - 1, len(line), len(sentence))
    assert sentence_ends(line, rules_for("de")) == list(expected)
