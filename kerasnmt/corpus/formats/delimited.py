"""TSV and CSV."""

from collections.abc import Iterator

from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats.columns import read_rows
from kerasnmt.corpus.units import Request, Unit


def read_delimited(file: File, request: Request) -> Iterator[Unit]:
    lines = enumerate(file.lines(request.encoding), 1)
    rows = ((number, line.rstrip("\r\n").split("\t")) for number, line in lines)
    return read_rows(file.name, rows, request)
