"""Fitting a model's confidence to how well it translates pairs that it has not learned from."""

import itertools
import random
import re

import numpy as np
import sacrebleu

from kerasnmt.corpus import Corpus
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.engines.protocol import Candidate
from kerasnmt.model import Seq2Seq
from kerasnmt.search.confidence import Calibration
from kerasnmt.search.coverage import can_count
from kerasnmt.text import spans
from kerasnmt.text.spacing import WORD

LEAST_PAIRS = 100
_MOST_PAIRS = 1000
_WORTHLESS = 0.1  # texts of each worthless kind, for each pair
_LONG_WORD = re.compile(r"\w{6,}")
_DOUBTFUL_SENTENCES = 0.03  # of text like the corpus
_MARKED_SENTENCES = 0.05  # of such text have a doubtful piece, besides those with a made-up word
_MADE_UP = -20.0  # the weight of being in a made-up word, which is always doubtful
_DOUBTFUL_PIECE = (0.01, 0.5)  # the limits of the threshold
# Each weight is drawn towards this one, which a feature keeps if the pairs never show it.
_PRIOR, _PULL = -1.0, 0.1


def calibrate(model: Seq2Seq, corpus: Corpus) -> None:
    """Set `model.calibration`."""
    profile = model.vocabulary.profile
    chosen = random.Random(0).sample(range(len(corpus)), min(len(corpus), _MOST_PAIRS))
    pairs = [corpus[index] for index in chosen]
    if profile.protect_spans:
        pairs = [spans.protect_pair(*pair, profile.span_patterns) for pair in pairs]
    pairs = [pair for pair in pairs if all(side.strip() for side in pair)]
    if len(pairs) < LEAST_PAIRS:
        return
    sources, references = zip(*pairs, *((text, "") for text in _worthless(pairs)), strict=True)
    found, features = zip(*KerasEngine(model).features(sources), strict=True)

    chrf = sacrebleu.CHRF()
    worth = [
        chrf.sentence_score(one.text, [reference]).score / 100
        for one, reference in zip(found, references, strict=True)
    ]
    rows = np.array([one.sentence for one in features])
    sentence = _regress(rows, np.array(worth))
    right = [
        _in_reference(one, reference, profile.target_spaces and profile.sentences)
        for one, reference in zip(found, references, strict=True)
    ]
    pieces = _regress(np.concatenate([one.pieces for one in features]), np.concatenate(right))
    usual = np.quantile(_predict(rows[: len(pairs)], sentence), _DOUBTFUL_SENTENCES)
    least = [_predict(one.pieces, pieces).min(initial=1) for one in features[: len(pairs)]]
    if can_count(model.vocabulary):  # the last feature is then being in a made-up word
        pieces[-2] = _MADE_UP
        least = [x for x, one in zip(least, features, strict=False) if not one.pieces[:, -1].any()]
    marked = np.quantile(least or [0], _MARKED_SENTENCES).clip(*_DOUBTFUL_PIECE)
    thresholds = (round(float(threshold), 4) for threshold in (usual, marked))
    model.calibration = Calibration(sentence.tolist(), pieces.tolist(), *thresholds)


def _worthless(pairs: list[tuple[str, str]]) -> list[str]:
    """Texts in the wrong language, and sources whose long words mean nothing."""
    count, rng = round(_WORTHLESS * len(pairs)), random.Random(0)
    wrong = [target for source, target in pairs if source != target][:count]
    sentences = [source for source, _ in pairs if " " in source]
    words = _LONG_WORD.findall(" ".join(sentences))

    def spliced(word: re.Match[str]) -> str:
        return word[0][:3] + rng.choice(words)[2:]

    return wrong + [_LONG_WORD.sub(spliced, source) for source in sentences[:count] if words]


def _in_reference(found: Candidate, reference: str, by_word: bool) -> np.ndarray:
    """For each piece, whether the reference has its word; without spaces, the piece itself."""
    assert found.alignment is not None
    text, wanted = found.text.encode(), reference.lower()
    words, right = set(WORD.findall(wanted)), []
    for start, end in itertools.pairwise([0, *found.alignment.target_ends.tolist()]):
        if by_word:
            start, end = text.rfind(b" ", 0, end) + 1, (text + b" ").find(b" ", end)
        written = text[start:end].decode(errors="ignore").lower().strip()
        right.append(words.issuperset(WORD.findall(written)) if by_word else written in wanted)
    return np.array(right, float)


def _regress(features: np.ndarray, outcomes: np.ndarray) -> np.ndarray:
    """Logistic regression by Newton's method. More of a feature may never raise the result."""
    rows = np.column_stack([features, np.ones(len(features))])
    free = np.ones(rows.shape[1], bool)
    while True:
        weights = np.zeros(rows.shape[1])
        for _ in range(25):
            predicted = _predict(features, weights)
            slope = rows.T @ (predicted - outcomes) + _PULL * (weights - _PRIOR)
            curve = (rows.T * predicted * (1 - predicted)) @ rows + _PULL * np.eye(len(weights))
            weights[free] -= np.linalg.solve(curve[free][:, free], slope[free]).clip(-1, 1)
        if weights[:-1].max() <= 0:
            return weights
        free[weights[:-1].argmax()] = False


def _predict(features: np.ndarray, weights: np.ndarray) -> np.ndarray:
    return 0.5 + 0.5 * np.tanh((features @ weights[:-1] + weights[-1]) / 2)
