"""Search and scoring over the ids of sentences, for one `Seq2Seq` or several together."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import NEVER, Scan, Tensor
from kerasnmt.search import shortlist
from kerasnmt.search.beam import BeamSearch, Hypotheses
from kerasnmt.search.confidence import Features, features_of
from kerasnmt.search.coverage import can_count, coverage, missing, owing, shares
from kerasnmt.search.decoding import Decoding, continuing, ensemble, ids_of
from kerasnmt.search.likeliest import flat
from kerasnmt.search.links import posterior
from kerasnmt.search.placeholders import guided
from kerasnmt.search.repeats import without_bare_spaces, without_repeats
from kerasnmt.search.scoring import length_divisor
from kerasnmt.search.shortlist import Shortlist
from kerasnmt.search.source_words import SourceWords, source_words, spelled_out
from kerasnmt.vocabulary.vocabulary import BEGIN, END, PAD, Vocabulary

_SPARE_STEPS = 8
_LOOKAHEAD = 2  # steps; a longer wait for a better hypothesis gains no BLEU


class Found(NamedTuple):
    """All but the first are of the best hypothesis, and None unless alignments were asked for."""

    hypotheses: Hypotheses
    links: Tensor = None  # as the alignments: the posterior, or attention if the config says so
    features: Features | None = None
    missing: Tensor = None  # [batch, positions]: 1 in each word that nothing translated


def find(
    models: Sequence[keras.Model],
    source_ids: Tensor,
    beam: int,
    scan: Scan | None = None,
    *,
    prefixes: Tensor | None = None,
    placeholders: bool = True,
    positions: Any = None,
    **options: Any,
) -> Found:
    """Translate `[batch, positions]`. The other options are those of `beam_search`."""
    vocabulary, config = models[0].vocabulary, models[0].config
    words = source_words(vocabulary, source_ids)
    # A prefix may hold any piece.
    listed = _shortlist(models[0], words) if prefixes is None else None
    decoding = _together(models, words, beam, scan, listed, placeholders)
    pieces = _lengths(source_ids)
    limits = ops.where(pieces > 0, _step_limit(vocabulary, pieces), 1)
    steps, longest = _step_limit(vocabulary, ops.shape(source_ids)[1]), models[0].most_pieces
    if prefixes is not None:
        decoding = continuing(decoding, prefixes)
        limits, steps = limits + _lengths(prefixes), steps + ops.shape(prefixes)[1]
    steps = min(steps, longest) if isinstance(steps, int) else ops.minimum(steps, longest)
    account = coverage(vocabulary, words, listed) if can_count(vocabulary) else None
    if account and config.coverage_penalty:
        owed = shares(account, source_ids, config.coverage_penalty)
        decoding = owing(decoding, account, owed, beam)

    options |= {"lookahead": _LOOKAHEAD, "debts": decoding.debts}
    search = BeamSearch(BEGIN, END, beam, config.length_penalty, **options)
    limits = ops.minimum(limits, longest)
    found, log_probabilities = search(decoding.step, decoding.state, limits, steps, positions)
    ids = ids_of(ops.reshape(found.ids, (-1, beam * steps)), listed.ids if listed else None)
    ids = ops.reshape(ids, (-1, beam, steps))
    named, writer = _in_pieces(vocabulary, words, found, ids, limits)
    if positions is None:
        return Found(named)

    def for_pieces(values: Tensor) -> Tensor:
        """From a row for each step of the best, to one for each piece."""
        if writer is None:
            return values
        rows = ops.reshape(values, (-1, ops.shape(values)[2]))
        real = ops.cast(ops.not_equal(named.ids[:, 0], PAD), "float32")
        return backend.take_rows(rows, flat(writer[:, 0], steps)) * ops.expand_dims(real, 2)

    links, definite = found.alignments, 1.0
    if config.posterior_links and config.attends:
        evidence = decoding.evidence()
        links = posterior(links, evidence, found.ids[:, 0])
        definite = ops.max(evidence, axis=2)
    lost = debts = None
    if account:
        uncovered = account.uncovered(found.ids[:, 0])
        chances = ops.exp(log_probabilities)
        lost = missing(vocabulary, words, account.costs, uncovered, links, chances)
        debts = account.costs * uncovered
    links, log_probabilities = for_pieces(links), for_pieces(log_probabilities[:, :, None])
    best = named.ids[:, 0], found.scores[:, 0], log_probabilities[:, :, 0]
    features = features_of(vocabulary, words, *best, links, definite, debts)
    return Found(named._replace(alignments=for_pieces(found.alignments)), links, features, lost)


def _in_pieces(
    vocabulary: Vocabulary, words: SourceWords, found: Hypotheses, ids: Tensor, limits: Tensor
) -> tuple[Hypotheses, Tensor]:
    """With no slots. If there could be any, the step that wrote each piece comes too."""
    if not vocabulary.slot_ids:
        return found._replace(ids=ids), None
    ids, writer, lengths = spelled_out(vocabulary, words, ids)
    room = ops.expand_dims(limits, 1)  # its own, and not that of the batch's longest
    complete, lengths = ops.logical_and(found.complete, lengths <= room), ops.minimum(lengths, room)
    times = ops.arange(ops.shape(ids)[2], dtype="int32")
    ids *= ops.cast(times < ops.expand_dims(lengths, 2), "int32")
    return found._replace(ids=ids, lengths=lengths, complete=complete), writer


def force(
    models: Sequence[keras.Model], source_ids: Tensor, input_ids: Tensor, output_ids: Tensor
) -> tuple[Tensor, Tensor, Tensor]:
    """The score that search would give each target, its attention, and its posterior."""
    vocabulary, config = models[0].vocabulary, models[0].config
    words = source_words(vocabulary, source_ids)
    decoding = _together(models, words, 1, None, None, placeholders=True)
    size = vocabulary.target_size
    unlisted: Any = 0.0
    if listed := _shortlist(models[0], words):
        places = ops.reshape(flat(listed.ids, size), (-1, 1))
        marks = ops.reshape(ops.cast(listed.listed, "float32"), (-1,))
        marks = ops.scatter(places, marks, (ops.shape(source_ids)[0] * size,))
        unlisted = NEVER * (1 - ops.reshape(marks, (-1, size)))

    def step(state: Any, given: tuple[Tensor, Tensor]) -> tuple[Any, tuple[Tensor, Tensor]]:
        logits, state, alignment = decoding.step(given[0], state)
        wanted = backend.one_hot(given[1], size)  # it is a candidate, whether listed or not
        logits = ops.log_softmax(ops.cast(logits, "float32") + unlisted * (1 - wanted))
        return state, (ops.sum(logits * wanted, axis=1), ops.cast(alignment, "float32"))

    given = ops.transpose(input_ids), ops.transpose(output_ids)
    each, attention = (ops.swapaxes(x, 0, 1) for x in backend.scan(step, decoding.state, given))
    real = ops.cast(ops.not_equal(output_ids, PAD), "float32")
    score = ops.sum(each * real, axis=1) / length_divisor(
        ops.sum(real, axis=1), config.length_penalty
    )
    if can_count(vocabulary) and config.coverage_penalty:
        account = coverage(vocabulary, words, None)
        owed = shares(account, source_ids, config.coverage_penalty)
        score -= ops.sum(owed * account.uncovered(output_ids), axis=1)
    return score, attention, posterior(attention, decoding.evidence(), output_ids)


def _together(
    models: Sequence[keras.Model],
    words: SourceWords,
    beam: int,
    scan: Scan | None,
    listed: Shortlist | None,
    placeholders: bool,
) -> Decoding:
    options = {"scan": scan, "among": listed, "placeholders": placeholders}
    decoding = ensemble([one.decoding(words, beam, **options) for one in models])
    vocabulary = models[0].vocabulary
    config = models[0].config
    if vocabulary.profile.sentences and (config.repeat_penalty or vocabulary.slot_ids):
        every = ops.zeros_like(words.ids[:, :1]) + np.arange(vocabulary.target_size, dtype="int32")
        ids = listed.ids if listed else every
        decoding = without_repeats(decoding, vocabulary, config, words, ids)
        if vocabulary.slot_ids:  # a model that copies may find nothing else to write
            decoding = without_bare_spaces(decoding, vocabulary, words, ids)
    marks = vocabulary.placeholder_ids
    return guided(decoding, words.ids, marks) if marks and placeholders else decoding


def has_shortlist(model: keras.Model) -> bool:
    return model.config.shortlist and shortlist.is_worthwhile(model.vocabulary)


def _shortlist(model: keras.Model, words: SourceWords) -> Shortlist | None:
    if has_shortlist(model):
        return shortlist.shortlist(model.vocabulary, words, model.most_pieces)
    return None


def _lengths(ids: Tensor) -> Tensor:
    return ops.sum(ops.cast(ops.not_equal(ids, PAD), "int32"), axis=1)


def _step_limit(vocabulary: Vocabulary, source_pieces: Any) -> Any:
    eighths = math.ceil(8 * vocabulary.profile.length_ratio)
    return source_pieces * eighths // 8 + _SPARE_STEPS
