"""How hypotheses of different lengths are compared."""

from keras import ops

from kerasnmt.backend import Tensor


def normalized(log_probability: Tensor, length: Tensor, length_penalty: float) -> Tensor:
    """`log p / length ** length_penalty`, the length counting the end token.

    Every token lowers the plain log probability, so search by it favours the shortest output.
    """
    divisor = ops.cast(length, "float32")
    return log_probability / (divisor if length_penalty == 1 else divisor**length_penalty)
