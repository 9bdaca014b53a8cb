import io

import pytest

from kerasnmt import InputError
from kerasnmt.formats import xml


def test_a_tree_gives_its_text_back():
    text = "<?xml version='1.0'?>\n<!-- é --><a  b='&#65;'>x &amp;<![CDATA[<]]><c /><?p?></a >\n"
    document, root = xml.parse(text, "a.xml")
    assert str(document) == text
    assert (root.text, root.get("b")) == ("x &<", "A")


def test_a_stream_reads_no_further_than_it_must_and_keeps_nothing():
    file = io.BytesIO(b'<a lang="de"><head>x</head>' + b"<b>dog</b>\n" * 100_000 + b"</a>")
    first = next(xml.stream(file, "a.xml", "b"))
    assert file.tell() < len(file.getvalue()) / 2
    assert (first.text, first.inherited("lang"), first.parent.children) == ("dog", "de", [])


@pytest.mark.parametrize("encoding", ["gb18030", "utf-16", "utf-16-le", "big5"])
def test_a_stream_is_read_in_its_own_encoding(encoding):
    text = f'<?xml version="1.0" encoding="{encoding}"?><a>{"狗" * 200_000}</a>'
    [found] = xml.stream(io.BytesIO(text.encode(encoding)), "a.xml", "a")
    assert found.text == "狗" * 200_000


@pytest.mark.parametrize("start", [b"<a><b>", b'<a><c d="'])
def test_an_endless_element_is_refused(monkeypatch, start):
    monkeypatch.setattr(xml, "_MOST_ELEMENT_BYTES", 1 << 20)
    with pytest.raises(InputError, match="element of over 1 MB"):
        list(xml.stream(io.BytesIO(start + b"x" * (2 << 20)), "a.xml", "b"))
