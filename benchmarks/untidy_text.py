"""What marks, case and names cost a German-to-English Multi30k model, and what it knows of that.

    KERASNMT_DATA=DIR python benchmarks/untidy_text.py de-en.tflite [--limit N] [--only PART...]

It uses the validation set, and exits with 1 if a target is missed. The data has no German news:
the default for --news is 40 sentences that a language model wrote in that style.
"""

import argparse
import functools
import os
import random
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

import corpora
import numpy as np
import sacrebleu

from kerasnmt.loading import open_engine
from kerasnmt.translating.translator import Translator

Figure = tuple[str, bool]  # a line to print, and whether it meets its target
NAMES = 200
COMMON_WORDS = 500
read = functools.cache(corpora.lines)


def words(text: str) -> list[str]:
    return re.findall(r"\w+", re.sub("</?[bp]>", " ", text).lower())


def bleu(texts: Sequence[str], references: Sequence[str]) -> float:
    """On words alone, without case or marks."""
    found, wanted = ([" ".join(words(text)) for text in side] for side in (texts, references))
    return sacrebleu.corpus_bleu(found, [wanted], tokenize="none", force=True).score


def fours(texts: Sequence[str], form: str, between: str) -> list[str]:
    return [form.format(between.join(texts[at : at + 4])) for at in range(0, len(texts), 4)]


@functools.cache
def dictionary() -> dict[str, str]:
    """English for German words, by Dice's coefficient on the training set. No model has a say."""
    sides = [[set(words(line)) for line in read(f"multi30k/train.{code}")] for code in ("de", "en")]
    german, english = (Counter(word for line in side for word in line) for side in sides)
    both = Counter(
        (a, b)
        for left, right in zip(*sides, strict=True)
        for a in left
        if german[a] > 9
        for b in right
    )
    dice = sorted((2 * n / (german[a] + english[b]), a, b) for (a, b), n in both.items())
    return {a: b for value, a, b in dice if value > 0.5}


