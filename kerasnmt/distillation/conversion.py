"""From the weights of a T5, Marian or M2M100 network to a model of CTranslate2.

CTranslate2's own converter needs PyTorch, whose 5 GB of CUDA 13 overwrite the CUDA 12 that
TensorFlow and JAX train with. This fills in the same specification from NumPy arrays.
"""

from pathlib import Path
from typing import Any

import numpy as np
from ctranslate2.specs import Activation, TransformerSpec

from kerasnmt.distillation.weights import Weights

_ACTIVATIONS = {
    "relu": Activation.RELU,
    "gelu": Activation.GELU,
    "gelu_new": Activation.GELUTanh,
    "silu": Activation.SWISH,
    "swish": Activation.SWISH,
}


def convert(config: Any, tokenizer: Any, weights: Weights, folder: Path, quantization: str) -> None:
    # A file may hold tied embeddings under any one of their names.
    tied = ("shared", "encoder.embed_tokens", "decoder.embed_tokens", "lm_head")
    embeddings = next(weights[f"{name}.weight"] for name in tied if f"{name}.weight" in weights)
    spec = _t5(config, weights) if config.model_type == "t5" else _bart(config, weights)

    tokens = _tokens(tokenizer, len(embeddings))
    spec.config.eos_token, spec.config.unk_token = tokenizer.eos_token, tokenizer.unk_token
    spec.config.decoder_start_token = tokens[getattr(config, "decoder_start_token_id", 0)]
    if config.model_type == "marian":
        # Transformers adds a last token to start from. Marian itself starts from zeros.
        spec.decoder.start_from_zero_embedding = True
        spec.config.decoder_start_token = tokenizer.eos_token
        tokens = tokens[:-1] if tokens[-1] == tokenizer.pad_token else tokens
    size = len(tokens)
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = embeddings[:size]
    spec.decoder.projection.weight = weights.get("lm_head.weight", embeddings)[:size]
    if "final_logits_bias" in weights:
        spec.decoder.projection.bias = weights["final_logits_bias"][0, :size]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)

    spec.validate()
    spec.optimize(quantization)
    folder.mkdir()
    spec.save(str(folder))


def _tokens(tokenizer: Any, count: int) -> list[str]:
    if getattr(tokenizer, "separate_vocabs", False):
        raise ValueError("its two languages have separate vocabularies")
    # M2M100's tokenizer numbers its language tokens, but may not list them.
    numbers = tokenizer.get_vocab() | getattr(tokenizer, "lang_token_to_id", {})
    tokens = {number: token for token, number in numbers.items()}
    return [tokens.get(number, f"<unused_{number}>") for number in range(count)]


def _t5(config: Any, weights: Weights) -> TransformerSpec:
    spec = TransformerSpec.from_config(
        (config.num_layers, config.num_decoder_layers),
        config.num_heads,
        activation=_ACTIVATIONS[config.dense_act_fn],
        ffn_glu=config.is_gated_act,
        relative_attention_bias=True,
        rms_norm=True,
    )
    if getattr(config, "scale_decoder_outputs", config.tie_word_embeddings):
        spec.decoder.scale_outputs = config.d_model**-0.5
    for side, stack in {"encoder": spec.encoder, "decoder": spec.decoder}.items():
        stack.scale_embeddings = False
        _set_norm(stack.layer_norm, weights, f"{side}.final_layer_norm")
        bias = weights[f"{side}.block.0.layer.0.SelfAttention.relative_attention_bias.weight"]
        distance = np.int32(config.relative_attention_max_distance)
        for number, layer in enumerate(stack.layer):
            block = f"{side}.block.{number}.layer"
            layer.self_attention.relative_attention_bias = bias
            layer.self_attention.relative_attention_max_distance = distance
            attentions = _attentions(layer, "0.SelfAttention", "1.EncDecAttention")
            for attention, name in attentions:
                attention.queries_scale = 1.0
                products = (f"{block}.{name}.{letter}" for letter in "qkvo")
                _set_attention(attention, weights, *products)
                _set_norm(attention.layer_norm, weights, f"{block}.{name[0]}.layer_norm")
            last = f"{block}.{len(attentions)}"
            _set_norm(layer.ffn.layer_norm, weights, f"{last}.layer_norm")
            if config.is_gated_act:
                _set_linear(layer.ffn.linear_0, weights, f"{last}.DenseReluDense.wi_0")
                _set_linear(layer.ffn.linear_0_noact, weights, f"{last}.DenseReluDense.wi_1")
            else:
                _set_linear(layer.ffn.linear_0, weights, f"{last}.DenseReluDense.wi")
            _set_linear(layer.ffn.linear_1, weights, f"{last}.DenseReluDense.wo")
    return spec


