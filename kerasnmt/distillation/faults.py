"""Telling which of a teacher's answers would teach a student its faults."""

import math
import re
import statistics
from collections import defaultdict
from collections.abc import Collection, Iterable, Sequence

import regex

from kerasnmt.corpus.cleaning import MOST_SIDE_BYTES
from kerasnmt.distillation.plain_text import SENTENCE_END
from kerasnmt.distillation.protocol import CUT_SHORT, UNKNOWN_TOKEN, Answer

_UNKNOWN = re.compile(r"<unk>|\[unk\]|<extra_id_\d+>|⁇|\ufffd", re.IGNORECASE)
_CONTROL = re.compile("[\0-\x1f\x7f-\x9f]")
_THRICE = re.compile(r"(.{2,100}?)\1{2,}")
_LEAST_LOOP_BYTES = 9
_LETTER = regex.compile(r"\p{L}")
_WILD_RATIO = 1.8
_SLACK_BYTES = 15  # short sentences vary more
_HABIT = 0.9  # of the answers
_LONGEST_SOUND_COPY = 20  # bytes: a name or a label may be its own translation
_LEAST_STOCK = 3  # sentences with one answer


class Judge:
    """It learns from a sample how long this teacher's answers are, and how they end.

    Args:
        stock: The `bare` forms of answers that the teacher gives whatever it is asked.
        may_copy: Whether the two languages are varieties of one.
    """

    def __init__(
        self,
        sample: Iterable[tuple[str, Answer]],
        stock: Collection[str] = (),
        may_copy: bool = False,
    ) -> None:
        sample = list(sample)
        copies = sum(given == one.text for given, one in sample)
        self._longest_copy = 0 if 2 * copies > len(sample) else _LONGEST_SOUND_COPY
        self._stock, self._may_copy = stock, may_copy
        sound = [(given, one.text) for given, one in sample if not self._plain_fault(given, one)]
        ratios = [len(text.encode()) / len(given.encode()) for given, text in sound]
        self._scale = math.sqrt(statistics.median(ratios or [1]))
        # Not every language ends a sentence with a mark.
        ended = [SENTENCE_END.search(text) for given, text in sound if SENTENCE_END.search(given)]
        self._ends_sentences = sum(map(bool, ended)) > _HABIT * len(ended)

    def fault(self, given: str, answer: Answer) -> str:
        """The reason to drop an answer, or ""."""
        if fault := self._plain_fault(given, answer):
            return fault
        size, text = len(answer.text.encode()), answer.text
        if self._ends_sentences and SENTENCE_END.search(given) and not SENTENCE_END.search(text):
            return CUT_SHORT
        expected = len(given.encode()) * self._scale + _SLACK_BYTES
        ratio = (size / self._scale + _SLACK_BYTES) / expected
        is_wild = size > MOST_SIDE_BYTES or not 1 / _WILD_RATIO < ratio < _WILD_RATIO
        return "wild length" if is_wild else ""

    def _plain_fault(self, given: str, answer: Answer) -> str:
        text = answer.text
        if not _LETTER.search(text):
            return answer.fault or "empty"
        if _CONTROL.search(text):
            return "control characters"
        if _loops(text) and not _THRICE.search(bare(given)):
            return "looping"
        if _UNKNOWN.search(text) and not _UNKNOWN.search(given):
            return UNKNOWN_TOKEN
        if text == given and len(text.encode()) > self._longest_copy and not self._may_copy:
            return "copied"
        return "same answer" if self._stock and bare(text) in self._stock else answer.fault


def stock_answer(sentences: Sequence[str], answers: Sequence[Answer]) -> str:
    """The answer that most of a block got, such as a service's error; or ""."""
    askers = defaultdict(set)
    for sentence, answer in zip(sentences, answers, strict=True):
        askers[bare(answer.text)].add(bare(sentence))
    least = max(2 * _LEAST_STOCK, len(sentences) // 2 + 1)
    texts = (answer.text for answer in answers if _LETTER.search(answer.text))
    return next((text for text in texts if len(askers[bare(text)]) >= least), "")


def least_for_stock(count: int) -> int:
    """How many of `count` sentences must share an answer for it to be no translation of them.

    Paraphrases share one too: up to 32 in Tatoeba's 168,000 French sentences.
    """
    return min(max(_LEAST_STOCK, count // 2 + 1), max(10, count // 100), 50)


def _loops(text: str) -> bool:
    runs = (found[0] for found in _THRICE.finditer(bare(text[:MOST_SIDE_BYTES])))
    return any(len(run.encode()) >= _LEAST_LOOP_BYTES for run in runs)


def bare(text: str) -> str:
    """The words alone, so that "No, no, no!" repeats as plainly as its translation may."""
    return regex.sub(r"[^\p{L}\p{M}]+", " ", f"{text} ").lower()
