"""A source and a given target, in the form in which a model scores them."""

import itertools
from collections.abc import Sequence

from kerasnmt.errors import InputError
from kerasnmt.text import spans
from kerasnmt.text.language_rules import CAPITALS
from kerasnmt.text.lexer import Lexer
from kerasnmt.text.normalize import lower
from kerasnmt.text.offsets import Side
from kerasnmt.text.rules import Rules, compiled
from kerasnmt.text.sentences import rules_for, sentence_ends

# Attention needs memory for every source piece times every target piece.
MOST_SIDE_BYTES = 8192


def split_pair(source: str, target: str, lexer: Lexer) -> list[tuple[Side, Side]]:
    """Sentence by sentence if both sides have equally many, and else whole.

    As in training, only the spans that both sides have become placeholders.
    """
    info, pattern = lexer.info, lexer.pattern
    source, target = source.replace("\n", " "), target.replace("\n", " ")
    sources = _sentences(source, lexer.rules, lexer)
    targets = _sentences(target, rules_for(info.target), lexer) if len(sources) > 1 else []
    if len(sources) != len(targets):
        sources, targets = [(source, 0)], [(target, 0)]
    marks = info.placeholders
    strays = dict.fromkeys(map(ord, marks), "\ufffd")
    pairs = []
    for (left, left_start), (right, right_start) in zip(sources, targets, strict=True):
        if max(len(left.encode()), len(right.encode())) > MOST_SIDE_BYTES:
            raise InputError(
                f"The pair that begins {left[:40]!r} has a side over the limit of "
                f"{MOST_SIDE_BYTES:,} bytes. Divide it into pairs of sentences."
            )
        found = spans.find(pattern, left)
        found = spans.without_times(found, left) if lexer.rules["reads_times"] else found
        in_left, in_right = spans.shared(found, spans.find(pattern, right))
        in_left, in_right = in_left[: len(marks)], in_right[: len(marks)]
        left = spans.mask(left.translate(strays), in_left, marks)
        right = spans.mask(right.translate(strays), in_right, marks)
        if info.lower_capitals and compiled(CAPITALS).match(left):
            left, right = lower(left), lower(right)
        elif not info.lower_capitals and lexer.rules["cases"]:  # it knows only lower case
            left = lower(left)
        pairs.append(
            (_side(left, left_start, in_left, marks), _side(right, right_start, in_right, marks))
        )
    return pairs


def _sentences(text: str, rules: Rules, lexer: Lexer) -> list[tuple[str, int]]:
    ends = sentence_ends(text, rules) if lexer.info.split_sentences else []
    found = spans.find(lexer.pattern, text) if ends else []
    inside = {at for span in found for at in range(span.start + 1, span.end)}
    cuts = [0, *(end for end in ends if end not in inside), len(text)]
    return [
        (text[start:end].lstrip(" "), start + text.startswith(" ", start))
        for start, end in itertools.pairwise(cuts)
    ]


def _side(seen: str, start: int, hidden: Sequence[spans.Span], marks: str) -> Side:
    widths = {mark: span.end - span.start for mark, span in zip(marks, hidden, strict=False)}
    edges = itertools.accumulate((widths.get(char, 1) for char in seen), initial=0)
    return Side(seen, start, list(itertools.pairwise(edges)))
