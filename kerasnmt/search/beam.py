"""The one decode loop, which every kind of model and export runs."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import keras
import numpy as np
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import Tensor
from kerasnmt.search.likeliest import flat, largest, log_normalizer, pick
from kerasnmt.search.scoring import length_divisor
from kerasnmt.search.trail import Moves, Trail, Write, write_row

# (tokens, state) -> (logits, state, alignment)
Step: TypeAlias = Callable[[Tensor, Any], tuple[Tensor, Any, Tensor]]
# state -> [batch * beam, tokens], taken from the score of each extension
Debts: TypeAlias = Callable[[Any], Tensor]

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
    trail: Trail


def beam_search(
    step: Step,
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
    write: Write = write_row,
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
    search = BeamSearch(begin, end, beam, length_penalty, allow_empty, finish_all, lookahead, write)
    return search(step, state, limits, max_steps, positions)[0]


@dataclass(frozen=True)
class BeamSearch:
    """The algorithm. Its settings and arguments are those of `beam_search`."""

    begin: int
    end: int
    beam: int = 4
    length_penalty: float = 1.0
    allow_empty: bool = False
    finish_all: bool = False
    lookahead: int | None = None
    write: Write = write_row
    debts: Debts | None = None

    def __call__(
        self, step: Step, state: Any, limits: Tensor, max_steps: Any, positions: Any
    ) -> tuple[Hypotheses, Tensor]:
        """With the alignments comes the log probability of each token of the best."""
        moves = Moves(self.beam)

        def advance(old: _Beam) -> _Beam:
            length = ops.cast(old.time, "float32") + 1
            logits, state, alignment = step(ops.reshape(old.tokens, (-1,)), old.state)
            moves.pieces = logits.shape[-1]
            divisor = length_divisor(length, self.length_penalty)
            debts = self.debts(state) * divisor if self.debts else None
            scores, chosen = self._best_extensions(old, logits, debts, length)
            scores, chosen = self._against_ended(old, scores, chosen, moves)
            tokens = moves.tokens(chosen)
            totals = scores * divisor
            if debts is not None:  # a live hypothesis may yet pay them
                totals += pick(ops.reshape(debts, (-1, self.beam * moves.pieces)), chosen)
            live, ended, hopeful = self._judge(old.limits, scores, totals, tokens, length)
            trail = old.trail.noting(old.time, alignment, old.live, self.write)
            state, taken = self._follow_parents((state, trail.moves), moves.parents(chosen))
            trail = trail.extended(taken, chosen)
            new = _Beam(
                old.time + 1, ops.any(hopeful), old.limits, state, tokens, live, ended, trail
            )
            return _freeze_hopeless(new, hopeful, scores, length)

        start = self._start(state, limits, max_steps, positions)
        return self._read(backend.while_loop(lambda now: now.proceed, advance, start), moves)

    def _start(self, state: Any, limits: Tensor, max_steps: Any, positions: Any) -> _Beam:
        batch, beam = ops.shape(limits)[0], self.beam
        never = ops.full((batch, beam), _NEVER, "float32")
        return _Beam(
            time=ops.convert_to_tensor(0, "int32"),
            proceed=ops.convert_to_tensor(True),
            limits=ops.cast(ops.expand_dims(limits, 1), "float32"),
            state=keras.tree.map_structure(lambda x: ops.repeat(x, beam, axis=0), state),
            tokens=ops.full((batch, beam), self.begin, "int32"),
            live=never * np.float32(np.arange(beam) > 0),  # or the beam would fill with copies
            ended=never,
            trail=Trail.empty(batch * beam, max_steps, positions),
        )

    def _best_extensions(
        self, old: _Beam, logits: Tensor, debts: Tensor | None, length: Tensor
    ) -> tuple[Tensor, Tensor]:
        """The scores and moves of the likeliest ways to add a token to a live hypothesis."""
        logits, pieces = ops.cast(logits, "float32"), logits.shape[-1]
        totals = logits + (ops.reshape(old.live, (-1, 1)) - log_normalizer(logits))
        if debts is not None:
            totals -= debts
        if not self.allow_empty:
            is_first = ops.relu(2 - length)
            totals += is_first * np.float32(_NEVER * (np.arange(pieces) == self.end))
        # Live hypotheses are equally long, so their totals rank them as their scores would.
        totals, moves = largest(ops.reshape(totals, (-1, self.beam * pieces)), self.beam)
        return totals / length_divisor(length, self.length_penalty), moves

    def _against_ended(
        self, old: _Beam, scores: Tensor, chosen: Tensor, moves: Moves
    ) -> tuple[Tensor, Tensor]:
        """One that has ended competes unchanged, as if it wrote the end token again."""
        if self.beam == 1 and _is_alone(old):  # search is over when that one ends
            return scores, chosen
        stays = ops.zeros_like(chosen) + moves.all_writing(self.end)
        scores, places = ops.top_k(ops.concatenate([scores, old.ended], axis=1), self.beam)
        return scores, pick(ops.concatenate([chosen, stays], axis=1), places)

    def _judge(
        self, limits: Tensor, scores: Tensor, totals: Tensor, tokens: Tensor, length: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """`live`, `ended`, and for each sentence whether further steps could change its result."""
        over = ops.cast(ops.logical_or(ops.equal(tokens, self.end), length >= limits), "float32")
        live = totals + over * _NEVER
        ended = scores + (1 - over) * _NEVER
        if self.finish_all:
            return live, ended, ops.min(over, axis=1, keepdims=True) < 1
        # A log probability only falls, so at best it is kept while the length grows.
        horizon = limits if self.lookahead is None else ops.minimum(limits, length + self.lookahead)
        hope = ops.max(live, axis=1, keepdims=True) / length_divisor(horizon, self.length_penalty)
        return live, ended, hope > ops.max(ended, axis=1, keepdims=True)

    def _follow_parents(self, nest: Any, parents: Tensor) -> Any:
        if self.beam == 1:
            return nest
        rows = ops.reshape(flat(parents, self.beam), (-1,))
        return keras.tree.map_structure(lambda x: backend.take_rows(x, rows), nest)

    def _read(self, last: _Beam, moves: Moves) -> tuple[Hypotheses, Tensor]:
        path = last.trail.in_order(last.time, self.beam)
        tokens, steps = moves.tokens(path), ops.shape(path)[2]
        times = ops.arange(steps, dtype="int32")
        taken = ops.minimum(ops.cast(last.limits, "int32"), last.time)
        first_end = ops.min(times + steps * ops.cast(ops.not_equal(tokens, self.end), "int32"), 2)
        lengths, complete = ops.minimum(first_end, taken), first_end < taken
        real = ops.cast(times < ops.expand_dims(lengths, 2), "int32")
        scores = ops.maximum(last.ended, last.live / length_divisor(taken, self.length_penalty))
        found = Hypotheses(tokens * real, lengths, scores, complete, None)
        if not last.trail.notes:
            return found, None

        alignments, before = last.trail.notes_along(moves.parents(path[:, 0]), self.beam)
        real = ops.cast(real[:, 0], "float32")
        # The last token of one that was cut short has no step after it, and counts as sure.
        has_next = ops.cast(times + 1 < taken, "float32") * real
        log_probabilities = (ops.pad(before[:, 1:], [[0, 0], [0, 1]]) - before) * has_next
        return found._replace(alignments=alignments * ops.expand_dims(real, 2)), log_probabilities


def _is_alone(beam: _Beam) -> bool:
    return beam.limits.shape[0] == 1


def _freeze_hopeless(beam: _Beam, hopeful: Tensor, scores: Tensor, length: Tensor) -> _Beam:
    """A sentence stops where it would alone, though its neighbours go on."""
    if _is_alone(beam):
        return beam
    return beam._replace(
        limits=ops.where(hopeful, beam.limits, ops.minimum(beam.limits, length)),
        live=ops.where(hopeful, beam.live, _NEVER),
        ended=ops.where(hopeful, beam.ended, scores),
    )
