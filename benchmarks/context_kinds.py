"""Attention against a fixed vector on Multi30k, German to English, at equal widths and training.

    python benchmarks/context_kinds.py lengths runs/lengths --plot runs/attention-by-length.png
    python benchmarks/context_kinds.py table runs/kinds

KERASNMT_DATA names the folder that holds multi30k/. Run a command again to resume it.
"""

import functools
import itertools
import json
import logging
import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

import typer

import kerasnmt
from kerasnmt import figures
from kerasnmt.alignment.links import words
from kerasnmt.evaluation.lengths import plot_by_length
from kerasnmt.evaluation.report import by_length, report, translate_sources

KINDS = ["additive", "dot", "bilinear", "last", "linear", "pooled"]
MOST_WORDS = 60
RUNS = range(1, 6)  # how many neighbours are joined

Pair = tuple[str, str]
app = typer.Typer(add_completion=False, help=__doc__, rich_markup_mode=None)
train = functools.partial(kerasnmt.train, preset="classic", resume=True)


def read(name: str, count: int | None) -> kerasnmt.Corpus:
    prefix = Path(os.environ["KERASNMT_DATA"], "multi30k", name)
    return kerasnmt.Corpus.read(prefix, source="de", target="en", clean=name == "train")[:count]


def joined(pairs: Iterable[Pair], runs: Iterable[int]) -> Iterator[Pair]:
    """Join neighbours, as many at a time as `runs` says by turns. Leave out what is too long."""
    rest = iter(pairs)
    for size in itertools.cycle(runs):
        if not (group := list(itertools.islice(rest, size))):
            return
        source, target = map(" ".join, zip(*group, strict=True))
        if len(words(source)) <= MOST_WORDS:
            yield source, target


def measure(translator: kerasnmt.Translator, test: kerasnmt.Corpus) -> dict[str, Any]:
    found = report(test, translate_sources(translator, test))
    return {"parameters": translator.info.parameters} | found


@app.command()
def lengths(
    folder: Path, plot: Path | None = None, epochs: int = 10, pairs: int | None = None
) -> None:
    """Train on joined pairs; score test2016 as it is, and joined, by the source's length."""
    kind = figures.image_format(plot) if plot else ""
    corpus, valid = (
        kerasnmt.Corpus(joined(read(name, pairs), RUNS), "de", "en", clean=False)
        for name in ("train", "val")
    )
    test = read("test_2016_flickr", pairs)
    long_test = [pair for size in RUNS for pair in joined(test, [size])]
    results = {}
    for name, context in {"attention": "additive", "fixed vector": "last"}.items():
        # With `sentences`, the translator would cut each joined source apart again.
        config = {"text": {"sentences": False}, "model": {"context": context}}
        best = train(corpus, valid=valid, out=folder / context, epochs=epochs, config=config)
        translator = kerasnmt.load(best)
        rows = by_length(long_test, translate_sources(translator, long_test))
        results[name] = measure(translator, test) | {"by_length": rows}
        print(json.dumps({"context": context, "epochs": epochs} | results[name]), flush=True)
    if plot:
        curves = {name: result["by_length"] for name, result in results.items()}
        figures.write(plot_by_length(curves, "bleu", "words", kind), plot)


@app.command()
def table(folder: Path, epochs: int = 3, pairs: int | None = None, kind: list[str] = KINDS) -> None:
    """Train each kind of context on the pairs as they are, and score test2016."""
    corpus, valid, test = (read(name, pairs) for name in ("train", "val", "test_2016_flickr"))
    for context in kind:
        config = {"model": {"context": context}}
        best = train(corpus, valid=valid, out=folder / context, epochs=epochs, config=config)
        found = measure(kerasnmt.load(best), test)
        print(json.dumps({"context": context, "epochs": epochs} | found), flush=True)


if __name__ == "__main__":
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kerasnmt").setLevel(logging.INFO)
    app()
