"""Text in, `Translation` out, over any engine."""

import importlib
import os
import re
import statistics
from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass

from kerasnmt.engines.protocol import Engine, Hypothesis, Info, Status
from kerasnmt.errors import InputError
from kerasnmt.text import parts, restore, spans
from kerasnmt.text.normalize import normalize
from kerasnmt.text.parts import Part
from kerasnmt.translation import Side, Trace, Translation

__all__ = ["Translation", "Translator", "load"]

Search = Callable[[list[str]], list[list[Hypothesis]]]


def load(path: str | os.PathLike[str], *, beam: int | None = None) -> "Translator":
    """Open a run folder, a .keras file, a SavedModel folder or a .tflite file."""
    return Translator(importlib.import_module("kerasnmt.engines").open_engine(path, beam))


@dataclass(slots=True)
class _Job:
    part: Part
    text: int  # which of the texts it belongs to
    hypotheses: Sequence[Hypothesis] = ()  # none if the part is only copied


class Translator:
    """Translates any text with an engine that knows only sentences. Safe across threads."""

    def __init__(self, engine: Engine) -> None:
        self._engine = engine
        self._pattern = re.compile(engine.info.span_pattern) if engine.info.placeholders else None

    @property
    def info(self) -> Info:
        return self._engine.info

    def translate(self, texts: Iterable[str]) -> list[Translation]:
        """Translate each text, line for line. Many texts in one call are much faster."""
        sources = [_source(text) for text in texts]
        found = self._search(sources, lambda batch: [[h] for h in self._engine.translate(batch)])
        return [self._assemble(source, jobs) for source, jobs in zip(sources, found, strict=True)]

    def _parts(self, source: str) -> list[Part]:
        found, start = [], 0
        for line in source.split("\n"):
            protected = spans.find(self._pattern, line) if self._pattern else []
            found += parts.split(line, start, protected, self.info)
            start += len(line) + 1
        return found

    def _search(self, sources: Sequence[str], search: Search) -> list[list[_Job]]:
        """Each source's parts with their hypotheses. What proves too long is halved and retried."""
        info = self.info
        done: list[list[_Job]] = [[] for _ in sources]
        jobs = [_Job(part, at) for at, source in enumerate(sources) for part in self._parts(source)]
        while jobs:
            asked = []
            for job in jobs:
                (asked if parts.needs_model(job.part, info) else done[job.text]).append(job)
            replies = search([parts.model_input(job.part, info) for job in asked]) if asked else []
            jobs = []
            for job, job.hypotheses in zip(asked, replies, strict=True):
                too_long = job.hypotheses[0].status == Status.SOURCE_TOO_LONG
                if too_long and info.split_sentences and len(job.part.text) > 1:
                    jobs += [_Job(half, job.text) for half in parts.halve(job.part, info)]
                else:
                    done[job.text].append(job)
        return [sorted(jobs, key=lambda job: job.part.start) for jobs in done]

    def _assemble(self, source: str, jobs: Sequence[_Job]) -> Translation:
        info = self.info
        text, previous, at = "", "", 0
        restored: list[str] = []
        traces = []
        for job in jobs:
            part, best = job.part, job.hypotheses[0] if job.hypotheses else None
            result = restore.finish(part, best.text, info) if best else restore.copy(part, info)
            breaks = "\n" * source.count("\n", at, part.start)
            text += breaks or restore.separator(previous, result.text, info)
            if best:
                written = Side(best.text, len(text), result.cells)
                traces.append(Trace(best, _source_side(source, part, info), written))
            text += result.text
            restored += result.restored
            previous, at = text[-1:].strip("\n"), part.start
        text += "\n" * source.count("\n", at)
        score = statistics.fmean(trace.hypothesis.score for trace in traces) if traces else 0.0
        status = max((trace.hypothesis.status for trace in traces), default=Status.COMPLETE)
        return Translation(source, text, score, status, tuple(restored), traces)


def _source(text: str) -> str:
    if not isinstance(text, str):
        raise InputError("texts must be strings")
    return "\n".join(map(normalize, text.split("\n")))


def _source_side(source: str, part: Part, info: Info) -> Side:
    seen = parts.model_input(part, info)
    if not part.spans:
        return Side(seen, part.start, None)
    widths = (span.end - span.start for span in part.spans)
    cells = [
        restore.Cell("_" * next(widths) if char in info.placeholders else char, origin)
        for origin, char in enumerate(seen)
    ]
    return Side(seen, part.start, cells)
