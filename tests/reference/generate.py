"""Record what TensorFlow Addons computes from random weights, for the tests to compare with.

Addons cannot be imported beside Keras 3. Run this in an environment of its own, made from
requirements.txt; it rewrites tfa.npz.
"""

from pathlib import Path

import numpy as np
import tensorflow as tf
from tensorflow_addons import seq2seq

SENTENCES, POSITIONS, WIDTH, UNITS, EMBEDDING, VOCABULARY = 12, 5, 6, 8, 4, 9
BEGIN, END, STEPS = 1, 2, 7

rng = np.random.default_rng(0)


def noise(*shape, scale=1.0):
    return rng.normal(0, scale, shape).astype("float32")


def randomize(**variables):
    for variable in variables.values():
        variable.assign(noise(*variable.shape, scale=0.7))
    return {name: variable.numpy() for name, variable in variables.items()}


def attention(name, mechanism, memory, lengths, query):
    mechanism.setup_memory(memory, lengths)
    inputs = [query, tf.zeros(memory.shape[:2])]
    mechanism(inputs)
    variables = {"memory_layer": mechanism.memory_layer.kernel}
    if isinstance(mechanism, seq2seq.BahdanauAttention):
        variables |= {"query_layer": mechanism.query_layer.kernel, "v": mechanism.attention_v}
    found = randomize(**variables)
    mechanism.setup_memory(memory, lengths)  # it keeps the keys of the old weights
    found["alignments"], _ = mechanism(inputs)
    found["context"] = tf.einsum("bj,bjw->bw", found["alignments"], mechanism.values)
    return {f"{name}/{key}": value for key, value in found.items()}


def decoding(memory, lengths):
    """The decoder of docs/tfa.md."""
    mechanism = seq2seq.BahdanauAttention(UNITS, memory, lengths)
    lstm, attention_layer = (
        tf.keras.layers.LSTMCell(UNITS),
        tf.keras.layers.Dense(UNITS, None, False),
    )
    cell = seq2seq.AttentionWrapper(lstm, mechanism, attention_layer=attention_layer)
    output_layer = tf.keras.layers.Dense(VOCABULARY)
    embeddings = noise(VOCABULARY, EMBEDDING)

    def search(beam):
        mechanism.setup_memory(*seq2seq.tile_batch((memory, lengths), beam))
        decoder = seq2seq.BeamSearchDecoder(
            cell, beam, output_layer=output_layer, maximum_iterations=STEPS
        )
        outputs, state, _ = decoder(
            embeddings,
            start_tokens=tf.fill([SENTENCES], BEGIN),
            end_token=END,
            initial_state=cell.get_initial_state(batch_size=SENTENCES * beam, dtype=tf.float32),
        )
        return {
            f"beam{beam}/ids": tf.transpose(outputs.predicted_ids, [0, 2, 1]),
            f"beam{beam}/scores": state.log_probs,
        }

    search(1)  # builds the layers
    weights = randomize(
        query_layer=mechanism.query_layer.kernel,
        memory_layer=mechanism.memory_layer.kernel,
        v=mechanism.attention_v,
        kernel=lstm.kernel,
        recurrent_kernel=lstm.recurrent_kernel,
        bias=lstm.bias,
        attention_layer=attention_layer.kernel,
        output_kernel=output_layer.kernel,
        output_bias=output_layer.bias,
    )
    weights["embeddings"] = embeddings
    return {f"decoder/{name}": value for name, value in weights.items()} | search(1) | search(4)


def main():
    memory, query = noise(SENTENCES, POSITIONS, WIDTH), noise(SENTENCES, UNITS)
    lengths = 1 + np.arange(SENTENCES, dtype="int32") % POSITIONS
    arrays = {"memory": memory, "lengths": lengths, "query": query}
    arrays |= attention("bahdanau", seq2seq.BahdanauAttention(7), memory, lengths, query)
    arrays |= attention("luong", seq2seq.LuongAttention(UNITS), memory, lengths, query)
    arrays |= decoding(memory, lengths)
    np.savez_compressed(Path(__file__).with_name("tfa.npz"), **arrays)


if __name__ == "__main__":
    main()
