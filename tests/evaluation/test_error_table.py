import csv

import openpyxl
import pytest
from openpyxl.utils.escape import unescape

from kerasnmt import InputError
from kerasnmt.evaluation.error_table import Output, Sentence, worst_first, write_table

TEXTS = ["=1+1", "+49 30", "-Hund", "@home", "007", "1/2", "1e5", "#N/A", "a\x1bb", '狗, "Hund"\t.']
ROWS = [Sentence(text, text, text, 12.34, 0.5) for text in TEXTS]
HEADER = ["source", "reference", "output", "chrF", "confidence"]


def test_the_worst_comes_first_and_a_word_meets_its_nearest_reference():
    pairs = [("a", "dog"), ("b", "puss"), ("b", "cat"), ("c", "cow")]
    outputs = [Output("dog", 0.9), Output("cat", 0.8), Output("cat", 0.8), Output("cod", 0.1)]
    assert [row.reference for row in worst_first(pairs, outputs)] == ["puss", "cow", "dog", "cat"]
    first, *others = worst_first(pairs, outputs, any_reference=True)
    assert (first.output, first.confidence) == ("cod", 0.1)
    assert [row.chrf for row in others] == [100, 100]


def test_every_cell_of_a_workbook_is_text(tmp_path):
    write_table(ROWS, tmp_path / "a.xlsx")
    cells = list(openpyxl.load_workbook(tmp_path / "a.xlsx").active.iter_rows())
    assert {cell.data_type for row in cells for cell in row} == {"s"}
    expected = [HEADER, *([text, text, text, "12.3", "0.50"] for text in TEXTS)]
    assert [[unescape(cell.value) for cell in row] for row in cells] == expected


@pytest.mark.parametrize(("name", "separator"), [("a.csv", ","), ("a.TSV", "\t")])
def test_a_text_table_guards_what_a_spreadsheet_would_run_or_rewrite(tmp_path, name, separator):
    write_table(ROWS, tmp_path / name)
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        header, *rows = csv.reader(file, delimiter=separator)
    assert header == HEADER
    assert [row[2] for row in rows] == [f"'{text}" for text in TEXTS[:7]] + [
        *("#N/A", "a\\x1bb", TEXTS[-1])
    ]


@pytest.mark.parametrize("text", ["a;=1+1", 'a;"=1+1', "a\t@SUM(1)", "a\n-2+3", "a,=1", "a\r=1"])
@pytest.mark.parametrize("name", ["a.csv", "a.tsv"])
def test_no_cell_is_a_formula_where_semicolons_divide_cells(tmp_path, name, text):
    write_table([Sentence("x", text, text, 0, None)], tmp_path / name)
    with (tmp_path / name).open(encoding="utf-8-sig", newline="") as file:
        cells = [cell for row in csv.reader(file, delimiter=";") for cell in row]
    assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]


def test_a_cell_that_a_workbook_cannot_hold_is_reported(tmp_path, caplog):
    write_table([Sentence("x", "y" * 40_000, "z", 0, None)], tmp_path / "a.xlsx")
    assert "Row 2 of the table: its reference is cut short" in caplog.text


@pytest.mark.parametrize("name", ["a.csv", "a.xlsx"])
def test_a_table_is_replaced_only_on_request_and_another_file_never(tmp_path, name):
    path = tmp_path / name
    write_table(ROWS, path)
    first = path.read_bytes()
    with pytest.raises(InputError, match="give overwrite=True"):
        write_table([], path)
    assert path.read_bytes() == first
    write_table([], path, overwrite=True)
    assert path.read_bytes() != first
    openpyxl.Workbook().save(path)
    with pytest.raises(InputError, match="no table that kerasnmt wrote"):
        write_table(ROWS, path, overwrite=True)
