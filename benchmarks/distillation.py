"""Students of teachers, on four tasks. Every figure is from an int8 export.

    python benchmarks/distillation.py {news,everyday,few-pairs,multi30k} WORK [--test] [--tiny]

Each step keeps its result in WORK and resumes, so the command can be repeated. To try another
student on the same pairs, give it another `--name`. It is scored on the validation set, and with
`--test` on the test set too. `--tiny` tries the script on a few lines and a very small network.
"""

import argparse
import gzip
import itertools
import logging
import os
import time
from pathlib import Path

import sacrebleu
import sacremoses

import kerasnmt
from kerasnmt.distillation.from_text import distill
from kerasnmt.distillation.teachers import open_teacher

FINISHING_RATE = 3e-4
TINY_LINES = 48
TINY_NETWORK = dict.fromkeys(("embedding_width", "attention_units", "decoder_units"), 16)
TINY_TRAINING = {"epochs": 8, "batch_sentences": 4, "learning_rate": 0.03, "augment": False}
TINY = {"model": TINY_NETWORK | {"encoder_units": 8}, "training": TINY_TRAINING}


class Task:
    """The steps that the tasks share. `options` are the command's."""

    def __init__(self, options: argparse.Namespace) -> None:
        self.options = options
        self.work: Path = options.work
        self.work.mkdir(parents=True, exist_ok=True)

    def lines(self, name: str, start: int = 0, stop: int | None = None) -> list[str]:
        stop = start + TINY_LINES if self.options.tiny else stop
        path = Path(os.environ["KERASNMT_DATA"], f"{name}.gz")
        with gzip.open(path, "rt", encoding="utf-8", newline="\n") as file:
            return [line.rstrip("\n") for line in itertools.islice(file, start, stop)]

    def pairs(self, name: str, source: str, target: str, stop=None, clean=True) -> kerasnmt.Corpus:
        sides = (self.lines(f"{name}.{language}", stop=stop) for language in (source, target))
        return kerasnmt.Corpus(zip(*sides, strict=True), source, target, clean=clean)

    def distill(self, name: str, lines: list[str], teacher, like, **options) -> Path:
        """Pairs in the direction of the corpus `like`, on which the teacher is scored first."""
        text, out = self.work / f"{name}.txt", self.work / f"{name}.tsv"
        text.write_text("".join(f"{line}\n" for line in lines[: self.options.sentences]), "utf-8")
        options |= {"source": like.source, "target": like.target, "beam": self.options.teacher_beam}
        minutes = self.options.teacher_minutes
        if minutes == 0 and out.exists():
            return out
        return distill(
            text, teacher=teacher, out=out, valid=like, resume=True, minutes=minutes, **options
        )

    def train(self, name: str, human, valid, **options) -> Path:
        if self.options.keep_models and (best := self.work / name / "model.keras").exists():
            return best
        started = time.monotonic()
        if self.options.tiny:
            options |= {"config": TINY, "epochs": None}
        best = kerasnmt.train(
            human, valid=valid, source=valid.source, target=valid.target, out=self.work / name,
            resume=True, minutes=self.options.minutes, **options,
        )  # fmt: skip
        print(f"{name}: this call trained for {(time.monotonic() - started) / 60:.1f} minutes")
        return best

    def student(self, human, valid, synthetic: list[Path]) -> Path:
        names = ("preset", "config", "epochs", "human_share")
        chosen = {name: getattr(self.options, name) for name in names}
        best = self.train(self.options.name, human, valid, synthetic=synthetic, **chosen)
        if epochs := self.options.finish:
            config = {"training": {"learning_rate": FINISHING_RATE}}
            name = f"{self.options.name}-finished"
            return self.train(name, human, valid, init=best, epochs=epochs, config=config)
        return best

    def sets(self, valid: str, test: str) -> list[str]:
        return [valid, test] if self.options.test else [valid]

    def report(self, model: Path, sets: list[str], lower: bool = False) -> None:
        from kerasnmt.saving import load_model

        if self.options.no_scores:
            return
        for beam in (4,) if self.options.tiny else (1, 4):
            path = model.with_name(f"beam{beam}.tflite")
            if not path.exists() or path.stat().st_mtime < model.stat().st_mtime:
                load_model(model).export(path, beam=beam, quantize="int8")
            translator = kerasnmt.load(path)
            source, target = translator.info.source, translator.info.target
            for name in sets:
                texts = [one.text for one in translator.translate(self.lines(f"{name}.{source}"))]
                path.with_suffix(f".{Path(name).name}.txt").write_text("\n".join(texts), "utf-8")
                label = f"{model.parent.name}, beam {beam}, {path.stat().st_size / 1e6:.2f} MB"
                self.print_scores(label, name, target, texts, lower)

    def report_teacher(self, sets: list[str]) -> None:
        if self.options.skip_teacher or self.options.no_scores:
            return
        teacher = open_teacher([self.options.teacher], "en", "fr", self.options.teacher_beam, 600)
        for name in sets:
            texts = [answer.text for answer in teacher.translate(self.lines(f"{name}.en"))]
            self.print_scores(self.options.teacher, name, "fr", texts, lower=False)

    def print_scores(self, label: str, name: str, language: str, texts, lower: bool) -> None:
        references = self.lines(f"{name}.{language}")
        normalize = sacremoses.MosesPunctNormalizer(language).normalize
        tokenizer = sacremoses.MosesTokenizer(language)

        def tokens(lines) -> list[str]:
            return [tokenizer.tokenize(line, return_str=True) for line in lines]

        def bleu(ours: list[str], theirs: list[str]) -> float:
            return sacrebleu.corpus_bleu(ours, [theirs], tokenize="none", force=True).score

        scores = {
            "BLEU": sacrebleu.corpus_bleu(texts, [references]).score,
            "chrF": sacrebleu.corpus_chrf(texts, [references]).score,
        }
        # Multi30k's papers lower-case and normalise first. The WMT14 paper speaks only of
        # tokenising, so its normalised score, in which « counts as ", is given apart.
        if lower:
            ours = tokens(normalize(line.lower()) for line in texts)
            scores["papers' BLEU"] = bleu(ours, self.lines(f"{name}.lc.norm.tok.{language}"))
        else:
            sides = texts, references
            scores["papers' BLEU"] = bleu(*map(tokens, sides))
            scores["normalised"] = bleu(*(tokens(map(normalize, side)) for side in sides))
        figures = "  ".join(f"{kind} {score:.2f}" for kind, score in scores.items())
        print(f"{label} on {name}: {figures}", flush=True)


