"""A model's step and first state for a batch of sources, and ways to wrap them."""

import dataclasses
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from keras import ops

from kerasnmt.backend import Tensor, one_hot
from kerasnmt.search.beam import Step
from kerasnmt.search.likeliest import pick
from kerasnmt.text.vocabulary import PAD

NEVER = -1e4  # as a logit


@dataclass(frozen=True)
class Decoding:
    """`beam_search` takes the first two.

    Attributes:
        step: `(tokens, state) -> (logits, state, alignment)`.
        state: The first state, with a row for each sentence.
        evidence: Gives `p(y | h_j)`, `[batch, positions, tokens]`: what each annotation alone
            would have the model write.
    """

    step: Step
    state: Any
    evidence: Callable[[], Tensor]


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


def without_stutter(decoding: Decoding, penalties: Tensor, memory: Tensor) -> Decoding:
    """Lower the logit of each token that was written by its penalty, of `[batch, tokens]`.

    Once a model has repeated a word, it is sure of the next repeat, and a loop of sure tokens has
    a better score for its length than the right, short translation. At each later step the
    penalty is multiplied by `memory`, `[batch]`: only short sources leave no room for repeats.
    """
    each, kept = ops.expand_dims(penalties, 1), memory[:, None, None]

    def step(tokens: Tensor, both: tuple[Any, Tensor]) -> tuple[Tensor, Any, Tensor]:
        logits, state, alignment = decoding.step(tokens, both[0])
        shape = (ops.shape(penalties)[0], -1, logits.shape[-1])
        latest = ops.reshape(one_hot(tokens, shape[2]), shape)
        owed = ops.reshape(ops.reshape(both[1], shape) * kept + latest * each, (-1, shape[2]))
        return logits - owed, (state, owed), alignment

    state = decoding.state, ops.zeros_like(penalties)
    return dataclasses.replace(decoding, step=step, state=state)


def ids_of(tokens: Tensor, candidates: Tensor | None) -> Tensor:
    """With a shortlist, a token is a place in it. Tokens are `[batch, n]`."""
    return tokens if candidates is None else pick(candidates, tokens)
