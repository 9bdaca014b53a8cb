"""Which source piece each target piece translates, judged after the piece is known."""

from keras import ops

from kerasnmt.backend import Tensor, take_rows
from kerasnmt.search.likeliest import flat


def evidence(logits: Tensor, copies: Tensor | None) -> Tensor:
    """`p(y | h_j)`, `[batch, positions, tokens]`, from the logits that each annotation gives alone.

    A position is also sure of the tokens that would copy it.
    """
    written = ops.softmax(logits)
    return written if copies is None else ops.maximum(written, sum(ops.split(copies, 2, axis=1)))


def posterior(attention: Tensor, evidence: Tensor, tokens: Tensor) -> Tensor:
    """`p(j | y_i)`: attention, weighted by how well each annotation predicts what was written."""
    _, positions, size = ops.shape(evidence)
    by_token = ops.reshape(ops.swapaxes(evidence, 1, 2), (-1, positions))
    joint = attention * take_rows(by_token, flat(tokens, size))
    return joint / ops.maximum(ops.sum(joint, axis=-1, keepdims=True), 1e-30)