def news(task: Task) -> None:
    """The data holds t5-small's translations of the first lines. `--sentences` are further ones."""
    valid = task.pairs("wmt/newstest2013", "en", "fr", clean=False)[::3]
    english, french = task.lines("english/news.en"), task.lines("english/news-t5.fr")
    stored = (pair for pair in zip(english, french, strict=False) if "⁇" not in pair[1])
    made = [task.work / "news-stored.tsv"]
    made[0].write_text("".join(f"{a}\t{b}\n" for a, b in [("en", "fr"), *stored]), "utf-8")
    if task.options.sentences != 0 and (further := english[len(french) :]):
        made.append(task.distill("news", further, task.options.teacher, valid))
    best = task.student(task.pairs("wmt/news2008-2012", "en", "fr"), valid, made)
    sets = task.sets("wmt/newstest2013", "wmt/newstest2014")
    task.report_teacher(sets)
    task.report(best, sets)


def everyday(task: Task) -> None:
    valid = task.pairs("tatoeba/everyday-val", "en", "fr", clean=False)
    made = task.distill("everyday", task.lines("english/everyday.en"), task.options.teacher, valid)
    sets = task.sets("tatoeba/everyday-val", "tatoeba/everyday-test")
    task.report_teacher(sets)
    task.report(task.student(None, valid, [made]), sets)


def few_pairs(task: Task) -> None:
    """The English of the other pairs is back-translated. Their German is never read."""
    there, back = ("de", "en"), ("en", "de")
    human, valid = (
        {way: task.pairs(name, *way, stop=stop, clean=bool(stop)) for way in (there, back)}
        for name, stop in (("multi30k/train", 2000), ("multi30k/val", None))
    )
    alone = task.train("few-de-en", human[there], valid[there])
    reverse = task.train("few-en-de", human[back], valid[back])
    english = task.lines("multi30k/train.en", 2000) + task.lines("multi30k/more-captions-en.txt")
    made = task.distill("few-back", english, reverse, valid[there], backward=True)
    sets = task.sets("multi30k/val", "multi30k/test_2016_flickr")
    task.report(alone, sets, lower=True)
    task.report(task.student(human[there], valid[there], [made]), sets, lower=True)


def multi30k(task: Task) -> None:
    def teacher(given: list[Path] | None, source: str, target: str):
        valid = task.pairs("multi30k/val", source, target, clean=False)
        human = task.pairs("multi30k/train", source, target)
        return given or task.train(f"{source}-{target}", human, valid, preset="best")

    valid = task.pairs("multi30k/val", "en", "de", clean=False)
    english, german = (task.lines(f"multi30k/more-captions-{code}.txt") for code in ("en", "de"))
    made = [
        task.distill("forward", english, teacher(task.options.en_de, "en", "de"), valid),
        task.distill("back", german, teacher(task.options.de_en, "de", "en"), valid, backward=True),
    ]
    best = task.student(task.pairs("multi30k/train", "en", "de"), valid, made)
    task.report(best, task.sets("multi30k/val", "multi30k/test_2016_flickr"), lower=True)


TASKS = {"news": news, "everyday": everyday, "few-pairs": few_pairs, "multi30k": multi30k}


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("work", type=Path)
    parser.add_argument("--test", action="store_true")
    parser.add_argument("--skip-teacher", action="store_true", help="do not score the teacher")
    parser.add_argument("--no-scores", action="store_true", help="so that JAX alone will do")
    parser.add_argument("--keep-models", action="store_true", help="train no further those in WORK")
    parser.add_argument("--tiny", action="store_true")
    parser.add_argument("--sentences", type=int, help="at most this many lines of each plain text")
    parser.add_argument("--minutes", type=float, default=120, help="for each training")
    parser.add_argument("--teacher-minutes", type=float, help="for this call; 0 adds no pairs")
    parser.add_argument("--teacher", default="google-t5/t5-small", help="for news and everyday")
    parser.add_argument("--teacher-beam", type=int, help="as distill's --beam")
    for way in ("--en-de", "--de-en"):
        parser.add_argument(way, type=Path, nargs="+", help="multi30k's teachers, if trained")
    student = parser.add_argument_group("the student")
    student.add_argument("--name")
    student.add_argument("--preset")
    student.add_argument("--config", type=Path)
    student.add_argument("--epochs", type=int)
    student.add_argument("--human-share", type=float)
    student.add_argument("--finish", type=int, help="further epochs on people's pairs alone")
    options = parser.parse_args()
    if options.finish and options.task == "everyday":
        parser.error("everyday has no pairs by people to --finish on")
    options.name = options.name or f"{options.task}-student"
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kerasnmt").setLevel(logging.INFO)
    TASKS[options.task](Task(options))


if __name__ == "__main__":
    main()
