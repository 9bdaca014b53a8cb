"""The sentence pairs that a model learns from or is scored on."""

import copy
import hashlib
import os
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import Any, Self, overload

import numpy as np

from kerasnmt.corpus.chinese import chinese_converter, warn_of_scripts
from kerasnmt.corpus.cleaning import collect, warn_of_keys
from kerasnmt.corpus.files import check_encoding
from kerasnmt.corpus.formats.records import read_objects
from kerasnmt.corpus.hints import hint
from kerasnmt.corpus.reading import read_paths
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError, argument

Pair = tuple[str, str]
PathName = str | os.PathLike[str]

_MOST_VALIDATION_PAIRS = 1000
_FEWEST_SOURCES = 5
_SCRIPT_SAMPLE_PAIRS = 2000


class Corpus(Sequence[Pair]):
    """A sequence of `(source, target)` pairs in normal form.

    Args:
        pairs: Any iterable of pairs or of dictionaries keyed by language, such as a Hugging Face
            data set, or a pandas or Polars data frame.
        source: The code of the language to translate from.
        target: The code of the language to translate into.
        clean: Whether to drop repeats, long pairs and pairs whose sides differ wildly in length.
            Pairs with an empty side are always dropped. What was dropped is logged.
    """

    def __init__(
        self, pairs: Iterable[Any], source: str, target: str, *, clean: bool = True
    ) -> None:
        request = _request(source, target)
        self._fill(read_objects(pairs, request), f"{source}-{target}", request, clean)

    @classmethod
    def read(
        cls,
        *paths: PathName | Iterable[PathName],
        source: str,
        target: str,
        columns: str | Sequence[str] | None = None,
        encoding: str = "utf-8",
        chinese_script: str | None = None,
        clean: bool = True,
    ) -> Self:
        """Read files, folders, or prefixes of line-aligned files, as one corpus.

        Args:
            columns: The language of each column, as in `"en,de"`, or the names that a header
                gives to the source and the target.
            encoding: The encoding of text files. XML, XLSX and gettext files state their own.
            chinese_script: `"simplified"` or `"traditional"`, to convert the targets to it.
        """
        request = _request(source, target, columns, encoding)
        named = [
            Path(path).expanduser()
            for group in paths
            for path in ([group] if isinstance(group, str | os.PathLike) else group)
        ]
        if not named:
            raise InputError("Name at least one file of sentence pairs.")
        units = read_paths(named, request)
        if chinese_script is not None:
            convert = chinese_converter(chinese_script, target)
            units = (unit._replace(target=convert(unit.target)) for unit in units)
        corpus = cls.__new__(cls)
        name = str(named[0]) if len(named) == 1 else f"{named[0]} and {len(named) - 1} more"
        corpus._fill(units, name, request, clean)
        return corpus

    def split(self, size: int | None = None, seed: int = 0) -> tuple[Self, Self]:
        """Divide into training and validation pairs, with no source sentence in both.

        Validation gets `size` pairs: by default a tenth of the corpus, and at most 1,000. It gets
        fewer only where the translations of one source would otherwise be parted.
        """
        _, groups, counts = np.unique(
            self._store.source_keys(self._rows), return_inverse=True, return_counts=True
        )
        if size is None and len(counts) < _FEWEST_SOURCES:
            raise InputError(
                f"The corpus has only {len(counts)} different source sentences, too few to set "
                f"some aside for validation. Add pairs{hint(', or give {}', 'valid')}."
            )
        if size is None:
            size = max(counts.min(), min(_MOST_VALIDATION_PAIRS, len(self) // 10))
        if not 0 < size < len(self) or size < counts.min():
            raise InputError(
                f"Cannot set {size:,} of {len(self):,} pairs aside for validation, with no source "
                "sentence on both sides. Choose another size."
            )
        held = np.zeros(len(counts), bool)
        room = size
        for group in np.random.default_rng(seed).permutation(len(counts)):
            if counts[group] <= room:
                held[group] = True
                room -= counts[group]
            if not room:
                break
        return self._view(~held[groups]), self._view(held[groups])

    def without_sources_of(self, other: "Corpus") -> Self:
        """The pairs whose source sentence is not one of `other`'s."""
        ours, theirs = (corpus._store.source_keys(corpus._rows) for corpus in (self, other))
        return self._view(~np.isin(ours, theirs))

    def fingerprint(self) -> str:
        """A digest of the languages and of the pairs in their order, the same on any machine."""
        digest = hashlib.sha256(f"{self.source}\t{self.target}\n".encode())
        for row in self._rows:
            digest.update(self._store.line(row))
        return digest.hexdigest()[:16]

    def __len__(self) -> int:
        return len(self._rows)

    @overload
    def __getitem__(self, index: int) -> Pair: ...
    @overload
    def __getitem__(self, index: slice) -> Self: ...
    def __getitem__(self, index: int | slice) -> Pair | Self:
        if isinstance(index, slice):
            return self._view(index)
        return self._store.pair(self._rows[index])

    def __iter__(self) -> Iterator[Pair]:
        return map(self._store.pair, self._rows)

    def __repr__(self) -> str:
        return f"<Corpus of {len(self):,} pairs, {self.source} to {self.target}>"

    def _fill(self, units: Iterable[Unit], name: str, request: Request, clean: bool) -> None:
        self.source, self.target = request.source, request.target
        languages = self.source, self.target
        self._store, self._rows = collect(units, name, clean=clean, languages=languages)
        sample = self[:: 1 + len(self) // _SCRIPT_SAMPLE_PAIRS]
        warn_of_scripts(name, sample, self.source, self.target)
        warn_of_keys(name, sample, languages)

    def _view(self, selection: np.ndarray | slice) -> Self:
        """Some of the pairs. Their text is shared, not copied."""
        view = copy.copy(self)
        view._rows = self._rows[selection]
        return view


def _request(
    source: str, target: str, columns: str | Sequence[str] | None = None, encoding: str = "utf-8"
) -> Request:
    if not source.strip() or not target.strip():
        raise InputError(
            f"{argument('source')} and {argument('target')} each need a language code, such as de "
            "or en."
        )
    check_encoding(encoding)
    names = columns.replace("，", ",").split(",") if isinstance(columns, str) else columns or ()
    return Request(source, target, tuple(name.strip() for name in names), encoding)
