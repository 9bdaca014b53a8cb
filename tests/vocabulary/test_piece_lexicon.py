import random

import numpy as np

from kerasnmt.vocabulary.piece_lexicon import COMMON, PieceLexicon, neighbour_bit

SIZE = 300


def learned(shift, pieces=SIZE):
    """Source piece n is always rendered as n + shift, in any order."""
    rng = random.Random(0)
    sources = [rng.sample(range(1, pieces), 6) for _ in range(1500)]
    pairs = [(s, rng.sample([(n + shift) % SIZE for n in s], 6)) for s in sources]
    return PieceLexicon.learn(pairs, 4 * sources[:pieces] + sources[pieces:], SIZE, SIZE), sources


def has_seen(lexicon, left, right):
    bit = neighbour_bit(left, right, len(lexicon.neighbours))
    return bool(lexicon.neighbours[bit // 8] >> bit % 8 & 1)


def test_each_piece_finds_its_translation_unless_that_is_common():
    lexicon, _ = learned(7)
    assert len(set(lexicon.common)) == COMMON
    for piece in range(1, SIZE):
        if (right := (piece + 7) % SIZE) not in lexicon.common:
            assert lexicon.translations[piece, 0] == right
            assert lexicon.weights[piece, 0] > 200


def test_it_knows_all_neighbours_that_it_saw_and_few_others():
    lexicon, sources = learned(7)
    assert all(has_seen(lexicon, s[2], s[3]) for s in sources)
    assert np.mean([has_seen(lexicon, n + SIZE, n) for n in range(1000)]) < 0.15


def test_it_knows_the_words_that_it_saw_four_times_and_hardly_any_other():
    lexicon, words = learned(7)
    assert all(map(lexicon.knows, words[:SIZE]))
    assert np.mean([*map(lexicon.knows, words[SIZE:])]) < 0.02


def test_fine_tuning_keeps_what_the_first_corpus_taught():
    (old, sources), (new, _) = learned(7), learned(150, pieces=100)
    both = new.before(old)
    for piece in range(1, SIZE):
        assert {old.translations[piece, 0], new.translations[piece, 0]} - {0} <= {
            *both.translations[piece]
        }
    assert all(has_seen(both, s[0], s[1]) for s in sources)
    assert all(map(both.knows, sources[:SIZE]))
    assert PieceLexicon.from_text(both.to_text()) == both
