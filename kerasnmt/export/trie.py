"""A double-array trie that is walked from every position of a text at once."""

from collections import defaultdict, deque
from collections.abc import Mapping

import numpy as np
import tensorflow as tf

from kerasnmt.export.tables import Table

_FREE = 0xFF  # the label of a slot with no node; UTF-8 never has this byte
_REACH = 1 << 14  # how far a base may lie before its node; leaves use the multiples of this


class Trie:
    """Byte strings, among them every single byte, each with its id.

    A node's child for a byte is in slot `base[node] + byte`, if that slot's label is the byte.
    The label is proof enough because no two parents share a base. Leaves have one that no parent
    has. A base is stored as its distance from the node, which fits in 16 bits.
    """

    def __init__(self, ids: Mapping[bytes, int]) -> None:
        children: dict[bytes, set[int]] = defaultdict(set)
        for key in ids:
            for depth, byte in enumerate(key):
                children[key[:depth]].add(byte)
        bases = _pack(children)

        size = max(bases.values()) + 2 * 256
        jump, label, longest = np.zeros(size, int), np.full(size, _FREE), np.zeros(size, int)
        longest_within = {b"": 0}
        for parent, base in bases.items():  # a node comes before its children
            for byte in children[parent]:
                node, slot = parent + bytes([byte]), base + byte
                longest_within[node] = ids.get(node, longest_within[parent])
                jump[slot] = bases.get(node, slot - slot % _REACH) - slot
                label[slot], longest[slot] = byte, longest_within[node]

        shorter, matches = np.zeros((2, max(ids.values()) + 1), int)
        for key, id_ in sorted(ids.items()):
            shorter[id_] = longest_within[key[:-1] or key]
            matches[id_] = matches[shorter[id_]] + 1

        self._root, self._most_matches = bases[b""], matches.max()
        self._jump, self._label = Table(jump), Table(label)
        self._longest, self._shorter = Table(longest), Table(shorter)

    def matches(self, text: tf.Tensor) -> tf.Tensor:
        """The ids of the keys that start at each position of UTF-8 text int32[N], as int32[K, N].

        They go from short to long; the shortest is repeated where there are fewer than K.
        """
        terminated = tf.pad(text, [[0, 1]])

        def step(nodes: tf.Tensor, cursors: tf.Tensor, _: tf.Tensor) -> tuple[tf.Tensor, ...]:
            following = tf.gather(terminated, cursors)
            slots = nodes + self._jump[nodes] + following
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
    """Give each parent the lowest free base at which its children fit, level by level."""
    bases = {}
    # Sets of numbers as the bits of an integer, so that one shift tries a byte at every base.
    used_bases, used_slots = 1, 0
    waiting = deque([(b"", 0)])
    while waiting:
        parent, slot = waiting.popleft()
        family, lowest = sorted(children[parent]), max(0, slot - _REACH)
        used_bases |= 1 << (used_slots.bit_length() // _REACH + 1) * _REACH  # kept for leaves
        blocked = used_bases >> lowest
        for byte in family:
            blocked |= used_slots >> (lowest + byte)
        base = bases[parent] = lowest + (blocked ^ (blocked + 1)).bit_length() - 1  # the first zero
        used_bases |= 1 << base
        used_slots |= sum(1 << byte for byte in family) << base
        members = ((parent + bytes([byte]), base + byte) for byte in family)
        waiting.extend(member for member in members if member[0] in children)
    return bases
