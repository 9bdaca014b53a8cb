"""The glossary and the translation memory that an export stores. New entries outrank old ones."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path

from kerasnmt.corpus import Corpus
from kerasnmt.corpus.glossary_files import read_terms
from kerasnmt.info import Info
from kerasnmt.text import glossary, memory

PathName = str | os.PathLike[str]
Terms = PathName | Mapping[str, str]
Sentences = PathName | Iterable[PathName] | Mapping[str, str]


def updated_glossary(
    stored: dict[str, str], terms: Terms | None, info: Info, encoding: str
) -> dict[str, str]:
    if terms is None:
        return stored
    if not isinstance(terms, Mapping):
        terms = read_terms(Path(terms), info, encoding)
    given = glossary.storable(terms, info)
    replaced = {term.lower() for term in given}
    kept = {term: text for term, text in stored.items() if term.lower() not in replaced}
    return glossary.storable(given | kept, info)


def updated_memory(
    stored: dict[str, str],
    sentences: Sentences | None,
    info: Info,
    columns: str | Sequence[str] | None,
    encoding: str,
) -> dict[str, str]:
    if sentences is None:
        return stored
    pairs: Iterable[tuple[str, str]]
    if isinstance(sentences, Mapping):
        pairs = sentences.items()
    else:
        reading = {"source": info.source, "target": info.target, "encoding": encoding}
        pairs = Corpus.read(sentences, columns=columns, clean=False, **reading)
    return memory.storable([*stored.items(), *pairs])
