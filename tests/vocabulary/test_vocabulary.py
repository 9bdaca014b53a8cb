import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kerasnmt import Corpus, TextConfig, Vocabulary
from kerasnmt.text.normalize import normalize

PAIRS = [
    (f"Der {animal}{ending} {verb} hier.", f"那只{chinese}在这里{action}。")
    for ending in ("", ",", "chen", "s", "e")
    for animal, chinese in (("Hund", "狗"), ("Vogel", "鸟"), ("Fisch", "鱼"))
    for verb, action in (("schläft", "睡觉"), ("spielt", "玩"), ("frisst", "吃"))
]


@pytest.fixture(scope="module")
def vocabulary():
    return Vocabulary.learn(Corpus(PAIRS, "de", "zh"))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("  a\t\r\n b\0c\u2581d ", "a b c d"),
        ("u\u0308", "ü"),
        ("Ａ，ﬁ\u3000\u00a0²", "Ａ，ﬁ\u3000\u00a0²"),
    ],
)
def test_normal_form_touches_only_composition_and_ascii_space(text, expected):
    assert normalize(text) == expected


@settings(derandomize=True, deadline=None)
@given(st.text())
def test_any_text_round_trips(vocabulary, text):
    ids = vocabulary.encode(text)
    assert vocabulary.decode(ids) == normalize(text)
    assert max(ids, default=0) < vocabulary.target_size


def test_the_targets_pieces_come_first_and_spell_whatever_only_sources_have():
    rare = "".join(map(chr, range(0x4E00, 0x4E40)))
    vocabulary = Vocabulary.learn(Corpus([(zh + rare, de) for de, zh in PAIRS], "zh", "de"))
    written, only_read = (
        "".join(vocabulary.pieces[part])
        for part in (slice(vocabulary.target_size), slice(vocabulary.target_size, None))
    )
    assert "Hund" in written
    assert sum(char in only_read and char not in written for char in rare) >= 48
    assert len(vocabulary.encode_source(rare)) < len(rare) + 2 < len(vocabulary.encode(rare))
    assert vocabulary.decode(vocabulary.encode(rare)) == rare


@pytest.mark.parametrize("units", ["pieces", "characters"])
@pytest.mark.parametrize("size", [None, 1, 32000])
def test_the_size_adapts_to_a_corpus_of_one_pair(units, size):
    config = TextConfig(units=units, vocabulary_size=size)
    vocabulary = Vocabulary.learn(Corpus([("a", "我")], "en", "zh"), config)
    assert len(vocabulary) - len(vocabulary.slot_ids) < 300
    assert vocabulary.decode(vocabulary.encode("我 a b")) == "我 a b"


def test_a_lower_case_source_word_is_read_as_its_capitalised_piece(vocabulary):
    assert len(vocabulary.encode_source("Hund")) == 1
    (lower,), (capital,) = map(vocabulary.encode_source, ("hund", "Hund"))
    assert vocabulary.embedding_rows[lower] == capital
    assert vocabulary.decode([lower]) == "hund"
    assert vocabulary.decode(vocabulary.encode("hund")) == "hund"


@pytest.mark.parametrize(("known", "typed"), [("Rock", "rock"), ("gibt's", "gibt’s")])
def test_a_spelling_that_only_targets_have_is_read_as_that_of_the_sources(known, typed):
    pairs = [(f"{known}{end} {n}", f"{typed}{end} {n}") for end in ["", *"euo"] for n in range(9)]
    vocabulary = Vocabulary.learn(Corpus(pairs, "de", "en"))
    for kept in (vocabulary, Vocabulary.from_config(vocabulary.get_config())):
        one, other = (kept.encode_source(text) for text in (known, typed))
        assert one == [kept.embedding_rows[id_] for id_ in other] != other
        assert kept.decode(other) == typed


def test_a_model_of_words_keeps_case_apart():
    vocabulary = Vocabulary.learn(Corpus(PAIRS, "de", "zh"), TextConfig(sentences=False))
    assert vocabulary.decode(vocabulary.encode_source("hund")) == "hund"


def test_it_remembers_the_languages_and_the_script(vocabulary):
    again = Vocabulary.from_config(vocabulary.get_config())
    assert again == vocabulary
    assert (again.profile.source, again.profile.target_spaces) == ("de", False)


def test_pieces_end_at_byte_offsets(vocabulary):
    assert vocabulary.piece_ends("Hund 龙", source=True).tolist() == [4, 5, 6, 7, 8]
