"""One translation for each word of a dictionary, chosen by what sentence pairs show."""

import difflib
import math
import re
from collections import Counter, defaultdict
from collections.abc import Container, Iterable

Pair = tuple[str, str]

_WORD = re.compile(r"[^\W\d_]+(?:-[^\W\d_]+)*")
_TERM = re.compile(r"[^\W\d_]+(?:[-' ][^\W\d_]+){0,3}")
_EXPLANATION = re.compile(
    r"\b(variant|abbr|classifier|surname|used|see|also|sb|sth|one's|oneself|etc|particle|prefix"
    r"|suffix|radical|county|district|township|prefecture|name|kind|type|old|archaic) (of|for|in)\b"
    r"|\b(sb|sth|one's|oneself|etc|surname \w+|\w+ (county|district|township))\b|^(see|also) \w",
    re.IGNORECASE,
)
_FUNCTION_WORDS = re.compile(
    r"\b(an?|the|to|of|in|on|at|for|with|by|from|and|or|not?|be|is|are|it|as|that|this|so|very"
    r"|i|you|s?he|we|they|my|your|do|have|get|make|all|one)\b"
)


def words(text: str) -> list[str]:
    return _WORD.findall(text.lower())


def phrases(text: str) -> set[str]:
    """Runs of up to three words, each cut short so that its inflections meet."""
    stems = [_stem(word) for word in words(text)]
    return {" ".join(stems[i : i + n]) for n in (1, 2, 3) for i in range(len(stems) - n + 1)}


def _stem(word: str) -> str:
    return re.sub(r"(?<=...)(ing|ed|er|ir|ée?s?|es|ez|e|s|x)$", "", word)


def _key(term: str) -> str:
    return " ".join(map(_stem, words(term)))


def chinese_words(text: str, known: Container[str]) -> list[str]:
    """The longest known word at each place."""
    found, start = [], 0
    while start < len(text):
        size = next((n for n in (6, 5, 4, 3, 2) if text[start : start + n] in known), 1)
        found.append(text[start : start + size])
        start += size
    return found


def plain_sense(sense: str) -> str:
    """A sense as a translation, or "" if it only explains."""
    sense = re.sub(r"\s*[(\[].*?[)\]]", "", sense).strip()
    sense = re.sub(r"^([A-Z][^,]*?)( municipality| [pP]rovince)? ?,.*", r"\1", sense)
    sense = re.sub(r"^to (be )?", "", sense)
    return sense if _TERM.fullmatch(sense) and not _EXPLANATION.search(sense) else ""


def is_term(english: str) -> bool:
    """A word, a name or a compound, as against a phrase that must be translated word by word."""
    parts = english.split()
    return len(parts) == 1 or (len(parts) <= 3 and not _FUNCTION_WORDS.search(english.lower()))


def agreement(
    entries: Iterable[Pair], sentences: Iterable[tuple[set[str], set[str]]]
) -> dict[Pair, float]:
    """Dice's coefficient of each entry's two sides, over the sentence pairs' sets of terms."""
    keys = {entry: (_key(entry[0]), _key(entry[1])) for entry in entries}
    senses: dict[str, set[str]] = defaultdict(set)
    for left, right in keys.values():
        senses[left].add(right)
    wanted = set().union(*senses.values())
    lefts, rights, both = Counter[str](), Counter[str](), Counter[Pair]()
    for source, target in sentences:
        source, target = source & senses.keys(), target & wanted
        lefts.update(source)
        rights.update(target)
        both.update((left, right) for left in source for right in senses[left] & target)
    return {
        entry: 2 * both[left, right] / (lefts[left] + rights[right] + 2)
        for entry, (left, right) in keys.items()
    }


def best_senses(scores: dict[Pair, float]) -> dict[str, str]:
    return dict(sorted(scores, key=scores.__getitem__))


def prior(entry: Pair, count: int) -> float:
    """What decides where sentences are silent: a common word, and one that is spelled alike."""
    likeness = difflib.SequenceMatcher(None, entry[0].lower(), entry[1].lower()).ratio()
    return 0.01 * math.log1p(count) + 0.15 * likeness**2
