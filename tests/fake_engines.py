"""Engines that need no model, for testing what the host does around one."""

import dataclasses
import itertools
import re

import numpy as np

from kerasnmt.engines.protocol import Alignment, Candidate
from kerasnmt.info import Info, Status
from kerasnmt.text import spans

INFO = Info(
    source="de",
    target="en",
    beam=4,
    max_source_bytes=512,
    max_source_pieces=128,
    max_target_pieces=128,
    comfortable_bytes=160,
    split_sentences=True,
    lower_capitals=True,
    target_spaces=True,
    span_pattern=spans.PATTERN,
    placeholders=spans.PLACEHOLDERS,
)


def word_ends(text):
    return np.array([*itertools.accumulate(len(w.encode()) for w in re.findall(" ?[^ ]+", text))])


class Export:
    """Writes `rewrite(sentence)`, in pieces that are words, attending along the diagonal."""

    def __init__(self, rewrite=lambda sentence: sentence, **info):
        self.rewrite, self.calls = rewrite, []
        self.info = dataclasses.replace(INFO, **info)

    def translate(self, sentences):
        self.calls.append(list(sentences))
        return [self.hypothesis(sentence, self.rewrite(sentence)) for sentence in sentences]

    def hypothesis(self, source, target):
        source_ends, target_ends = word_ends(source), word_ends(target)
        weights = np.eye(len(target_ends), len(source_ends), dtype=np.float32)
        too_long = len(source_ends) > self.info.max_source_pieces
        status = Status.SOURCE_TOO_LONG if too_long else Status.COMPLETE
        score = -len(target.encode()) / 100
        return Candidate(target, score, status, Alignment(weights, source_ends, target_ends))


class Scorer(Export):
    """Its runners-up are the best text with each of `endings` added."""

    endings = ("", " a", " bb", " ccc")

    def n_best(self, sentences, n):
        return [
            [self.hypothesis(sentence, self.rewrite(sentence) + end) for end in self.endings[:n]]
            for sentence in sentences
        ]

    def score(self, pairs):
        self.calls.append(list(pairs))
        return [self.hypothesis(source, target) for source, target in pairs]


class Scripted:
    """Answers as a case of tests/vectors/host.json says."""

    def __init__(self, info, replies):
        self.info, self.replies, self.asked = info, replies, []

    def translate(self, sentences):
        self.asked += sentences
        return [self.hypothesis(**self.replies[sentence]) for sentence in sentences]

    def hypothesis(self, text, score, status, confidence=None, piece_confidences=None, **pieces):
        alignment = missing = None
        if "missing" in pieces:
            missing = np.array(pieces["missing"]) > 0
        if pieces:
            sources, targets = pieces["source_ends"], pieces["target_ends"]
            weights = np.zeros((len(targets), len(sources)))
            for row, column in enumerate(pieces.get("links", ())):
                weights[row, column] = 1
            alignment = Alignment(weights, np.array(sources), np.array(targets))
        return Candidate(
            text, score, Status(status), alignment, confidence, piece_confidences, missing
        )
