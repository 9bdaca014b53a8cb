import io

import pytest

from kerasnmt.errors import InputError
from kerasnmt.text.lines import MOST_LINE_CHARACTERS, read_blocks


class Pipe(io.BufferedIOBase):
    def __init__(self, chunks):
        self.chunks, self.reads = iter(chunks), 0

    def read1(self, size):
        self.reads += 1
        return next(self.chunks, b"")


def lines_of(data):
    return [line for block in read_blocks(io.BytesIO(data), "in") for line in block]


def test_only_lf_and_crlf_end_a_line():
    text = "\ufeffa\r\n\nb\u2028c\fd\re\x85f\nlast"
    assert lines_of(text.encode()) == ["a", "", "b\u2028c\fd\re\x85f", "last"]


def test_what_has_arrived_is_yielded_without_reading_on():
    pipe = Pipe([b"a\nb\n\xe4\xb8", b"\xad\n"])
    blocks = read_blocks(pipe, "in")
    assert (next(blocks), pipe.reads) == (["a", "b"], 1)
    assert list(blocks) == [["中"]]


def test_blocks_are_large_but_bounded():
    sizes = [len(block) for block in read_blocks(io.BytesIO(b"a\n" * 20_000), "in")]
    assert sum(sizes) == 20_000
    assert 1000 < max(sizes) < 5000


def test_the_lines_before_a_bad_byte_arrive_and_then_its_line_is_named():
    blocks = read_blocks(io.BytesIO("gut\nschön\n".encode("cp1252")), "in")
    assert next(blocks) == ["gut"]
    with pytest.raises(InputError, match="in, line 2: is not UTF-8"):
        next(blocks)


def test_the_limit_counts_characters():
    assert len(lines_of("中".encode() * MOST_LINE_CHARACTERS)) == 1
    with pytest.raises(InputError, match="line 1: is over the limit"):
        lines_of(b"a" * (MOST_LINE_CHARACTERS + 1))


def test_an_endless_line_is_refused():
    with pytest.raises(InputError, match="line 1: is over the limit"):
        list(read_blocks(Pipe(iter(lambda: b"a" * 500_000, None)), "in"))
