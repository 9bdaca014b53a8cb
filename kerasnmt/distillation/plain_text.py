"""From files of sentences or paragraphs to clean sentences."""

import hashlib
import itertools
import logging
import re
import statistics
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path

import regex

from kerasnmt.corpus.cleaning import MOST_SIDE_BYTES
from kerasnmt.corpus.files import File
from kerasnmt.errors import InputError, argument
from kerasnmt.text.normalize import normalize
from kerasnmt.text.sentences import sentence_starts
from kerasnmt.text.spacing import is_unspaced

log = logging.getLogger(__name__)

SENTENCE_END = regex.compile(r"[\p{Sentence_Terminal}…][\p{Pe}\p{Pf}\p{Pi}\"'\s]*$")
_HEAD_LINES = 1000
_MOST_PARAGRAPH_LINES = 1000
_NUMBERED = re.compile(r"^\d+\t(?:[a-z]{2,4}\t)?(?=[^\t]*$)")  # Leipzig's rows, and Tatoeba's
_QUOTED = re.compile(r'"[^"]*"')
_LETTER = regex.compile(r"\p{L}")
_DAMAGE = re.compile("[\0-\x08\x0e-\x1f\x7f-\x9f\ufffd]")


class PlainText:
    """Some files in one language. `dropped` counts what iterating has left out."""

    def __init__(self, paths: Sequence[Path], language: str, encoding: str) -> None:
        try:
            "".encode(encoding)
        except LookupError:
            raise InputError(f"{argument('encoding', encoding)} is unknown.") from None
        self._files = [_open(path) for path in paths]
        self._language = language
        self._encoding = encoding
        self.dropped: Counter[str] = Counter()

    def digest(self) -> str:
        total = hashlib.sha256()
        for file in self._files:
            with file.open() as stream:
                while data := stream.read(1 << 20):
                    total.update(data)
        return total.hexdigest()[:16]

    def __iter__(self) -> Iterator[str]:
        for file in self._files:
            for paragraph in map(normalize, _paragraphs(file, self._encoding)):
                edges = [0, *sentence_starts(paragraph, self._language), len(paragraph)]
                for start, end in itertools.pairwise(edges):
                    sentence = paragraph[start:end].strip()
                    if sentence and (fault := _fault(sentence)):
                        self.dropped[fault] += 1
                    elif sentence:
                        yield sentence


def _open(path: Path) -> File:
    if path.is_dir():
        raise InputError(f"{path}: is a folder. Name the text files in it.")
    try:
        file = File.at(path)
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror}.") from None
    if file.suffix in (".zip", ".tar", ".tgz", ".7z", ".zst"):
        raise InputError(f"{path}: is an archive. Unpack it first.")
    if file.suffix in (".json", ".jsonl", ".xml", ".html", ".pdf", ".docx", ".epub", ".xlsx"):
        raise InputError(f"{path}: is not plain text. Save its text alone, a paragraph a line.")
    return file


def _paragraphs(file: File, encoding: str) -> Iterator[str]:
    head = [line.strip() for line in itertools.islice(file.lines(encoding), _HEAD_LINES)]
    filled = list(filter(None, head))
    lines = map(str.strip, file.lines(encoding))
    if 2 * sum(bool(_NUMBERED.match(line)) for line in filled) > len(filled):
        log.info("%s: its lines are numbered; taking the last column.", file.name)
        return (_NUMBERED.sub("", line) for line in lines)
    if file.suffix == ".csv" or _is_table(filled):
        raise InputError(
            f"{file.name}: is a table. Save the one column of text as a .txt file, a line a row."
        )
    if _is_wrapped(head):
        log.info("%s: its lines are wrapped; joining them up to each blank line.", file.name)
        return _unwrapped(lines, "" if is_unspaced(filled) else " ")
    return lines


def _is_table(lines: list[str]) -> bool:
    """Prose has a space after a comma, and not the same number of commas in each line."""
    unquoted = [_QUOTED.sub("", line) for line in lines]
    for delimiter in ",;|":
        counts = {line.count(delimiter) - line.count(f"{delimiter} ") for line in unquoted}
        if len(lines) >= 3 and len(counts) == 1 and counts != {0}:
            return True
    return 2 * sum("\t" in line for line in lines) > len(lines)


def _is_wrapped(head: list[str]) -> bool:
    """Whether lines end at a margin, as in a book or an e-mail, and paragraphs at blank lines."""
    continued = [line for line, following in itertools.pairwise(head) if line and following]
    if not continued or "" not in head:
        return False
    widths = [len(line.encode()) for line in continued]
    margin = statistics.median(widths)
    at_margin = sum(abs(width - margin) < 0.15 * margin for width in widths)
    unfinished = sum(not SENTENCE_END.search(line) for line in continued)
    return margin >= 50 and min(at_margin, unfinished) > 0.7 * len(continued)


def _unwrapped(lines: Iterable[str], gap: str) -> Iterator[str]:
    for _, paragraph in itertools.groupby(lines, bool):
        while some := list(itertools.islice(paragraph, _MOST_PARAGRAPH_LINES)):
            yield gap.join(some)


def _fault(sentence: str) -> str:
    if len(sentence.encode()) > MOST_SIDE_BYTES:
        return "too long"
    if not _LETTER.search(sentence):
        return "no letters"
    return "damaged characters" if _DAMAGE.search(sentence) else ""
