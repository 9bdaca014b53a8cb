"""From lists of ids to the padded arrays that a model takes."""

from collections.abc import Sequence

import numpy as np

from kerasnmt.vocabulary.vocabulary import BEGIN, END, PAD, UNKNOWN

Batch = tuple[tuple[np.ndarray, np.ndarray], np.ndarray]


def round_up(size: int) -> int:
    """The next of 8, 12, 16, 24, 32, 48...: few shapes, for back ends that compile each one."""
    power = 1 << (max(size, 8) - 1).bit_length()
    return power * 3 // 4 if max(size, 8) <= power * 3 // 4 else power


def pad(sequences: Sequence[Sequence[int]], shape: tuple[int, int] | None = None) -> np.ndarray:
    ids = np.full(shape or (len(sequences), max(map(len, sequences))), PAD, "int32")
    for row, sequence in zip(ids, sequences, strict=False):
        row[: len(sequence)] = sequence
    return ids


def pad_sources(sources: Sequence[Sequence[int]], shape: tuple[int, int] | None) -> np.ndarray:
    """Spare rows get one piece, so that attention has something to attend to."""
    ids = pad(sources, shape)
    ids[len(sources) :, 0] = UNKNOWN
    return ids


def pad_pairs(pairs: Sequence[tuple[list[int], list[int]]], shape: tuple[int, int] | None) -> Batch:
    """`((source, target input), target output)`. Spare rows have no target, and so no loss."""
    inputs = pad([[BEGIN, *target] for _, target in pairs], shape)
    outputs = pad([[*target, END] for _, target in pairs], shape)
    return (pad_sources([source for source, _ in pairs], shape), inputs), outputs
