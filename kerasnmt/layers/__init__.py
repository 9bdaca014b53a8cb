"""The parts of an attention translator, for use in any Keras model.

Each layer that runs inside a loop has a `bind` method. It does all that does not depend on the
step, and returns a plain function for the rest: no layer keeps anything of one batch.
"""

from kerasnmt.layers.attention import Attention, BahdanauAttention, BilinearAttention, DotAttention
from kerasnmt.layers.attention_cell import (
    AttentionCell,
    ConditionalAttentionCell,
    LightAttentionCell,
)
from kerasnmt.layers.decoder import AttentionDecoder
from kerasnmt.layers.encoder import Encoder
from kerasnmt.layers.fixed_context import FixedContext

__all__ = [
    "Attention",
    "AttentionCell",
    "AttentionDecoder",
    "BahdanauAttention",
    "BilinearAttention",
    "ConditionalAttentionCell",
    "DotAttention",
    "Encoder",
    "FixedContext",
    "LightAttentionCell",
]
