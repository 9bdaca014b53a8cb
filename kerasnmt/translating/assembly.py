"""Joining the translations of a text's parts, and all that lies between them."""

import bisect
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from kerasnmt.engines.protocol import Candidate
from kerasnmt.info import Info, Status
from kerasnmt.text import restore
from kerasnmt.text.carry import Carrier
from kerasnmt.text.cells import Line, Reader
from kerasnmt.text.codes import Code
from kerasnmt.text.offsets import Range, Side
from kerasnmt.text.parts import Part
from kerasnmt.translating.translation import Trace, Translation


@dataclass(slots=True)
class Job:
    part: Part
    text: int  # which of the texts it belongs to
    line: int
    prefix: str = ""
    hypotheses: Sequence[Candidate] = ()  # best first; none if the part is only copied


class Source(NamedTuple):
    typed: Sequence[str]
    lines: Sequence[Line]  # the same in normal form
    codes: Mapping[str, Code]


def assemble(
    source: Source, jobs: Sequence[Job], reader: Reader, least: float | None = None
) -> Translation:
    """`jobs` are in order. A part whose confidence is below `least` is copied."""
    pieces: list[str] = []
    restored: list[str] = []
    traces = []
    read = written = done = 0
    for number, (typed, line) in enumerate(zip(source.typed, source.lines, strict=True)):
        indent, trailing = _margins(typed) if line.text else ("", "")
        pieces.append("\n" * (number > 0) + indent)
        written += len(pieces[-1])
        previous, at = "", 0
        while done < len(jobs) and jobs[done].line == number:
            part, best = jobs[done].part, next(iter(jobs[done].hypotheses), None)
            text, places, dropped = _finish(part, best, reader, least)
            begin = bisect.bisect_left(line.cells, at, key=lambda cell: cell.start)
            end = bisect.bisect_left(line.cells, part.start, key=lambda cell: cell.start)
            gap = restore.between(line, line.cells[begin:end], previous, text, reader.info)
            if best:
                seen = Side(part.text, read, [(cell.start, cell.end) for cell in part.cells])
                traces.append(Trace(best, seen, Side(best.text, written + len(gap), places)))
            pieces += [gap, text]
            restored += dropped
            written += len(gap) + len(text)
            previous, at, done = text, part.end, done + 1
        pieces.append(line.text[at:] + trailing)
        written += len(pieces[-1])
        read += len(line.text) + 1
    normal = "\n".join(line.text for line in source.lines)
    found = translation(normal, "".join(pieces), restored, traces, reader.info)
    return replace(found, _codes=source.codes) if source.codes else found


def translation(
    source: str, text: str, restored: Sequence[str], traces: Sequence[Trace], info: Info
) -> Translation:
    found = [trace.hypothesis for trace in traces]
    score = sum(one.score for one in found) / max(1, len(found))
    status = max((one.status for one in found), default=Status.COMPLETE)
    known = [one.confidence for one in found if one.confidence is not None]
    is_known = info.doubtful_sentence is not None and len(known) == len(found)
    confidence = min(known, default=1.0) if is_known else None
    return Translation(
        source, text, score, status, tuple(restored), confidence, traces, info.doubtful_piece
    )


def _margins(typed: str) -> tuple[str, str]:
    typed = typed.removesuffix("\r")
    return typed[: len(typed) - len(typed.lstrip(" \t"))], typed[len(typed.rstrip(" \t")) :]


def _finish(
    part: Part, best: Candidate | None, reader: Reader, least: float | None
) -> tuple[str, list[Range | None] | None, list[str]]:
    """The part's translation, where it shows each of the model's characters, and dropped spans."""
    if best is None:
        return _copy(part), None, []
    places: list[Range | None] = [None] * len(best.text)
    if least and best.confidence is not None and best.confidence < least:
        return part.line.text[part.start : part.end], places, []
    if restore.is_finished(part, best.text, reader.info):
        return best.text, None, []
    cells, dropped = restore.with_spans(part, best.text, reader.info)
    if not cells:
        return _copy(part), places, dropped
    Carrier(part, best.text, cells, best.alignment, reader.rules).carry()
    text = ""
    for cell in cells:
        start = len(text) + len(cell.before)
        if cell.origin is not None:
            places[cell.origin] = (start, start + len(cell.text))
        text += cell.before + cell.text + cell.after
    return text, places, dropped


def _copy(part: Part) -> str:
    """The part as it was written, but for the terms of a glossary."""
    line = part.line.text
    return "".join(c.text if c.kind == "span" else line[c.start : c.end] for c in part.stretch)
