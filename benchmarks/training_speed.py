"""Training speed on Multi30k, as a share of this processor's float32 matrix-product rate.

Only useful arithmetic counts: the matrix products of real tokens, forward and backward.
"""

import dataclasses
import json
import os
import subprocess
import time
from pathlib import Path

import keras
import numpy as np
import typer

import kerasnmt
from kerasnmt import backend
from kerasnmt.loss import TokenLoss
from kerasnmt.optimizers import optimizer
from kerasnmt.training import devices
from kerasnmt.training.batching import to_batch
from kerasnmt.training.plan import BatchPlan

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


def step_ends(model, config, groups):
    """The time at which each step of the stock `fit` ended."""
    loss = TokenLoss(config.label_smoothing)
    model.compile(optimizer(len(groups), config), loss)
    ends = []
    clock = keras.callbacks.LambdaCallback(
        on_train_batch_end=lambda batch, logs: ends.append(time.perf_counter())
    )
    batches = [to_batch(group) for group in groups]
    dataset = backend.id_dataset(lambda: iter(batches), len(groups))
    model.fit(dataset, callbacks=[clock], shuffle=False, verbose=0)
    return ends


def run_joeynmt(python, config, vocabulary, groups):
    job = {"model": dataclasses.asdict(config.model), "batches": groups}
    job |= {"source_size": len(vocabulary), "target_size": vocabulary.target_size}
    command = [python, Path(__file__).with_name("joeynmt_speed.py")]
    return json.loads(subprocess.check_output(command, input=json.dumps(job).encode()))


def main(preset: str = "default", joeynmt_python: Path | None = None):
    devices.share_cores()
    data = Path(os.environ["KERASNMT_DATA"], "multi30k/train")
    corpus = kerasnmt.Corpus.read(data, source="de", target="en")
    config = kerasnmt.Config.preset(preset)
    vocabulary = kerasnmt.Vocabulary.learn(corpus, config.text)
    steps = BatchPlan(corpus, vocabulary, config.training).steps()
    groups = [next(steps) for _ in range(WARM_UP + STEPS)]
    timed = [pair for group in groups[WARM_UP:] for pair in group]
    tokens = sum(len(target) + 1 for _, target in timed)
    peak = peak_rate()
    print(f"{preset}; float32 products: {peak / 1e9:.0f} GFLOP/s on {os.cpu_count()} cores")

    speeds = {}
    for precision in dict.fromkeys(["float32", devices.fastest_precision()]):
        model = kerasnmt.Seq2Seq(vocabulary, config.model, dtype=precision)
        ends = step_ends(model, config.training, groups)
        speed = speeds[precision] = tokens / (ends[-1] - ends[WARM_UP - 1])
        share = useful_operations(model, timed) * speed / tokens / peak
        print(f"  {precision}: {speed:,.0f} target tokens/s, {share:.0%} of that rate")
    if joeynmt_python:
        peer = run_joeynmt(joeynmt_python, config, vocabulary, groups)
        theirs = tokens / (peer["ends"][-1] - peer["ends"][WARM_UP - 1])
        print(
            f"  JoeyNMT on PyTorch {peer['torch']}, float32: {theirs:,.0f} target tokens/s, with "
            f"{peer['parameters']:,} parameters against {model.count_params():,}"
        )
        for precision, speed in speeds.items():
            print(f"  {precision}: {speed / theirs:.2f} times JoeyNMT's speed")


if __name__ == "__main__":
    typer.run(main)
