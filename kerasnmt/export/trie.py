"""A double-array trie that is walked from every position of a text at once."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import tensorflow as tf

from kerasnmt.export.tables import Table

_FREE = 0xFF  # the label of a slot with no node; UTF-8 never has this byte


class Trie:
    """Distinct byte strings, among them every single byte. A key is known by its index.

    A node's child for a byte is in slot `base[node] + byte`, if that slot's label is the byte.
    The label is proof enough because no two parents share a base. Leaves have base 0.
    """

    def __init__(self, keys: Sequence[bytes]) -> None:
        children: dict[bytes, set[int]] = defaultdict(set)
        for key in keys:
            for depth, byte in enumerate(key):
                children[key[:depth]].add(byte)
        bases = _pack(children)

        size = max(bases.values()) + 256
        base, label, longest = np.zeros(size, int), np.full(size, _FREE), np.zeros(size, int)
        indices = {key: index for index, key in enumerate(keys)}
        longest_within = {b"": 0}
        for parent in sorted(children):  # which puts a node before its children
            for byte in children[parent]:
                node, slot = parent + bytes([byte]), bases[parent] + byte
                longest_within[node] = indices.get(node, longest_within[parent])
                base[slot], label[slot] = bases.get(node, 0), byte
                longest[slot] = longest_within[node]

        shorter = [longest_within[key[:-1] or key] for key in keys]
        chain = [0] * len(keys)
        for key in sorted(keys):
            chain[indices[key]] = chain[shorter[indices[key]]] + 1

        self._root, self._most_matches = bases[b""], max(chain)
        self._base, self._label = Table(base), Table(label)
        self._longest, self._shorter = Table(longest), Table(shorter)

    def matches(self, text: tf.Tensor) -> tf.Tensor:
        """The keys that start at each position of a UTF-8 text int32[N], as int32[K, N].

        They go from short to long; the shortest is repeated where there are fewer than K.
        """
        terminated = tf.pad(text, [[0, 1]])

        def step(nodes: tf.Tensor, cursors: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, ...]:
            following = tf.gather(terminated, cursors)
            slots = self._base[nodes] + following
            found = tf.equal(self._label[slots], following)
            cursors += tf.cast(found, tf.int32)
            return tf.where(found, slots, nodes), cursors, tf.reduce_any(found)

        start = text + self._root, tf.range(1, text.shape[0] + 1), tf.constant(True)
        nodes, _, _ = tf.while_loop(lambda _nodes, _cursors, moved: moved, step, start)
        keys = [self._longest[nodes]]
        while len(keys) < self._most_matches:
            keys.insert(0, self._shorter[keys[0]])
        return tf.stack(keys)


def _pack(children: dict[bytes, set[int]]) -> dict[bytes, int]:
    """Give each parent the lowest free base at which its children fit, large families first."""
    bases = {}
    # Sets of numbers as the bits of an integer, so that one shift tries a byte at every base.
    used_bases, used_slots = 1, 0
    for parent in sorted(children, key=lambda parent: -len(children[parent])):
        blocked = used_bases
        for byte in children[parent]:
            blocked |= used_slots >> byte
        base = bases[parent] = (blocked ^ (blocked + 1)).bit_length() - 1  # the lowest zero bit
        used_bases |= 1 << base
        used_slots |= sum(1 << byte for byte in children[parent]) << base
    return bases
