"""Train a task's model, export it in int8, and score that file. KERASNMT_DATA names the data.

    python benchmarks/tasks.py en-fr-base en-fr --test
    python benchmarks/tasks.py en-fr --score export/web/sample/en-fr.tflite
    python benchmarks/tasks.py de-en --name more-dropout --set model.dropout=0.3
    python benchmarks/tasks.py attention fixed-vector --test --plot lengths.png

A run is kept in OUT/NAME, with its model.tflite and its translations. Run a command again to
resume it. Test sets are scored only with --test: make choices on the validation set.
"""

import argparse
import dataclasses
import itertools
import json
import logging
import tomllib
from collections.abc import Iterable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import corpora
import sacrebleu
import sacremoses
from dictionaries import Pair, words

import kerasnmt
from kerasnmt import figures
from kerasnmt.evaluation import report
from kerasnmt.evaluation.lengths import plot_by_length


@dataclasses.dataclass(frozen=True)
class Task:
    source: str
    target: str
    train: str | Mapping[str, int]  # a set, or how often an epoch has each part from corpora.py
    valid: str
    tests: Sequence[str]
    preset: str = "default"
    config: Mapping[str, Mapping[str, Any]] = dataclasses.field(default_factory=dict)
    export: Mapping[str, Any] = dataclasses.field(default_factory=dict)
    joined: int = 1  # up to this many neighbouring pairs become one
    parent: str | None = None  # the task whose model this one trains further


MULTI30K = "multi30k/train", "multi30k/val", ["multi30k/test_2016_flickr"]
FRENCH = "tatoeba/everyday-val", ["tatoeba/everyday-test", "flores/dev"]
CHINESE = "zh/everyday-val", ["zh/everyday-test", "flores/dev"]
NEWS = "wmt/newstest2013", ["wmt/newstest2014"]
NAMES = "names/train", "names/val", ["names/test"]

FRENCH_MIX = {"tatoeba": 2, "teacher": 1, "gatitos": 2, "wiktionary": 1}
CHINESE_MIX = {"tatoeba": 2, "hanzigraph": 1, "cataclysm": 1, "cedict": 1}
BACK_MIX = CHINESE_MIX | {"back": 1}
LAST_MIX = BACK_MIX | {"tatoeba": 3}
TAUGHT_MIX = {"teacher": 2, "wmt": 2}
NEWS_MIX = TAUGHT_MIX | {"europarl": 1}
MORE_MIX = {"teacher": 1, "more": 2, "wmt": 2}


def sample(pieces: int, epochs: int, batch: int = 2400) -> dict[str, dict[str, Any]]:
    """With the `student` preset, 15,000 to 16,000 pieces make a file of about 6 MB."""
    training = {"epochs": epochs, "batch_tokens": batch}
    return {"text": {"vocabulary_size": pieces}, "training": training}


def long_sentences(context: str) -> Task:
    """The paper's finding. With `sentences`, a translator would cut a joined source apart again."""
    config = {
        "text": {"sentences": False},
        "model": {"context": context},
        "training": {"epochs": 6},
    }
    return Task("de", "en", *MULTI30K, "classic", config, joined=5)


