"""Words that no corpus has, from which a model learns to copy what it does not know."""

import random
from collections.abc import Iterable

from kerasnmt.text.spacing import is_unspaced

_VOWELS = "aaeeiioouy"
_CONSONANTS = "bbcddfgghjkkllmmnnppqrrssttvwxyzz"
_ACCENTED = "áàâãäåæçćčďéèêëęěğíîïıłńñňóôõöøőřśšşßťúùûüůűýźżž"
# Greek, Cyrillic, Hebrew, Arabic, Devanagari, Thai, kana, Chinese and Hangul letters.
_SCRIPTS = (
    (0x3B1, 0x3C9), (0x430, 0x44F), (0x5D0, 0x5EA), (0x627, 0x63A), (0x915, 0x928),
    (0xE01, 0xE2E), (0x3041, 0x3096), (0x30A1, 0x30F6), (0x4E00, 0x9FA5), (0x4E00, 0x9FA5),
    (0xAC00, 0xD7A3),
)  # fmt: skip


class MadeUpWords:
    """Names, brands, identifiers and words of other scripts, none of which a source has.

    Args:
        sources, targets: The corpus's words in each language.
    """

    def __init__(self, sources: Iterable[str], targets: Iterable[str]) -> None:
        read, written = ({word.lower() for word in side} for side in (sources, targets))
        self._known = read | written
        # A name in the source's own script, if the target lacks that, is to be transliterated.
        shared = set("".join(read)) & set("".join(written))
        self._patterns = sorted(
            word
            for word in self._known
            if len(word) > 3 and word[0] in shared and not is_unspaced([word])
        )
        self._foreign = [word for word in self._patterns if word not in read]
        letters = {ord(char) for word in self._known for char in word}
        self._scripts = [
            (low, high) for low, high in _SCRIPTS if not any(low <= c <= high for c in letters)
        ]

    def name(self, rng: random.Random) -> str:
        """One to three words."""
        kind = rng.random()
        if kind < 0.06 and self._scripts:
            low, high = rng.choice(self._scripts)
            word = "".join(chr(rng.randint(low, high)) for _ in range(rng.randint(1, 6)))
            return word.title() if rng.random() < 0.5 else word
        if kind < 0.11:
            first, *rest = (self._word(rng) for _ in range(rng.randint(2, 3)))
            camel = first + "".join(map(str.title, rest))
            return rng.choice((camel, camel[0].upper() + camel[1:], "_".join([first, *rest])))
        if kind < 0.15:
            return self._word(rng)[: rng.randint(3, 7)].upper()
        if 0.86 < kind <= 0.9:
            return rng.choice("DLMNO") + rng.choice("'’") + self._word(rng).title()
        if kind > 0.9 and self._foreign:  # Many names are plain words of another language.
            return rng.choice(self._foreign).title()
        words = [self._word(rng) for _ in range(rng.choice((1, 1, 1, 1, 1, 2, 2, 2, 3)))]
        return rng.choice(" " * 3 + "-").join(words if kind < 0.23 else map(str.title, words))

    def _word(self, rng: random.Random) -> str:
        """Short ones matter most: they are the likeliest to look like a known word."""
        while True:
            count = rng.choice((1, 1, 2, 2, 2, 2, 3, 3, 4))
            word = "".join(self._syllable(rng, at, count) for at in range(count))
            if len(word) > 2 and word not in self._known:
                return word

    def _syllable(self, rng: random.Random, at: int, count: int) -> str:
        """Real names hold scraps of ordinary words, and these must not be translated."""
        if self._patterns and rng.random() < 0.5:
            word, size = rng.choice(self._patterns), rng.randint(2, 5)
            if at == 0 or at == count - 1:
                return word[-size:] if at else word[:size]
            return word[rng.randrange(len(word) - 2) :][:size]
        onset = rng.choice(_CONSONANTS) * (rng.random() < 0.85)
        vowel = rng.choice(_ACCENTED if rng.random() < 0.06 else _VOWELS)
        # A doubled letter is where a copy most easily loses its place.
        vowel *= rng.choices((1, 2), (15, 1))[0]
        return onset + vowel + rng.choice(_CONSONANTS) * rng.choices((0, 1, 2), (6, 3, 1))[0]
