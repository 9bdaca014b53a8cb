"""What the text rules need of a model's output. An engine's `Candidate` has it."""

from typing import Protocol

import numpy as np

from kerasnmt.info import Status


class Attention(Protocol):
    @property
    def weights(self) -> np.ndarray: ...

    @property
    def source_ends(self) -> np.ndarray: ...

    @property
    def target_ends(self) -> np.ndarray: ...


class Reply(Protocol):
    @property
    def text(self) -> str: ...

    @property
    def status(self) -> Status: ...

    @property
    def alignment(self) -> Attention | None: ...

    @property
    def missing(self) -> np.ndarray | None: ...
