"""Sentence pairs: reading, cleaning and splitting."""

from kerasnmt.corpus.corpus import Corpus

__all__ = ["Corpus"]
