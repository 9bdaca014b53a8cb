"""Short texts that are cut from pairs, and sentences that are made for a dictionary's words."""

import random
from collections.abc import Callable, Iterator

from kerasnmt.text.spacing import is_unspaced
from kerasnmt.training.word_links import Link, Sides, WordAligner

_MOST_WORDS = 4
_INSIDE_WORDS = {"'", "’", "-"}
_VOWELS = "aeiouyàâäéèêîôöùûüh"  # articles change before them
_MOST_FRAMES = 20


def phrases(sides: Sides, links: list[Link], aligner: WordAligner) -> Iterator[Sides]:
    """Each run of a few source words, with the run that translates it in whatever order.

    No link leaves a phrase, and each word in it has one. A model that learns "red car" as
    "voiture" even now and then will lose words in all short texts.
    """
    source, target = sides
    is_whole = [_whole_runs(k, sides[k], {link[k] for link in links}, aligner) for k in (0, 1)]
    linked = sorted({i for i, _ in links})
    for at, first in enumerate(linked):
        for last in linked[at : at + _MOST_WORDS]:
            if last - first >= _MOST_WORDS or not is_whole[0](first, last):
                continue
            places = [j for i, j in links if first <= i <= last]
            low, high = min(places), max(places)
            is_closed = all(first <= i <= last for i, j in links if low <= j <= high)
            if is_closed and is_whole[1](low, high):
                yield source[first : last + 1], target[low : high + 1]


def _whole_runs(
    side: int, words: list[str], linked: set[int], aligner: WordAligner
) -> Callable[[int, int], bool]:
    """The test of whether the words from one place to another can stand alone."""
    lacks_a_link = [
        not (at in linked or word in _INSIDE_WORDS or aligner.is_optional(side, word))
        for at, word in enumerate(words)
    ]
    can_cut = [not _splits_a_word(words, cut) for cut in range(len(words) + 1)]
    # A neighbour without a link may belong to the run: "Thank you" is not "vous remercie".
    for at, word in enumerate(words):
        if lacks_a_link[at] and word.strip().isalpha():
            can_cut[at] = can_cut[at + 1] = False
    return lambda first, last: (
        can_cut[first] and can_cut[last + 1] and not any(lacks_a_link[first : last + 1])
    )


def _splits_a_word(words: list[str], cut: int) -> bool:
    """A phrase may start at the "eau" of "l'eau", but not at the "t" of "can't"."""
    if not 0 < cut < len(words):
        return False
    if cut > 1 and words[cut - 1] in _INSIDE_WORDS and not words[cut].startswith(" "):
        return not len(words[cut - 2].strip()) <= 2 < len(words[cut])
    return words[cut] in _INSIDE_WORDS


def is_entry(sides: Sides) -> bool:
    """Whether a pair is one of a dictionary."""
    sizes = sorted(map(len, sides))
    is_letters = all(word.strip().isalpha() for side in sides for word in side)
    return sizes[0] == 1 and sizes[1] <= _MOST_WORDS and is_letters


class Frames:
    """Sentences in which a word may be swapped for a dictionary's, on both sides.

    A word that a model has only seen alone is not used in sentences. Words that end alike tend to
    have one part of speech and one gender, so they take each other's place.
    """

    def __init__(self) -> None:
        self._by_ending: dict[tuple[object, ...], list[tuple[Sides, Link]]] = {}

    def add(self, sides: Sides, anchor: Link) -> None:
        for ending in _endings(*(side[at] for side, at in zip(sides, anchor, strict=True))):
            if len(frames := self._by_ending.setdefault(ending, [])) < _MOST_FRAMES:
                frames.append((sides, anchor))

    def filled(self, entry: Sides, rng: random.Random) -> tuple[str, str] | None:
        texts = ["".join(side).strip() for side in entry]
        frames = next(filter(None, map(self._by_ending.get, _endings(*texts))), None)
        if not frames:
            return None
        source, target = (
            "".join([*side[:at], " " * side[at].startswith(" "), text, *side[at + 1 :]])
            for side, at, text in zip(*rng.choice(frames), texts, strict=True)
        )
        return source, target


def _endings(*words: str) -> list[tuple[object, ...]]:
    """What words must share, the strictest first. A script without spaces has no endings."""
    spaced = [word.strip() for word in words if not is_unspaced([word])]
    starts = [(word[0].isupper(), word[0].lower() in _VOWELS) for word in spaced]
    return [(*starts, *(word[-size:] for word in spaced)) for size in (4, 3, 2, 1)]
