"""The share of names, numbers and placeholders that arrive in a translation.

Only what the reference has too is counted: a person may write 5 as five, or Köln as Cologne.
A number is compared by its digits, since each language has its own separators.
"""

from collections import Counter
from collections.abc import Sequence

import regex

from kerasnmt.text import spans

KINDS = ("names", "numbers", "placeholders")
# Letters that have a case, so that a name ends where Chinese begins.
_WORD = regex.compile(r"[\p{Lu}\p{Ll}\p{Lt}][\p{Lu}\p{Ll}\p{Lt}\p{M}]+")
_NUMBER = regex.compile(r"[−+\-]?\p{Sc}?\s?\d.*")
_SEPARATOR = regex.compile(r"(?<=\d)[.,'’\s](?=\d)")
_NAME_WITH_DIGIT = regex.compile(r"\p{L}+\d[\w.\-]*")


def arrived(pairs: Sequence[tuple[str, str]], hypotheses: Sequence[str]) -> dict[str, float]:
    """For each kind that the pairs have, the percentage that arrived and how many there are.

    A name is a word with a capital that no pair has in lower case, as one would "In" or "Park".
    """
    common = {word for pair in pairs for word in _WORD.findall(" ".join(pair)) if word.islower()}
    due: Counter[str] = Counter()
    came: Counter[str] = Counter()
    for (source, reference), hypothesis in zip(pairs, hypotheses, strict=True):
        expected = _items(source, common) & _items(reference, common)
        due.update(kind for kind, _ in expected.elements())
        came.update(kind for kind, _ in (expected & _items(hypothesis, common)).elements())
    found: dict[str, float] = {}
    for kind in filter(due.get, KINDS):
        found |= {f"{kind}_arrived": 100 * came[kind] / due[kind], kind: due[kind]}
    return found


def _items(text: str, common: set[str]) -> Counter[tuple[str, str]]:
    protected = spans.find(spans.compiled(), text)
    words = _WORD.findall(spans.mask(text, protected, " " * len(protected)))
    names = (("names", word) for word in words if word.lower() not in common)
    return Counter([*names, *(_item(span.text) for span in protected)])


def _item(span: str) -> tuple[str, str]:
    if _NAME_WITH_DIGIT.fullmatch(span):
        return "names", span
    if _NUMBER.fullmatch(span):
        return "numbers", _SEPARATOR.sub("", span)
    return "placeholders", span
