"""First weights from the corpus's counts, which save a short run from learning what they show.

Pieces that have the same neighbours, or translate the same piece, start near each other. A source
piece starts near its translations, and the readout passes the context on. So the untrained model
already writes a translation of whichever piece it attends to, and has only to learn where to look.
"""

import numpy as np
from keras import ops

from kerasnmt.layers.readout import NormalizedReadout
from kerasnmt.model import Seq2Seq
from kerasnmt.training.encoded import EncodedCorpus
from kerasnmt.vocabulary.piece_lexicon import PieceLexicon
from kerasnmt.vocabulary.vocabulary import PAD

_MOST_TOKENS = 3_000_000  # on each side
_NEIGHBOURS = 512  # only the commonest pieces count as one
_PRIOR = 5  # sightings, which damp what a rare piece's few would show
_ROW_LENGTH = 0.6
_TINY = 1e-6


def give_head_start(model: Seq2Seq, corpus: EncodedCorpus, seed: int) -> None:
    """Set the tables and the readout of an untrained model whose config `takes_head_start`."""
    vocabulary, tables, rng = model.vocabulary, model.embeddings, np.random.default_rng(seed)
    assert vocabulary.lexicon is not None and isinstance(model.readout, NormalizedReadout)
    pairs = (corpus[at] for at in range(0, len(corpus), 1 + corpus.tokens // _MOST_TOKENS))
    text = np.fromiter((id_ for s, t in pairs for id_ in (*s, PAD, *t, PAD)), "int32")
    text = np.take(vocabulary.embedding_rows, text)

    shared, width = tables.target_table.shape
    size = shared + tables.source_table.shape[0]
    counts = np.bincount(text, minlength=size)
    own = _unit(rng.standard_normal((size, width)))
    by_sources = _mean_of_sources(own, vocabulary.lexicon, counts)
    rows = _unit(0.5 * own + 0.7 * by_sources + 0.8 * _by_neighbours(text, counts, width, rng))
    translations = _sum_of_translations(rows, vocabulary.lexicon)
    rows[: len(translations)] = _unit(0.7 * rows[: len(translations)] + translations)
    tables.target_table.assign(_ROW_LENGTH * rows[:shared])
    tables.source_table.assign(_ROW_LENGTH * rows[shared:])

    # The readout reads the state, the context and the last piece, in that order.
    kernel = ops.convert_to_numpy(model.readout.kernel.value)
    passing = np.eye(len(kernel), width, -model.config.decoder_units)
    model.readout.kernel.assign(kernel / 2 + passing)


def _by_neighbours(
    text: np.ndarray, counts: np.ndarray, width: int, rng: np.random.Generator
) -> np.ndarray:
    """The principal components of how much likelier than chance each piece's neighbours are."""
    common = np.argsort(-counts, kind="stable")[:_NEIGHBOURS]
    column = np.full(len(counts), len(common))
    column[common] = np.arange(len(common))

    def meetings(pieces: np.ndarray, neighbours: np.ndarray) -> np.ndarray:
        columns = len(common) + 1
        found = np.bincount(pieces * columns + column[neighbours], minlength=len(counts) * columns)
        return found.reshape(-1, columns)[:, :-1].astype("float32")

    seen = np.hstack([meetings(text[1:], text[:-1]), meetings(text[:-1], text[1:])])
    chance = (seen.sum(axis=0) + _TINY) ** 0.75
    shares = seen / (seen.sum(axis=1, keepdims=True) + _PRIOR)
    profiles = _unit(np.log1p(shares * chance.sum() / chance))
    profiles -= profiles.mean(axis=0)
    variances, axes = (part[..., -width:] for part in np.linalg.eigh(profiles.T @ profiles))
    axes *= np.sign(axes.sum(axis=0))  # which is otherwise the library's choice
    components = _unit(profiles @ axes / np.maximum(variances, _TINY) ** 0.25)
    # A rotation gives every unit of the network an equal share of the strong components.
    rotation = np.linalg.qr(rng.standard_normal((width, width)))[0]
    return components @ rotation[: len(variances)]


def _mean_of_sources(rows: np.ndarray, lexicon: PieceLexicon, counts: np.ndarray) -> np.ndarray:
    """For each piece, over the source pieces that it translates."""
    translations, chances = lexicon.likeliest(lexicon.width)
    sources, ranks = np.nonzero(chances)
    targets, times = translations[sources, ranks], chances[sources, ranks] * counts[sources]
    sums = np.zeros_like(rows)
    np.add.at(sums, targets, times[:, None] * rows[sources])
    return sums / (np.bincount(targets, times, len(rows))[:, None] + _TINY)


def _sum_of_translations(rows: np.ndarray, lexicon: PieceLexicon) -> np.ndarray:
    by_rank = zip(*map(np.transpose, lexicon.likeliest(lexicon.width)), strict=True)
    return np.add.reduce([chances[:, None] ** 0.75 * rows[ids] for ids, chances in by_rank])


def _unit(rows: np.ndarray) -> np.ndarray:
    return rows / (np.linalg.norm(rows, axis=1, keepdims=True) + _TINY)
