"""A format with no checks of its own: a row is a key, a semicolon and a text."""

from pathlib import Path

import pytest

from kerasnmt import InputError
from kerasnmt.documents.filler import Entry, Filler
from kerasnmt.documents.verification import check_kept, fill_verified


def fill(text, filler):
    rows = [row.split(";") for row in text.split("\n")]
    results = filler.fill([Entry(at, [[row[1]]]) for at, row in enumerate(rows, 1)])
    pairs = zip(rows, results, strict=True)
    return "\n".join(f"{key};{one.phrases[0][0] if one else old}" for (key, old), one in pairs)


def outline(text, filler):
    for row in text.split("\n"):
        key, *cells = row.split(";")
        yield (key, len(cells)), [cells[0]]


@pytest.mark.parametrize("broken", [[1], [7, 8, 40], range(1, 41)])
def test_only_the_entries_that_break_a_file_are_left(model, broken):
    rows = [f"k{at};{'cat' if at in broken else 'dog'}" for at in range(1, 41)]
    filler = Filler(model({"dog": "Hund", "cat": "Kat;ze"}.get), Path("a.rows"))
    text = fill_verified(fill, outline, "\n".join(rows), filler)
    assert text == "\n".join(rows).replace("dog", "Hund")
    assert [one.line for one in filler.report.entries if one.state == "left"] == list(broken)


def test_a_result_that_lost_a_translation_is_refused(model):
    filler = Filler(model(), Path("a.rows"))
    check_kept(outline, "a;Köter\nb;", "b;Katze\na;Köter", filler)
    with pytest.raises(InputError, match="would lose the translation 'Köter'"):
        check_kept(outline, "a;Köter", "a;Hund", filler)
