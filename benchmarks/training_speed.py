"""Target tokens a second that `kerasnmt train` reaches, here and in another checkout.

    git worktree add /tmp/older COMMIT
    python benchmarks/training_speed.py --against /tmp/older

Each preset trains for two short epochs. The second counts, since the first also compiles.
"""

import argparse
import csv
import os
import subprocess
import sys
import tempfile
from pathlib import Path

import corpora

DATA = {"default": ("multi30k/train", "de", "en"), "student": ("fr/tatoeba", "en", "fr")}


def tokens_a_second(checkout: Path, preset: str, count: int) -> float:
    name, source, target = DATA[preset]
    pairs = corpora.pairs(name, source, target)
    with tempfile.TemporaryDirectory() as folder:
        for part, rows in (("train", pairs[20:][:count]), ("valid", pairs[:20])):
            corpora.write(Path(folder, f"{part}.tsv"), f"{source}\t{target}", rows)
        command = [sys.executable, "-m", "kerasnmt", "train", "train.tsv", "--valid=valid.tsv"]
        command += [f"--source={source}", f"--target={target}", f"--preset={preset}"]
        environment = os.environ | {"PYTHONPATH": str(checkout.resolve())}
        subprocess.run(
            [*command, "--epochs=2", "--out=run"], cwd=folder, env=environment, check=True
        )
        with Path(folder, "run", "history.csv").open() as history:
            return float(list(csv.DictReader(history))[-1]["tokens_per_second"])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--against", type=Path, help="the root of another checkout")
    parser.add_argument("--presets", nargs="+", choices=DATA, default=list(DATA))
    parser.add_argument("--pairs", type=int, default=29_000)
    options = parser.parse_args()
    for preset in options.presets:
        ours = tokens_a_second(Path(__file__).parents[1], preset, options.pairs)
        print(f"{preset}: {ours:,.0f} target tokens a second", flush=True)
        if options.against:
            theirs = tokens_a_second(options.against, preset, options.pairs)
            print(f"  {ours / theirs:.2f} times the {theirs:,.0f} of {options.against}", flush=True)


if __name__ == "__main__":
    main()
