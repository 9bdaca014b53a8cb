import itertools
import multiprocessing
import random

import keras
import numpy as np
import pytest

import kerasnmt
from kerasnmt import backend
from kerasnmt.training.batching import to_batch
from kerasnmt.training.cluster import Cluster
from kerasnmt.training.plan import BatchPlan
from kerasnmt.vocabulary.vocabulary import BEGIN, END
from tests.training import toy


@pytest.fixture(scope="module")
def corpus():
    rng = random.Random(0)
    lines = [rng.choices(list(toy.WORDS), k=rng.randint(1, 30)) for _ in range(300)]
    return kerasnmt.Corpus(
        [(" ".join(x), " ".join(map(toy.WORDS.get, x))) for x in lines], "de", "en"
    )


@pytest.fixture(scope="module")
def vocabulary(corpus):
    return kerasnmt.Vocabulary.learn(corpus)


@pytest.fixture
def plan(corpus, vocabulary, monkeypatch):
    monkeypatch.setattr("kerasnmt.training.plan._POOL_PAIRS", 110)

    def make(few_shapes=False, workers=0, **options):
        config = kerasnmt.TrainingConfig(**{"augment": False} | options)
        return BatchPlan(corpus, vocabulary, config, few_shapes=few_shapes, workers=workers)

    return make


def take(plan, first, count):
    return list(itertools.islice(plan.steps(first), count))


@pytest.mark.parametrize(
    "size", [{}, {"batch_tokens": 1}, {"batch_tokens": 10**9}, {"batch_sentences": 7}], ids=str
)
@pytest.mark.parametrize("few_shapes", [False, True])
def test_an_epoch_has_every_pair_once(plan, corpus, vocabulary, size, few_shapes):
    made = plan(few_shapes, **size)
    assert made.steps_per_epoch == plan(**size).steps_per_epoch  # a run may move to a GPU
    epochs = [take(made, epoch * made.steps_per_epoch, made.steps_per_epoch) for epoch in (0, 1)]
    expected = sorted((vocabulary.encode_source(s), vocabulary.encode(t)) for s, t in corpus)
    for epoch in epochs:
        assert all(epoch)
        assert sorted(itertools.chain(*epoch)) == expected
    assert epochs[0] != epochs[1]


def test_any_step_can_be_the_first(plan):
    made = plan(augment=True, batch_tokens=600)
    steps = take(made, 0, 2 * made.steps_per_epoch + 3)
    for first in range(len(steps) - 2):
        assert take(made, first, 3) == steps[first : first + 3]
    assert take(plan(augment=True, batch_tokens=600, seed=1), 0, 3) != steps[:3]


def test_workers_change_no_step_and_end_with_the_run(plan):
    before = set(multiprocessing.active_children())
    alone, helped = (plan(augment=True, batch_tokens=600, workers=n) for n in (0, 2))
    steps = helped.steps(5)
    count = 2 * alone.steps_per_epoch
    assert list(itertools.islice(steps, count)) == take(alone, 5, count)
    assert len(set(multiprocessing.active_children()) - before) == 2
    steps.close()
    assert set(multiprocessing.active_children()) <= before


def test_on_a_gpu_a_batch_s_width_decides_its_height(vocabulary):
    rng = random.Random(0)

    def line(mean):
        return " ".join(rng.choices(list(toy.WORDS), k=1 + int(mean * rng.lognormvariate(0, 0.3))))

    means = [rng.gammavariate(3, 6) for _ in range(6000)]
    corpus = kerasnmt.Corpus([(line(n), line(n)) for n in means], "de", "en", clean=False)
    config = kerasnmt.TrainingConfig(augment=False, batch_tokens=1000)

    def shapes(few_shapes):
        made = BatchPlan(corpus, vocabulary, config, few_shapes=few_shapes)
        steps = take(made, 0, 3 * made.steps_per_epoch)
        return {to_batch(pairs, replicas=2)[1].shape for pairs in steps}

    few = shapes(True)
    assert len(few) <= len({width for _, width in few}) + 2
    assert len(few) < len(shapes(False)) / 2


def test_batches_are_sized_in_tokens_and_have_little_padding(plan):
    made = plan(batch_tokens=200)
    targets = [to_batch(pairs)[1] for pairs in take(made, 0, made.steps_per_epoch)]
    real = [np.count_nonzero(ids) for ids in targets]
    assert min(real) > 130 and max(real) < 250
    assert sum(real) > 0.8 * sum(ids.size for ids in targets)


