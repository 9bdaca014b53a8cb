"""Beam search over any next-step function. Greedy search is a beam of one."""

from kerasnmt.search.beam import Hypotheses, beam_search

__all__ = ["Hypotheses", "beam_search"]
