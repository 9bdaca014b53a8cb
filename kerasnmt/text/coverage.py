"""What a translation lost of its segment, and which symbols it added."""

import collections
import itertools
import operator
from typing import NamedTuple

from kerasnmt.info import Status
from kerasnmt.text import numbers
from kerasnmt.text.normalize import narrow
from kerasnmt.text.offsets import Range, pieces_of
from kerasnmt.text.reply import Reply
from kerasnmt.text.rules import compiled
from kerasnmt.text.segments import Segment

# A word is unread if none of its pieces drew this much attention from the whole translation.
_LEAST_ATTENTION = 0.2
# Articles and particles often go unread. So many bytes in a row are worth a retry, or a report.
_BYTES_TO_RETRY, _BYTES_TO_REPORT = 5, 12
_HOURS = 12


class Coverage(NamedTuple):
    """Positions in the text that the model read."""

    missing: set[int]
    suspect: set[int]  # the missing ones, and those for which there is weaker evidence
    added: list[str]


def coverage(segment: Segment, reply: Reply) -> Coverage:
    text, found = segment.text, Coverage(set(), set(), [])
    if reply.text != text:
        has_numbers = bool(compiled(segment.line.rules["read_number"]).search(text))
        unread = _find_words(segment, reply, has_numbers, found)
        if segment.line.info.placeholders:
            _find_symbols(segment, reply, found)
            _find_numbers(segment, reply, unread, found)
    found.suspect.update(found.missing if reply.status == Status.COMPLETE else range(len(text)))
    return found


def ranges(segment: Segment, positions: set[int]) -> list[Range]:
    """Where the line has them. Neighbours make one range."""
    found: list[Range] = []
    for at in sorted(positions):
        token = segment.tokens[at]
        is_joined = at - 1 in positions or (at - 2 in positions and segment.text[at - 1] in "'’-")
        start = found.pop()[0] if is_joined else token.start
        found.append((start, token.end))
    return found


def _find_words(segment: Segment, reply: Reply, has_numbers: bool, found: Coverage) -> set[int]:
    """By what the model says, and by what it never looked at. Returns the second."""
    alignment, text, info = reply.alignment, segment.text, segment.line.info
    if alignment is None or not info.split_sentences:
        return set()
    attention, ends = alignment.weights.sum(axis=0).tolist(), alignment.source_ends.tolist()
    is_low = [weight < _LEAST_ATTENTION for weight in attention] if any(attention) else []
    flags = [] if reply.missing is None else reply.missing.tolist()
    low_bytes = sum(itertools.compress(map(operator.sub, ends, [0, *ends]), is_low))
    least_bytes = _BYTES_TO_RETRY if reply.missing is None else _BYTES_TO_REPORT
    if low_bytes < least_bytes and not (any(flags) or has_numbers):
        return set()  # as is usual
    pieces = pieces_of(text, alignment.source_ends).tolist()
    low, flagged = ([bool(marks and marks[at]) for at in pieces] for marks in (is_low, flags))
    words = [range(*word.span()) for word in compiled(segment.line.rules["word"]).finditer(text)]
    for word in words:
        if any(flagged[word.start : word.stop]):
            found.missing.update(word)

    unread: set[int] = set()
    for is_unread, group in itertools.groupby(words, lambda word: all(low[word.start : word.stop])):
        if is_unread:
            run = list(group)
            positions = [at for word in run for at in word]
            size = len("".join(text[at] for at in positions).encode())
            unread.update(positions)
            if size >= _BYTES_TO_REPORT and len(run) > 2:
                (found.missing if info.posterior_links else found.suspect).update(positions)
            elif size >= _BYTES_TO_RETRY and reply.missing is None:
                found.suspect.update(positions)
    return unread


def _find_symbols(segment: Segment, reply: Reply, found: Coverage) -> None:
    counted = compiled(segment.line.rules["counted"])
    if not counted.search(segment.text + reply.text):
        return
    written = collections.Counter(map(narrow, counted.findall(reply.text)))
    for symbol in counted.finditer(segment.text):
        written[narrow(symbol[0])] -= 1
        if written[narrow(symbol[0])] < 0:
            found.missing.add(symbol.start())
    # The restorer takes out the reserved ones.
    found.added.extend(char for char in written.elements() if char not in segment.line.reserved)


def _find_numbers(segment: Segment, reply: Reply, unread: set[int], found: Coverage) -> None:
    """A number that the model read may come back in words, but not as other digits."""
    rules, text = segment.line.rules, segment.text
    for number in compiled(rules["unconverted"]).finditer(text) if rules["unconverted"] else ():
        found.missing.update(range(*number.span()))
    for number in compiled(rules["read_number"]).finditer(text):
        written = [int(digits) for digits in compiled("[0-9]{1,9}").findall(reply.text)]
        value = int(numbers.value(number[0], rules))
        same = {value, value + _HOURS, value - _HOURS} if value <= 2 * _HOURS else {value}
        if same.isdisjoint(written) and (written or number.start() in unread):
            found.missing.update(range(*number.span()))
