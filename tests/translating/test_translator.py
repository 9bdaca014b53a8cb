import dataclasses
import pickle
import random
import re
from collections import Counter
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from kerasnmt.engines.protocol import Candidate
from kerasnmt.errors import InputError
from kerasnmt.info import Status
from kerasnmt.text.lines import MOST_LINE_CHARACTERS
from kerasnmt.text.normalize import normalize
from kerasnmt.text.spans import PLACEHOLDERS
from kerasnmt.translating.translator import Translator
from tests.fake_engines import Export, Scorer

A, B = PLACEHOLDERS[:2]
SPANS = [
    "73914",
    "3.25",
    "https://example.com/Hund?id=7",
    "li.wei@example.cn",
    "{name}",
    "%2$s",
    "%@",
    '<x id="1"/>',
    "`Halt! Wer da?`",
    ":func:`len`",
    "👍🏽",
    "👨‍👩‍👧",
    B,
]
WORDS = ["Hund", "läuft", "KATZE", "Ende.", "so,", "中国", "好。", "\n"]

seeded = settings(derandomize=True, deadline=None, max_examples=150, database=None)
any_text = st.lists(
    st.text(st.characters(categories=["L", "N", "Sc"]), max_size=8)
    | st.sampled_from([*SPANS, *WORDS, " ", "\r", "\f", "!", ".", "-"]),
    max_size=30,
).map("".join)


def careless(sentence):
    """Shuffles words, and drops, repeats and invents placeholders."""
    chance = random.Random(sentence)
    words = [word for word in sentence.split(" ") for _ in range(chance.choice([0, 1, 1, 2]))]
    words += chance.sample(PLACEHOLDERS, chance.randrange(3))
    chance.shuffle(words)
    return " ".join(words)


def pieces(text, ranges):
    return [text[start:end] for start, end in ranges]


@seeded
@given(any_text, st.booleans())
def test_every_line_gives_a_line_and_only_an_empty_one_gives_an_empty_one(text, target_spaces):
    [translation] = Translator(Export(careless, target_spaces=target_spaces)).translate([text])
    empty = [not normalize(line) for line in text.split("\n")]
    assert [not line for line in translation.text.split("\n")] == empty


@seeded
@given(st.lists(st.sampled_from(SPANS + WORDS), max_size=60), st.booleans(), st.integers(2, 40))
def test_spans_survive_a_careless_model_as_often_as_in_the_source(words, target_spaces, most):
    engine = Export(careless, target_spaces=target_spaces, max_source_pieces=most)
    [translation] = Translator(engine).translate([" ".join(words)])
    arrived = Counter(
        re.findall("|".join(map(re.escape, [*SPANS, *PLACEHOLDERS])), translation.text)
    )
    assert arrived == Counter(word for word in words if word in SPANS)


@seeded
@given(any_text, st.integers(4, 60), st.integers(1, 9))
def test_all_of_a_text_is_translated_in_order_whatever_the_limits(text, most_bytes, most_pieces):
    engine = Export(
        max_source_bytes=most_bytes, max_source_pieces=most_pieces, lower_capitals=False
    )
    [translation] = Translator(engine).translate([text])
    assert translation.status == Status.COMPLETE
    assert translation.text.replace(" ", "") == translation.source.replace(" ", "")
    for sentence in (sentence for call in engine.calls for sentence in call):
        assert sentence == normalize(sentence)
        assert len(sentence.encode()) <= most_bytes


@seeded
@given(any_text)
def test_a_copying_model_aligns_each_piece_with_itself(text):
    engine = Export(max_source_bytes=40, lower_capitals=False)
    [translation] = Translator(engine).translate([text])
    found = translation.alignment
    read = pieces(translation.source, found.source_ranges)
    written = pieces(translation.text, found.target_ranges)
    assert [one.replace(" ", "") for one in read] == [one.replace(" ", "") for one in written]
    np.testing.assert_array_equal(found.weights, np.eye(len(read)))


@seeded
@given(any_text)
def test_scoring_a_translation_gives_what_translate_reported(text):
    def forgetful(sentence):
        return normalize(sentence.replace(A, "") + " Noch eins. Und 5 mehr.")

    translator = Translator(Scorer(forgetful, max_source_bytes=60, max_source_pieces=6))
    text = "\n".join(map(normalize, text.split("\n")))
    [own] = translator.translate([text])
    assert translator.score([(text, own.text)]) == [own]


def test_all_texts_reach_the_engine_in_one_call():
    engine = Export()
    Translator(engine).translate(iter(["Eins hier. Zwei da.", "", "Drei"]))
    assert engine.calls == [["Eins hier.", "Zwei da.", "Drei"]]


@pytest.mark.parametrize("language", ["de", "de-AT", "DE_de"])
def test_abbreviations_and_ordinals_end_no_sentence(language):
    engine = Export(source=language)
    Translator(engine).translate(["Dr. Müller kommt z. B. am 3. Mai. Gut so."])
    assert engine.calls == [[f"Dr. Müller kommt z. B. am {A}. Mai.", "Gut so."]]


def test_a_users_pattern_comes_from_the_model():
    engine = Export(rules={"own_patterns": "Rex"})
    assert Translator(engine).translate(["Rex ist da"])[0].text == "Rex ist da"
    assert engine.calls == [[f"{A} ist da"]]


def test_there_is_no_alignment_if_the_engine_has_none():
    class SavedModel(Export):
        def hypothesis(self, source, target):
            return dataclasses.replace(super().hypothesis(source, target), alignment=None)

    assert Translator(SavedModel()).translate(["Hund"])[0].alignment is None


