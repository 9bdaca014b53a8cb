"""Calling the model for each segment, and again in pieces where the first try falls short."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from kerasnmt.engines.protocol import Candidate
from kerasnmt.info import Status
from kerasnmt.text import segments
from kerasnmt.text.coverage import Coverage, coverage
from kerasnmt.text.glossary import holds_terms
from kerasnmt.text.rules import compiled
from kerasnmt.text.segments import Segment

# A model that runs to its limit has lost its place, and seldom does so in half of the sentence.
_LEAST_WORDS_TO_RETRY = 4


@dataclass(slots=True)
class Call:
    segment: Segment
    prefix: str = ""  # how the translation must begin, as the user wrote it
    candidates: Sequence[Candidate] = ()  # best first; none if the model is not needed
    coverage: Coverage | None = None  # of the best
    terms: Sequence[str] = ()  # the translations of the glossary's terms that the model reads

    def accepts(self, candidate: Candidate) -> bool:
        if not self.terms:
            return True
        return candidate.status == Status.COMPLETE and holds_terms(candidate.text, self.terms)

    @property
    def written_prefix(self) -> str:
        """The prefix as the model would write it: with placeholders, and no opening marks."""
        line = self.segment.line
        prefix = self.prefix.removeprefix(line.text[: self.segment.start])
        for placeholder, span in zip(line.info.placeholders, self.segment.spans, strict=False):
            whole = rf"(?<![0-9A-Za-z]){re.escape(span.text)}(?![0-9])"
            prefix = re.sub(whole, placeholder, prefix, count=1)
        return prefix


Search = Callable[[list[Call]], list[list[Candidate]]]


def calls_for(found: Sequence[Segment], prefix: str = "") -> list[Call]:
    """The first segment that the model translates gets the prefix."""
    calls = [Call(segment) for segment in found]
    if prefix and (first := next((call for call in calls if call.segment.needs_model), None)):
        first.prefix = prefix
    return calls


def translate(groups: Sequence[Sequence[Call]], search: Search) -> list[list[Call]]:
    """Answer each group of calls. Every round of tries is one batch."""
    calls = [call for group in groups for call in group]
    kept = _with_own_terms(calls, search)
    asked = [call for call, own in zip(calls, kept, strict=True) if not own]
    tried = iter(_with_retries(asked, search))
    answers = iter([[own] if own else next(tried) for own in kept])
    return [[call for _ in group for call in next(answers)] for group in groups]


def _with_own_terms(calls: Sequence[Call], search: Search) -> list[Call | None]:
    """A model that reads a glossary's term, and chooses the same translation, gets its grammar."""
    tries = []
    for call in calls:
        segment, terms = segments.with_terms_read(call.segment)
        tries.append(Call(segment, call.prefix, terms=terms) if terms else None)
    _ask([one for one in tries if one], search)
    return [one if one and one.accepts(one.candidates[0]) else None for one in tries]


def _with_retries(calls: Sequence[Call], search: Search) -> list[list[Call]]:
    """For each call, itself, or the calls for its pieces if those lose less."""
    if not calls:
        return []
    _ask([call for call in calls if call.segment.needs_model], search)
    cuts = [_cut(call) for call in calls]
    tried = iter(_with_retries([piece for pieces in cuts for piece in pieces], search))
    results = []
    for call, pieces in zip(calls, cuts, strict=True):
        second = [answer for _ in pieces for answer in next(tried)]
        results.append(second if second and _is_better(second, call) else [call])
    return results


def _ask(calls: list[Call], search: Search) -> None:
    for call, candidates in zip(calls, search(calls) if calls else (), strict=True):
        call.candidates, call.coverage = candidates, coverage(call.segment, candidates[0])


def _cut(call: Call) -> list[Call]:
    segment = call.segment
    if not (call.coverage and call.coverage.suspect and segment.line.info.split_sentences):
        return []
    # Clauses lose their grammar when they are translated apart, so that takes strong evidence.
    missing, suspect, _ = call.coverage
    at = segments.end_near(segment, min(missing or suspect), clauses=bool(missing))
    if _overflows(call):
        at = segments.middle(segment.text)
    return calls_for(segments.cut(segment, at), call.prefix) if at else []


def _is_better(second: Sequence[Call], first: Call) -> bool:
    """Separate clauses may hold every word and make no sense, which lowers their score."""
    if _overflows(first):
        return True
    has_stop = segments.end_near(first.segment, 0, clauses=False)
    scores = (call.candidates[0].score for call in second if call.candidates)
    is_fluent = has_stop or all(score >= first.candidates[0].score for score in scores)
    return bool(is_fluent) and sum(map(_loss, second)) < _loss(first)


def _overflows(call: Call) -> bool:
    status, segment = call.candidates[0].status, call.segment
    if status == Status.OUTPUT_LIMIT:
        words = compiled(segment.line.rules["word"]).findall(segment.text)
        return len(words) + len(segment.spans) >= _LEAST_WORDS_TO_RETRY
    return status == Status.SOURCE_TOO_LONG


def _loss(call: Call) -> int:
    return len(call.coverage.suspect) if call.coverage else 0
