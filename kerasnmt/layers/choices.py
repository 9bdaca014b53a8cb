"""The layers that a config's choices stand for."""

from typing import Any

from kerasnmt.config import ModelConfig
from kerasnmt.layers.attention import BahdanauAttention, BilinearAttention, DotAttention
from kerasnmt.layers.attention_cell import (
    AttentionCell,
    ConditionalAttentionCell,
    LightAttentionCell,
)
from kerasnmt.layers.context import Context
from kerasnmt.layers.fixed_context import FixedContext
from kerasnmt.layers.readout import MaxoutReadout, NormalizedReadout, Readout


def context(config: ModelConfig, policy: dict[str, Any]) -> Context:
    match config.context:
        case "additive":
            return BahdanauAttention(config.attention_units, **policy)
        case "dot":
            return DotAttention(**policy)
        case "bilinear":
            return BilinearAttention(**policy)
        case summary:
            return FixedContext(summary, config.context_every_step, config.bidirectional, **policy)


def cell(config: ModelConfig) -> type[AttentionCell]:
    return {
        "paper": AttentionCell,
        "conditional": ConditionalAttentionCell,
        "light": LightAttentionCell,
    }[config.decoder]


def readout(config: ModelConfig, policy: dict[str, Any]) -> Readout:
    if not config.maxout_units:
        return NormalizedReadout(config.embedding_width, **policy)
    units = config.embedding_width if config.tie_embeddings else config.maxout_units
    return MaxoutReadout(config.maxout_units, units, **policy)
