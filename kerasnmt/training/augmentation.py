"""Variations on the training pairs, for the input that users give and corpora lack."""

import itertools
import math
import random
from collections import Counter

from kerasnmt.text.spacing import is_unspaced
from kerasnmt.training.encoded import EncodedCorpus, Pair
from kerasnmt.training.lexicon import best_translations, mutual_translations
from kerasnmt.training.made_up import MadeUpWords
from kerasnmt.vocabulary.copying import Words
from kerasnmt.vocabulary.vocabulary import Vocabulary

# Shares of the pairs, in each epoch.
_LOWER_CASE = 0.15
_NO_FULL_STOP = 0.15
_SPANS = 0.10
_SINGLE_WORDS = 0.10
_PHRASES = 0.20
_NAMES = 0.15

_DIGITS = 0.25  # of the spans: a host of the bare file has no placeholders
_LEXICON_TOKENS = 500_000
_PHRASE_WORDS = 4
_FUNCTION_WORD = 0.01  # of the pairs hold one, at the least
_CONTENT_WORD = 0.015  # of its uses end a clause, at the least
_JOINTS = {"'", "’", "-"}  # "I can" is no phrase of "I can't"
_FULL_STOPS = {".", "。", "।", "۔", "։", "።"}


class Augmenter:
    """Teaches a model of sentences to take lower case, phrases, single words, spans and names."""

    def __init__(self, corpus: EncodedCorpus, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._words = Words(vocabulary)
        texts = [surface.decode(errors="replace") for surface in vocabulary.surfaces]
        self._is_stop = [text.strip() in _FULL_STOPS for text in texts]
        stride = max(1, round(corpus.tokens / _LEXICON_TOKENS))
        texts_of = self._words.texts
        pairs = [[*map(texts_of, corpus[index])] for index in range(0, len(corpus), stride)]
        sample = [(_word_set(source), _word_set(target)) for source, target in pairs]
        self._closing = [
            Counter(w for pair in pairs for w in _closing(pair[side])) for side in (0, 1)
        ]
        self._best = best = best_translations(sample)
        self._lexicon = mutual_translations(*best)
        self._counts = [Counter(word for pair in sample for word in pair[side]) for side in (0, 1)]
        self._often = _FUNCTION_WORD * len(sample)
        self._entries = [self._encode(*entry) for entry in best[0].items()]
        self._entry_weights = [math.sqrt(self._counts[0][word]) for word in best[0]]
        self._made_up = MadeUpWords(*self._counts)

    def __call__(self, pairs: list[Pair], rng: random.Random) -> list[Pair]:
        count = round(_SINGLE_WORDS * len(pairs))
        words = rng.choices(self._entries, self._entry_weights, k=count) if self._entries else []
        phrases = [self._phrase(*pair, rng) for pair in pairs if rng.random() < _PHRASES]
        return [self._vary(pair, rng) for pair in pairs + words + phrases if pair]

    def _vary(self, pair: Pair, rng: random.Random) -> Pair:
        vocabulary = self._vocabulary
        source, target = pair
        if vocabulary.placeholders and rng.random() < _SPANS:
            source, target = self._add_spans(source, target, rng)
        if vocabulary.slot_ids and rng.random() < _NAMES:
            source, target = self._add_names(source, target, rng)
        elif rng.random() < _LOWER_CASE:
            source = vocabulary.encode_source(vocabulary.decode(source).lower())
        if rng.random() < _NO_FULL_STOP and len(source) > 1 and self._is_stop[source[-1]]:
            source = source[:-1]
            target = target[:-1] if len(target) > 1 and self._is_stop[target[-1]] else target

        # Renumbering gives the last placeholder as much practice as the first.
        marks = vocabulary.placeholder_ids
        if min(source) in marks:
            renamed = dict(zip(marks, rng.sample(marks, len(marks)), strict=True))
            source, target = ([renamed.get(id_, id_) for id_ in side] for side in (source, target))
        return source, self._words.as_copied(source, target)

    def _add_names(self, source_ids: list[int], target_ids: list[int], rng: random.Random) -> Pair:
        """Put the same made-up name on both sides, at a word and at its translation."""
        sides = self._words.texts(source_ids), self._words.texts(target_ids)
        anchors = self._anchors(*sides)
        weights = [
            1 if all(map(self._is_content, (0, 1), (sides[0][i], sides[1][j]))) else 0.02
            for i, j in anchors
        ]
        chosen = rng.choices(anchors, weights, k=rng.choice((1, 1, 2))) if anchors else []
        for anchor in sorted(set(chosen), reverse=True):
            name, form = self._made_up.name(rng), rng.random()
            before = [
                side[at - 1].strip() if at else "" for side, at in zip(sides, anchor, strict=True)
            ]
            articles = all(
                counts[word] >= self._often
                for counts, word in zip(self._counts, before, strict=True)
            )
            for side, at in zip(sides, anchor, strict=True):
                # Chinese sources have names with a space before them and without.
                tight = side is sides[0] and is_unspaced([side[at]]) and rng.random() < 0.7
                side[at] = side[at] * (form < 0.15) + " " * (not tight) + name
                if form > 0.35 and articles:
                    side[at - 1] = ""
        return self._encode(*map("".join, sides))

    def _add_spans(self, source_ids: list[int], target_ids: list[int], rng: random.Random) -> Pair:
        """Put the same span on both sides, at a word and at its translation."""
        source, target = sides = self._words.texts(source_ids), self._words.texts(target_ids)
        anchors = self._anchors(source, target)
        free = [
            mark for mark in self._vocabulary.placeholders if mark not in map(str.strip, source)
        ]
        count = min(rng.choice((1, 1, 2, 2, 3, 4)), len(anchors), len(free) // 2)
        for anchor in rng.sample(anchors, count):
            span, closing = free.pop(), free.pop()
            forms = ["{span}", "{span}", "{span}{gap}{word}", "{word}{gap}{span}"]
            if rng.random() < _DIGITS:
                span = str(rng.randrange(10 ** rng.randint(1, 6)))
            else:
                forms.append("{span}{word}{closing}")
            form = rng.choice(forms)
            for side, position in zip(sides, anchor, strict=True):
                word = side[position].strip()
                gap = "" if is_unspaced([word]) else " "
                changed = form.format(span=span, closing=closing, word=word, gap=gap)
                side[position] = side[position].replace(word, changed)
        if free and rng.random() < 0.15:  # an emoji, a link or a tag, at one end
            position = rng.choice((0, len(source) + len(target)))
            for side in sides:
                side.insert(position, f" {free[-1]} ")
        return self._encode(*map("".join, sides))

    def _phrase(
        self, source_ids: list[int], target_ids: list[int], rng: random.Random
    ) -> Pair | None:
        """A few words that end at an anchor and start after one, on both sides alike.

        A model that has only seen whole sentences fills a short one up by repeating itself.
        """
        source, target = self._words.texts(source_ids), self._words.texts(target_ids)
        anchors = self._anchors(source, target)
        found = []
        for (i, j), (last_i, _) in itertools.combinations([(-1, -1), *anchors], 2):
            size = last_i - i
            if size > _PHRASE_WORDS or _JOINTS.intersection(source[last_i + 1 : last_i + 2]):
                continue
            last_j = max(b for a, b in anchors if i < a <= last_i)
            if abs(last_j - j - size) > size // 2:
                continue
            sides = source[i + 1 : last_i + 1], target[j + 1 : last_j + 1]
            closed = all((i < a <= last_i) == (j < b <= last_j) for a, b in anchors)
            if closed and self._is_whole(*sides):
                found.append(sides)
        if not found:
            return None
        weights = [len(words) ** 2 for words, _ in found]  # single words would crowd the rest out
        return self._encode(*map("".join, rng.choices(found, weights)[0]))

    def _is_whole(self, *phrases: list[str]) -> bool:
        """Whether each word but articles and the like has its translation on the other side.

        Anchors alone would cut "Thank you" and "Je vous remercie" after "vous".
        """
        sides = [[word.strip() for word in phrase] for phrase in phrases]
        return all(
            word.isalpha()
            and (
                self._best[side].get(word) in sides[1 - side]
                or word in map(self._best[1 - side].get, sides[1 - side])
                or (self._counts[side][word] >= self._often and not self._is_content(side, word))
            )
            for side in (0, 1)
            for word in sides[side]
        )

    def _anchors(self, *sides: list[str]) -> list[tuple[int, int]]:
        """The places of each word and its translation, where both occur just once."""
        source, target = ([word.strip() for word in side] for side in sides)
        return [
            (position, target.index(self._lexicon[word]))
            for position, word in enumerate(source)
            if source.count(word) == 1 and target.count(self._lexicon.get(word, "\0")) == 1
        ]

    def _is_content(self, side: int, word: str) -> bool:
        """Articles and prepositions hardly ever end a clause."""
        word = word.strip()
        return self._closing[side][word] > _CONTENT_WORD * self._counts[side][word]

    def _encode(self, source: str, target: str) -> Pair:
        return self._vocabulary.encode_source(source), self._vocabulary.encode(target)


def _word_set(words: list[str]) -> set[str]:
    return {word for word in map(str.strip, words) if word.isalpha()}


def _closing(words: list[str]) -> list[str]:
    """The words that no other word follows."""
    pairs = itertools.pairwise([*map(str.strip, words), ""])
    return [word for word, following in pairs if not following.isalpha()]
