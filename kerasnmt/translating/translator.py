"""Text in, `Translation` out, over any engine."""

import os
from collections.abc import Iterable, Iterator, Mapping
from pathlib import Path
from typing import Any

from kerasnmt.engines.protocol import Candidate, Engine, ScoringEngine
from kerasnmt.errors import InputError, argument
from kerasnmt.info import Info
from kerasnmt.text import segments
from kerasnmt.text.codes import Phrase, flattened, is_phrase
from kerasnmt.text.glossary import Glossary, check_placeholders
from kerasnmt.text.lexer import Lexer
from kerasnmt.text.lines import check_length
from kerasnmt.text.normalize import normalize
from kerasnmt.text.pairs import split_pair
from kerasnmt.translating import retries
from kerasnmt.translating.assembly import Source, assemble, translation
from kerasnmt.translating.retries import Call
from kerasnmt.translating.translation import Trace, Translation

Terms = str | os.PathLike[str] | Mapping[str, str]


class Translator:
    """Translates any text with an engine that knows only sentences. Safe across threads."""

    def __init__(self, engine: Engine, glossary: Terms | None = None) -> None:
        self._engine = engine
        self._lexer = Lexer(engine.info, _open_glossary(glossary, engine.info))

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
            texts: What to translate. A `Phrase` is a text whose markup is known already.
            prefixes: For each text, how its translation must begin. Needs a Keras model.
            min_confidence: A sentence whose confidence is below this is left untranslated.
        """
        self._check_confidence(min_confidence)
        sources = self._read(texts)
        starts = [""] * len(sources) if prefixes is None else self._prefixes(prefixes, len(sources))
        found = retries.translate(list(map(_calls, sources, starts)), self._best)
        return [
            assemble(source, calls, min_confidence)
            for source, calls in zip(sources, found, strict=True)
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
        engine: Any = self._engine
        found = retries.translate(
            [_calls(source) for source in sources],
            lambda calls: engine.n_best([call.segment.text for call in calls], n),
        )
        lists = []
        for source, calls in zip(sources, found, strict=True):
            distinct: dict[str, Translation] = {}
            for variant in _variants(calls):
                one = assemble(source, variant)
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

        sides = {pair: split_pair(*pair, self._lexer) for pair in given if pair not in results}
        asked = [(left.seen, right.seen) for found in sides.values() for left, right in found]
        replies = iter(engine.score(asked) if asked else ())
        for pair, found in sides.items():
            traces = [Trace(next(replies), left, right) for left, right in found]
            results[pair] = translation(*pair, traces, self.info)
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

    def _best(self, calls: list[Call]) -> list[list[Candidate]]:
        engine: Any = self._engine
        sent = [call.segment.text for call in calls]
        if any(call.prefix for call in calls):
            found = engine.continue_from(sent, [call.written_prefix for call in calls])
        else:
            found = engine.translate(sent)
        return [[best] for best in found]

    def _goes_unchanged(self, source: str) -> bool:
        """Whether the model reads it as it is, and has only one try."""
        found = [] if "\n" in source else segments.split(self._lexer.read(source))
        sent = [one.text for one in found if one.needs_model and not segments.end_near(one, 0)]
        return sent == [source]

    def _read(self, texts: Iterable[str | Phrase]) -> list[Source]:
        if isinstance(texts, str):
            raise InputError("Give a list of texts, even for one: translate([text])[0].text")
        sources = []
        for number, given in enumerate(texts, 1):
            text, codes = flattened(given) if is_phrase(given) else (given, {})
            typed = _lines(text, f"text {number}")
            lines = [self._lexer.read(normalize(line), codes) for line in typed]
            sources.append(Source(typed, lines, codes))
        return sources


def _calls(source: Source, prefix: str = "") -> list[Call]:
    return retries.calls_for([one for line in source.lines for one in segments.split(line)], prefix)


def _variants(calls: list[Call]) -> Iterator[list[Call]]:
    """The best choice for every segment, then each change of one, the least costly first."""
    yield calls
    changes = sorted(
        (call.candidates[0].score - call.candidates[rank].score, at, rank)
        for at, call in enumerate(calls)
        for rank in range(1, len(call.candidates))
    )
    for _, at, rank in changes:
        call = calls[at]
        changed = Call(call.segment, candidates=call.candidates[rank:])
        if call.accepts(call.candidates[rank]):
            yield [*calls[:at], changed, *calls[at + 1 :]]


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
