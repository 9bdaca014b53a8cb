"""Sharing the cores among requests: small ones are batched, and large ones take turns."""

import dataclasses
import functools
import threading
from collections.abc import Callable, Sequence
from concurrent.futures import CancelledError, Future, ThreadPoolExecutor
from contextvars import ContextVar
from typing import Any, NamedTuple

from kerasnmt.engines.protocol import Candidate, Engine, ScoringEngine

BATCH = 16
MOST_CANDIDATES = 16

Search = Callable[[list[str]], list[Any]]

# In a request's thread, an event that is set when nobody waits for the answer any more.
abandoned: ContextVar[threading.Event] = ContextVar("abandoned")


class _Turn(NamedTuple):
    search: Search
    sentences: list[str]
    found: Future[list[Any]]


class Batcher:
    """Runs searches on a few threads. Turns that wait for the same search go in one call."""

    def __init__(self, threads: int) -> None:
        self._threads = threads
        self._pool = ThreadPoolExecutor(threads, "search")
        self._lock = threading.Lock()
        self._waiting: list[_Turn] = []

    def run(self, search: Search, sentences: Sequence[str]) -> list[Any]:
        """`search(sentences)`. A caller queues for a batch a thread, and then queues again."""
        # A batch takes as long as its longest sentence.
        ordered = sorted(dict.fromkeys(sentences), key=len)
        batches = [ordered[at : at + BATCH] for at in range(0, len(ordered), BATCH)]
        found: dict[str, Any] = {}
        for at in range(0, len(batches), self._threads):
            if (event := abandoned.get(None)) and event.is_set():
                raise CancelledError
            for turn in [self._queue(search, one) for one in batches[at : at + self._threads]]:
                found.update(zip(turn.sentences, turn.found.result(), strict=True))
        return [found[sentence] for sentence in sentences]

    def close(self) -> None:
        """Finish what is queued. Callers who queue again get a RuntimeError."""
        self._pool.shutdown()

    def _queue(self, search: Search, sentences: list[str]) -> _Turn:
        turn = _Turn(search, sentences, Future())
        with self._lock:
            self._pool.submit(self._work)
            self._waiting.append(turn)
        return turn

    def _work(self) -> None:
        taken: list[_Turn] = []
        room = BATCH
        with self._lock:
            for turn in list(self._waiting):
                if (not taken or turn.search == taken[0].search) and len(turn.sentences) <= room:
                    self._waiting.remove(turn)
                    taken.append(turn)
                    room -= len(turn.sentences)
        if taken:
            _answer(taken)


def _answer(turns: list[_Turn]) -> None:
    try:
        found = turns[0].search([sentence for turn in turns for sentence in turn.sentences])
    except Exception as error:
        if len(turns) == 1:
            turns[0].found.set_exception(error)
        else:  # only the request at fault may fail
            for turn in turns:
                _answer([turn])
        return
    for turn in turns:
        size = len(turn.sentences)
        turn.found.set_result(found[:size])
        found = found[size:]


class BatchedEngine:
    """An engine whose searches wait their turn. `info.n_best` is set for a Keras model too."""

    def __init__(self, engine: Engine, batcher: Batcher) -> None:
        self.info = engine.info
        if isinstance(engine, ScoringEngine):
            self.info = dataclasses.replace(engine.info, n_best=MOST_CANDIDATES)
        self._engine: Any = engine
        self._batcher = batcher

    def translate(self, sentences: Sequence[str]) -> list[Candidate]:
        return self._batcher.run(self._engine.translate, sentences)

    def n_best(self, sentences: Sequence[str], n: int) -> list[list[Candidate]]:
        return self._batcher.run(functools.partial(self._engine.n_best, n=n), sentences)
