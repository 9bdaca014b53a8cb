"""Variations on the training pairs, for the input that users give and corpora lack."""

import random
from collections.abc import Iterator

from kerasnmt.text import spans
from kerasnmt.text.spacing import is_unspaced
from kerasnmt.training.encoded import EncodedCorpus, Pair
from kerasnmt.training.made_up import MadeUpWords
from kerasnmt.training.numbers import number_pairs
from kerasnmt.training.phrases import Frames, is_entry, phrases
from kerasnmt.training.word_links import Sides, WordAligner
from kerasnmt.vocabulary.copying import Words
from kerasnmt.vocabulary.vocabulary import Vocabulary

# Shares of the pairs, in each epoch.
_LOWER_CASE = 0.15
_NO_FULL_STOP = 0.15
_SPANS = 0.10
_NAMES = 0.15
_PHRASES = 0.30
_JOINED = 0.12
_NUMBERS = 0.03

_SINGLE_WORDS = 0.4  # of the pairs that are cut into phrases
_DIGITS = 0.25  # of the spans: a host of the bare file has no placeholders
_COUNTED_TOKENS = 2_000_000
_NUMBER_EPOCHS, _MOST_NUMBER_PAIRS = 5, 40_000
_MOST_JOINED_PIECES = 46
_FRAME_WORDS = range(4, 20)
_FULL_STOPS = {".", "。", "।", "۔", "։", "።"}
_COMMAS = {".": ",", "。": "，"}


