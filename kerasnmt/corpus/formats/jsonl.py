"""JSON Lines, flat or with Hugging Face's "translation" object."""

import json
from collections.abc import Iterator
from typing import Any

from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats.records import read_records
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError


def read_jsonl(file: File, request: Request) -> Iterator[Unit]:
    return read_records(file.name, _records(file, request.encoding), request)


def _records(file: File, encoding: str) -> Iterator[tuple[int, Any]]:
    for number, line in enumerate(file.lines(encoding), 1):
        if not line.strip():
            continue
        try:  # a number keeps its spelling: 1.50 is not 1.5 to a translator
            record = json.loads(line, strict=False, parse_int=str, parse_float=str)
        except (json.JSONDecodeError, RecursionError) as error:
            problem = getattr(error, "msg", "nested too deeply")
        else:
            if not (isinstance(record, list) and record and isinstance(record[0], dict | list)):
                yield number, record
                continue
            problem = "an array of records"
        raise InputError(
            f"{file.name}, line {number}: is not JSON Lines ({problem}). Put one whole object on "
            "each line; jq -c '.[]' does that to an array."
        )
