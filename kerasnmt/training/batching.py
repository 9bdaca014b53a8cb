"""Batches of pairs of similar length, sized in tokens."""

import functools
import itertools
import math
import random
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import Any

import keras
import numpy as np

from kerasnmt import backend
from kerasnmt.config import TrainingConfig
from kerasnmt.corpus import Corpus
from kerasnmt.text.padding import Batch, pad_pairs, round_up
from kerasnmt.text.vocabulary import PAD, Vocabulary
from kerasnmt.training import devices, recipe
from kerasnmt.training.augmentation import Augmenter
from kerasnmt.training.cluster import Cluster
from kerasnmt.training.encoded import EncodedCorpus, Pair

# Pairs are varied and sorted a pool at a time, which bounds the memory and the wait.
_POOL_PAIRS = 16_000
# oneDNN builds and keeps a kernel for each shape of matrix; round sizes make fewer.
_ROW_STEP = 8
_SOURCE_STEP = 4
# Single words would otherwise fill so few batches that a model learned little from them.
_LEAST_SIZE = 16


class BatchPlan:
    """The pairs of every step. They follow from the seed, so a run can resume at any step."""

    def __init__(
        self,
        corpus: Corpus,
        vocabulary: Vocabulary,
        config: TrainingConfig,
        cache: Path | None = None,
    ) -> None:
        self.encoded = encoded = EncodedCorpus(corpus, vocabulary, cache)
        self._config = config
        augment = config.augment and vocabulary.profile.sentences
        self._augmenter = Augmenter(encoded, vocabulary) if augment else None

        tokens = encoded.tokens + len(encoded)
        steps = tokens / (config.batch_tokens or recipe.batch_tokens(tokens))
        if config.batch_sentences:
            steps = len(encoded) / config.batch_sentences
        self._pools = math.ceil(min(len(encoded) / _POOL_PAIRS, steps))
        self._pool_steps = min(math.ceil(steps / self._pools), len(encoded) // self._pools)
        self.steps_per_epoch = self._pools * self._pool_steps

    def steps(self, first: int = 0) -> Iterator[list[Pair]]:
        """The pairs of step `first` and of all later ones, epoch after epoch."""
        first_epoch, skipped = divmod(first, self.steps_per_epoch)
        for epoch in itertools.count(first_epoch):
            order = np.random.default_rng([self._config.seed, epoch]).permutation(len(self.encoded))
            for number, pool in enumerate(np.array_split(order, self._pools)):
                if skipped < self._pool_steps:
                    rng = random.Random(f"{self._config.seed} {epoch} {number}")
                    yield from self._cut(pool.tolist(), rng)[skipped:]
                skipped = max(0, skipped - self._pool_steps)

    def _cut(self, pool: list[int], rng: random.Random) -> list[list[Pair]]:
        pairs = [self.encoded[index] for index in pool]
        if self._augmenter:
            pairs = self._augmenter(pairs, rng)
        # A target's padding costs most. Sources rise and fall by turns, so that a batch
        # which spans two target lengths still has sources of one length.
        pairs.sort(key=lambda pair: (len(pair[1]), len(pair[0]) * (-1) ** len(pair[1])))
        least = _LEAST_SIZE if self._augmenter else 0
        sizes = [
            1 if self._config.batch_sentences else max(least, len(s) + len(t) + 2) for s, t in pairs
        ]
        totals = np.cumsum(sizes)
        count = np.arange(self._pool_steps + 1)
        edges = np.searchsorted(totals, totals[-1] * count / self._pool_steps, side="right")
        if not self._config.batch_sentences and len(pairs) >= 4 * _ROW_STEP * self._pool_steps:
            edges[:-1] = list(itertools.accumulate(edges[:-1].tolist(), _round_edge))
        # No batch is left empty, not even beside a pair that is longer than a whole batch.
        edges = np.maximum.accumulate(np.minimum(edges - count, len(pairs) - count[-1])) + count
        groups = [pairs[start:end] for start, end in itertools.pairwise(edges)]
        rng.shuffle(groups)
        return groups


def _round_edge(start: int, end: int) -> int:
    """Move a batch's end, so that it has 8, 16... 64, 80, 96... 128, 160... rows."""
    rows = max(0, end - start)
    step = max(_ROW_STEP, (1 << rows.bit_length()) // 8)
    return start + round(rows / step) * step


def has_free_shapes(replicas: int) -> bool:
    """Whether batches of any shape cost no compiling, and need not be shared out."""
    return backend.ON_TENSORFLOW and not backend.gpu_count() and replicas == 1


def to_batch(pairs: list[Pair], replicas: int = 1, cluster: Cluster | None = None) -> Batch:
    """This process's rows, padded closely, or to one of a few shapes where each is compiled."""
    if has_free_shapes(replicas):
        (source, inputs), outputs = pad_pairs(pairs, None)
        spare = -source.shape[1] % _SOURCE_STEP
        return (np.pad(source, [[0, 0], [0, spare]], constant_values=PAD), inputs), outputs
    cluster = cluster or Cluster()
    length = max(max(len(source), len(target) + 1) for source, target in pairs)
    rows = math.ceil(round_up(len(pairs)) / replicas) * replicas // cluster.size
    return pad_pairs(pairs[cluster.index :: cluster.size], (rows, round_up(length)))


def batches(
    corpus: Corpus,
    vocabulary: Vocabulary,
    config: TrainingConfig | None = None,
    *,
    validation: bool = False,
) -> Any:
    """What `model.fit` takes: `((source, target input), target output)`, anew in each epoch.

    With `validation`, for `validation_data` and `evaluate`, the pairs come as they are, and in the
    same batches every time.
    """
    config = config or TrainingConfig()
    plan = BatchPlan(corpus, vocabulary, replace(config, augment=config.augment and not validation))
    size, epochs = plan.steps_per_epoch, itertools.count(step=int(not validation))
    pad = functools.partial(to_batch, replicas=devices.count())

    def next_epoch() -> Iterator[list[Pair]]:
        return itertools.islice(plan.steps(next(epochs) * size), size)

    if backend.ON_TENSORFLOW:
        return backend.id_dataset(lambda: map(pad, next_epoch()), size)

    class Epochs(keras.utils.PyDataset):
        def __init__(self) -> None:
            super().__init__()
            self.on_epoch_end()

        def __len__(self) -> int:
            return size

        def __getitem__(self, index: int) -> Batch:
            return pad(self.groups[index])

        def on_epoch_end(self) -> None:
            self.groups = list(next_epoch())

    return Epochs()