def test_large_batches_come_in_few_heights(vocabulary):
    rng = random.Random(0)
    lines = [" ".join(rng.choices(list(toy.WORDS), k=rng.randint(1, 12))) for _ in range(4000)]
    corpus = kerasnmt.Corpus([(line, line) for line in lines], "de", "en", clean=False)
    made = BatchPlan(corpus, vocabulary, kerasnmt.TrainingConfig(augment=False, batch_tokens=700))
    rows = [len(pairs) for pairs in take(made, 0, made.steps_per_epoch)]
    assert sum(rows) == 4000 and max(rows) > 128
    assert sum(count % 8 > 0 for count in rows) <= 1  # the one that takes the rest


def test_neither_side_of_a_batch_has_much_padding(vocabulary):
    rng, words = random.Random(0), list(toy.WORDS)
    lines = [" ".join(rng.choices(words, k=rng.randint(4, 30))) for _ in range(16_000)]
    corpus = kerasnmt.Corpus(zip(lines[::2], lines[1::2], strict=True), "de", "en", clean=False)
    made = BatchPlan(corpus, vocabulary, kerasnmt.TrainingConfig(augment=False, batch_tokens=1000))
    batches = [to_batch(pairs)[0] for pairs in take(made, 0, made.steps_per_epoch)]
    for side in zip(*batches, strict=True):
        assert sum(map(np.count_nonzero, side)) > 0.9 * sum(ids.size for ids in side)


@pytest.mark.parametrize("count", [1, 8, 13])
def test_processes_pad_their_own_rows_to_one_shape(count):
    pairs = [([5] * (row + 1), [10 + row]) for row in range(count)]
    shares = [to_batch(pairs, 6, Cluster(index, 3)) for index in range(3)]
    (shape,) = {ids.shape for share in shares for ids in keras.tree.flatten(share)}
    assert shape[0] % 2 == 0  # for each process's two devices
    rows = [
        (source[source > 0].tolist(), given[:2].tolist(), wanted[:2].tolist())
        for (sources, inputs), outputs in shares
        for source, given, wanted in zip(sources, inputs, outputs, strict=True)
        if wanted.any()
    ]
    assert sorted(rows) == [(source, [BEGIN, *target], [*target, END]) for source, target in pairs]


def test_stock_fit_and_callbacks_take_batches_for_several_epochs(tmp_path):
    corpus, valid = (kerasnmt.Corpus(x, "de", "en") for x in (toy.PAIRS[:400], toy.PAIRS[400:420]))
    vocabulary = kerasnmt.Vocabulary.learn(corpus)
    keras.utils.set_random_seed(0)
    model = kerasnmt.Seq2Seq(vocabulary, kerasnmt.ModelConfig(**toy.settings(0.0)["model"]))
    model.compile(keras.optimizers.Adam(0.01))
    plain = kerasnmt.TrainingConfig(augment=False, batch_sentences=10)
    bleu = kerasnmt.BleuCallback(valid, tmp_path / "best.keras")
    stock = [
        keras.callbacks.EarlyStopping("val_bleu", mode="max", patience=8),
        keras.callbacks.ReduceLROnPlateau(),
        keras.callbacks.CSVLogger(tmp_path / "history.csv"),
        keras.callbacks.ModelCheckpoint(tmp_path / "stock.keras"),
    ]
    batches = kerasnmt.batches(corpus, vocabulary, plain)
    model.fit(batches, epochs=8, callbacks=[bleu, *stock], shuffle=False, verbose=0,
              validation_data=kerasnmt.batches(valid, vocabulary, plain))  # fmt: skip
    assert int(model.optimizer.iterations) == 8 * 40
    assert max(toy.history(tmp_path, "val_bleu")) == bleu.best > 60
    assert toy.history(tmp_path, "val_loss")[-1] < toy.history(tmp_path, "val_loss")[0]
    assert int(keras.saving.load_model(tmp_path / "stock.keras").optimizer.iterations) == 8 * 40
    assert (tmp_path / "best.keras").exists()


def test_two_passes_at_once_do_not_take_each_other_s_batches():
    def numbered():
        return (to_batch([([number], [number])]) for number in range(40))

    dataset = backend.id_dataset(numbered, 40)
    seen = [(int(a[1][0, 0]), int(b[1][0, 0])) for a, b in zip(dataset, dataset, strict=True)]
    assert seen == [(number, number) for number in range(len(dataset))]
