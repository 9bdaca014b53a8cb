import pytest
import sentencex

from kerasnmt.text.sentences import sentence_starts


def test_a_very_long_line_is_split_at_every_sentence_a_window_at_a_time(monkeypatch):
    sizes, split = [], sentencex.get_sentence_boundaries

    def measured(language, text):
        sizes.append(len(text))
        return split(language, text)

    monkeypatch.setattr(sentencex, "get_sentence_boundaries", measured)
    sentence = "Dr. Müller kommt am 3. Mai zurück. "
    line = (sentence * 3000).strip()
    assert sentence_starts(line, "de") == list(range(len(sentence), len(line), len(sentence)))
    assert max(sizes) < len(line) / 10


@pytest.mark.parametrize("space", "\u00a0\u2009\u2028\u3000")
def test_a_wide_space_before_a_full_stop_is_no_crash(space):
    assert sentence_starts(f"Plan A{space}.", "en") == []
