"""The one decode loop, which every kind of model and export runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import Tensor
from kerasnmt.search.likeliest import flat, largest, log_normalizer, pick
from kerasnmt.search.scoring import length_divisor

_NEVER = -1e9


class Hypotheses(NamedTuple):
    """What search found for each sentence, best first."""

    ids: Tensor  # [batch, beam, steps], without the end token, padded with 0
    lengths: Tensor  # [batch, beam]
    scores: Tensor  # [batch, beam], length-normalised log probabilities
    complete: Tensor  # [batch, beam], false where the limit cut a hypothesis short
    alignments: Tensor  # [batch, steps, positions] of the best, or None


class _Beam(NamedTuple):
    time: Tensor
    proceed: Tensor
    limits: Tensor  # [batch, 1]
    state: Any  # the model's: each tensor is [batch * beam, ...]
    tokens: Tensor  # [batch, beam], as are the next two
    live: Tensor  # the log probability, or _NEVER once a hypothesis has ended
    ended: Tensor  # the score of one that has ended, or _NEVER
    trail: Tensor  # [batch * beam, steps], the latest last: parent * pieces + token
    alignments: Any  # [steps, batch * beam, positions]; rows stay where their parents were


def write_row(buffer: Tensor, index: Tensor, row: Tensor) -> Tensor:
    """`ops.slice_update` would need XLA on TensorFlow, which TensorFlow Serving lacks."""
    here = ops.equal(ops.arange(ops.shape(buffer)[0], dtype="int32"), index)
    return ops.where(here[:, None, None], row[None], buffer)


def beam_search(
    step: Callable[[Tensor, Any], tuple[Tensor, Any, Tensor]],
    state: Any,
    limits: Tensor,
    *,
    max_steps: int | Tensor,
    begin: int,
    end: int,
    beam: int = 4,
    length_penalty: float = 1.0,
    allow_empty: bool = False,
    finish_all: bool = False,
    lookahead: int | None = None,
    positions: int | Tensor | None = None,
    write: Callable[[Tensor, Tensor, Tensor], Tensor] = write_row,
) -> Hypotheses:
    """Find likely sequences, in graph ops only: call it inside `tf.function` or `jax.jit`.

    Args:
        step: `(tokens, state) -> (logits, state, alignment)`, each with `batch * beam` rows, a
            sentence's rows side by side. The alignment may be None if `positions` is.
        state: The first state: any nest of tensors, with one row for each sentence.
        limits: int32 `[batch]`, the most steps for each sentence, from 1 to `max_steps`.
        max_steps: The length of the output buffers.
        begin, end: The tokens that start and end a sequence.
        beam: How many hypotheses are kept for each sentence.
        length_penalty: Scores are `log p / length ** length_penalty`.
        allow_empty: Whether the end token may come first.
        finish_all: Go on until every hypothesis has ended, for an n-best list. Otherwise search
            stops once none can overtake the best, and only that one is sure to be whole.
        lookahead: Stop sooner: once none could overtake the best within this many more steps.
        positions: The width of the alignments, if they are wanted.
        write: How a row is put into a buffer, for runtimes that have a faster way.
    """
    batch = ops.shape(limits)[0]
    alone = limits.shape[0] == 1
    zeros = ops.zeros((batch, beam), "int32")
    pieces = 0  # known once the step has been traced

    def extend(old: _Beam) -> _Beam:
        nonlocal pieces
        logits, state, alignment = step(ops.reshape(old.tokens, (-1,)), old.state)
        logits, pieces = ops.cast(logits, "float32"), logits.shape[-1]
        length = ops.cast(old.time, "float32") + 1
        totals = logits + (ops.reshape(old.live, (-1, 1)) - log_normalizer(logits))
        if not allow_empty:
            totals += ops.relu(2 - length) * np.float32(_NEVER * (np.arange(pieces) == end))
        # Live hypotheses are equally long, so their totals rank them as their scores would.
        totals, moves = largest(ops.reshape(totals, (-1, beam * pieces)), beam)

        divisor = length_divisor(length, length_penalty)
        scores = totals / divisor
        if not (alone and beam == 1):
            # One that has ended competes unchanged, as if it wrote the end token again.
            scores, chosen = ops.top_k(ops.concatenate([scores, old.ended], axis=1), beam)
            stays = zeros + np.arange(beam, dtype="int32") * pieces + end
            moves = pick(ops.concatenate([moves, stays], axis=1), chosen)
        tokens = moves % pieces
        over = ops.cast(ops.equal(tokens, end), "float32")
        over = ops.maximum(over, ops.cast(length >= old.limits, "float32"))
        live, ended = scores * divisor + over * _NEVER, scores + (1 - over) * _NEVER

        # A log probability only falls, so at best it is kept while the length grows.
        horizon = old.limits if lookahead is None else ops.minimum(old.limits, length + lookahead)
        hope = ops.max(live, axis=1, keepdims=True) / length_divisor(horizon, length_penalty)
        hopeful = hope > ops.max(ended, axis=1, keepdims=True)
        limits = old.limits
        if finish_all:
            hopeful = ops.min(over, axis=1, keepdims=True) < 1
        if not alone:  # A sentence stops where it would alone, though its neighbours go on.
            limits = ops.where(hopeful, limits, ops.minimum(limits, length))
            live, ended = ops.where(hopeful, live, _NEVER), ops.where(hopeful, ended, scores)

        trail = old.trail
        if beam > 1:
            rows = ops.reshape(flat(moves // pieces, beam), (-1,))
            state, trail = keras.tree.map_structure(
                lambda x: backend.take_rows(x, rows), (state, trail)
            )
        return _Beam(
            old.time + 1, ops.any(hopeful), limits, state, tokens, live, ended,
            ops.concatenate([trail[:, 1:], ops.reshape(moves, (-1, 1))], axis=1),
            [write(kept, old.time, ops.cast(alignment, "float32")) for kept in old.alignments],
        )  # fmt: skip

    never = ops.full((batch, beam), _NEVER, "float32")
    start = _Beam(
        time=ops.convert_to_tensor(0, "int32"),
        proceed=ops.convert_to_tensor(True),
        limits=ops.cast(ops.expand_dims(limits, 1), "float32"),
        state=keras.tree.map_structure(lambda x: ops.repeat(x, beam, axis=0), state),
        tokens=zeros + begin,
        live=never * np.float32(np.arange(beam) > 0),  # or the beam would fill with equal copies
        ended=never,
        trail=ops.zeros((batch * beam, max_steps), "int32"),
        alignments=[] if positions is None else [ops.zeros((max_steps, batch * beam, positions))],
    )
    last = backend.while_loop(lambda now: now.proceed, extend, start)
    return _read(last, pieces, end, length_penalty)


def _read(last: _Beam, pieces: int, end: int, length_penalty: float) -> Hypotheses:
    rows, steps = ops.shape(last.trail)
    batch, beam = ops.shape(last.live)
    times = ops.arange(steps, dtype="int32")
    moves = backend.take_rows(ops.transpose(last.trail), (times - last.time) % steps)
    moves = ops.reshape(ops.transpose(moves), (batch, beam, steps))
    tokens = moves % pieces

    taken = ops.minimum(ops.cast(last.limits, "int32"), last.time)
    first_end = ops.min(ops.where(ops.equal(tokens, end), times, steps), axis=2)
    lengths = ops.minimum(first_end, taken)
    real = ops.cast(times < ops.expand_dims(lengths, 2), "int32")
    scores = ops.maximum(last.ended, last.live / length_divisor(taken, length_penalty))
    alignments = None
    for kept in last.alignments:
        places = flat(moves[:, 0] // pieces, beam) + times * rows
        alignments = backend.take_rows(ops.reshape(kept, (steps * rows, -1)), places)
        alignments = alignments * ops.expand_dims(ops.cast(real[:, 0], "float32"), 2)
    return Hypotheses(tokens * real, lengths, scores, first_end < taken, alignments)
