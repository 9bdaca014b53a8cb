"""Pairs that are already Python objects: tuples, dictionaries and the rows of a data frame."""

import math
import numbers
from collections.abc import Iterable, Iterator, Mapping
from typing import Any

from kerasnmt.corpus.formats.columns import find_named, refuse_other_languages
from kerasnmt.corpus.languages import choose_both, matches
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError


def read_objects(pairs: Any, request: Request) -> Iterator[Unit]:
    if isinstance(pairs, str | bytes) or not isinstance(pairs, Iterable):
        raise InputError(f"Corpus takes pairs, not {pairs!r:.60}. For a file, use Corpus.read.")
    frame: Any = pairs
    if hasattr(pairs, "itertuples"):  # pandas, where iterating gives the names of the columns
        rows = frame.astype(object).where(frame.notna(), None).itertuples(index=False, name=None)
        pairs = (dict(zip(frame.columns, row, strict=True)) for row in rows)
    elif hasattr(pairs, "iter_rows"):  # Polars, where it gives the columns
        pairs = frame.iter_rows(named=True)
    elif isinstance(pairs, Mapping):
        pairs = pairs.items()
    return read_records("", enumerate(pairs, 1), request)


def read_records(name: str, records: Iterable[tuple[int, Any]], request: Request) -> Iterator[Unit]:
    chosen: dict[tuple[Any, ...], tuple[Any, Any] | None] = {}  # for each set of keys
    latest = None
    for line, record in records:
        where = f"{name}, line {line}" if name else f"pair {line}"
        if isinstance(record, Mapping):
            if isinstance(record.get("translation"), Mapping):
                record = record["translation"]
            if tuple(record) not in chosen:
                chosen[tuple(record)] = _choose_keys(record, request, where, latest)
            if not (keys := chosen[tuple(record)]):
                listed = ", ".join(map(str, record))
                yield Unit(name, line, listed, "", "a language missing from the keys")
                continue
            latest = keys
            sides = [record[key] for key in keys]
        else:
            is_row = isinstance(record, Iterable) and not isinstance(record, str | bytes)
            sides = list(record) if is_row else []
            if len(sides) != 2:
                raise InputError(f"{where}: {record!r:.60} is not a source and a target.")
            if request.columns:
                order = choose_both(
                    request.source, request.target, request.columns[:2], "--columns"
                )
                sides = [sides[at] for at in order]
        yield Unit(name, line, _text(sides[0], where), _text(sides[1], where))


def _choose_keys(
    record: Mapping[Any, Any], request: Request, where: str, earlier: tuple[Any, Any] | None
) -> tuple[Any, Any] | None:
    """The keys of the source and the target, or None if the record has only one of them."""
    keys, labels = list(record), [str(key) for key in record]
    found = find_named(labels, [str(value) for value in record.values()], request, where)
    if found:
        return keys[found[0]], keys[found[1]]
    if earlier:
        return earlier if set(earlier) <= set(keys) else None
    if request.columns and len(request.columns) == len(keys):
        found = choose_both(request.source, request.target, request.columns, "--columns")
        return keys[found[0]], keys[found[1]]
    refuse_other_languages([label for label in labels if label != "id"], request, where)
    if matches(request.source, labels) or matches(request.target, labels):
        return None
    if len(keys) != 2:
        raise InputError(
            f"{where}: cannot tell the source and the target among: {', '.join(labels):.300}. "
            f"Call them '{request.source}' and '{request.target}', or, for a file, name the two "
            "with --columns."
        )
    return keys[0], keys[1]


def _text(value: Any, where: str) -> str:
    if isinstance(value, str):
        return value
    if value is None or (isinstance(value, float) and math.isnan(value)):
        return ""
    if isinstance(value, numbers.Number):
        return str(value)
    raise InputError(f"{where}: expected text, but found {value!r:.60}.")