class Benchmark:
    def __init__(self, model: Path, limit: int | None, news: Path) -> None:
        self.news = news
        self.limit, self.engine = limit, open_engine(model)
        self.translator = Translator(self.engine)
        self.sources = read("multi30k/val.de")[:limit]
        self.references = read("multi30k/val.en")[:limit]
        chance = random.Random(0)
        # German capitalises its nouns, and little else after a sentence's first word.
        nouns = (list(re.finditer(r"(?<= )[A-ZÄÖÜ]\w{2,}(?=[ ,.])", s)) for s in self.sources)
        self.nouns = [chance.choice(found) if found else None for found in nouns]

    def texts(self, sources: Sequence[str]) -> list[str]:
        return [one.text for one in self.translator.translate(sources)]

    def with_noun(self, change: Callable[[str], str]) -> list[str]:
        return [
            source[: noun.start()] + change(noun[0]) + source[noun.end() :] if noun else source
            for source, noun in zip(self.sources, self.nouns, strict=True)
        ]

    def marks(self) -> Iterator[Figure]:
        sources, references = self.sources, self.references
        clean = self.texts(sources)
        cased = sacrebleu.corpus_bleu(clean, [references]).score
        base = bleu(clean, references)
        yield f"As they are: BLEU {base:.1f} on words, and {cased:.1f} with case and marks", True
        # Without its full stop, as one caption in 20 is, no reader could tell where it ends.
        closed = [source if source[-1] in ".!?" else f"{source}." for source in sources]
        clean_fours, joined = fours(self.texts(closed), "{}", " "), fours(references, "{}", " ")
        rows = [
            ("After a bullet", [f"• {source}" for source in sources], "•", 1.0),
            ("In quotation marks", [f"„{source}“" for source in sources], "[„“]", 1.0),
            ("In brackets", [f"({source})" for source in sources], "[()]", 1.0),
            ("Four in one pair of quotation marks", fours(closed, "„{}“", " "), "[„“]", 1.0),
            ("Four <p> on one line", fours(closed, "<p>{}</p>", "</p><p>"), "</?p>", 1.0),
            ("One noun in <b>", self.with_noun("<b>{}</b>".format), "</?b>", 1.0),
            ("One noun in **", self.with_noun("**{}**".format), r"\*\*", 1.0),
            (
                "One noun with a soft hyphen",
                self.with_noun(lambda n: f"{n[:2]}\xad{n[2:]}"),
                "",
                1.0,
            ),
            ("One noun in capitals", self.with_noun(str.upper), "", 1.5),
            ("In Title Case", [source.title() for source in sources], "", 1.5),
            ("In capitals", [source.upper() for source in sources], "", 1.5),
            ("Four in lower case", [text.lower() for text in fours(closed, "{}", " ")], "", 1.5),
        ]
        for name, inputs, mark, allowed in rows:
            found = self.texts(inputs)
            if len(inputs) == len(sources):
                score, plain = bleu(found, references), base
            else:  # n-grams now reach across sentences, so the clean text is joined too
                score, plain = bleu(found, joined), bleu(clean_fours, joined)
            pairs = zip(inputs, found, strict=True)
            arrived = (
                np.mean([re.findall(mark, a) == re.findall(mark, b) for a, b in pairs])
                if mark
                else 1
            )
            line = f"{name}: BLEU {score:.1f} ({score - plain:+.1f})"
            line += f", and the marks arrive in {arrived:.1%}" if mark else ""
            yield line, bool(plain - score <= allowed and arrived >= 0.99)

    def tags(self) -> Iterator[Figure]:
        """Among the translations that have the noun's English, so that there is a right word."""
        held = []
        for noun, text in zip(
            self.nouns, self.texts(self.with_noun("<b>{}</b>".format)), strict=True
        ):
            wanted = dictionary().get(noun[0].lower()) if noun else None
            if wanted in words(text):
                inside = words(text.partition("<b>")[2].partition("</b>")[0])
                held.append(len(inside) if wanted in inside else 0)
        right = np.mean([0 < count <= 2 for count in held])
        yield (
            f"Of {len(held)} pairs of tags, {right:.1%} hold the right word and at most one more, "
            f"and {held.count(1) / len(held):.1%} hold it alone",
            bool(right >= 0.85),
        )

    def names(self) -> Iterator[Figure]:
        seen = {
            word
            for code in ("de", "en")
            for s in read(f"multi30k/train.{code}")
            for word in words(s)
        }
        listed = {line.split("\t")[0] for line in corpora.raw_lines("names/val.tsv")} - seen
        chosen = random.Random(0).sample(sorted(filter(str.isalpha, listed)), NAMES)[: self.limit]
        roles = {
            "subject": ("^(?:Ein Mann|Eine Frau)(?= [a-zäöü]+t )", "{}"),
            "object": ("(?<= )(?:einem Mann|einer Frau|einen Mann|einem Kind)(?=[ .])", "{}"),
            "place": (r"(?:in einem Park|im Freien|im Park|am Strand)(?=[ .])", "in {}"),
        }
        cases = []
        for at, name in enumerate(map(str.title, chosen)):
            role = list(roles)[at % 3]
            pattern, form = roles[role]
            fitting = [source for source in read("multi30k/val.de") if re.search(pattern, source)]
            source = fitting[at // 3 % len(fitting)]
            cases.append((role, name, re.sub(pattern, form.format(name), source, count=1)))
        sources = [source for _, _, source in cases]
        bare = [one.text for one in self.engine.translate(sources)]
        for way, found in (("through the host", self.texts(sources)), ("from the bare file", bare)):
            kept = Counter(
                role
                for (role, name, _), text in zip(cases, found, strict=True)
                if name in re.findall(r"\w+", text)
            )
            line = f"{kept.total()} of {len(cases)} names survive {way}: {dict(kept)}"
            yield line, kept.total() >= 0.95 * len(cases)

    def confidence(self) -> Iterator[Figure]:
        if (default := self.translator.info.doubtful_sentence) is None:
            yield "The model has no calibration", False
            return
        found = self.translator.translate(self.sources)
        own = np.array([one.confidence for one in found])
        least = np.quantile(own, 0.05)
        yield (
            f"5% of captions are below {least:.3f}, "
            f"and {np.mean(own < default):.1%} below the default {default:.3f}",
            True,
        )
        news = self.news.read_text("utf-8").splitlines()[: self.limit]
        others = [("English captions", self.references, 0.99), ("German news", news, 0.97)]
        for name, sources, target in others:
            flagged = np.mean(
                [(one.confidence or 0) < least for one in self.translator.translate(sources)]
            )
            yield f"{name}: {flagged:.1%} of {len(sources)} are flagged", bool(flagged >= target)
        pairs = zip(found, self.references, strict=True)
        chrf = [sacrebleu.sentence_chrf(one.text, [reference]).score for one, reference in pairs]
        mine, score = (
            np.corrcoef(values, chrf)[0, 1] for values in (own, [one.score for one in found])
        )
        yield f"Correlation with chrF: confidence {mine:.3f}, score {score:.3f}", bool(mine >= 0.6)

    def repeats(self) -> Iterator[Figure]:
        counts = Counter(
            w for line in read("multi30k/train.de") for w in re.findall(r"[^\W\d]+", line)
        )
        common = [word for word, _ in counts.most_common(COMMON_WORDS)][: self.limit]
        found = dict(zip(common, self.texts(common), strict=True))
        repeated = {
            w: text for w, text in found.items() if len(set(words(text))) < len(words(text))
        }
        yield f"{len(repeated)} of {len(common)} common words repeat: {repeated}", not repeated


def main() -> None:
    parts = ["marks", "tags", "names", "confidence", "repeats"]
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("model", type=Path)
    parser.add_argument("--limit", type=int, help="use only this many inputs for each figure")
    parser.add_argument("--only", nargs="+", choices=parts, default=parts)
    news = Path(__file__).with_name("german_news.txt")
    parser.add_argument("--news", type=Path, default=news, help="German news, a sentence a line")
    arguments = parser.parse_args()
    if "KERASNMT_DATA" not in os.environ:
        parser.error("set KERASNMT_DATA to the folder that holds multi30k/ and names/")
    benchmark, missed = Benchmark(arguments.model.resolve(), arguments.limit, arguments.news), False
    for part in arguments.only:
        for line, is_met in getattr(benchmark, part)():
            print(line if is_met else f"{line}  MISSED", flush=True)
            missed |= not is_met
    sys.exit(int(missed))


if __name__ == "__main__":
    main()
