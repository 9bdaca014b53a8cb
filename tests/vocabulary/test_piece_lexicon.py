import base64
import io
import math
import random

import numpy as np
import pytest

from kerasnmt.vocabulary import word_filter
from kerasnmt.vocabulary.piece_lexicon import COMMON, COST_UNIT, PieceLexicon

SIZE = 300


def learned(shift, pieces=SIZE, older=None, dropped=0.0):
    """Source piece n is rendered as n + shift, in any order. Piece 1 may be left out."""
    rng = random.Random(0)
    sources = [rng.sample(range(1, pieces), 6) for _ in range(3000)]
    kept = ([n for n in s if n > 1 or rng.random() >= dropped] for s in sources)
    targets = [[(n + shift) % SIZE for n in rng.sample(s, len(s))] for s in kept]
    pairs, words = list(zip(sources, targets, strict=True)), [[[n] for n in s] for s in sources]
    return PieceLexicon.learn(pairs, words, {shift}, SIZE, older), sources, targets


def usual(lexicon, piece):
    return lexicon.translations[lexicon.starts[piece] :][: lexicon.usual[piece]].tolist()


def test_each_piece_finds_its_translation_unless_that_is_common():
    lexicon, *_ = learned(7)
    assert len(set(lexicon.common)) == COMMON
    ids, chances = lexicon.likeliest(1)
    for piece in range(1, SIZE):
        right = (piece + 7) % SIZE
        assert usual(lexicon, piece) == [right]
        if right not in lexicon.common:
            assert ids[piece, 0] == right
            assert chances[piece, 0] > 0.62


@pytest.mark.parametrize("dropped", [0.0, 0.15, 0.6])
def test_leaving_a_piece_out_costs_as_much_as_it_is_unusual(dropped):
    lexicon, sources, targets = learned(7, dropped=dropped)
    share = sum(8 in target for target in targets) / (1 + sum(1 in source for source in sources))
    expected = -math.log(1 - share) if share > 0.75 else 0
    assert lexicon.costs[1] * COST_UNIT == pytest.approx(expected, abs=COST_UNIT)


def test_it_knows_the_words_that_it_saw_four_times_and_hardly_any_other():
    _, words, _ = learned(7)
    sources = 3 * words[:SIZE] + words
    lexicon = PieceLexicon.learn([(s, [1]) for s in sources], [[s] for s in sources], set(), SIZE)
    assert all(map(lexicon.knows, words[:SIZE]))
    assert np.mean([*map(lexicon.knows, words[SIZE:])]) < 0.02


def test_a_known_word_of_several_pieces_has_translations_of_its_own():
    words = [[[1, 2]]] * 9 + [[[1]], [[2]]] * 99
    targets = [[5]] * 9 + [[6], [7]] * 99
    pairs = [(source[0], target) for source, target in zip(words, targets, strict=True)]
    lexicon = PieceLexicon.learn(pairs, words, set(), 3)
    row = 3 + word_filter.slot_in(lexicon.long_words, word_filter.word_key([1, 2]))
    assert usual(lexicon, row) == [5]
    assert lexicon.costs[row] * COST_UNIT == pytest.approx(math.log(10), abs=COST_UNIT)


def test_a_target_words_key_ignores_its_case_and_pieces():
    whole = word_filter.letter_key(" Annuler")
    assert whole == sum(map(word_filter.letter_key, ["ann", "uler"])) % word_filter.LETTER_SUMS
    assert whole != word_filter.letter_key("annulez")
    assert word_filter.letter_key("中国!") == 0


def test_fine_tuning_keeps_what_the_first_corpus_taught():
    old, sources, _ = learned(7)
    both, *_ = learned(150, pieces=100, older=old)
    for piece in range(1, SIZE):
        expected = {(piece + 7) % SIZE, *[piece + 150] * (piece < 100)}
        assert set(usual(both, piece)) == expected
    assert all(both.knows([piece]) for piece in sources[0])
    assert all(word_filter.has(both.target_words, key) for key in (7, 150))
    assert PieceLexicon.from_config(both.get_config()) == both


def test_a_lexicon_of_format_version_2_keeps_its_entries_and_gains_no_costs():
    file, filters = io.BytesIO(), np.full((2, 8), 3, "uint8")
    rows = np.uint16([[0, 0], [9, 4], [7, 0]]), np.uint8([[0, 0], [255, 51], [102, 0]])
    for array in (np.arange(COMMON) + 10, *rows, *filters):
        np.save(file, array)
    stored = PieceLexicon.from_config(base64.b64encode(file.getvalue()).decode())
    ids, chances = stored.likeliest(2)
    assert ids.tolist() == rows[0].tolist()
    assert chances == pytest.approx(np.array([[0, 0], [1, 0.04], [0.16, 0]]))
    tuned = PieceLexicon.learn([([1], [5])] * 9, [[[1]]] * 9, set(), 3, stored)
    assert not stored.has_costs and not tuned.has_costs
    assert tuned.neighbours.tolist() == filters[0].tolist()
