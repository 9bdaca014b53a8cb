"""TSV and CSV, plain or as spreadsheets save them."""

import csv
import itertools
import logging
import re
from collections import Counter
from collections.abc import Iterable, Iterator

from kerasnmt.corpus.files import MOST_LINE_CHARACTERS, File
from kerasnmt.corpus.formats.columns import HEAD_ROWS, MOST_COLUMNS, Row, find_header, read_rows
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError

log = logging.getLogger(__name__)

_CELL = re.compile(r'"(?:[^"]|"")*+"|[^"\t\n]++')
_SPREADSHEET_ROW = re.compile(rf"(?:{_CELL.pattern})?+(?:\t(?:{_CELL.pattern})?+)*+")
_MOST_CELL_LINES = 100


def read_delimited(file: File, request: Request) -> Iterator[Unit]:
    csv.field_size_limit(max(csv.field_size_limit(), MOST_LINE_CHARACTERS))  # it is process-wide
    lines = itertools.islice(file.lines(request.encoding, newline=""), 100 * HEAD_ROWS)
    head = list(itertools.islice(filter(str.strip, lines), HEAD_ROWS))
    separator = _separator(file, head, request)
    # A lone CR ends a plain line only where nothing else does, as in Excel's "Macintosh" files.
    newline = "\n" if any("\n" in line for line in head) else ""
    if separator != "\t":
        rows = _quoted_rows(file.name, file.lines(request.encoding, newline=""), separator)
    elif _quotes_are_syntax(file.lines(request.encoding, newline)):
        log.info("%s: reading quotation marks around cells as a spreadsheet's.", file.name)
        rows = _quoted_rows(file.name, file.lines(request.encoding, newline=""), separator)
    else:
        numbered = enumerate(file.lines(request.encoding, newline), 1)
        rows = ((number, line.rstrip("\r\n").split("\t")) for number, line in numbered)
    yield from read_rows(file.name, rows, request, has_stray_separators=separator != "\t")


def _separator(file: File, head: list[str], request: Request) -> str:
    """The separator that reveals a header, or else gives the most regular rows."""
    tabbed = sum("\t" in line for line in head)
    # A glossary's names need no separator, so few tabs will do, unless they are in CSV's cells.
    rivals = sum("," in line or ";" in line for line in head) if file.suffix == ".csv" else 0
    if tabbed >= rivals and (2 * tabbed > len(head) or (tabbed and request.terms)):
        return "\t"
    merits = {}
    for separator in "\t;,|":
        try:
            rows = list(enumerate(csv.reader(head, delimiter=separator, skipinitialspace=True), 1))
        except csv.Error:
            continue
        widths = Counter(len(cells) for _, cells in rows if len(cells) > 1)
        for width, count in widths.most_common(1):
            if max(widths) > MOST_COLUMNS and file.suffix != ".csv":
                continue  # the punctuation of a very long text
            has_header = find_header(file.name, rows, request) is not None
            if request.terms and 2 * widths.total() <= len(rows) and not has_header:
                continue  # a list of names, with "Acme, Inc." among them
            # Prose has commas too, so only a .csv file is trusted with irregular rows.
            is_table = count == len(rows) and not _is_prose(head, separator, request)
            if has_header or file.suffix == ".csv" or separator == "\t" or is_table:
                merits[separator] = has_header, count / len(rows), -width
    return max(merits, key=merits.__getitem__, default="\t")


def _is_prose(head: list[str], separator: str, request: Request) -> bool:
    """Whether the separator is always followed by a space and a word, as punctuation is."""
    if separator == "|" or request.columns or request.terms:
        return False
    return not any(re.search(rf'{separator}(?! [^"])', line) for line in head)


def _quoted_rows(name: str, lines: Iterable[str], separator: str) -> Iterator[Row]:
    reader = csv.reader(lines, delimiter=separator, skipinitialspace=True, strict=True)
    start = 1
    try:
        for cells in reader:
            yield start, cells
            start = reader.line_num + 1
    except csv.Error as error:
        raise InputError(
            f"{name}, line {start}: is not valid CSV ({error}). A cell that starts with a "
            "quotation mark must end with one, and have those inside it doubled. In a TSV file "
            "they need no such care."
        ) from None


def _quotes_are_syntax(lines: Iterator[str]) -> bool:
    """Whether a spreadsheet wrote this TSV file. In any other, quotation marks are text.

    Every mark must be where a spreadsheet would put it, and the quoting must have a reason.
    """
    escaped = unexplained = bare_cells = bare_commas = False
    rows = plain_tabs = 0
    for row in lines:
        if '"' not in row:
            plain_tabs = row.count("\t") or plain_tabs
            bare_cells |= "\t" in row
            bare_commas |= "," in row
            continue
        more = itertools.islice(lines, _MOST_CELL_LINES)
        while row.count('"') % 2 and (line := next(more, "")):
            row += line
        row = row.rstrip("\r\n")
        if not _SPREADSHEET_ROW.fullmatch(row):
            return False
        cells = _CELL.findall(row)
        # Speech may open in one sentence and close in a later one, which only looks like a cell.
        if "\n" in row and all(line.count("\t") == plain_tabs > 0 for line in row.split("\n")):
            return False
        if any("\t" in cell and ("\n" in cell or len(cells) == 1) for cell in cells):
            return False
        rows += 1
        for cell in cells:
            if cell[0] == '"':
                escaped |= any(reason in cell[1:-1] for reason in '"\n\t')
                unexplained |= "," not in cell
            else:
                bare_cells = True
                bare_commas |= "," in cell
    quotes_every_cell = rows > 1 and not bare_cells
    quotes_for_commas = rows > 0 and not unexplained and not bare_commas  # as Excel does
    return escaped or quotes_every_cell or quotes_for_commas
