import bz2
import textwrap
from pathlib import Path

import pytest

from kerasnmt import InputError
from kerasnmt.distillation.plain_text import PlainText

STORY = [
    "The keeper of the lighthouse, Mr. Gray, had not seen a ship for eleven days and nights.",
    "He climbed the stairs at dusk as he always did, and trimmed the wick with care.",
    "Far below him the tide was turning over the long flat stones of the causeway.",
]


def plain(data, name="text.txt", language="en", encoding="utf-8"):
    Path(name).write_bytes(data if isinstance(data, bytes) else data.encode())
    return PlainText([Path(name)], language, encoding)


@pytest.mark.parametrize(
    "saved",
    [
        "\n".join(STORY),
        " ".join(STORY),
        "\ufeff" + "  \r\n\r\n".join(STORY) + "\r\n",
        textwrap.fill(" ".join(STORY), 60) + "\n\n",
        "".join(f"{number}\t{line}\n" for number, line in enumerate(STORY)),
        "".join(f"{number}\teng\t{line}\n" for number, line in enumerate(STORY)),
    ],
    ids=["lines", "paragraph", "windows", "wrapped", "leipzig", "tatoeba"],
)
def test_text_gives_the_same_sentences_however_it_is_saved(saved):
    assert list(plain(saved)) == STORY
    assert list(plain(bz2.compress(saved.encode()), "text.tsv.bz2")) == STORY


def test_short_lines_without_full_stops_stay_apart():
    lines = ["Open file", "close all", "Save as"]
    assert list(plain("\n".join(lines) + "\n\n")) == lines


def test_a_comma_in_each_sentence_makes_no_table():
    lines = ["Yes, I do.", "No, it costs 1,000.", "Well, go."]
    assert list(plain("\n".join(lines))) == lines


def test_chinese_is_split_and_read_in_the_stated_encoding():
    text = plain("今天下雨。你去吗？".encode("gb18030"), language="zh", encoding="gb18030")
    assert list(text) == ["今天下雨。", "你去吗？"]


def test_what_cannot_be_translated_is_counted():
    text = plain(f"* * *\n2024\ncaf\ufffd au lait\n{'long ' * 300}\nFine.\n\n")
    assert list(text) == ["Fine."]
    assert text.dropped == {"no letters": 2, "damaged characters": 1, "too long": 1}


@pytest.mark.parametrize(
    ("name", "data", "message"),
    [
        ("pairs.tsv", b"Hund\tdog\nKatze\tcat\n", "is a table"),
        ("rows.csv", b'id,text\n1,"Yes, she said."\n', "is a table"),
        ("rows.txt", b'id,text\n1,"Yes,she said."\n2,No, never.\n', "is a table"),
        ("rows.dat", b"text;author\nIt rains.;Ann\nIt snows.;Bob\n", "is a table"),
        ("old.txt", b"Fine.\ncaf\xe9\n", "line 2"),
        ("all.zip", b"PK", "Unpack it"),
        ("rows.jsonl", b'{"text": "Hello."}', "not plain text"),
    ],
)
def test_what_is_not_plain_text_is_refused(name, data, message):
    with pytest.raises(InputError, match=message):
        list(plain(data, name))
