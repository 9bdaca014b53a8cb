"""A tiny task and network, and ways to look into a run."""

import csv
import itertools
import json
import os
import random
import subprocess
import sys
import zipfile
from pathlib import Path

import numpy as np
from typer.testing import CliRunner

from kerasnmt.cli import build_app
from kerasnmt.training.checkpoints import read_newest

WORDS = {"rot": "red", "blau": "blue", "alt": "old", "neu": "new", "klein": "small"}
PAIRS = [
    (" ".join(words), " ".join(WORDS[word] for word in words))
    for words in itertools.product(WORDS, repeat=4)
]
random.Random(0).shuffle(PAIRS)
TRAINING, VALIDATION = PAIRS[:24], PAIRS[24:28]
STEPS = 3  # in an epoch


def settings(dropout=0.3, **training):
    widths = ("embedding_width", "attention_units", "decoder_units")
    return {
        "text": {"protect_spans": False},
        "model": dict.fromkeys(widths, 16) | {"encoder_units": 8, "dropout": dropout},
        "training": {"batch_sentences": 8, "augment": False, "precision": "float32"}
        | {"learning_rate": 0.02}
        | training,
    }


def arguments(folder, config, pairs=TRAINING):
    """Write the task's files, and return the arguments of `kerasnmt` that lack only --out."""
    for name, rows in (("train.tsv", pairs), ("valid.tsv", VALIDATION)):
        (folder / name).write_text("".join(f"{source}\t{target}\n" for source, target in rows))
    (folder / "config.json").write_text(json.dumps(config))
    return [
        *("train", folder / "train.tsv", "--valid", folder / "valid.tsv", "--columns", "de,en"),
        *("--source", "de", "--target", "en", "--config", folder / "config.json", "--resume"),
    ]


def run_here(*arguments):
    """Run `kerasnmt` in this process, which has already paid for importing TensorFlow."""
    result = CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False)
    assert result.exit_code == 0, result.output


def start(*arguments, before="", python=sys.executable, **environment):
    """Start `kerasnmt` in a new process, which first runs the code `before`."""
    code = f"{before}\nimport kerasnmt.cli\nkerasnmt.cli.main()"
    return subprocess.Popen(
        [python, "-c", code, *map(str, arguments)],
        cwd=Path(__file__).parents[2],
        env=os.environ | environment,
        stderr=subprocess.PIPE,
        text=True,
    )


def finish(process, status=0):
    """Wait for a process, check its status, and return what it logged."""
    try:
        _, log = process.communicate(timeout=900)
    finally:
        process.kill()
    assert process.returncode == status, log
    return log


def step(run):
    return read_newest(run / "checkpoints").facts["step"]


def distance(run, other):
    """The largest difference between two runs' weights, and between their averages."""
    ours, theirs = (read_newest(path / "checkpoints").arrays for path in (run, other))
    return max(
        np.abs(a - b).max()
        for group in ("model", "average")
        for a, b in zip(ours[group], theirs[group], strict=True)
        if a.dtype.kind == "f"
    )


def stored_weights(path):
    import h5py

    found = []
    with zipfile.ZipFile(path) as archive, h5py.File(archive.open("model.weights.h5")) as file:
        file.visititems(lambda _, x: found.append(x[()]) if isinstance(x, h5py.Dataset) else None)
    return np.concatenate([array.ravel() for array in found])


def history(run, name):
    with (run / "history.csv").open() as file:
        return [float(row[name]) for row in csv.DictReader(file)]
