"""Excel workbooks."""

import datetime
import io
import itertools
import logging
import warnings
import zipfile
from collections.abc import Iterator
from typing import Any

from kerasnmt.corpus.files import File, check_unpacked_size
from kerasnmt.corpus.formats.columns import HEAD_ROWS, Row, find_header, read_rows
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError

log = logging.getLogger(__name__)

_MOST_ROWS = 1 << 20  # Excel's own limit
_MOST_COLUMNS = 1024


def read_xlsx(file: File, request: Request) -> Iterator[Unit]:
    """Read every sheet whose header names the two columns, or else the first that has text."""
    sheets = _sheets(file)
    chosen = [
        name for name, rows in sheets.items() if find_header(name, rows[:HEAD_ROWS], request)
    ] or list(sheets)[:1]
    for name, rows in sheets.items():
        if name in chosen:
            yield from read_rows(name, rows, request)
        else:
            log.warning("%s: left out, as no header names both languages.", name)


def _sheets(file: File) -> dict[str, list[Row]]:
    import openpyxl  # slow to import

    data = io.BytesIO(file.read())
    try:
        with zipfile.ZipFile(data) as archive:
            check_unpacked_size(file, sum(info.file_size for info in archive.infolist()))
        with warnings.catch_warnings(action="ignore"):  # of styles and charts that it leaves out
            book = openpyxl.load_workbook(data, read_only=True, data_only=True)
            sheets = {
                f"{file.name}, sheet {one.title}": list(_rows(one)) for one in book.worksheets
            }
    except InputError:
        raise
    except Exception as error:  # openpyxl passes on whatever a damaged part causes
        raise InputError(
            f"{file.name}: cannot be read as a workbook ({error!s:.200}). Save it again as .xlsx "
            "with no password, or as CSV."
        ) from error
    return {name: rows for name, rows in sheets.items() if rows}


def _rows(sheet: Any) -> Iterator[Row]:
    sheet.reset_dimensions()  # some writers state a size that leaves rows out
    for number, cells in enumerate(itertools.islice(sheet.iter_rows(), _MOST_ROWS), 1):
        texts = [_text(cell) for cell in cells[:_MOST_COLUMNS]]
        if any(texts):
            yield number, texts


def _text(cell: Any) -> str:
    value = cell.value
    if value is None or cell.data_type == "e":  # an error, such as #N/A
        return ""
    if isinstance(value, bool):
        return str(value).upper()
    if isinstance(value, datetime.datetime):
        return str(value).removesuffix(" 00:00:00")
    return str(value).replace("_x000D_", "\r")
