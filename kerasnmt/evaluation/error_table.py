"""Each sentence's own score, the worst first, and a table of them for a spreadsheet."""

import csv
import logging
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

from sacrebleu.metrics import CHRF

from kerasnmt.atomic import atomically
from kerasnmt.errors import InputError, argument

log = logging.getLogger(__name__)

_HEADER = ("source", "reference", "output", "chrF", "confidence")
_SEPARATORS = {".csv": ",", ".tsv": "\t"}
_MOST_WORKBOOK_ROWS = (1 << 20) - 1
_MOST_CELL_CHARACTERS = (1 << 15) - 1
# What a spreadsheet would run as a formula, or rewrite as a number or a date.
_NOT_TAKEN_AS_TEXT = re.compile(
    r"\s*[=+\-@＝＋－＠].*|(?=\D*\d)(?:[\W\d_]|(?<=\d)[eE])*", re.DOTALL
)
# Where the decimal mark is a comma, Excel begins a cell after any semicolon, quoted or not.
_INNER_FORMULA = re.compile(r'(?<=[;\t\n])(?=[ "]*[=+\-@＝＋－＠])')
_CONTROL = re.compile("[\0-\x08\x0b-\x1f\x7f-\x9f]")
_NOT_IN_XML = re.compile("[\0-\x08\x0b-\x1f\ufffe\uffff]|_(?=x[0-9A-Fa-f]{4}_)")


class Output(NamedTuple):
    text: str
    confidence: float | None


class Sentence(NamedTuple):
    source: str
    reference: str
    output: str
    chrf: float
    confidence: float | None


def worst_first(
    pairs: Sequence[tuple[str, str]], outputs: Sequence[Output], *, any_reference: bool = False
) -> list[Sentence]:
    """A row for each pair, or with `any_reference` for each source and its nearest reference."""
    metric = CHRF()
    rows = [
        Sentence(
            source, reference, text, metric.sentence_score(text, [reference]).score, confidence
        )
        for (source, reference), (text, confidence) in zip(pairs, outputs, strict=True)
    ]
    rows.sort(key=lambda row: row.chrf)
    if any_reference:
        rows = sorted({row.source: row for row in rows}.values(), key=lambda row: row.chrf)
    return rows


def check_table(path: Path, overwrite: bool) -> None:
    """Call this before long work. A table may have been annotated, so none is replaced unasked."""
    if path.suffix.lower() not in (".xlsx", *_SEPARATORS):
        raise InputError(f"{path}: end the table's name in .xlsx, .csv or .tsv.")
    if not path.parent.is_dir():
        raise InputError(f"{path} cannot be written: there is no folder {path.parent}.")
    if path.exists() and not _is_our_table(path):
        raise InputError(
            f"{path} exists, and is no table that kerasnmt wrote. Choose another name."
        )
    if path.exists() and not overwrite:
        raise InputError(
            f"{path} exists. Choose another name, or give {argument('overwrite', True)}."
        )


def write_table(sentences: Sequence[Sentence], path: Path, *, overwrite: bool = False) -> None:
    check_table(path, overwrite)
    with atomically(path) as draft:
        if separator := _SEPARATORS.get(path.suffix.lower()):
            # Without the mark, Excel reads the file in the system's code page.
            with draft.open("w", encoding="utf-8-sig", newline="") as file:
                header, *rows = _rows(sentences)
                csv.writer(file, delimiter=separator).writerow(header)
                csv.writer(file, delimiter=separator, quoting=csv.QUOTE_ALL).writerows(
                    [*map(_guarded, row[:3]), *row[3:]] for row in rows
                )
        else:
            _write_workbook(sentences, draft)


def _rows(sentences: Sequence[Sentence]) -> Iterator[Sequence[str]]:
    yield _HEADER
    for *texts, chrf, confidence in sentences:
        yield *map(str, texts), f"{chrf:.1f}", "" if confidence is None else f"{confidence:.2f}"


def _guarded(text: str) -> str:
    text = _INNER_FORMULA.sub("'", _CONTROL.sub(lambda found: repr(found[0])[1:-1], text))
    return f"'{text}" if _NOT_TAKEN_AS_TEXT.fullmatch(text) else text


def _write_workbook(sentences: Sequence[Sentence], path: Path) -> None:
    import openpyxl  # slow to import
    from openpyxl.styles import Alignment

    if len(sentences) > _MOST_WORKBOOK_ROWS:
        raise InputError(f"A workbook holds {_MOST_WORKBOOK_ROWS:,} rows. Write a .csv file.")
    book = openpyxl.Workbook()
    book.properties.creator = "kerasnmt"
    sheet = book.active
    sheet.freeze_panes = "A2"
    for letter, width in zip("ABCDE", (50, 50, 50, 8, 12), strict=True):
        sheet.column_dimensions[letter].width = width
    wrapped = Alignment(wrap_text=True, vertical="top")
    for number, row in enumerate(_rows(sentences), 1):
        for column, text in enumerate(row, 1):
            escaped = _NOT_IN_XML.sub(lambda found: f"_x{ord(found[0]):04X}_", text)
            if len(escaped) > _MOST_CELL_CHARACTERS:
                log.warning(
                    "Row %d of the table: its %s is cut short, since a workbook's cell holds %s "
                    "characters. A .csv table keeps all of it.",
                    *(number, _HEADER[column - 1], f"{_MOST_CELL_CHARACTERS:,}"),
                )
            cell = sheet.cell(number, column, escaped)
            cell.data_type = "s"  # openpyxl takes "=..." for a formula, and "#N/A" for an error
            cell.number_format, cell.alignment = "@", wrapped
    book.save(path)


def _is_our_table(path: Path) -> bool:
    try:
        if not path.is_file():
            return False
        if separator := _SEPARATORS.get(path.suffix.lower()):
            with path.open("rb") as file:
                return file.readline(100) == f"{separator.join(_HEADER)}\r\n".encode("utf-8-sig")
        with zipfile.ZipFile(path) as book, book.open("docProps/core.xml") as properties:
            return b">kerasnmt</dc:creator>" in properties.read(4096)
    except (OSError, KeyError, zipfile.BadZipFile):
        return False
