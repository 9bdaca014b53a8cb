"""Working through many sentences in batches of similar length, and keeping their order."""

from collections.abc import Callable, Sequence
from typing import TypeVar

Item = TypeVar("Item")
Result = TypeVar("Result")


def in_batches(
    items: Sequence[Item],
    length: Callable[[Item], int],
    budget: int,
    work: Callable[[list[Item]], Sequence[Result]],
) -> list[Result]:
    """Apply `work` to groups whose padded size, rows times length, is within the budget."""
    lengths = [max(1, length(item)) for item in items]
    waiting = sorted(range(len(items)), key=lengths.__getitem__, reverse=True)
    results: dict[int, Result] = {}
    while len(results) < len(items):
        start = len(results)
        group = waiting[start : start + max(1, budget // lengths[waiting[start]])]
        results.update(zip(group, work([items[index] for index in group]), strict=True))
    return [results[index] for index in range(len(items))]
