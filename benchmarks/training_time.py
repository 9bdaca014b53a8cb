"""How long each network needs to reach a validation BLEU on Multi30k, German to English.

    python benchmarks/training_time.py epochs OUT [--bleu 40] [--least default=8 classic=6]
    python benchmarks/training_time.py seconds

`epochs` finds a run that passes at beam 4. The rate falls to zero at a run's end, so a short run
beats the start of a long one, and each try starts anew with one more epoch. `seconds` needs a quiet
machine: it times the steps of `train` for both presets, and scales them to an epoch.
"""

import argparse
import itertools
import json
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path

import sacrebleu

import kerasnmt

DATA = Path(os.environ["KERASNMT_DATA"], "multi30k")


def command(preset, epochs, out):
    train = ["train", DATA / "train", "--valid", DATA / "val", "--source=de", "--target=en"]
    train += [f"--preset={preset}", f"--epochs={epochs}", f"--out={out}", "--resume"]
    return [sys.executable, "-m", "kerasnmt", *train]


def find_epochs(preset, least, out, wanted):
    valid = kerasnmt.Corpus.read(DATA / "val", source="de", target="en", clean=False)
    sources, references = (list(side) for side in zip(*valid, strict=True))
    for epochs in itertools.count(least):
        run = out / f"{preset}-{epochs}"
        subprocess.run(command(preset, epochs, run), check=True)
        texts = [one.text for one in kerasnmt.load(run).translate(sources)]
        bleu = sacrebleu.corpus_bleu(texts, [references]).score
        print(f"{preset}, {epochs} epochs: BLEU {bleu:.2f}", flush=True)
        if bleu >= wanted:
            return


def time_steps(preset):
    """Between the first two lines of progress; the first also covers tracing."""
    with (
        tempfile.TemporaryDirectory() as out,
        subprocess.Popen(command(preset, 4, out), stderr=subprocess.PIPE, text=True) as train,
    ):
        lines = (re.match(r"epoch \S+  step (\d+)", line) for line in train.stderr)
        marks = ((int(line[1]), time.perf_counter()) for line in lines if line)
        (first, start), (last, end) = itertools.islice(marks, 2)
        train.kill()
        steps = json.loads(Path(out, "run.json").read_text("utf-8"))["resolved"]["steps_per_epoch"]
    print(f"{preset}: {(end - start) / (last - first) * steps:.0f} s for an epoch's {steps} steps")


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("what", choices=["epochs", "seconds"])
    parser.add_argument("out", type=Path, nargs="?", default=Path("runs/training-time"))
    parser.add_argument("--bleu", type=float, default=40)
    parser.add_argument("--least", nargs="+", default=["default=8", "classic=6"])
    options = parser.parse_args()
    for preset, least in (one.split("=") for one in options.least):
        if options.what == "epochs":
            find_epochs(preset, int(least), options.out, options.bleu)
        else:
            time_steps(preset)


if __name__ == "__main__":
    main()
