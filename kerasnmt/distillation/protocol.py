"""What distillation asks of a teacher."""

import hashlib
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import NamedTuple, Protocol

CUT_SHORT = "cut short"
UNKNOWN_TOKEN = "unknown token"


class Answer(NamedTuple):
    text: str
    fault: str = ""  # one that only the teacher can see


class Teacher(Protocol):
    """It translates in the one direction for which it was opened."""

    name: str  # for messages
    identity: str  # differs between any two teachers
    block: int  # how many sentences it takes at once; work is saved after each block

    def translate(self, sentences: Sequence[str], seed: int | None = None) -> list[Answer]:
        """With a seed, a teacher may sample. The same seed then gives the same answers."""


def digest(paths: Iterable[Path]) -> str:
    """Of the files, and of those in the folders, whatever their names."""
    total = hashlib.sha256()
    for path in paths:
        for member in sorted(path.glob("[!.]*")) if path.is_dir() else [path]:
            if member.is_file():
                with member.open("rb") as file:
                    total.update(hashlib.file_digest(file, "sha256").digest())
    return total.hexdigest()[:16]
