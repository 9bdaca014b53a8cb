"""How long each network needs to reach a validation BLEU on Multi30k, German to English.

    python benchmarks/training_time.py OUT [--bleu 40] [--epochs default=5 classic=4]

The rate falls to zero at a run's end, so a short run beats the start of a long one. Each preset
starts from its given epochs, and trains anew with one more until it passes, at beam 4.
"""

import argparse
import itertools
import os
import subprocess
import sys
import time
from pathlib import Path

import sacrebleu

import kerasnmt


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("out", type=Path)
    parser.add_argument("--bleu", type=float, default=40)
    parser.add_argument("--epochs", nargs="+", default=["default=5", "classic=4"])
    options = parser.parse_args()
    data = Path(os.environ["KERASNMT_DATA"], "multi30k")
    valid = kerasnmt.Corpus.read(data / "val", source="de", target="en", clean=False)
    sources, references = (list(side) for side in zip(*valid, strict=True))
    for preset, least in (one.split("=") for one in options.epochs):
        for epochs in itertools.count(int(least)):
            run, start = options.out / f"{preset}-{epochs}", time.perf_counter()
            train = ["train", data / "train", "--valid", data / "val", "--source=de", "--target=en"]
            train += [f"--preset={preset}", f"--epochs={epochs}", f"--out={run}"]
            before = os.times()
            subprocess.run([sys.executable, "-m", "kerasnmt", *train], check=True)
            minutes, used = (
                (time.perf_counter() - start) / 60,
                sum(os.times()[2:4]) - sum(before[2:4]),
            )
            texts = [one.text for one in kerasnmt.load(run).translate(sources)]
            bleu = sacrebleu.corpus_bleu(texts, [references]).score
            print(
                f"{preset}, {epochs} epochs: BLEU {bleu:.2f} after {minutes:.1f} minutes, "
                f"{used / 60:.1f} of a processor",
                flush=True,
            )
            if bleu >= options.bleu:
                break


if __name__ == "__main__":
    main()
