"""Which pairs each step learns from. Worker processes import this, so it leaves Keras alone."""

import functools
import itertools
import math
import random
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from kerasnmt.config import TrainingConfig
from kerasnmt.corpus import Corpus
from kerasnmt.training import recipe
from kerasnmt.training.augmentation import Augmenter
from kerasnmt.training.encoded import EncodedCorpus, Pair
from kerasnmt.training.workers import in_order
from kerasnmt.vocabulary.copying import Words
from kerasnmt.vocabulary.padding import round_up
from kerasnmt.vocabulary.vocabulary import Vocabulary

# Pairs are varied and sorted a pool at a time, which bounds the memory and the wait.
_POOL_PAIRS = 16_000
# oneDNN builds and keeps a kernel for each shape of matrix; round sizes make fewer.
_ROW_STEP = 8
# Single words would otherwise fill so few batches that a model learned little from them.
_LEAST_SIZE = 16
_POSITION_COSTS = 1.0, 1.5  # of a source and of a target


class BatchPlan:
    """The pairs of every step. They follow from the seed, so a run can resume at any step.

    With `few_shapes`, a pool is cut into as many batches, but so that they pad to few shapes.
    `workers` are processes that prepare pools ahead, and change nothing in them.
    """

    def __init__(
        self,
        corpus: Corpus,
        vocabulary: Vocabulary,
        config: TrainingConfig,
        cache: Path | None = None,
        *,
        few_shapes: bool = False,
        workers: int = 0,
    ) -> None:
        self.encoded = encoded = EncodedCorpus(corpus, vocabulary, cache, workers)
        self._seed, self._workers = config.seed, workers
        augment = config.augment and vocabulary.profile.sentences

        tokens = encoded.tokens + len(encoded)
        steps = tokens / (config.batch_tokens or recipe.batch_tokens(tokens))
        if config.batch_sentences:
            steps = len(encoded) / config.batch_sentences
        self._pools = math.ceil(min(len(encoded) / _POOL_PAIRS, steps))
        self._pool_steps = min(math.ceil(steps / self._pools), len(encoded) // self._pools)
        self.steps_per_epoch = self._pools * self._pool_steps
        self._cut = functools.partial(
            _cut,
            augmenter=Augmenter(encoded, vocabulary) if augment else None,
            words=Words(vocabulary),
            steps=self._pool_steps,
            by_tokens=not config.batch_sentences,
            few_shapes=few_shapes,
        )

    def steps(self, first: int = 0) -> Iterator[list[Pair]]:
        """The pairs of step `first` and of all later ones, epoch after epoch."""
        first_pool, skipped = divmod(first, self._pool_steps)
        pools = in_order(self._cut, self._seeded_pools(first_pool), self._workers)
        yield from itertools.islice(itertools.chain.from_iterable(pools), skipped, None)

    def _seeded_pools(self, first: int) -> Iterator[tuple[str, list[Pair]]]:
        first_epoch, skipped = divmod(first, self._pools)
        for epoch in itertools.count(first_epoch):
            order = np.random.default_rng([self._seed, epoch]).permutation(len(self.encoded))
            for number, pool in list(enumerate(np.array_split(order, self._pools)))[skipped:]:
                yield f"{self._seed} {epoch} {number}", [self.encoded[i] for i in pool.tolist()]
            skipped = 0


def width(pair: Pair) -> int:
    """The positions that the longer side needs."""
    return max(len(pair[0]), len(pair[1]) + 1)


def _cut(
    pool: tuple[str, list[Pair]],
    augmenter: Augmenter | None,
    words: Words,
    steps: int,
    by_tokens: bool,
    few_shapes: bool,
) -> list[list[Pair]]:
    rng, pairs = random.Random(pool[0]), pool[1]
    if augmenter:
        varied = augmenter(pairs, rng)
        pairs = varied if len(varied) >= steps else pairs  # joining may leave too few
    pairs = [(source, words.as_copied(source, target)) for source, target in pairs]
    if few_shapes and by_tokens:
        pairs.sort(key=width, reverse=True)
        edges = _edges_by_area([round_up(width(pair)) for pair in pairs], steps)
        # No batch is left empty, not even beside a pair that is longer than a whole batch.
        count = np.arange(steps + 1)
        edges = np.maximum.accumulate(np.minimum(edges - count, len(pairs) - steps)) + count
        groups = [pairs[start:end] for start, end in itertools.pairwise(edges)]
    else:
        lengths = np.array([(len(source), len(target) + 1) for source, target in pairs])
        sizes = np.maximum(lengths.sum(axis=1) + 1, _LEAST_SIZE if augmenter else 0)
        row_step = _ROW_STEP if by_tokens and len(pairs) >= 4 * _ROW_STEP * steps else 1
        table = np.column_stack([lengths, sizes if by_tokens else sizes**0, range(len(pairs))])
        groups = [[pairs[at] for at in rows] for rows in _halved(table, steps, row_step)]
    rng.shuffle(groups)
    return groups


def _halved(table: np.ndarray, batches: int, row_step: int) -> Iterator[list[int]]:
    """Halve the pairs again and again, by source or by target length: whichever pads less.

    A pair's row of the table has those two lengths, its share of a batch, and its number.
    """
    if batches == 1:
        yield table[:, 3].tolist()
        return
    first = batches // 2

    def halves(side: int) -> list[np.ndarray]:
        rows = table[np.lexsort((table[:, 1 - side], table[:, side]))]
        totals = np.cumsum(rows[:, 2])
        cut = np.searchsorted(totals, totals[-1] * first / batches, side="right")
        cut = round(cut / row_step) * row_step
        return np.split(rows, [min(max(cut, first), len(rows) - batches + first)])

    def cost(parts: list[np.ndarray]) -> float:
        return sum(len(part) * (part[:, :2].max(axis=0) @ _POSITION_COSTS) for part in parts)

    parts = min(halves(0), halves(1), key=cost)
    for part, count in zip(parts, (first, batches - first), strict=True):
        yield from _halved(part, count, row_step)


def _edges_by_area(widths: list[int], steps: int) -> np.ndarray:
    """Give each batch an equal share of the area that is left, so its width decides its height."""
    edges, area = [0], sum(widths)
    for left in range(steps, 1, -1):
        start = min(edges[-1], len(widths) - 1)
        edges.append(start + max(1, round(area / left / widths[start])))
        area -= sum(widths[start : edges[-1]])
    return np.array([*edges, len(widths)])
