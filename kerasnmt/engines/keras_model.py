"""Translation and scoring with a Keras model."""

import functools
import threading
from collections.abc import Callable, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import ops

from kerasnmt import backend
from kerasnmt.engines.protocol import Alignment, Candidate, ranking
from kerasnmt.engines.shapes import BatchShapes
from kerasnmt.errors import InputError
from kerasnmt.info import DEFAULT_BEAM, Status
from kerasnmt.search.confidence import Features
from kerasnmt.search.model_search import Found, find, force
from kerasnmt.vocabulary.copying import Words
from kerasnmt.vocabulary.padding import pad, pad_pairs, pad_sources, round_up
from kerasnmt.vocabulary.vocabulary import Vocabulary

_BATCH_TOKENS, _GPU_SEARCH_TOKENS = 4096, 16_384
_EMPTY = Candidate("", 0.0, Status.COMPLETE, Alignment(np.zeros((0, 0)), *np.zeros((2, 0), int)))


class _Source(NamedTuple):
    text: str
    ids: list[int]
    too_long: bool
    prefix: list[int]


class KerasEngine:
    """Runs a `Seq2Seq`, or several together, with the weights that it has at each call."""

    def __init__(
        self, model: keras.Model | Sequence[keras.Model], beam: int = DEFAULT_BEAM
    ) -> None:
        self._models = list(model) if isinstance(model, Sequence) else [model]
        self.model = self._models[0]
        vocabulary = self.model.vocabulary
        if len({_kind(one.vocabulary) for one in self._models}) > 1:
            raise InputError(
                "Models translate together only if they have one vocabulary and direction. "
                "Train them on the same pairs with the same [text] settings and other seeds."
            )
        self.info = self.model.info(beam)
        self._words = Words(vocabulary)
        self._searches: dict[tuple[int, bool, bool], Any] = {}
        self._score = backend.compile_over_ids(
            self._models, functools.partial(force, self._models), 3
        )
        self._lock = threading.Lock()  # one call already uses every core

    def translate(self, sentences: Sequence[str]) -> list[Candidate]:
        return self._rescored(sentences, self.search(sentences))

    def continue_from(self, sentences: Sequence[str], prefixes: Sequence[str]) -> list[Candidate]:
        """Translations that start as given. Their scores are those of the whole texts."""
        vocabulary = self.model.vocabulary
        starts: list[list[int]] = [vocabulary.encode(prefix) for prefix in prefixes]
        for prefix, ids in zip(prefixes, starts, strict=True):
            if len(ids) >= (most := self.info.max_target_pieces):
                raise InputError(f"The prefix {prefix[:40]!r} is over the limit of {most} pieces.")
        found = [beam[0][0] for beam in self._beams(sentences, self.info.beam, False, starts)]
        scored = self.score([(s, one.text) for s, one in zip(sentences, found, strict=True)])
        return [replace(one, score=again.score) for one, again in zip(found, scored, strict=True)]

    def search(self, sentences: Sequence[str]) -> list[tuple[Candidate, list[int]]]:
        """The best hypothesis and its ids, with the score of those very ids, as in an export."""
        return [beam[0] for beam in self._beams(sentences, self.info.beam, finish_all=False)]

    def features(self, sentences: Sequence[str]) -> list[tuple[Candidate, Features]]:
        """Each translation, with what its confidence is made from."""

        def read(found: Found, row: int, source: _Source) -> tuple[Candidate, Features]:
            candidate, ids = self._read(found, row, 0, source)
            assert found.features is not None
            return candidate, Features(
                found.features.sentence[row], found.features.pieces[row, : len(ids)]
            )

        return self._search(sentences, self.info.beam, False, None, read)

    def n_best(self, sentences: Sequence[str], n: int) -> list[list[Candidate]]:
        lists, beams = [], self.runners_up(sentences, n)
        for sentence, best, beam in zip(sentences, self.translate(sentences), beams, strict=True):
            others = self._rescored([sentence] * len(beam), beam)
            lists.append(ranking(best, sorted(others, key=lambda other: -other.score), n))
        return lists

    def runners_up(
        self, sentences: Sequence[str], n: int
    ) -> list[list[tuple[Candidate, list[int]]]]:
        """As `search`, but every hypothesis of the beam from which `n` are chosen."""
        return self._beams(sentences, n_best_beam(self.info.beam, n), finish_all=True)

    def score(self, pairs: Sequence[tuple[str, str]]) -> list[Candidate]:
        shapes = BatchShapes(_BATCH_TOKENS, _BATCH_TOKENS)

        def work(group: list[tuple[str, str]]) -> list[Candidate]:
            ids = [self._encode_pair(*pair) for pair in group]
            length = max(max(len(source), len(target) + 1) for source, target in ids)
            inputs, outputs = pad_pairs(ids, shapes.padded(len(ids), length))
            found = zip(group, ids, *self._run(self._score, *inputs, outputs), strict=False)
            scored = []
            for (source, text), pair, score, *maps in found:
                pieces, steps = self._words.spelled_out(*pair)
                alignment = self._align(source, pieces, *(one[steps] for one in maps))
                scored.append(Candidate(text, float(score), Status.COMPLETE, alignment))
            return scored

        return shapes.in_batches(pairs, lambda pair: len("".join(pair).encode()), work)

    def _rescored(
        self, sentences: Sequence[str], found: list[tuple[Candidate, list[int]]]
    ) -> list[Candidate]:
        """Search may spell a text in other pieces than `score` would; report the text's score."""
        results = [hypothesis for hypothesis, _ in found]
        odd = [
            index
            for index, (hypothesis, ids) in enumerate(found)
            if hypothesis.status == Status.OUTPUT_LIMIT
            or (
                hypothesis.status == Status.COMPLETE
                and self._spelling(sentences[index], hypothesis.text) != ids
            )
        ]
        scored = self.score([(sentences[index], results[index].text) for index in odd])
        for index, again in zip(odd, scored, strict=True):
            results[index] = replace(results[index], score=again.score)
        return results

    def _encode_pair(self, source: str, target: str) -> tuple[list[int], list[int]]:
        vocabulary = self.model.vocabulary
        source_ids, ids = vocabulary.encode_source(source) or [0], vocabulary.encode(target)
        return source_ids, self._words.as_copied(source_ids, ids)

    def _spelling(self, source: str, target: str) -> list[int]:
        return self._words.spelled_out(*self._encode_pair(source, target))[0]

    def _beams(
        self,
        sentences: Sequence[str],
        beam: int,
        finish_all: bool,
        prefixes: list[list[int]] | None = None,
    ) -> list[list[tuple[Candidate, list[int]]]]:
        def read(found: Found, row: int, source: _Source) -> list[tuple[Candidate, list[int]]]:
            return [
                self._read(found, row, rank, source) for rank in range(beam if finish_all else 1)
            ]

        return self._search(sentences, beam, finish_all, prefixes, read)

    def _search(
        self,
        sentences: Sequence[str],
        beam: int,
        finish_all: bool,
        prefixes: list[list[int]] | None,
        read: Callable[[Found, int, _Source], Any],
    ) -> list[Any]:
        def search(ids: Any, starts: Any = None) -> Found:
            options = {"finish_all": finish_all, "positions": ops.shape(ids)[1]}
            return find(self._models, ids, beam, prefixes=starts, **options)

        shapes = BatchShapes(_BATCH_TOKENS // beam, _GPU_SEARCH_TOKENS // beam)
        key, info = (beam, finish_all, bool(prefixes)), self.info
        if key not in self._searches:
            self._searches[key] = backend.compile_over_ids(self._models, search, 1 + bool(prefixes))

        def encode(sentence: str, prefix: list[int]) -> _Source:
            start = sentence.encode()[: info.max_source_bytes].decode(errors="ignore")
            ids = self.model.vocabulary.encode_source(start)
            too_long = start != sentence or len(ids) > info.max_source_pieces
            return _Source(sentence, ids[: info.max_source_pieces], too_long, prefix)

        def work(group: list[_Source]) -> list[Any]:
            sources = [source.ids or [0] for source in group]
            padded = [pad_sources(sources, shapes.padded(len(sources), max(map(len, sources))))]
            if prefixes:
                starts = [source.prefix for source in group]
                padded.append(pad(starts, (len(padded[0]), round_up(max(map(len, starts))))))
            found = self._run(self._searches[key], *padded)
            return [read(found, row, source) for row, source in enumerate(group)]

        items = list(map(encode, sentences, prefixes or [[]] * len(sentences)))
        return shapes.in_batches(items, lambda source: len(source.ids), work)

    def _read(
        self, found: Found, row: int, rank: int, source: _Source
    ) -> tuple[Candidate, list[int]]:
        if not source.ids:
            return _EMPTY, []
        beam = found.hypotheses
        ids = beam.ids[row, rank, : beam.lengths[row, rank]].tolist()
        status = Status.COMPLETE if beam.complete[row, rank] else Status.OUTPUT_LIMIT
        status = Status.SOURCE_TOO_LONG if source.too_long else status
        read = Candidate(self.model.vocabulary.decode(ids), float(beam.scores[row, rank]), status)
        if rank:
            return read, ids
        maps = [found.links[row]] * (1 + self.info.posterior_links)
        read = replace(read, alignment=self._align(source.text, ids, *maps))
        if found.missing is not None:
            read = replace(read, missing=found.missing[row, : len(source.ids)] > 0)
        if (calibration := self.model.calibration) and found.features:
            whole, pieces = calibration(
                Features(*(features[row] for features in found.features)), np
            )
            read = replace(read, confidence=float(whole), piece_confidences=pieces[: len(ids)])
        return read, ids

    def _align(self, source: str, target_ids: list[int], *maps: np.ndarray) -> Alignment:
        """`maps` are the attention and perhaps the posterior, with their padding."""
        vocabulary = self.model.vocabulary
        source_ends = vocabulary.piece_ends(source, source=True)[: maps[0].shape[1]]
        surfaces = [vocabulary.surfaces[id_] for id_ in target_ids]
        first_space = b"".join(surfaces).startswith(b" ")
        target_ends = np.cumsum([len(surface) for surface in surfaces], dtype=int) - first_space
        weights, *posterior = (one[: len(target_ids), : len(source_ends)].copy() for one in maps)
        return Alignment(weights, source_ends, target_ends, *posterior)

    def _run(self, function: Any, *ids: np.ndarray) -> Any:
        with self._lock:
            results = function(*ids)
        return keras.tree.map_structure(lambda x: x if x is None else np.asarray(x), results)


def n_best_beam(beam: int, n: int) -> int:
    """Several hypotheses may spell one text, so the beam is wider than the list."""
    return max(beam, 2 * n)


def _kind(vocabulary: Vocabulary) -> tuple[Any, ...]:
    profile = vocabulary.profile
    return tuple(vocabulary.pieces), vocabulary.target_size, profile.source, profile.target
