"""Time and peak memory to read, clean and encode a corpus, at several sizes.

    python benchmarks/corpus_speed.py [--pairs N ...] [--no-encode]

The corpus is $KERASNMT_DATA/hansards/train: by default a quarter, half and all of it. A larger
size goes through it again with a number added to each line. Each size runs in a fresh process.
"""

import argparse
import gzip
import itertools
import logging
import os
import resource
import sys
import tempfile
import time
from array import array
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

LANGUAGES = ("fr", "en")


def write_sample(original: Path, prefix: Path, pairs: int) -> None:
    def lines(language):
        for lap in itertools.count():
            with gzip.open(f"{original}.{language}.gz") as file:
                yield from (b"%d %b" % (lap, line) if lap else line for line in file)

    for language in LANGUAGES:
        with gzip.open(f"{prefix}.{language}.gz", "wb", compresslevel=1) as file:
            file.writelines(itertools.islice(lines(language), pairs))


def peak_megabytes() -> float:
    unit = 1 if sys.platform == "darwin" else 1024
    return resource.getrusage(resource.RUSAGE_SELF).ru_maxrss * unit / 1e6


def measure(prefix: Path, encode: bool) -> dict[str, float]:
    from kerasnmt import Corpus, Vocabulary

    logging.disable(logging.WARNING)
    start = time.perf_counter()
    corpus = Corpus.read(prefix, source=LANGUAGES[0], target=LANGUAGES[1])
    train, _ = corpus.split()
    read = time.perf_counter()
    row = {"kept": len(corpus), "read s": read - start, "read MB": peak_megabytes()}
    if encode:
        vocabulary = Vocabulary.learn(train)
        learned = time.perf_counter()
        ids = array("H")
        for source, target in corpus:
            ids.extend(vocabulary.encode_source(source) + vocabulary.encode(target))
        end = time.perf_counter()
        row |= {"learn s": learned - read, "encode s": end - learned, "total s": end - start}
        row |= {"peak MB": peak_megabytes()}
    return row


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("--pairs", type=int, nargs="+", default=[77_665, 155_330, 310_661])
    parser.add_argument("--no-encode", action="store_true", help="only read, clean and split")
    options = parser.parse_args()
    if "KERASNMT_DATA" not in os.environ:
        parser.error("set KERASNMT_DATA to the folder that holds hansards/")
    original = Path(os.environ["KERASNMT_DATA"], "hansards", "train")

    with (
        tempfile.TemporaryDirectory() as folder,
        ProcessPoolExecutor(1, max_tasks_per_child=1) as pool,
    ):
        prefix = Path(folder, "sample")
        for number, pairs in enumerate(options.pairs):
            write_sample(original, prefix, pairs)
            row = {"pairs": pairs} | pool.submit(measure, prefix, not options.no_encode).result()
            if not number:
                print("".join(f"{name:>12}" for name in row))
            cells = (f"{round(value, 1):>12,}" for value in row.values())
            print("".join(cells), flush=True)


if __name__ == "__main__":
    main()
