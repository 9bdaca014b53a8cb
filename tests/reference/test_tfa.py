"""Agreement with TensorFlow Addons, whose results generate.py has stored."""

from pathlib import Path

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kerasnmt import layers
from tests.pages import run_examples

TFA = dict(np.load(Path(__file__).with_name("tfa.npz")))
MEMORY = TFA["memory"]
MASK = np.arange(MEMORY.shape[1]) < TFA["lengths"][:, None]
BEGIN, END = 1, 2


@pytest.fixture(scope="module")
def port():
    return run_examples("tfa.md", without="tfa.seq2seq")


@pytest.mark.parametrize(
    ("name", "layer", "weights"),
    [
        ("bahdanau", lambda: layers.BahdanauAttention(7), ["query_layer", "memory_layer", "v"]),
        ("luong", layers.BilinearAttention, ["memory_layer"]),
    ],
    ids=["bahdanau", "luong"],
)
def test_attention_gives_the_values_of_addons(name, layer, weights):
    layer = layer()
    layer.build(TFA["query"].shape, MEMORY.shape)
    for ours, theirs in zip(layer.weights, weights, strict=True):
        ours.assign(TFA[f"{name}/{theirs}"].reshape(ours.shape))
    context, alignments = layer(TFA["query"], MEMORY, annotations_mask=MASK, return_alignments=True)
    assert_allclose(alignments, TFA[f"{name}/alignments"], atol=1e-5, rtol=0)
    assert_allclose(context, TFA[f"{name}/context"], atol=1e-5, rtol=0)


@pytest.mark.parametrize("beam", [1, 4])
def test_the_ported_decoder_finds_the_hypotheses_of_addons(port, beam):
    old = {key.removeprefix("decoder/"): TFA[key] for key in TFA if key.startswith("decoder/")}
    expected = TFA[f"beam{beam}/ids"]
    steps = expected.shape[-1]
    found = port["decode"](old, keras.ops.convert_to_tensor(MEMORY), MASK, BEGIN, END, beam, steps)
    written = np.arange(steps) < np.asarray(found.lengths)[:, :, None]
    assert_array_equal(np.where(written, found.ids, END), expected)
    assert_allclose(found.scores, TFA[f"beam{beam}/scores"], atol=1e-5, rtol=0)


def test_the_ported_model_trains(port):
    model = port["translator"](9, 8)
    ids = np.array([[3, 4, 5], [6, 7, 0]])
    losses = model.fit([ids, ids], ids, epochs=3, verbose=0).history["loss"]
    assert losses[-1] < losses[0]
