"""All the scores of one model on a test set, and the comparison of two."""

import logging
import sys
from collections import Counter, defaultdict
from collections.abc import Sequence
from typing import Any

from sacrebleu.metrics import CHRF
from sacrebleu.significance import PairedTest

from kerasnmt.alignment.links import words
from kerasnmt.engines.protocol import Engine, ScoringEngine
from kerasnmt.errors import InputError, argument
from kerasnmt.evaluation import scores
from kerasnmt.evaluation.arrival import arrived
from kerasnmt.evaluation.error_table import Output
from kerasnmt.evaluation.lengths import group_by_length
from kerasnmt.info import Status
from kerasnmt.translating.translator import Translator

log = logging.getLogger(__name__)

Pairs = Sequence[tuple[str, str]]
_SENTENCES_AT_ONCE = 1000  # a Translation holds its attention, so they are not all kept
_USUAL_DEPTH = 5


def translate_sources(translator: Translator, pairs: Pairs) -> list[str]:
    """A hypothesis for each pair."""
    return [output.text for output in outputs_for(translator, pairs)]


def outputs_for(translator: Translator, pairs: Pairs) -> list[Output]:
    """A hypothesis and its confidence for each pair. A source that recurs is translated once."""
    sources = list(dict.fromkeys(source for source, _ in pairs))
    outputs = {}
    statuses: Counter[Status] = Counter()
    for start in range(0, len(sources), _SENTENCES_AT_ONCE):
        batch = sources[start : start + _SENTENCES_AT_ONCE]
        for source, translation in zip(batch, translator.translate(batch), strict=True):
            outputs[source] = Output(translation.text, translation.confidence)
            statuses[translation.status] += 1
    if cut := len(sources) - statuses[Status.COMPLETE]:
        log.warning(
            "%d of %d translations reached a limit of the model, and are scored as they stand.",
            cut,
            len(sources),
        )
    return [outputs[source] for source, _ in pairs]


def depth(engines: Sequence[Engine], asked: int | None) -> int:
    """Among how many candidates to look for a reference; 0 for no such score.

    Unasked, it is only for models of characters, and as deep as all the engines can go.
    """
    most = min(
        sys.maxsize if isinstance(engine, ScoringEngine) else engine.info.n_best
        for engine in engines
    )
    if asked is None:
        return min(_USUAL_DEPTH, most) if engines[-1].info.units == "characters" else 0
    if asked > most:
        raise InputError(
            f"{argument('n_best', asked)} needs a Keras model, or an export that was made with as "
            f"many candidates. This one has {most or 'none'}."
        )
    return asked


def accuracy_among_first(translator: Translator, pairs: Pairs, k: int) -> float:
    """The percentage of distinct sources that have a reference among their first `k` candidates."""
    references = defaultdict(set)
    for source, reference in pairs:
        references[source].add(reference)
    sources, right = list(references), 0
    for start in range(0, len(sources), _SENTENCES_AT_ONCE):
        batch = sources[start : start + _SENTENCES_AT_ONCE]
        for source, candidates in zip(batch, translator.n_best(batch, k), strict=True):
            right += any(candidate.text in references[source] for candidate in candidates)
    return 100 * right / len(sources)


def report(pairs: Pairs, hypotheses: Sequence[str], *, characters: bool = False) -> dict[str, Any]:
    """BLEU and chrF with their signatures, and what arrived or, for `characters`, word scores."""
    sources, references = zip(*pairs, strict=True)
    bleu, chrf = scores.bleu_metric(references), CHRF()
    found = {
        "bleu": bleu.corpus_score(hypotheses, [references]).score,
        "chrf": chrf.corpus_score(hypotheses, [references]).score,
        "signature": str(bleu.get_signature()),
        "chrf_signature": str(chrf.get_signature()),
        "pairs": len(pairs),
    }
    if characters:
        found["word_accuracy"] = scores.word_accuracy(sources, hypotheses, references)
        found["character_error_rate"] = scores.character_error_rate(sources, hypotheses, references)
    else:
        found |= arrived(pairs, hypotheses)
    return found


def by_length(
    pairs: Pairs, hypotheses: Sequence[str], *, characters: bool = False
) -> list[dict[str, float]]:
    """A row of scores for each range of source lengths, in words or in `characters`."""
    # The whole set decides the tokenizer, so that every row is on one scale.
    bleu = scores.bleu_metric([reference for _, reference in pairs])
    lengths = [len(source if characters else words(source)) for source, _ in pairs]
    rows = []
    for (least, most), indices in group_by_length(lengths).items():
        sources, references = zip(*(pairs[at] for at in indices), strict=True)
        texts = [hypotheses[at] for at in indices]
        row: dict[str, float] = {"from": least, "to": most, "pairs": len(indices)}
        row["bleu"] = bleu.corpus_score(texts, [references]).score
        row["chrf"] = scores.chrf(texts, references)
        if characters:
            row["word_accuracy"] = scores.word_accuracy(sources, texts, references)
        rows.append(row)
    return rows


def bootstrap(pairs: Pairs, systems: Sequence[Sequence[str]]) -> list[dict[str, float]]:
    """For each system's hypotheses, half the width of its scores' 95% confidence intervals.

    Each system after the first also gets the p-values of its differences from the first.
    """
    references = [reference for _, reference in pairs]
    named = [(str(number), hypotheses) for number, hypotheses in enumerate(systems)]
    found: list[dict[str, float]] = [{} for _ in systems]
    for key, metric in (("bleu", scores.bleu_metric(references)), ("chrf", CHRF())):
        _, table = PairedTest(named, {key: metric}, [references], test_type="bs")()
        results: Any = next(column for name, column in table.items() if name != "System")
        for entry, result in zip(found, results, strict=True):
            entry[f"{key}_interval"] = float(result.ci)
            if result.p_value is not None:
                # sacreBLEU counts the resamples that differ by strictly more than the systems
                # do, which would call two identical systems significantly different.
                tied = result.score == results[0].score
                entry[f"{key}_p_value"] = 1.0 if tied else float(result.p_value)
    return found
