"""Sentence pairs: reading, cleaning and splitting."""

from collections.abc import Iterable, Sequence
from typing import Any

from kerasnmt.text.normalize import normalize


class Corpus(Sequence[Any]):
    def __init__(self, pairs: Iterable[tuple[str, str]], source: str, target: str) -> None:
        self.source, self.target = source, target
        self._pairs = [(normalize(left), normalize(right)) for left, right in pairs]

    def __len__(self) -> int:
        return len(self._pairs)

    def __getitem__(self, index: Any) -> Any:
        return self._pairs[index]
