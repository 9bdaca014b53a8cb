"""A plan's steps as the padded arrays that `fit` takes."""

import functools
import itertools
import math
from collections.abc import Iterator
from dataclasses import replace
from typing import Any

import keras

from kerasnmt import backend
from kerasnmt.config import TrainingConfig
from kerasnmt.corpus import Corpus
from kerasnmt.training import devices
from kerasnmt.training.cluster import Cluster
from kerasnmt.training.encoded import Pair
from kerasnmt.training.plan import BatchPlan, width
from kerasnmt.vocabulary.padding import Batch, pad_pairs, round_up
from kerasnmt.vocabulary.vocabulary import Vocabulary


def has_free_shapes(replicas: int) -> bool:
    """Whether batches of any shape cost no compiling, and need not be shared out."""
    return backend.ON_TENSORFLOW and not backend.gpu_count() and replicas == 1


def to_batch(pairs: list[Pair], replicas: int = 1, cluster: Cluster | None = None) -> Batch:
    """This process's rows, padded closely, or to one of a few shapes where each is compiled."""
    if has_free_shapes(replicas):
        return pad_pairs(pairs, None)
    cluster = cluster or Cluster()
    length = max(map(width, pairs))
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
    config = replace(config, augment=config.augment and not validation)
    plan = BatchPlan(corpus, vocabulary, config, few_shapes=backend.gpu_count() > 0)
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
