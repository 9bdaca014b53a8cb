"""Text in, `Translation` out, over any engine."""

import os
import re
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any

from kerasnmt.engines.protocol import Candidate, Engine, ScoringEngine
from kerasnmt.errors import InputError, argument
from kerasnmt.info import Info, Status
from kerasnmt.text import parts
from kerasnmt.text.cells import Reader
from kerasnmt.text.codes import Phrase, flattened, is_phrase
from kerasnmt.text.glossary import Glossary, check_placeholders
from kerasnmt.text.lines import check_length
from kerasnmt.text.normalize import normalize
from kerasnmt.text.pairs import split_pair
from kerasnmt.translating.assembly import Job, Source, assemble, translation
from kerasnmt.translating.translation import Trace, Translation

# A model that runs to its limit has lost its place, and seldom does so in half of the sentence.
_LEAST_WORDS_TO_RETRY = 4

Terms = str | os.PathLike[str] | Mapping[str, str]
Search = Callable[[list[Job]], list[list[Candidate]]]


class Translator:
    """Translates any text with an engine that knows only sentences. Safe across threads."""

    def __init__(self, engine: Engine, glossary: Terms | None = None) -> None:
        self._engine = engine
        self._reader = Reader(engine.info, _open_glossary(glossary, engine.info))

    @property
    def info(self) -> Info:
        """The model's languages, beam and limits."""
        return self._engine.info

    def translate(
        self,
        texts: Iterable[str | Phrase],
        *,
        prefixes: Iterable[str] | None = None,
        min_confidence: float | None = None,
    ) -> list[Translation]:
        """Translate each text, line for line. Many texts in one call are much faster.

        Args:
            texts: What to translate.
            prefixes: For each text, how its translation must begin. Needs a Keras model.
            min_confidence: A sentence whose confidence is below this is left untranslated.
        """
        self._check_confidence(min_confidence)
        sources = self._read(texts)
        starts = [] if prefixes is None else self._prefixes(prefixes, len(sources))
        found = self._search(sources, self._best, starts)
        return [
            assemble(source, jobs, self._reader, min_confidence)
            for source, jobs in zip(sources, found, strict=True)
        ]

    def n_best(self, texts: Iterable[str], n: int) -> list[list[Translation]]:
        """Up to `n` distinct translations of each text; the first is that of `translate`.

        The runners-up of a paragraph differ from the best in one sentence. An export gives at most
        `info.n_best`.
        """
        if not (self.info.n_best or isinstance(self._engine, ScoringEngine)):
            raise InputError(
                "n-best needs a Keras model, or an export that was made with n_best. "
                "Give the run folder or its model.keras, or export again."
            )
        if n < 1:
            raise InputError(f"n-best needs a number of at least 1, not {n}.")
        sources = self._read(texts)
        found = self._search(sources, lambda jobs: self._candidates(jobs, n))
        lists = []
        for source, jobs in zip(sources, found, strict=True):
            distinct: dict[str, Translation] = {}
            for variant in _variants(jobs):
                one = assemble(source, variant, self._reader)
                distinct.setdefault(one.text, one)
                if len(distinct) == n:
                    break
            lists.append(list(distinct.values()))
        return lists

    def score(self, pairs: Iterable[tuple[str, str]]) -> list[Translation]:
        """Score and align given (source, target) pairs. Needs a Keras model.

        The output of `translate` gets the score that it had there.
        """
        engine = self._scoring_engine("Scoring or aligning given pairs")
        given = [_normal_pair(pair, number) for number, pair in enumerate(pairs, 1)]
        # A finished text does not show where the host cut, joined, restored or capitalised it.
        # Where it may have done so, only search can tell whether a target is the model's own.
        edited = [source for source in dict(given) if not self._goes_unchanged(source)]
        results = {(own.source, own.text): own for own in self.translate(edited)}

        sides = {pair: split_pair(*pair, self._reader) for pair in given if pair not in results}
        asked = [(left.seen, right.seen) for found in sides.values() for left, right in found]
        replies = iter(engine.score(asked) if asked else ())
        for pair, found in sides.items():
            traces = [Trace(next(replies), left, right) for left, right in found]
            results[pair] = translation(*pair, (), traces, self.info)
        return [results[pair] for pair in given]

    def _scoring_engine(self, purpose: str) -> ScoringEngine:
        if not isinstance(self._engine, ScoringEngine):
            raise InputError(
                f"{purpose} needs a Keras model, and this is an export. "
                "Give the run folder or its model.keras."
            )
        return self._engine

    def _check_confidence(self, least: float | None) -> None:
        if least is not None and not 0 <= least <= 1:
            raise InputError(f"{argument('min_confidence')} must be from 0 to 1, not {least}.")
        if least and self.info.doubtful_sentence is None:
            raise InputError(
                f"{argument('min_confidence')} needs a model that gives a confidence, and this "
                "one has no calibration. Train it again with this release."
            )

    def _prefixes(self, prefixes: Iterable[str], count: int) -> list[str]:
        self._scoring_engine("A prefix")
        found = (
            [] if isinstance(prefixes, str) else [_normal_form(one, "prefixes") for one in prefixes]
        )
        if len(found) != count or any("\n" in prefix for prefix in found):
            raise InputError(f"prefixes must be a list of one line for each of the {count} texts.")
        return found

    def _best(self, jobs: list[Job]) -> list[list[Candidate]]:
        engine: Any = self._engine
        sent, prefixes = [job.part.text for job in jobs], [job.prefix for job in jobs]
        found = engine.continue_from(sent, prefixes) if any(prefixes) else engine.translate(sent)
        return [[best] for best in found]

    def _candidates(self, jobs: list[Job], n: int) -> list[list[Candidate]]:
        engine: Any = self._engine
        lists = engine.n_best([job.part.text for job in jobs], n)
        if isinstance(engine, ScoringEngine):
            return lists
        # An export's list has no alignment, by which the best one's marks are placed.
        return [best + found[1:] for best, found in zip(self._best(jobs), lists, strict=True)]

    def _goes_unchanged(self, source: str) -> bool:
        reader = self._reader
        found = [] if "\n" in source else parts.split(reader.read(source), reader)
        return [part.text for part in found if parts.needs_model(part, reader)] == [source]

    def _read(self, texts: Iterable[str | Phrase]) -> list[Source]:
        if isinstance(texts, str):
            raise InputError("Give a list of texts, even for one: translate([text])[0].text")
        sources = []
        for number, given in enumerate(texts, 1):
            text, codes = flattened(given) if is_phrase(given) else (given, {})
            typed = _lines(text, f"text {number}")
            lines = [self._reader.read(normalize(line), codes) for line in typed]
            sources.append(Source(typed, lines, codes))
        return sources

    def _search(
        self, sources: Sequence[Source], search: Search, prefixes: Sequence[str] = ()
    ) -> list[list[Job]]:
        """Each source's parts with their hypotheses. What proves too long is halved and retried."""
        reader = self._reader
        done: list[list[Job]] = [[] for _ in sources]
        jobs = [
            Job(part, at, number)
            for at, source in enumerate(sources)
            for number, line in enumerate(source.lines)
            for part in parts.split(line, reader)
        ]
        waiting = {at: prefix for at, prefix in enumerate(prefixes) if prefix}
        while jobs:
            asked = []
            for job in jobs:
                if parts.needs_model(job.part, reader):
                    if job.text in waiting:
                        job.prefix = _as_written(waiting.pop(job.text), job.part, self.info)
                    asked.append(job)
                else:
                    done[job.text].append(job)
            replies = search(asked) if asked else []
            jobs = []
            for job, hypotheses in zip(asked, replies, strict=True):
                status, words = hypotheses[0].status, job.part.text.count(" ") + 1
                looped = status == Status.OUTPUT_LIMIT and words >= _LEAST_WORDS_TO_RETRY
                too_long = status == Status.SOURCE_TOO_LONG or looped
                if too_long and self.info.split_sentences and len(job.part.text) > 1:
                    jobs += [
                        Job(half, job.text, job.line) for half in parts.halve(job.part, reader)
                    ]
                    waiting |= {job.text: prefixes[job.text]} if job.prefix else {}
                else:
                    job.hypotheses = hypotheses
                    done[job.text].append(job)
        return [sorted(jobs, key=lambda job: (job.line, job.part.start)) for jobs in done]


