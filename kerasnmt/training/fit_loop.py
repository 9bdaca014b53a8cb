"""One run of `model.fit`, from its first step or from a checkpoint."""

import contextlib
import dataclasses
import functools
import logging
from collections.abc import Callable, Iterator, Sequence
from typing import Any

import keras
import numpy as np

from kerasnmt import backend
from kerasnmt.config import Config, ModelConfig, TrainingConfig
from kerasnmt.corpus import Corpus
from kerasnmt.errors import InputError, argument
from kerasnmt.loss import TokenLoss
from kerasnmt.model import Seq2Seq
from kerasnmt.optimizers import optimizer
from kerasnmt.training import devices, recipe, sampling, tuning
from kerasnmt.training.batching import has_free_shapes, to_batch
from kerasnmt.training.calibration import LEAST_PAIRS
from kerasnmt.training.checkpointer import Checkpointer
from kerasnmt.training.checkpoints import Checkpoint, read_newest
from kerasnmt.training.cluster import Cluster
from kerasnmt.training.head_start import give_head_start
from kerasnmt.training.history import tensorboard
from kerasnmt.training.idle_gpu import explain_idle_gpu
from kerasnmt.training.plan import BatchPlan
from kerasnmt.training.progress import Progress
from kerasnmt.training.rehearsal import Rehearsal
from kerasnmt.training.run_data import RunData
from kerasnmt.training.run_folder import RunFolder
from kerasnmt.vocabulary.vocabulary import Vocabulary

log = logging.getLogger(__name__)


def fit(
    data: RunData,
    config: Config,
    folder: RunFolder,
    parent: Seq2Seq | None,
    deadline: float,
    cluster: Cluster,
    callbacks: Sequence[keras.callbacks.Callback] = (),
) -> None:
    """Train into the folder, starting from its newest checkpoint, or `parent`, or nothing."""
    checkpoint = read_newest(folder.checkpoints)
    corpus = data.training
    epochs = config.training.epochs or recipe.epochs(len(corpus), config.training.epoch_factor)
    if checkpoint:
        epochs = folder.require_same(config, data.facts)
    _require_agreement(cluster, config, data.facts, checkpoint)
    settings = _resolved(config.training, epochs, cluster)
    vocabulary = _vocabulary(corpus, config, parent, checkpoint, cluster)
    plan = _plan(corpus, vocabulary, settings, folder, cluster)
    size = plan.steps_per_epoch

    replicas = devices.Replicas()
    model = _compiled(vocabulary, config.model, settings, epochs * size, parent, replicas)
    if settings.head_start and config.model.takes_head_start and not (parent or checkpoint):
        with replicas.building():
            give_head_start(model, plan.encoded, settings.seed)
    run = Checkpointer(model, data.validation, settings, folder, size, deadline, cluster)
    if checkpoint:
        run.restore(checkpoint)
        if run.finished:
            log.info("%s finished at step %d; there is nothing to do", folder.path, run.step)
            return
        log.info("resumed at step %d", run.step)
    elif parent:
        tuning.inherit(run, parent, settings, len(data.validation))
    if run.parent_weights and not config.training.patience:
        # On so few pairs, chance would often choose an epoch that has learned nothing yet.
        run.validation.keeps_last = len(data.validation) < LEAST_PAIRS
    rehearsal = tuning.rehearse(run, settings)
    backend.trace_training_once(model)

    progress = Progress(run.step, size, epochs, deadline)
    reporters = []
    if cluster.first:
        reporters = [run.validation, progress, *tensorboard(folder.tensorboard)]
        resolved = {"steps_per_epoch": size, "vocabulary_size": len(vocabulary)}
        folder.record(config, data, dataclasses.asdict(settings) | resolved)
        _announce(run, len(corpus))
    cluster.gather()
    stream = functools.partial(
        _batches, plan, vocabulary, settings, replicas.count, cluster, progress, rehearsal
    )
    with contextlib.closing(progress), run.catching_signals(), replicas.fitting():
        _take_steps(run, stream, [run.average, *reporters, *callbacks, run])
    if cluster.first:
        _conclude(run, folder)


def _require_agreement(
    cluster: Cluster, config: Config, data: dict[str, Any], checkpoint: Checkpoint | None
) -> None:
    step = checkpoint and checkpoint.facts["step"]
    starts = cluster.gather({"settings": repr(config), "data": data, "checkpoints": step})
    for name in starts[0]:
        if any(start[name] != starts[0][name] for start in starts):
            raise InputError(
                f"The processes have different {name}. Give all the same command and data, "
                f"and an {argument('out')} folder that they share."
            )


def _resolved(settings: TrainingConfig, epochs: int, cluster: Cluster) -> TrainingConfig:
    """With the values that follow the corpus, and the first process's machine."""
    precision = cluster.gather(settings.precision or devices.fastest_precision())[0]
    patience = settings.patience or recipe.patience(epochs)
    return dataclasses.replace(settings, epochs=epochs, patience=patience, precision=precision)


