"""Python's share of the work, done ahead in other processes so that a GPU need not wait for it."""

import collections
import signal
from collections.abc import Callable, Iterable, Iterator
from typing import Any, TypeVar

import loky

Item = TypeVar("Item")
Result = TypeVar("Result")

_IDLE_SECONDS = 60  # after which a worker ends, even if its parent was killed
_function: Callable[[Any], Any]  # in a worker


def in_order(
    function: Callable[[Item], Result], items: Iterable[Item], workers: int
) -> Iterator[Result]:
    """As `map`, but up to `workers` items ahead. The items may be endless.

    Unlike `multiprocessing`, loky neither forks a process that uses CUDA nor runs the user's
    script again.
    """
    if not workers:
        yield from map(function, items)
        return
    pool = loky.ProcessPoolExecutor(
        workers, timeout=_IDLE_SECONDS, initializer=_start, initargs=(function,)
    )
    waiting: collections.deque[Any] = collections.deque()
    try:
        for item in items:
            waiting.append(pool.submit(_call, item))
            if len(waiting) > workers:
                yield waiting.popleft().result()
        while waiting:
            yield waiting.popleft().result()
    finally:
        pool.shutdown(kill_workers=True)


def _start(function: Callable[[Any], Any]) -> None:
    global _function
    _function = function
    # Terminals and job queues signal every process, and the parent has a step to finish first.
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, signal.SIG_IGN)


def _call(item: Any) -> Any:
    return _function(item)
