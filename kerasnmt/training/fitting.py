"""One run of `model.fit`, from its first step or from a checkpoint."""

import dataclasses
import importlib.util
import logging
from collections.abc import Iterator
from typing import Any

import keras

from kerasnmt import backend
from kerasnmt.config import Config
from kerasnmt.corpus import Corpus
from kerasnmt.model import Seq2Seq
from kerasnmt.padding import Batch
from kerasnmt.text.vocabulary import Vocabulary
from kerasnmt.training import devices, recipe
from kerasnmt.training.averaging import WeightAverage
from kerasnmt.training.batching import BatchPlan, to_batch
from kerasnmt.training.checkpoints import read_newest
from kerasnmt.training.keeper import Keeper
from kerasnmt.training.loss import TokenLoss
from kerasnmt.training.progress import Progress
from kerasnmt.training.run_folder import RunFolder
from kerasnmt.training.validation import BleuCallback

log = logging.getLogger(__name__)


def fit(
    corpus: Corpus,
    valid: Corpus,
    config: Config,
    folder: RunFolder,
    parent: Seq2Seq | None,
    deadline: float,
) -> None:
    """Train into the folder, starting from its newest checkpoint, or `parent`, or nothing."""
    data = {"source": corpus.source, "target": corpus.target}
    for name, pairs in (("training", corpus), ("validation", valid)):
        data |= {f"{name}_pairs": len(pairs), f"{name}_fingerprint": pairs.fingerprint()}
    if checkpoint := read_newest(folder.checkpoints):
        folder.require_same(config, data)
        vocabulary = Vocabulary.from_config(checkpoint.facts["vocabulary"])
    elif parent:
        vocabulary = parent.vocabulary.adapted(corpus)
    else:
        vocabulary = Vocabulary.learn(corpus, config.text)

    epochs = config.training.epochs or recipe.epochs(len(corpus))
    settings = dataclasses.replace(
        config.training,
        epochs=epochs,
        patience=config.training.patience or recipe.patience(epochs),
        precision=config.training.precision or devices.fastest_precision(),
    )
    plan = BatchPlan(corpus, vocabulary, settings, folder.cache)
    size = plan.steps_per_epoch

    keras.utils.set_random_seed(settings.seed)
    model = Seq2Seq(vocabulary, config.model, dtype=settings.precision)
    if parent:
        model.set_weights(parent.get_weights())
    model.compile(recipe.optimizer(settings, epochs * size), TokenLoss(settings.label_smoothing))
    model.optimizer.build(model.trainable_variables)

    average = WeightAverage(model, settings.average_weights)
    validation = BleuCallback(valid, folder.best, patience=settings.patience, weights=average.weights)
    keeper = Keeper(folder, average, validation, size, settings.checkpoint_minutes, deadline)
    for callback in (average, validation, keeper):
        callback.set_model(model)
    if checkpoint:
        keeper.restore(checkpoint)
        if keeper.step >= epochs * size or validation.exhausted:
            log.info("%s finished at step %d; there is nothing to do", folder.path, keeper.step)
            return
        log.info("resumed at step %d", keeper.step)

    resolved = {"steps_per_epoch": size, "vocabulary_size": len(vocabulary)}
    folder.record(config, data, dataclasses.asdict(settings) | resolved)
    log.info(
        f"training {model.count_params():,} parameters and {len(vocabulary):,} pieces on "
        f"{len(corpus):,} pairs, on {devices.describe()} in {settings.precision}"
    )
    if parent and not checkpoint:
        log.info("before fine-tuning: %s %.2f", *validation.measure())

    progress = Progress(keeper.step, size, epochs, deadline)
    callbacks = [average, validation, progress, *_tensorboard(folder), keeper]
    try:
        with keeper.catching_signals():
            # `fit` can only start at an epoch's start, so the rest of a broken one goes first.
            while keeper.step < epochs * size and not getattr(model, "stop_training", False):
                epoch, done = divmod(keeper.step, size)
                last = epoch + 1 if done else epochs
                model.fit(
                    _stream(plan, keeper.step, last * size, progress),
                    initial_epoch=epoch,
                    epochs=last,
                    steps_per_epoch=size - done,
                    callbacks=callbacks,
                    shuffle=False,
                    verbose=0,
                )
    finally:
        progress.close()
    if validation.exhausted:
        log.info("stopped early: no better score in %d epochs", validation.wait)
    occasion = "after fine-tuning" if parent else "done"
    log.info("%s: the best model scores %.2f and is %s", occasion, validation.best, folder.best)


def _stream(plan: BatchPlan, first: int, stop: int, progress: Progress) -> Any:
    def generate() -> Iterator[Batch]:
        progress.sizes.clear()
        for _, pairs in zip(range(first, stop), plan.steps(first), strict=False):
            progress.sizes.append(sum(len(target) + 1 for _, target in pairs))
            yield to_batch(pairs)

    return backend.id_dataset(generate) if backend.ON_TENSORFLOW else generate()


def _tensorboard(folder: RunFolder) -> list[keras.callbacks.Callback]:
    if not all(map(importlib.util.find_spec, ("tensorboard", "tensorflow"))):
        return []
    return [keras.callbacks.TensorBoard(folder.path / "tensorboard", write_graph=False)]
