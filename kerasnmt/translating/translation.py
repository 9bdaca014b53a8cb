"""The result of translating one text."""

import functools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

import numpy as np

from kerasnmt.alignment.weights import TextAlignment
from kerasnmt.engines.protocol import Candidate
from kerasnmt.info import Status
from kerasnmt.text.codes import Code, phrase_of
from kerasnmt.text.offsets import Range, Side
from kerasnmt.text.spacing import WORD


@dataclass(frozen=True, slots=True)
class Trace:
    """One call of the model, and where its two texts went."""

    hypothesis: Candidate
    source: Side
    target: Side


@dataclass(frozen=True)
class Translation:
    """A text and its translation.

    Attributes:
        source: The input in normal form, to which the alignment refers.
        text: The translation.
        score: The length-normalised log probability; for several sentences, their mean.
        status: `Status.COMPLETE`, or else the worst that happened to any sentence.
        restored: The spans that search dropped and that were put back.
        confidence: From 0 to 1, that of the least sure sentence. None if the model has no
            calibration, and 1 if it was not needed.
        missing: The `(start, end)` in `source` of each word, number or symbol that nothing
            translates.
        added: The brackets and symbols that the model wrote, and that the source lacks.
    """

    source: str
    text: str
    score: float
    status: Status
    restored: tuple[str, ...] = ()
    confidence: float | None = None
    missing: tuple[Range, ...] = ()
    added: tuple[str, ...] = ()
    _traces: Sequence[Trace] = field(default=(), repr=False, compare=False)
    _doubtful_piece: float | None = field(default=None, repr=False, compare=False)
    _codes: Mapping[str, Code] = field(default_factory=dict, repr=False, compare=False)

    @property
    def phrase(self) -> list[str | Code]:
        """The translation of a `Phrase`, with its codes. In `text` each is one character."""
        return phrase_of(self.text, self._codes)

    @property
    def missing_words(self) -> list[str]:
        """The text of each range in `missing`."""
        return [self.source[start:end] for start, end in self.missing]

    @functools.cached_property
    def doubtful(self) -> tuple[Range, ...]:
        """The `(start, end)` in `text` of each word that the model is unsure of."""
        unsure: set[int] = set()
        for trace in self._traces:
            found, values = trace.hypothesis.alignment, trace.hypothesis.piece_confidences
            if found is not None and values is not None and self._doubtful_piece is not None:
                for piece, value in zip(
                    trace.target.ranges(found.target_ends), values, strict=True
                ):
                    unsure.update(range(*piece) if value < self._doubtful_piece else ())
        words = (word.span() for word in WORD.finditer(self.text))
        return tuple(word for word in words if not unsure.isdisjoint(range(*word)))

    @functools.cached_property
    def alignment(self) -> TextAlignment | None:
        """What the model looked at for each piece; None for a SavedModel.

        It is built on first use, since its size is the square of the text's.
        """
        return self._joined_alignment(posterior=False)

    @property
    def _has_posterior(self) -> bool:
        found = (trace.hypothesis.alignment for trace in self._traces)
        return any(one is not None and one.posterior is not None for one in found)

    def _joined_alignment(self, posterior: bool) -> TextAlignment | None:
        blocks = []
        source_ranges: list[Range] = []
        target_ranges: list[Range] = []
        for trace in self._traces:
            if (found := trace.hypothesis.alignment) is None:
                return None
            block = found.posterior if posterior and found.posterior is not None else found.weights
            blocks.append((len(target_ranges), len(source_ranges), block))
            source_ranges += trace.source.ranges(found.source_ends)
            target_ranges += trace.target.ranges(found.target_ends)
        weights = np.zeros((len(target_ranges), len(source_ranges)), np.float32)
        for row, column, block in blocks:
            weights[row : row + block.shape[0], column : column + block.shape[1]] = block
        return TextAlignment(weights, source_ranges, target_ranges)

    def _repr_png_(self) -> bytes | None:
        """A notebook shows a translation as its heat map."""
        from kerasnmt.alignment.heat_map import notebook_png

        return notebook_png(self)