def test_a_translation_can_be_sent_to_another_process():
    [translation] = Translator(Export()).translate(["Nur 3 Hunde"])
    copy = pickle.loads(pickle.dumps(translation))
    assert copy == translation
    assert copy.alignment.target_ranges == [(0, 3), (4, 5), (6, 11)]


def test_threads_do_not_mix_their_texts():
    translator = Translator(Export(), {"Hund": "dog"})
    with ThreadPoolExecutor(8) as pool:
        found = pool.map(lambda n: translator.translate([f"Hund {n} da."])[0].text, range(400))
    assert list(found) == [f"Dog {n} da." for n in range(400)]


@pytest.mark.parametrize(
    ("texts", "message"),
    [
        ("Hund", "list of texts"),
        (["Hund", float("nan")], "text 2: expected a str"),
        ([b"Hund"], "text 1: expected a str"),
        (["sch\udcf6n"], "text 1: .* UTF-8"),
        (["a" * (MOST_LINE_CHARACTERS + 1)], "text 1: is over the limit"),
    ],
    ids=["bare str", "missing value", "bytes", "surrogate", "too long"],
)
def test_what_is_not_a_list_of_texts_is_refused(texts, message):
    with pytest.raises(InputError, match=message):
        Translator(Export()).translate(texts)


def test_n_best_starts_with_the_translation_and_changes_one_sentence_at_a_time():
    translator = Translator(Scorer())
    source = "Nur 3 da. Gut."
    [found, empty] = translator.n_best([source, ""], 4)
    assert found[0] == translator.translate([source])[0]
    assert {one.text for one in found[1:3]} == {"Nur 3 da. a Gut.", "Nur 3 da. Gut. a"}
    assert len(found) == 4
    assert found[0].score > found[1].score > found[3].score
    assert [one.text for one in empty] == [""]


def test_n_best_texts_are_distinct_after_the_hosts_edits():
    engine = Scorer()
    engine.endings = ("", f" {B}", " a", " A")
    [found] = Translator(engine).n_best(["EIN HUND"], 4)
    assert [one.text for one in found] == ["EIN HUND", "EIN HUND A"]


def test_a_plain_pair_is_scored_without_search():
    engine = Scorer()
    [scored] = Translator(engine).score([("Ein  Hund", "A dog")])
    assert (scored.source, scored.text, scored.score) == ("Ein Hund", "A dog", -0.05)
    assert engine.calls == [[("Ein Hund", "A dog")]]


def test_a_given_paragraph_is_scored_by_sentence_with_its_shared_spans_masked():
    engine = Scorer()
    pair = ("Nur 2 von 300 da. ALLES GUT.", "Of 300 just two. ALL IS WELL.")
    [scored] = Translator(engine).score([pair])
    assert engine.calls[-1] == [
        (f"Nur 2 von {A} da.", f"Of {A} just two."),
        ("alles gut.", "all is well."),
    ]
    assert pieces(scored.source, scored.alignment.source_ranges) == pair[0].split()
    assert pieces(scored.text, scored.alignment.target_ranges) == pair[1].split()


def test_a_pair_with_unequally_many_sentences_is_scored_whole():
    engine = Scorer()
    Translator(engine).score([("Er kam. Er ging.", "He came and went.")])
    assert engine.calls[-1] == [("Er kam. Er ging.", "He came and went.")]


def test_a_pair_too_long_to_score_whole_is_refused():
    with pytest.raises(InputError, match=r"'Hund' has a side over the limit of 8,192 bytes"):
        Translator(Scorer()).score([("Hund", "dog " * 3000)])


def test_an_export_refuses_n_best_and_scoring():
    translator = Translator(Export())
    with pytest.raises(InputError, match="n-best needs a Keras model"):
        translator.n_best(["Hund"], 2)
    with pytest.raises(InputError, match="needs a Keras model"):
        translator.score([("Hund", "dog")])


def test_an_export_with_candidates_gives_n_best():
    engine = Export(n_best=2)
    engine.n_best = lambda sentences, n: [
        [best, Candidate("Anders", -1.0, Status.COMPLETE)] for best in engine.translate(sentences)
    ]
    translator = Translator(engine)
    [found] = translator.n_best(["* Ein <b>Hund</b>"], 5)
    assert found[0] == translator.translate(["* Ein <b>Hund</b>"])[0]
    assert [one.text for one in found] == ["* Ein <b>Hund</b>", "* <b>Anders</b>"]


def test_a_prefix_begins_the_first_sentence_with_its_spans_masked():
    engine = Scorer()
    engine.continue_from = lambda sentences, prefixes: [
        engine.hypothesis(one, f"{prefix} ..." if prefix else one)
        for one, prefix in zip(sentences, prefixes, strict=True)
    ]
    found = Translator(engine).translate(["- Nur 3 da. Gut.", "Ja"], prefixes=["- 13 or 3", ""])
    assert [one.text for one in found] == ["- 13 or 3 ... Gut.", "Ja"]


@pytest.mark.parametrize(
    ("engine", "arguments", "message"),
    [
        (Export(), {"prefixes": ["A"]}, "needs a Keras model"),
        (Scorer(), {"prefixes": "A"}, "one line for each"),
        (Export(), {"min_confidence": 0.5}, "no calibration"),
        (Export(doubtful_sentence=0.5), {"min_confidence": 50}, "from 0 to 1"),
    ],
)
def test_an_option_that_cannot_be_met_is_refused(engine, arguments, message):
    with pytest.raises(InputError, match=message):
        Translator(engine).translate(["Hund"], **arguments)