AGAIN = {"training": {"epochs": 3, "batch_tokens": 2400, "specialize": True, "learning_rate": 5e-3}}
LAST = {"training": AGAIN["training"] | {"epochs": 2}}
ONCE = {"training": AGAIN["training"] | {"epochs": 1, "batch_tokens": 3600}}
TASKS = {
    "de-en": Task("de", "en", *MULTI30K),
    "en-de": Task("en", "de", *MULTI30K, "best"),
    "attention": long_sentences("additive"),
    "fixed-vector": long_sentences("last"),
    "names": Task("en", "zh", *NAMES, "words", {"training": {"epochs": 4}}, {"n_best": 4}),
    "tatoeba": Task("en", "fr", "fr/tatoeba", *FRENCH, "student", sample(16_000, 2, 1600)),
    "en-fr-base": Task("en", "fr", FRENCH_MIX, *FRENCH, "student", sample(15_000, 4)),
    "en-fr": Task("en", "fr", FRENCH_MIX, *FRENCH, "student", AGAIN, parent="en-fr-base"),
    "en-zh-base": Task("en", "zh", CHINESE_MIX, *CHINESE, "student", sample(16_000, 3)),
    "en-zh": Task("en", "zh", CHINESE_MIX, *CHINESE, "student", AGAIN, parent="en-zh-base"),
    "zh-en-base": Task("zh", "en", CHINESE_MIX, *CHINESE, "student", sample(16_000, 3)),
    "zh-en-back": Task("zh", "en", BACK_MIX, *CHINESE, "student", AGAIN, parent="zh-en-base"),
    "zh-en": Task("zh", "en", LAST_MIX, *CHINESE, "student", LAST, parent="zh-en-back"),
    "news-base": Task("en", "fr", NEWS_MIX, *NEWS, "student", sample(20_000, 1)),
    "news-again": Task("en", "fr", TAUGHT_MIX, *NEWS, "student", ONCE, parent="news-base"),
    "news": Task("en", "fr", MORE_MIX, *NEWS, "student", ONCE, parent="news-again"),
}
MOST_JOINED_WORDS = 60


def read(task: Task, name: str) -> list[Pair]:
    if name.startswith("names/"):
        return [tuple(line.split("\t")[:2]) for line in corpora.raw_lines(f"{name}.tsv")]
    return corpora.pairs(name, task.source, task.target)


def joined(pairs: Iterable[Pair], sizes: Iterable[int]) -> Iterator[Pair]:
    """Neighbours, as many at a time as `sizes` says by turns."""
    rest = iter(pairs)
    for size in itertools.cycle(sizes):
        if not (group := list(itertools.islice(rest, size))):
            return
        source, target = map(" ".join, zip(*group, strict=True))
        if size == 1 or len(source.split()) <= MOST_JOINED_WORDS:
            yield source, target


def training_pairs(name: str, count: int | None) -> kerasnmt.Corpus:
    task = TASKS[name]
    if isinstance(task.train, str):
        pairs = joined(read(task, task.train)[:count], range(1, task.joined + 1))
        return kerasnmt.Corpus(pairs, task.source, task.target)
    parts = corpora.parts(name if name in corpora.TASKS else name.removesuffix("-base"))
    mixed = (pair for part, times in task.train.items() for pair in parts[part][:count] * times)
    return kerasnmt.Corpus(mixed, task.source, task.target, clean=False)


def train(name: str, options: argparse.Namespace) -> Path:
    task, changes = TASKS[name], tomllib.loads("\n".join(options.set))
    sections = {*task.config, *changes}
    config = {key: {**task.config.get(key, {}), **changes.get(key, {})} for key in sections}
    valid = joined(read(task, task.valid)[:1000], range(1, task.joined + 1))
    best = kerasnmt.train(
        training_pairs(name, options.pairs),
        valid=kerasnmt.Corpus(valid, task.source, task.target, clean=False)[: options.pairs],
        out=options.out / (options.name or name),
        preset=options.preset or task.preset,
        config=config,
        minutes=options.minutes,
        resume=True,
        init=task.parent and options.out / task.parent,
    )
    file = best.with_suffix(".tflite")
    if not file.exists() or file.stat().st_mtime < best.stat().st_mtime:
        card = next(corpora.SAMPLES.glob(f"{name}.toml"), None)
        kerasnmt.load_model(best).export(file, overwrite=True, card=card, **task.export)
    return file


