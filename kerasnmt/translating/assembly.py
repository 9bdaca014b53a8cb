"""Joining the translations of a text's segments, and all that lies between them."""

import bisect
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from kerasnmt.info import Info, Status
from kerasnmt.text import coverage, restorer
from kerasnmt.text.carrier import Carrier
from kerasnmt.text.codes import Code
from kerasnmt.text.offsets import Range, Side
from kerasnmt.text.segments import Segment
from kerasnmt.text.tokens import Line
from kerasnmt.translating.retries import Call
from kerasnmt.translating.translation import Trace, Translation


class Source(NamedTuple):
    typed: Sequence[str]
    lines: Sequence[Line]  # the same in normal form
    codes: Mapping[str, Code]


class _Finished(NamedTuple):
    """The translation of one segment."""

    text: str
    places: Sequence[Range | None] | None = None  # where it shows each of the model's characters
    restored: Sequence[str] = ()
    missing: Sequence[Range] = ()  # in the line
    added: Sequence[str] = ()


def assemble(source: Source, calls: Sequence[Call], least: float | None = None) -> Translation:
    """`calls` are in order. A segment whose confidence is below `least` is copied."""
    pieces: list[str] = []
    restored: list[str] = []
    added: list[str] = []
    missing: list[Range] = []
    traces = []
    read = written = done = 0
    for number, (typed, line) in enumerate(zip(source.typed, source.lines, strict=True)):
        indent, trailing = _margins(typed) if line.text else ("", "")
        pieces.append("\n" * (number > 0) + indent)
        written += len(pieces[-1])
        previous, at = "", 0
        while done < len(calls) and calls[done].segment.line is line:
            segment, finished = calls[done].segment, _finish(calls[done], least)
            begin = bisect.bisect_left(line.tokens, at, key=lambda token: token.start)
            end = bisect.bisect_left(line.tokens, segment.start, key=lambda token: token.start)
            gap = restorer.between(line, line.tokens[begin:end], previous, finished.text)
            for best in calls[done].candidates[:1]:
                seen = _seen(segment, read)
                traces.append(
                    Trace(best, seen, Side(best.text, written + len(gap), finished.places))
                )
            pieces += [gap, finished.text]
            restored += finished.restored
            added += finished.added
            missing += [(read + start, read + end) for start, end in finished.missing]
            written += len(gap) + len(finished.text)
            previous, at, done = finished.text, segment.end, done + 1
        pieces.append(line.text[at:] + trailing)
        written += len(pieces[-1])
        read += len(line.text) + 1
    normal = "\n".join(line.text for line in source.lines)
    found = translation(normal, "".join(pieces), traces, source.lines[0].info)
    if not (restored or missing or added or source.codes):
        return found
    troubles = {"restored": tuple(restored), "missing": tuple(missing), "added": tuple(added)}
    return replace(found, _codes=source.codes, **troubles)  # type: ignore[arg-type]


def translation(source: str, text: str, traces: Sequence[Trace], info: Info) -> Translation:
    found = [trace.hypothesis for trace in traces]
    known = [one.confidence for one in found if one.confidence is not None]
    is_known = info.doubtful_sentence is not None and len(known) == len(found)
    return Translation(
        source,
        text,
        score=sum(one.score for one in found) / max(1, len(found)),
        status=max((one.status for one in found), default=Status.COMPLETE),
        confidence=min(known, default=1.0) if is_known else None,
        _traces=traces,
        _doubtful_piece=info.doubtful_piece,
    )


def _seen(segment: Segment, line_start: int) -> Side:
    if segment.line.is_plain and len(segment.text) == len(segment.stretch):
        return Side(segment.text, line_start + segment.start)
    return Side(segment.text, line_start, [(one.start, one.end) for one in segment.tokens])


def _margins(typed: str) -> tuple[str, str]:
    typed = typed.removesuffix("\r")
    return typed[: len(typed) - len(typed.lstrip(" \t"))], typed[len(typed.rstrip(" \t")) :]


def _finish(call: Call, least: float | None) -> _Finished:
    segment, line = call.segment, call.segment.line
    if not call.candidates:
        return _Finished(
            segment.remembered or "".join(one.text for one in restorer.copied(segment))
        )
    best = call.candidates[0]
    places: list[Range | None] = [None] * len(best.text)
    if least and best.confidence is not None and best.confidence < least:
        return _Finished(line.text[segment.start : segment.end], places)
    found = call.coverage or coverage.coverage(segment, best)
    missing = coverage.ranges(segment, found.missing)
    restored: list[str] = []
    if restorer.is_copy(segment, best.text):
        written = restorer.copied(segment)
    elif restorer.is_finished(segment, best.text):
        return _Finished(best.text, None, (), missing, found.added)
    else:
        written, restored = restorer.with_spans(segment, best.text)
        if not written:
            copy = "".join(one.text for one in restorer.copied(segment))
            everything = {at for at, char in enumerate(segment.text) if char.isalnum()}
            return _Finished(copy, places, restored, coverage.ranges(segment, everything))
        dropped = Carrier(segment, best, written).carry()
        missing = sorted(missing + [(mark.start, mark.end) for mark in dropped])
        restorer.match_first_capital(written, segment)
    text = ""
    for one in written:
        start = len(text) + len(one.before)
        if one.origin is not None:
            places[one.origin] = (start, start + len(one.text))
        text += one.before + one.text + one.after
    return _Finished(text, places, restored, missing, found.added)
