"""Training speed on Multi30k, as a share of this processor's float32 matrix-product rate.

Only useful arithmetic counts: the matrix products of real tokens, forward and backward.
"""

import os
import time
from pathlib import Path

import keras
import numpy as np

import kerasnmt
from kerasnmt import backend
from kerasnmt.training import devices, recipe
from kerasnmt.training.batching import BatchPlan, to_batch

WARM_UP, STEPS = 100, 150


def peak_rate():
    """NumPy's best on large matrices, with every core, in operations a second."""
    matrix = np.random.default_rng(0).random((2048, 2048), "float32")
    times = []
    for _ in range(20):
        start = time.perf_counter()
        np.matmul(matrix, matrix)
        times.append(time.perf_counter() - start)
    return 2 * len(matrix) ** 3 / min(times)


def useful_operations(model, pairs):
    def size(weights):
        return sum(np.prod(weight.shape) for weight in weights if len(weight.shape) == 2)

    keys = size([model.decoder.cell.attention.key_kernel])
    per_source = size(model.encoder.weights) + keys
    per_target = size(
        [*model.decoder.weights, *model.readout.weights, model.embeddings.output_table]
    )
    per_link = model.config.attention_units + model.encoder.width
    return 6 * sum(
        len(s) * per_source + (len(t) + 1) * (per_target - keys + len(s) * per_link)
        for s, t in pairs
    )


def main():
    devices.share_cores()
    data = Path(os.environ["KERASNMT_DATA"], "multi30k/train")
    corpus = kerasnmt.Corpus.read(data, source="de", target="en")
    vocabulary, config = kerasnmt.Vocabulary.learn(corpus), kerasnmt.TrainingConfig()
    steps = BatchPlan(corpus, vocabulary, config).steps()
    groups = [next(steps) for _ in range(WARM_UP + STEPS)]
    timed = [pair for group in groups[WARM_UP:] for pair in group]
    peak = peak_rate()
    print(f"float32 matrix products: {peak / 1e9:.0f} GFLOP/s on {os.cpu_count()} cores")

    for precision in ("float32", "mixed_bfloat16"):
        model = kerasnmt.Seq2Seq(vocabulary, dtype=precision)
        model.compile(recipe.optimizer(config, len(groups)))
        ends = []
        clock = keras.callbacks.LambdaCallback(
            on_train_batch_end=lambda batch, logs, ends=ends: ends.append(time.perf_counter())
        )
        dataset = backend.id_dataset(lambda: map(to_batch, groups), len(groups))
        model.fit(dataset, callbacks=[clock], shuffle=False, verbose=0)
        seconds = ends[-1] - ends[WARM_UP - 1]
        tokens = sum(len(target) + 1 for _, target in timed)
        share = useful_operations(model, timed) / seconds / peak
        print(f"{precision}: {tokens / seconds:,.0f} target tokens/s, {share:.0%} of that rate")


if __name__ == "__main__":
    main()