def _vocabulary(
    corpus: Corpus,
    config: Config,
    parent: Seq2Seq | None,
    checkpoint: Checkpoint | None,
    cluster: Cluster,
) -> Vocabulary:
    """The first process finds it, and hands it to the others."""
    stored = checkpoint.facts["vocabulary"] if checkpoint else None
    if cluster.first and not stored:
        text = dataclasses.replace(config.text, copy_words=config.model.copies(config.text))
        new = parent.vocabulary.adapted(corpus) if parent else Vocabulary.learn(corpus, text)
        stored = new.get_config()
    return Vocabulary.from_config(cluster.gather(stored)[0])


def _plan(
    corpus: Corpus,
    vocabulary: Vocabulary,
    settings: TrainingConfig,
    folder: RunFolder,
    cluster: Cluster,
) -> BatchPlan:
    """The first process writes the cache. The others then map it, if they can see it."""
    on_gpu, workers = backend.gpu_count() > 0, devices.workers()
    make = functools.partial(
        BatchPlan, corpus, vocabulary, settings, few_shapes=on_gpu, workers=workers
    )
    plan = make(folder.cache) if cluster.first else None
    cluster.gather()
    return plan or make(folder.cache if folder.cache.exists() else None)


def _compiled(
    vocabulary: Vocabulary,
    network: ModelConfig,
    settings: TrainingConfig,
    steps: int,
    parent: Seq2Seq | None,
    replicas: devices.Replicas,
) -> Seq2Seq:
    keras.utils.set_random_seed(settings.seed)
    with replicas.building():
        if parent:
            model = parent.copy(settings.precision, vocabulary=vocabulary, config=network)
        else:
            model = Seq2Seq(vocabulary, network, dtype=settings.precision)
        model.compile(optimizer(steps, settings), TokenLoss(settings.label_smoothing))
        model.optimizer.build(model.trainable_variables)
    replicas.clip_together(model.optimizer)
    return model


def _batches(
    plan: BatchPlan,
    vocabulary: Vocabulary,
    settings: TrainingConfig,
    replicas: int,
    cluster: Cluster,
    progress: Progress,
    rehearsal: Rehearsal | None,
    steps: range,
) -> Any:
    samples = settings.sampled_softmax and has_free_shapes(replicas)
    sample = (
        sampling.Sampler(vocabulary) if samples and sampling.is_worthwhile(vocabulary) else None
    )

    def generate() -> Iterator[tuple]:
        for step, pairs in zip(steps, plan.steps(steps.start), strict=False):
            if cluster.first:
                progress.sizes[step] = sum(len(target) + 1 for _, target in pairs)
            rng = np.random.default_rng([settings.seed, step])
            rehearsed = rehearsal.beside(pairs, rng) if rehearsal else []
            batch: Any = to_batch(pairs + rehearsed, replicas, cluster)
            batch = sample(batch, rng) if sample else batch
            own_rows = len(pairs[cluster.index :: cluster.size])
            yield rehearsal.marked(batch, own_rows) if rehearsal else batch

    if backend.ON_TENSORFLOW:
        return backend.id_dataset(generate, len(steps), inputs=3 if sample else 2)
    return generate()


def _take_steps(run: Checkpointer, batches: Callable[[range], Any], callbacks: list[Any]) -> None:
    """Keras's `fit` can only start at an epoch's start, so the rest of a broken one goes first."""
    model, size = run.model, run.steps_per_epoch
    while run.step < run.steps and not getattr(model, "stop_training", False):
        epoch, done = divmod(run.step, size)
        last = epoch + 1 if done else run.steps // size
        model.fit(
            batches(range(run.step, last * size)),
            initial_epoch=epoch,
            epochs=last,
            steps_per_epoch=size - done,
            callbacks=callbacks,
            shuffle=False,
            verbose=0,
        )


def _announce(run: Checkpointer, pairs: int) -> None:
    model = run.model
    log.info(
        f"training {model.count_params():,} parameters and {len(model.vocabulary):,} pieces on "
        f"{pairs:,} pairs, on {devices.describe()} in {model.dtype_policy.name}"
    )
    explain_idle_gpu()
    if run.parent_weights and not run.step:
        log.info("before fine-tuning: %s %.2f", *run.validation.measure())


def _conclude(run: Checkpointer, folder: RunFolder) -> None:
    if run.validation.exhausted:
        log.info("stopped early: no better score in %d epochs", run.validation.wait)
    elif not run.finished:
        cause, resume = "time is up" if run.is_late else "stopped", argument("resume", True)
        log.info("%s at step %d of %d; %s goes on", cause, run.step, run.steps, resume)
    occasion = "after fine-tuning" if run.parent_weights else "done"
    log.info("%s: the best model scores %.2f and is %s", occasion, run.validation.best, folder.best)
    if run.parent_weights:
        tuning.report_drift(run, folder)
