"""Finding what a faulty export or merge has done to a corpus, before a model learns it.

Nothing here knows a language: what is usual is learned from the corpus itself.
"""

import bisect
import contextlib
import html.entities
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from kerasnmt.corpus.store import Store
from kerasnmt.text.languages import language_code

Pair = tuple[str, str]

_SAMPLE_PAIRS = 3000
_LEAST_SHARE = 0.02  # less than this does a model little harm, and sound corpora have it too
_FEWEST = 5
_FEWEST_TO_LEARN_FROM = 60
_FEATURE_BITS = 11
_BLOCK_ROWS, _BLOCKS, _WINDOW_ROWS = 400, 8, 31
_OFFSETS = (0, 1, -1, 2, -2, 3, -3)

_SWAPPED = "have their languages in the opposite order to the others"
_WRONG_ENCODINGS = ("cp1252", "latin-1", "mac-roman", "cp1251", "gbk")
_LOST_CHARACTER = re.compile("\ufffd|锟斤拷|Ã[\x80-\xbf]|â€")
_ESCAPE = re.compile(r"&#\d+;|&#x[\da-f]+;|\\u[\da-f]{4}|&(\w+;)", re.IGNORECASE)
_TAG = re.compile(r"</?[a-zA-Z][^<>]*>")
_SUBWORD_MARK = re.compile(r"\S@@ |▁\w|\w ##\w")
_FILLER = re.compile(r"#[A-Z/0]+[!?]?|n/a|null|nan|undefined|todo|tbd|\?{3,}", re.IGNORECASE)


class Damage(NamedTuple):
    problem: str  # completes "12 pairs …"
    advice: str
    rows: float  # how many have it
    is_estimate: bool
    example: int  # a row of the store
    before_example: str = "such as"


def find_damage(store: Store, source: str, target: str) -> Iterator[Damage]:
    is_one_language = language_code(source) == language_code(target)
    rows = np.linspace(0, len(store) - 1, min(len(store), _SAMPLE_PAIRS)).astype(int)
    pairs = [store.pair(row) for row in rows]
    never = [False] * len(pairs)
    checks = (
        (
            "have the same text on both sides",
            "A model would learn to copy. Remove the rows that were not translated.",
            never if is_one_language else _copied(pairs),
        ),
        (
            _SWAPPED,
            "Put each language in one column.",
            _swapped(pairs),
        ),
        (
            "have garbled characters",
            "The text was once read in the wrong encoding. Export it again as UTF-8.",
            [any(map(_is_garbled, pair)) for pair in pairs],
        ),
        (
            "have escapes such as &amp; in place of characters",
            "A model would learn to write them. Unescape the text.",
            [any(map(_is_escaped, pair)) for pair in pairs],
        ),
        (
            "have the marks of a subword tokenizer",
            "Give plain text: training splits it into pieces itself.",
            [any(map(_SUBWORD_MARK.search, pair)) for pair in pairs],
        ),
        (
            "have filler in place of a sentence",
            "Remove those rows.",
            _filler(pairs),
        ),
    )
    for problem, advice, flags in checks:
        if sum(flags) >= max(_FEWEST, _LEAST_SHARE * len(pairs)):
            count = sum(flags) * len(store) / len(pairs)
            is_estimate = len(pairs) < len(store) or problem == _SWAPPED
            yield Damage(problem, advice, count, is_estimate, rows[flags.index(True)])
    if shift := _shift(store):
        yield shift


def _copied(pairs: Sequence[Pair]) -> list[bool]:
    """Names and labels, such as "PDF", are often the same in two languages. Sentences are not."""
    flags = [a.casefold() == b.casefold() and any(map(str.isalpha, a)) for a, b in pairs]
    copies = {source for (source, _), is_copy in zip(pairs, flags, strict=True) if is_copy}
    sentences = [text for text in copies if text.count(" ") > 1 or len(text.encode()) > 24]
    is_harmful = len(sentences) > 2 * _LEAST_SHARE * len(pairs) or len(copies) > 0.3 * len(pairs)
    return flags if is_harmful else [False] * len(pairs)


def _is_garbled(text: str) -> bool:
    """Text that was UTF-8, and was read as something else, is valid UTF-8 once that is undone."""
    if text.isascii():
        return False
    for encoding in _WRONG_ENCODINGS:
        # A character or two of GBK can be valid UTF-8 by chance.
        with contextlib.suppress(UnicodeError):
            if text.encode(encoding).decode() and (encoding != "gbk" or len(text) > 3):
                return True
    return bool(_LOST_CHARACTER.search(text))


def _is_escaped(text: str) -> bool:
    names = _ESCAPE.findall(text)
    return any(not name or name in html.entities.html5 for name in names) and not _TAG.search(text)


def _filler(pairs: Sequence[Pair]) -> list[bool]:
    """A spreadsheet's errors, and any one text that stands beside very many others."""
    fillers = set()
    for side in zip(*set(pairs), strict=True):
        most = max(4 * _FEWEST, 2 * _LEAST_SHARE * len(pairs))
        counts = Counter(side)
        fillers |= {text for text in counts if counts[text] >= most or _FILLER.fullmatch(text)}
    return [not fillers.isdisjoint(pair) for pair in pairs]