def papers_bleu(texts: Sequence[str], name: str, language: str) -> float:
    """Tokenised by Moses. Papers on Multi30k also lower the case and normalise punctuation."""
    tokenizer = sacremoses.MosesTokenizer(language)

    def tokenized(lines: Iterable[str]) -> list[str]:
        return [tokenizer.tokenize(line, return_str=True) for line in lines]

    if name.startswith("multi30k/"):
        normalize = sacremoses.MosesPunctNormalizer(language).normalize
        ours = tokenized(normalize(text.lower()) for text in texts)
        theirs = corpora.lines(f"{name}.lc.norm.tok.{language}")
    else:
        ours, theirs = tokenized(texts), tokenized(corpora.lines(f"{name}.{language}"))
    return sacrebleu.corpus_bleu(ours, [theirs[: len(ours)]], tokenize="none", force=True).score


def made_up_words(pairs: Sequence[Pair], texts: Sequence[str]) -> list[list[str]]:
    """Each French text's words that are in neither its source, fr/tatoeba nor fr/europarl."""

    def vocabulary(text: str) -> set[str]:
        return set(words(text.lower().replace("-", " ").replace("œ", "oe")))

    known = vocabulary("\n".join(corpora.lines("fr/tatoeba.fr") + corpora.lines("fr/europarl.fr")))
    sides = zip(pairs, texts, strict=True)
    return [sorted(vocabulary(text) - known - vocabulary(pair[0])) for pair, text in sides]


def score(task: Task, model: Path, name: str, count: int | None, folder: Path) -> dict[str, Any]:
    translator, plain = kerasnmt.load(model), read(task, name)[:count]
    pairs = [pair for size in range(1, task.joined + 1) for pair in joined(plain, [size])]
    texts = report.translate_sources(translator, pairs)
    folder.mkdir(parents=True, exist_ok=True)
    (folder / f"{name.replace('/', '-')}.txt").write_text("\n".join(texts) + "\n", "utf-8")
    found = report.report(pairs, texts, characters=task.preset == "words")
    if k := task.export.get("n_best"):
        found[f"top_{k}_accuracy"] = report.accuracy_among_first(translator, pairs, k)
    if task.joined > 1:
        found["by_length"] = report.by_length(pairs, texts)
    elif name.startswith(("multi30k/", "wmt/")):
        found["papers_bleu"] = papers_bleu(texts, name, task.target)
    if task.target == "fr":
        made_up = made_up_words(pairs, texts)
        found["with_made_up_word"] = 100 * sum(map(bool, made_up)) / len(pairs)
        found["made_up_words"] = " ".join(itertools.chain(*made_up))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(
        description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter
    )
    parser.add_argument("tasks", nargs="+", choices=TASKS)
    parser.add_argument("--out", type=Path, default=Path("runs"))
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--score", type=Path, metavar="MODEL", help="score this, and train nothing")
    parser.add_argument("--name", help="of the run, in place of the task's")
    parser.add_argument("--preset")
    parser.add_argument("--set", nargs="+", default=[], metavar="KEY=VALUE", help="lines of TOML")
    parser.add_argument("--minutes", type=float)
    parser.add_argument("--pairs", type=int, help="use only this many of each set, for a trial")
    parser.add_argument("--plot", type=Path, help="BLEU by length, for tasks of joined pairs")
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kerasnmt").setLevel(logging.INFO)
    kind, curves = options.plot and figures.image_format(options.plot), {}
    for name in options.tasks:
        task, model = TASKS[name], options.score or train(name, options)
        for data in [task.valid, *(task.tests if options.test else ())]:
            found = score(task, model, data, options.pairs, options.out / (options.name or name))
            if "by_length" in found:
                curves[name] = found["by_length"]
            head = {"task": name, "set": data, "megabytes": model.stat().st_size / 1e6}
            rounded = {key: round(x, 2) for key, x in found.items() if isinstance(x, float)}
            print(json.dumps(head | found | rounded, ensure_ascii=False), flush=True)
    if options.plot:
        figures.write(plot_by_length(curves, "bleu", "words", kind), options.plot)


if __name__ == "__main__":
    main()