def _as_written(prefix: str, part: parts.Part, info: Info) -> str:
    """A prefix as the model would write it: with placeholders, and without the opening marks."""
    prefix = prefix.removeprefix(part.line.text[: part.start])
    for placeholder, span in zip(info.placeholders, part.spans, strict=False):
        whole = rf"(?<![0-9A-Za-z]){re.escape(span.text)}(?![0-9])"
        prefix = re.sub(whole, placeholder, prefix, count=1)
    return prefix


def _variants(jobs: list[Job]) -> Iterator[list[Job]]:
    """The best choice for every part, then each change of one part, the least costly first."""
    yield jobs
    changes = sorted(
        (job.hypotheses[0].score - job.hypotheses[rank].score, at, rank)
        for at, job in enumerate(jobs)
        for rank in range(1, len(job.hypotheses))
    )
    for _, at, rank in changes:
        changed = replace(jobs[at], hypotheses=jobs[at].hypotheses[rank:])
        yield [*jobs[:at], changed, *jobs[at + 1 :]]


def _open_glossary(terms: Terms | None, info: Info) -> Glossary | None:
    """The given terms, which outrank those that an export holds."""
    if terms is None:
        return Glossary(info.glossary) if info.glossary else None
    check_placeholders(info)
    if not isinstance(terms, Mapping):
        # Imported here so that translating without a file of terms starts quickly.
        from kerasnmt.corpus.glossary_files import read_terms

        terms = read_terms(Path(terms), info)
    given = {str(term).lower() for term in terms}
    stored = {term: text for term, text in info.glossary.items() if term.lower() not in given}
    return Glossary({**terms, **stored})


def _normal_pair(pair: tuple[str, str], number: int) -> tuple[str, str]:
    if isinstance(pair, str) or len(pair) != 2:
        raise InputError(f"pair {number}: {pair!r:.60} is not a source and a target.")
    return _normal_form(pair[0], f"pair {number}"), _normal_form(pair[1], f"pair {number}")


def _normal_form(text: str, where: str) -> str:
    """Each line in normal form, with the line breaks kept."""
    return "\n".join(map(normalize, _lines(text, where)))


def _lines(text: object, where: str) -> list[str]:
    if not isinstance(text, str):
        raise InputError(f"{where}: expected a str, but found {text!r:.60}.")
    lines = text.split("\n")
    try:
        check_length(max(map(len, lines)))
        text.encode()
    except InputError as error:
        raise InputError(f"{where}: {error}") from None
    except UnicodeEncodeError:
        raise InputError(
            f"{where}: holds a lone surrogate, so it was not decoded properly. Give it as UTF-8."
        ) from None
    return lines