def _trigrams(texts: Sequence[str]) -> np.ndarray:
    """Which runs of three bytes each text has, hashed: (texts, features)."""
    encoded = [f" {text[:200].lower()} ".encode() for text in texts]
    owners = np.repeat(np.arange(len(texts)), [len(text) for text in encoded])
    data = np.frombuffer(b"".join(encoded), np.uint8).astype(np.uint32)
    runs = data[:-2] << 16 | data[1:-1] << 8 | data[2:]
    hashes = runs * np.uint32(2654435761) >> (32 - _FEATURE_BITS)  # Knuth's multiplicative hash
    is_inside = owners[:-2] == owners[2:]
    features = np.zeros((len(texts), 2**_FEATURE_BITS), np.float32)
    features[owners[2:][is_inside], hashes[is_inside]] = 1
    return features


def _unit_rows(matrix: np.ndarray) -> np.ndarray:
    return matrix / (np.linalg.norm(matrix, axis=1, keepdims=True) + 1e-9)


def _swapped(pairs: Sequence[Pair]) -> list[bool]:
    """Source minus target points one way in most pairs, and the opposite way in swapped ones."""
    never = [False] * len(pairs)
    if len(set(pairs)) < _FEWEST_TO_LEARN_FROM:
        return never
    sources, targets = (_trigrams(side) for side in zip(*pairs, strict=True))
    differences = _unit_rows(sources - targets)
    signs = np.random.default_rng(0).normal(0.5, size=len(pairs)).astype(np.float32)
    for _ in range(8):  # the leading singular vector, with no pair voting for itself
        scores = differences @ (signs @ differences) - signs * differences.any(axis=1)
        signs = np.sign(scores)
    strengths = np.abs(scores[scores != 0])
    # With no difference of language, the scores would crowd around zero.
    if not strengths.size or np.quantile(strengths, 0.15) < 0.4 * np.median(strengths):
        return never
    usual = 1 if signs.sum() > 0 or (signs.sum() == 0 and signs[0] > 0) else -1
    is_sure = np.mean(usual * scores < -0.3 * np.median(strengths)) >= _LEAST_SHARE
    return list(usual * scores < 0) if is_sure else never


def _shift(store: Store) -> Damage | None:
    """Rows whose translation stands a few rows away, as after a lost or a split line."""
    if len(store) < _FEWEST_TO_LEARN_FROM:
        return None
    size = min(_BLOCK_ROWS, len(store))
    blocks = min(_BLOCKS, -(-len(store) // size))
    starts = np.linspace(0, len(store) - size, blocks).astype(int)
    offsets = {
        start + row: offset
        for start in starts
        for row, offset in enumerate(_offsets(store, start, size))
    }
    shifted = [row for row in sorted(offsets) if offsets[row]]
    if len(shifted) < max(_WINDOW_ROWS, 2 * _LEAST_SHARE * len(offsets)):
        return None
    first = shifted[0]
    if first and first - 1 not in offsets:  # it began between two blocks
        gap = range(max(row for row in offsets if row < first), first, size // 2)
        at = bisect.bisect(gap, False, key=lambda start: any(_offsets(store, start, size)))
        if at < len(gap):
            first = gap[at] + int((_offsets(store, gap[at], size) != 0).argmax())
    offset = Counter(offsets[row] for row in shifted).most_common(1)[0][0]
    distance = "one row" if abs(offset) == 1 else f"{abs(offset)} rows"
    return Damage(
        f"have their translation {distance} further {'down' if offset > 0 else 'up'}",
        "Look there for a line that one side lacks, or has split in two.",
        len(shifted) * len(store) / len(offsets),
        True,
        first,
        "starting near",
    )


def _offsets(store: Store, start: int, size: int) -> np.ndarray:
    """How far below each source its translation stands.

    Sources that resemble each other have translations that resemble each other. So a source's
    likeness to all other sources agrees best with that of its own translation.
    """
    pairs = [store.pair(row) for row in range(start, start + size)]
    sources, targets = (_likeness(side) for side in zip(*pairs, strict=True))
    agreement = np.stack(
        [(sources * np.roll(targets, (-by, -by), (0, 1))).sum(axis=1) for by in _OFFSETS]
    )
    window = np.ones(_WINDOW_ROWS) / _WINDOW_ROWS
    smooth = np.stack([np.convolve(row, window, "same") for row in agreement])
    best = smooth.max(axis=0)
    is_clear = (best > 1.5 * smooth[0]) & (best - np.median(smooth, axis=0) > 1 / np.sqrt(size))
    return np.where(is_clear, np.take(_OFFSETS, smooth.argmax(axis=0)), 0)


def _likeness(texts: Sequence[str]) -> np.ndarray:
    features = _trigrams(texts)
    rarity = np.log(len(texts) / (1 + features.sum(axis=0)))
    features = _unit_rows((features - features.mean(axis=0)) * rarity)
    likeness = features @ features.T
    np.fill_diagonal(likeness, 0)
    return _unit_rows(likeness)
