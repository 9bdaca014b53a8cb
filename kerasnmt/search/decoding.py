"""A model's step and first state for a batch of sources, and ways to wrap them."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from keras import ops

from kerasnmt.backend import NEVER, Tensor, one_hot
from kerasnmt.search.beam import Debts, Step
from kerasnmt.search.likeliest import pick
from kerasnmt.vocabulary.vocabulary import PAD


@dataclass(frozen=True)
class Decoding:
    """`beam_search` takes the first two.

    Attributes:
        step: `(tokens, state) -> (logits, state, alignment)`.
        state: The first state, with a row for each sentence.
        evidence: Gives `p(y | h_j)`, `[batch, positions, tokens]`: what each annotation alone
            would have the model write.
        debts: From the state after a step: what each token would leave owing. See `coverage`.
    """

    step: Step
    state: Any
    evidence: Callable[[], Tensor]
    debts: Debts | None = None


def ensemble(members: Sequence[Decoding]) -> Decoding:
    """The mean of the members' probabilities, and of their alignments."""
    if len(members) == 1:
        return members[0]

    def mean(tensors: Any) -> Tensor:
        return sum(ops.cast(tensor, "float32") for tensor in tensors) / len(members)

    def step(tokens: Tensor, states: Any) -> tuple[Tensor, Any, Tensor]:
        results = (one.step(tokens, state) for one, state in zip(members, states, strict=True))
        logits, states, alignments = zip(*results, strict=True)
        each = ops.stack([ops.log_softmax(ops.cast(one, "float32")) for one in logits])
        return ops.logsumexp(each, axis=0), states, mean(alignments)

    states = tuple(member.state for member in members)
    return Decoding(step, states, lambda: mean(member.evidence() for member in members))


def continuing(decoding: Decoding, prefixes: Tensor) -> Decoding:
    """Write `prefixes`, `[batch, steps]` padded with 0, and go on freely from there."""

    def step(tokens: Tensor, both: tuple[Any, Tensor]) -> tuple[Tensor, Any, Tensor]:
        logits, state, alignment = decoding.step(tokens, both[0])
        due, later = both[1][:, :1], ops.pad(both[1][:, 1:], [[0, 0], [0, 1]])
        forced = NEVER * (1 - one_hot(due[:, 0], logits.shape[-1]))
        return ops.where(ops.equal(due, PAD), logits, forced), (state, later), alignment

    return dataclasses.replace(decoding, step=step, state=(decoding.state, prefixes))


def ids_of(tokens: Tensor, candidates: Tensor | None) -> Tensor:
    """With a shortlist, a token is a place in it. Tokens are `[batch, n]`."""
    return tokens if candidates is None else pick(candidates, tokens)
