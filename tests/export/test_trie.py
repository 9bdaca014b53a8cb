import random

import tensorflow as tf

from kerasnmt.export.trie import Trie


def test_every_key_at_every_position_is_found_shortest_first():
    rng = random.Random(0)
    longer = {bytes(rng.choices(b"abc", k=rng.randint(2, 7))) for _ in range(400)}
    keys = [*sorted(longer), *(bytes([byte]) for byte in range(256))]
    text = bytes(rng.choices(b"abc\0z", [9, 9, 9, 1, 1], k=300))

    matches = (
        Trie({key: id_ for id_, key in enumerate(keys)}).matches(tf.constant(list(text))).numpy().T
    )
    for position, found in enumerate(matches):
        expected = sorted(key for key in keys if text.startswith(key, position))
        assert [keys[index] for index in dict.fromkeys(found)] == expected
