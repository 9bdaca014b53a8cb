"""What a change to a preset is worth, on Multi30k's validation set from English to German.

    python benchmarks/ingredients.py runs/ingredients "" dropout=0.3 "dropout=0.3 epochs=12"

Each argument after the folder is one run. Regularisation only pays once a model has seen its data
many times, so runs are kept short by taking fewer pairs, and not fewer epochs.
KERASNMT_DATA names the folder that holds multi30k/. Run a command again to resume it.
"""

import dataclasses
import json
import logging
import os
import time
from pathlib import Path

import typer

import kerasnmt
from kerasnmt.evaluation.report import report, translate_sources


def read(name: str) -> kerasnmt.Corpus:
    prefix = Path(os.environ["KERASNMT_DATA"], "multi30k", name)
    return kerasnmt.Corpus.read(prefix, source="en", target="de", clean=name == "train")


def changed(config: kerasnmt.Config, changes: str) -> kerasnmt.Config:
    sections = {name: key for key, part in dataclasses.asdict(config).items() for name in part}
    for name, value in (change.split("=") for change in changes.split()):
        config = config.updated({sections[name]: {name: json.loads(value)}})
    return config


def main(
    folder: Path, runs: list[str], preset: str = "default", pairs: int = 5000, epochs: int = 24
) -> None:
    corpus, valid = read("train")[:pairs], read("val")
    base = changed(kerasnmt.Config.preset(preset), f"epochs={epochs} patience={epochs}")
    for changes in runs:
        start = time.monotonic()
        best = kerasnmt.train(
            corpus,
            valid=valid[:100],  # the last model is the one scored, so this need not be more
            out=folder / "_".join([preset, *changes.split()]),
            config=changed(base, changes),
            resume=True,
        )
        minutes = round((time.monotonic() - start) / 60, 1)
        found = report(valid, translate_sources(kerasnmt.load(best.with_name("last.keras")), valid))
        print(json.dumps({"changes": changes, "minutes": minutes} | found), flush=True)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kerasnmt").setLevel(logging.INFO)
    typer.run(main)
