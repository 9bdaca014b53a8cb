"""Training speed on whatever GPUs are visible. KERAS_BACKEND chooses the back end.

    python benchmarks/gpu.py [--pairs N] [--epochs 10]

First the default recipe on $KERASNMT_DATA/multi30k, timed whole, with its compilation and
validation. Then target tokens a second in large batches, in the last of three epochs of hansards.
`--pairs` shortens both corpora, to try the script where there is no GPU.
"""

import argparse
import csv
import logging
import os
import sys
import tempfile
import time
from pathlib import Path

import kerasnmt

LARGE_BATCH_TOKENS = 16_000


def run(corpus: kerasnmt.Corpus, **options) -> tuple[float, dict[str, str]]:
    """The seconds that a run takes, and its last epoch's figures."""
    with tempfile.TemporaryDirectory() as folder:
        started = time.monotonic()
        kerasnmt.train(corpus, out=folder, **options)
        seconds = time.monotonic() - started
        with Path(folder, "history.csv").open() as file:
            return seconds, list(csv.DictReader(file))[-1]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int)
    parser.add_argument("--epochs", type=int, default=10)
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kerasnmt").setLevel(logging.INFO)

    from kerasnmt import backend
    from kerasnmt.training import devices

    if not backend.gpu_count() and not options.pairs:
        sys.exit("No GPU is visible. To try the script on the CPU, pass --pairs 200 --epochs 1.")

    def read(name: str, source: str) -> kerasnmt.Corpus:
        path = Path(os.environ["KERASNMT_DATA"], name)
        return kerasnmt.Corpus.read(path, source=source, target="en")[: options.pairs]

    valid = read("multi30k/val", "de")
    seconds, usual = run(read("multi30k/train", "de"), valid=valid, epochs=options.epochs)
    config = {"training": {"batch_tokens": LARGE_BATCH_TOKENS}}
    _, large = run(read("hansards/train", "fr"), epochs=3, config=config)
    print(f"{devices.describe()} in {devices.fastest_precision()}")
    print(f"Multi30k, {options.epochs} epochs: {seconds:.0f} s, greedy BLEU {usual['val_bleu']}")
    print(f"target tokens a second, default batches: {usual['tokens_per_second']}")
    print(
        f"target tokens a second, batches of {LARGE_BATCH_TOKENS:,}: {large['tokens_per_second']}"
    )


if __name__ == "__main__":
    main()
