"""Which of a source's words are copied whole."""

import pytest

from kerasnmt import Corpus, Vocabulary
from kerasnmt.vocabulary.copying import Words

PAIRS = [(f"Jean kauft {n} T-Shirts d'or.", f"Jean buys {n} of Tom's t-shirts.") for n in range(9)]


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn(Corpus(PAIRS, "de", "en"))


@pytest.mark.parametrize(
    ("text", "whole"),
    [
        ("kauft Jean-Luc.", [" Jean-Luc"]),
        ("kauft Ban Ki-moon", [" Ban", " Ki-moon"]),
        ("kauft O'Neill", [" O'Neill"]),
        ("kauft O’Neill-Müller", [" O’Neill-Müller"]),
        ("kauft d'Angela", ["Angela"]),
        ("kauft Adidas-Shirts", [" Adidas"]),
        ("kauft T-Shirts - Luc", [" Luc"]),
    ],
)
def test_a_rare_word_is_copied_with_what_is_joined_before_it(vocabulary, text, whole):
    words, source = Words(vocabulary), vocabulary.encode_source(text)
    copied = words.as_copied(source, vocabulary.encode(text))
    slots = [id_ for id_ in copied if id_ in vocabulary.slot_ids]
    spelled = (words.spelled_out(source, [slot])[0] for slot in slots)
    found = [b"".join(vocabulary.surfaces[id_] for id_ in ids).decode() for ids in spelled]
    assert [word for word in found if word.strip(" -")] == whole
    assert vocabulary.decode(words.spelled_out(source, copied)[0]) == text
