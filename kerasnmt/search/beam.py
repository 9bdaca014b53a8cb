"""The one decode loop, which every kind of model and export runs."""

from collections.abc import Callable
from typing import Any, NamedTuple

import keras
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import Tensor
from kerasnmt.search.likeliest import likeliest, pick
from kerasnmt.search.scoring import normalized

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
    state: Any  # the model's: each tensor is [batch * beam, ...]
    tokens: Tensor  # [batch, beam], as are the next four
    log_probabilities: Tensor
    scores: Tensor
    lengths: Tensor
    finished: Tensor  # 1.0 or 0.0
    # Each step writes one row, which never moves: hypotheses are read back along the parents.
    trail: Tensor  # [steps, batch * beam, 2]: the token, and the parent's row
    alignments: Any  # [steps, batch * beam, positions], by the parent's row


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
        positions: The width of the alignments, if they are wanted.
        write: How a row is put into a buffer, for runtimes that have a faster way.
    """
    batch = ops.shape(limits)[0]
    limits = limits[:, None]
    zeros = ops.zeros((batch, beam), "float32")
    first_rows = ops.arange(batch, dtype="int32")[:, None] * beam
    all_but_first = ops.convert_to_tensor([0.0] + [_NEVER] * (beam - 1))

    def extend(old: _Beam) -> _Beam:
        logits, state, alignment = step(ops.reshape(old.tokens, (-1,)), old.state)
        time = old.time + 1
        # Only a hypothesis's `beam` likeliest tokens can enter the beam; one may be a refused end.
        width = min(beam + (not allow_empty), logits.shape[-1] or beam + 1)
        only_first = ops.convert_to_tensor([[0.0] + [_NEVER] * (width - 1)])
        options, tokens = likeliest(logits, width)  # [batch * beam, width]
        if not allow_empty:
            refused = ops.equal(tokens, ops.where(ops.equal(time, 1), end, -1))
            options = ops.where(refused, _NEVER, options)

        # A finished hypothesis competes unchanged, as its own single continuation.
        over, so_far, lengths = (
            ops.reshape(x, (-1, 1)) for x in (old.finished, old.log_probabilities, old.lengths)
        )
        totals = so_far + options * (1 - over) + only_first * over
        lengths = lengths + (1 - over)
        candidates = normalized(totals, lengths, length_penalty)
        scores, chosen = ops.top_k(ops.reshape(candidates, (-1, beam * width)), beam)

        chosen = chosen + first_rows * width
        parents = chosen // width
        tokens, totals = pick(tokens, chosen), pick(totals, chosen)
        ended = ops.cast(ops.logical_or(ops.equal(tokens, end), time >= limits), "float32")
        finished = ops.maximum(pick(old.finished, parents), ended)

        # A log probability only falls, so a live hypothesis does best to keep it to the limit.
        hope = normalized(totals, limits, length_penalty) + finished * _NEVER
        best = ops.max(scores + (1 - finished) * _NEVER, axis=1, keepdims=True)
        proceed = ops.min(finished) < 1 if finish_all else ops.max(hope - best) > 0

        rows = ops.reshape(parents, (-1,))
        if beam > 1:
            state = keras.tree.map_structure(lambda x: backend.take_rows(x, rows), state)
        link = ops.stack([ops.reshape(tokens, (-1,)), rows], axis=1)
        return _Beam(
            time, proceed, state, tokens, totals, scores, pick(lengths, parents), finished,
            write(old.trail, old.time, link),
            [write(kept, old.time, ops.cast(alignment, "float32")) for kept in old.alignments],
        )  # fmt: skip

    start = _Beam(
        time=ops.convert_to_tensor(0, "int32"),
        proceed=ops.convert_to_tensor(True),
        state=keras.tree.map_structure(lambda x: ops.repeat(x, beam, axis=0), state),
        tokens=ops.full((batch, beam), begin, "int32"),
        log_probabilities=zeros + all_but_first,  # or the beam would fill with equal copies
        scores=zeros,
        lengths=zeros,
        finished=zeros,
        trail=ops.zeros((max_steps, batch * beam, 2), "int32"),
        alignments=[] if positions is None else [ops.zeros((max_steps, batch * beam, positions))],
    )
    return _read_back(backend.while_loop(lambda now: now.proceed, extend, start), end, write)


def _read_back(last: _Beam, end: int, write: Callable[..., Tensor]) -> Hypotheses:
    """Follow the parents from the last step to the first."""
    steps, rows, _ = ops.shape(last.trail)
    batch, beam = ops.shape(last.scores)

    def retreat(walk: tuple[Tensor, Tensor, Tensor]) -> tuple[Tensor, Tensor, Tensor]:
        time, at, path = walk
        link = backend.take_rows(links, at + (time - 1) * rows)
        return time - 1, link[:, 1], write(path, time - 1, link)

    links = ops.reshape(last.trail, (-1, 2))
    start = (last.time, ops.arange(rows, dtype="int32"), ops.zeros_like(last.trail))
    *_, path = backend.while_loop(lambda walk: walk[0] > 0, retreat, start)
    tokens, parents = (
        ops.reshape(ops.transpose(path[:, :, i]), (batch, beam, steps)) for i in (0, 1)
    )

    times = ops.arange(steps, dtype="int32")
    taken = ops.cast(last.lengths, "int32")
    ends = ops.logical_and(ops.equal(tokens, end), ops.equal(times, taken[:, :, None] - 1))
    complete = ops.sum(ops.cast(ends, "int32"), axis=2)
    lengths = taken - complete
    real = times < lengths[:, :, None]
    alignments = None
    for kept in last.alignments:
        flat = ops.reshape(kept, (steps * rows, -1))
        alignments = backend.take_rows(flat, parents[:, 0] + times * rows)
        alignments = alignments * ops.cast(real[:, 0], "float32")[:, :, None]
    return Hypotheses(ops.where(real, tokens, 0), lengths, last.scores, complete > 0, alignments)
