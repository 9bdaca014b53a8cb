"""How hypotheses of different lengths are compared."""

from keras import ops

from kerasnmt.backend import Tensor


def length_divisor(length: Tensor, length_penalty: float) -> Tensor:
    """A score is `log p / length ** length_penalty`, the length counting the end token.

    Every token lowers the plain log probability, so search by it favours the shortest output.
    """
    length = ops.cast(length, "float32")
    return length if length_penalty == 1 else length**length_penalty