class Augmenter:
    """Teaches a model to take lower case, phrases, run-on sentences, spans, names and numbers."""

    def __init__(self, corpus: EncodedCorpus, vocabulary: Vocabulary) -> None:
        self._vocabulary = vocabulary
        self._words = Words(vocabulary)
        texts = [surface.decode(errors="replace") for surface in vocabulary.surfaces]
        self._is_stop = [text.strip() in _FULL_STOPS for text in texts]
        stride = max(1, round(corpus.tokens / _COUNTED_TOKENS))
        sample = [self._sides(corpus[index]) for index in range(0, len(corpus), stride)]
        self._aligner = WordAligner(sample)
        self._made_up = MadeUpWords(*self._aligner.counts)
        self._numbers = self._number_pairs(sample, len(corpus))

    def __call__(self, pairs: list[Pair], rng: random.Random) -> list[Pair]:
        added = [self._encode(*pair) for pair in self._phrases(pairs, rng)]
        added += rng.sample(self._numbers, min(len(self._numbers), int(_NUMBERS * len(pairs))))
        return [self._vary(pair, rng) for pair in [*self._joined(pairs, rng), *added]]

    def _vary(self, pair: Pair, rng: random.Random) -> Pair:
        vocabulary = self._vocabulary
        source, target = pair
        if vocabulary.placeholders and rng.random() < _SPANS:
            source, target = self._add_spans(self._sides((source, target)), rng)
        if vocabulary.slot_ids and rng.random() < _NAMES:
            source, target = self._add_names(self._sides((source, target)), rng)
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
        return source, target

    def _phrases(self, pairs: list[Pair], rng: random.Random) -> Iterator[tuple[str, str]]:
        """A model that has only seen sentences fills a short text up, or cuts it to one word."""
        aligner, frames = self._aligner, Frames()
        for sides in (self._sides(pair) for pair in pairs if rng.random() < _PHRASES):
            links = aligner(sides)
            for i, j in links.anchors if len(sides[0]) in _FRAME_WORDS else ():
                word = sides[0][i]
                if i and j and aligner.is_content(0, word) and not aligner.is_frequent(0, word):
                    frames.add(sides, (i, j))
            found = list(phrases(sides, links.all, aligner))
            several = [one for one in found if len(one[0]) > 1]
            single = [([sides[0][i]], [sides[1][j]]) for i, j in links.anchors]
            single = [one for one in single if one in found] * (rng.random() < _SINGLE_WORDS)
            for kind in filter(None, (several, single)):
                source, target = rng.choices(kind, [self._interest(one[0]) for one in kind])[0]
                yield "".join(source), "".join(target)
        short = (self._sides(pair) for pair in pairs if not self._is_stop[pair[0][-1]])
        yield from filter(None, (frames.filled(sides, rng) for sides in short if is_entry(sides)))

    def _interest(self, words: list[str]) -> float:
        """An app's strings are made of content words."""
        return (0.2 + sum(self._aligner.is_content(0, word) for word in words) / len(words)) ** 2

    def _joined(self, pairs: list[Pair], rng: random.Random) -> Iterator[Pair]:
        """The pairs, some of them two in one. Else a model ends at the first stop that it reads."""
        waiting: Pair | None = None
        for pair in pairs:
            is_sentence = all(len(side) > 1 and self._is_stop[side[-1]] for side in pair)
            if not is_sentence or rng.random() >= _JOINED:
                yield pair
            elif not waiting:
                waiting = pair
            elif self._can_join(waiting, pair):
                form = rng.random()
                yield self._encode(*(self._run_on(k, waiting[k], pair[k], form) for k in (0, 1)))
                waiting = None
            else:
                yield from (waiting, pair)
                waiting = None
        yield from filter(None, [waiting])

    def _can_join(self, first: Pair, second: Pair) -> bool:
        shared = set(first[0]).intersection(second[0], self._vocabulary.placeholder_ids)
        sizes = (len(one) + len(other) for one, other in zip(first, second, strict=True))
        return not shared and max(sizes) <= _MOST_JOINED_PIECES

    def _run_on(self, side: int, first_ids: list[int], second_ids: list[int], form: float) -> str:
        """With the stop, or with a comma, for which a Chinese source may have a space."""
        first, second = map(self._vocabulary.decode, (first_ids, second_ids))
        gap = "" if is_unspaced([first]) else " "
        if form < 0.4:
            return first + gap + second
        comma = " " if form > 0.8 and not gap and not side else _COMMAS.get(first[-1], ",")
        word = self._words.texts(second_ids)[0].strip()
        if self._aligner.is_lower_case(side, word):
            second = second[0].lower() + second[1:]
        return first[:-1] + comma + gap + second

    def _add_names(self, sides: Sides, rng: random.Random) -> Pair:
        """Put the same made-up name on both sides, at a word and at its translation."""
        aligner = self._aligner
        anchors = aligner(sides).anchors
        weights = [
            1 if all(map(aligner.is_content, (0, 1), (sides[0][i], sides[1][j]))) else 0.02
            for i, j in anchors
        ]
        chosen = rng.choices(anchors, weights, k=rng.choice((1, 1, 2))) if anchors else []
        for anchor in sorted(set(chosen), reverse=True):
            name, form = self._made_up.name(rng), rng.random()
            before = [side[at - 1] if at else "" for side, at in zip(sides, anchor, strict=True)]
            articles = all(map(aligner.is_frequent, (0, 1), before))
            for side, at in zip(sides, anchor, strict=True):
                # Chinese sources have names with a space before them and without.
                tight = side is sides[0] and is_unspaced([side[at]]) and rng.random() < 0.7
                side[at] = side[at] * (form < 0.15) + " " * (not tight) + name
                if form > 0.35 and articles:
                    side[at - 1] = ""
        return self._encode(*map("".join, sides))

    def _add_spans(self, sides: Sides, rng: random.Random) -> Pair:
        """Put the same span on both sides, at a word and at its translation."""
        source, target = sides
        anchors = self._aligner(sides).anchors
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

    def _number_pairs(self, sample: list[Sides], pairs: int) -> list[Pair]:
        profile, marks = self._vocabulary.profile, set(self._vocabulary.placeholders)
        texts = [("".join(source).strip(), "".join(target).strip()) for source, target in sample]
        texts = [pair for pair in texts if marks.isdisjoint(pair[0])]
        count = min(_MOST_NUMBER_PAIRS, int(_NUMBER_EPOCHS * _NUMBERS * pairs))
        languages = profile.source, profile.target
        made = number_pairs(texts, *languages, count, random.Random(0), profile.protect_spans)
        if profile.protect_spans:
            made = [spans.protect_pair(*pair, profile.span_patterns) for pair in made]
        return [self._encode(*pair) for pair in made]

    def _sides(self, pair: Pair) -> Sides:
        return self._words.texts(pair[0]), self._words.texts(pair[1])

    def _encode(self, source: str, target: str) -> Pair:
        return self._vocabulary.encode_source(source), self._vocabulary.encode(target)