def _bart(config: Any, weights: Weights) -> TransformerSpec:
    """Marian and M2M100, which both name their weights as BART does."""
    is_marian = config.model_type == "marian"
    spec = TransformerSpec.from_config(
        (config.encoder_layers, config.decoder_layers),
        config.encoder_attention_heads,
        pre_norm=not is_marian,
        activation=_ACTIVATIONS[config.activation_function],
    )
    half = config.d_model // 2
    first, steps = (0, half) if is_marian else (2, half - 1)  # M2M100 has fairseq's sinusoids
    positions = first + np.arange(config.max_position_embeddings)
    angles = np.outer(positions, 10000 ** (-np.arange(half) / steps))
    for side, stack in {"encoder": spec.encoder, "decoder": spec.decoder}.items():
        stack.scale_embeddings = config.d_model**0.5 if config.scale_embedding else 1.0
        stack.position_encodings.encodings = np.hstack([np.sin(angles), np.cos(angles)])
        if not is_marian:
            _set_norm(stack.layer_norm, weights, f"{side}.layer_norm")
        for number, layer in enumerate(stack.layer):
            block = f"{side}.layers.{number}"
            for attention, name in _attentions(layer, "self_attn", "encoder_attn"):
                products = (f"{block}.{name}.{part}_proj" for part in ("q", "k", "v", "out"))
                _set_attention(attention, weights, *products)
                _set_norm(attention.layer_norm, weights, f"{block}.{name}_layer_norm")
            _set_norm(layer.ffn.layer_norm, weights, f"{block}.final_layer_norm")
            _set_linear(layer.ffn.linear_0, weights, f"{block}.fc1")
            _set_linear(layer.ffn.linear_1, weights, f"{block}.fc2")
    return spec


def _attentions(layer: Any, own: str, across: str) -> list[tuple[Any, str]]:
    """Each with its name. Only a decoder's layer has the second, to the encoder."""
    second = [(layer.attention, across)] if hasattr(layer, "attention") else []
    return [(layer.self_attention, own), *second]


def _set_attention(spec: Any, weights: Weights, query: str, key: str, value: str, out: str) -> None:
    """Projections of the same input are joined into one matrix."""
    if len(spec.linear) == 2:
        _set_linear(spec.linear[0], weights, query, key, value)
    else:
        _set_linear(spec.linear[0], weights, query)
        _set_linear(spec.linear[1], weights, key, value)
    _set_linear(spec.linear[-1], weights, out)


def _set_linear(spec: Any, weights: Weights, *names: str) -> None:
    # Taking them out frees each as it is joined.
    spec.weight = np.concatenate([weights.pop(f"{name}.weight") for name in names])
    if f"{names[0]}.bias" in weights:
        spec.bias = np.concatenate([weights[f"{name}.bias"] for name in names])


def _set_norm(spec: Any, weights: Weights, name: str) -> None:
    spec.gamma = weights[f"{name}.weight"]
    if f"{name}.bias" in weights:
        spec.beta = weights[f"{name}.bias"]
