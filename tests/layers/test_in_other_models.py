"""The public layers, used as the author of another Keras model would use them."""

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

from kerasnmt import layers
from tests.pages import run_examples

SOURCE = np.array([[3, 4, 5], [6, 7, 0]], "int32")
TARGET = np.array([[1, 8], [1, 0]], "int32")
CONTEXTS = {
    "additive": lambda: layers.BahdanauAttention(5),
    "dot": layers.DotAttention,
    "bilinear": layers.BilinearAttention,
    "fixed": lambda: layers.FixedContext("pooled"),
}


def functional(attend):
    source, target = (keras.Input((None,), dtype="int32") for _ in range(2))
    embed = keras.layers.Embedding(9, 4, mask_zero=True, embeddings_initializer="he_normal")
    outputs, alignments = attend(embed(target), layers.Encoder(2)(embed(source)))
    return keras.Model([source, target], [keras.layers.Dense(9)(outputs), alignments])


def with_decoder(kind=layers.AttentionCell):
    cell = kind(4, layers.BahdanauAttention(5), "gru")
    return functional(layers.AttentionDecoder(cell, return_alignments=True))


def with_context(name):
    return functional(lambda *both: CONTEXTS[name]()(*both, return_alignments=True))


@keras.saving.register_keras_serializable("tests")
class Subclassed(keras.Model):
    def __init__(self, **kwargs):
        super().__init__(**kwargs)
        self.embed = keras.layers.Embedding(9, 4, mask_zero=True)
        self.encoder = layers.Encoder(2, "gru", residual=True)
        cell = layers.ConditionalAttentionCell(4, layers.DotAttention())
        self.decoder = layers.AttentionDecoder(cell, return_alignments=True)
        self.logits = keras.layers.Dense(9)

    def call(self, inputs):
        source, target = map(self.embed, inputs)
        outputs, alignments = self.decoder(target, self.encoder(source))
        return [self.logits(outputs), alignments]


MODELS = {name: lambda name=name: with_context(name) for name in CONTEXTS} | {
    "decoder": with_decoder,
    "conditional": lambda: with_decoder(layers.ConditionalAttentionCell),
    "subclassed": Subclassed,
}


@pytest.fixture(params=MODELS.values(), ids=MODELS)
def make_model(request):
    keras.utils.set_random_seed(0)
    yield request.param
    keras.config.set_dtype_policy("float32")


def test_keras_masks_are_honoured_and_passed_on(make_model):
    model = make_model()
    logits, alignments = model([SOURCE, TARGET])
    padded, padded_alignments = model([np.pad(SOURCE, [(0, 0), (2, 1)]), TARGET])
    assert_allclose(padded, logits, atol=1e-6)
    assert_allclose(padded_alignments, np.pad(alignments, [(0, 0), (0, 0), (2, 1)]), atol=1e-6)
    assert_array_equal(logits._keras_mask, TARGET > 0)


def test_a_model_survives_save_and_load(make_model, tmp_path):
    model = make_model()
    before = model([SOURCE, TARGET])
    model.save(tmp_path / "model.keras")
    after = keras.saving.load_model(tmp_path / "model.keras")([SOURCE, TARGET])
    for ours, theirs in zip(before, after, strict=True):
        assert_array_equal(ours, theirs)


@pytest.mark.parametrize("policy", ["mixed_float16", "mixed_bfloat16"])
def test_mixed_precision_computes_nearly_the_same_with_float32_weights(make_model, policy):
    exact = make_model()
    expected, _ = exact([SOURCE, TARGET])
    keras.config.set_dtype_policy(policy)
    mixed = make_model()
    mixed([SOURCE, TARGET])
    mixed.set_weights(exact.get_weights())
    logits, _ = mixed([SOURCE, TARGET])
    assert logits.dtype == policy.removeprefix("mixed_")
    assert {weight.dtype for weight in mixed.weights} == {"float32"}
    assert_allclose(np.asarray(logits, "float32"), expected, atol=0.05)


def test_fit_moves_every_weight_under_mixed_precision():
    keras.config.set_dtype_policy("mixed_bfloat16")
    try:
        whole = with_decoder()
    finally:
        keras.config.set_dtype_policy("float32")
    model = keras.Model(whole.inputs, whole.outputs[0])
    before = model.get_weights()
    model.compile("adam", keras.losses.SparseCategoricalCrossentropy(from_logits=True))
    model.fit([SOURCE, TARGET], TARGET, epochs=2, verbose=0)
    for old, new in zip(before, model.get_weights(), strict=True):
        assert np.isfinite(new).all() and (old != new).any()


def test_a_cell_makes_a_functional_model_of_one_step(tmp_path):
    """The usual way to run a decoder from a loop of one's own."""
    inputs, output, memory, features = map(keras.Input, [(3,), (4,), (4,), (None, 2)])
    cell = layers.AttentionCell(4, layers.BahdanauAttention(5))
    result, states, alignment = cell(inputs, ((output, memory),), keras.layers.Masking()(features))
    keras.Model([inputs, output, memory, features], [result, *states[0], alignment]).save(
        tmp_path / "step.keras"
    )
    step = keras.saving.load_model(tmp_path / "step.keras")
    values = [np.ones((1, 3)), np.ones((1, 4)), np.ones((1, 4)), np.array([[[1.0, 1], [0, 0]]])]
    assert_array_equal(step(values)[-1], [[1, 0]])


def test_the_search_of_the_docs_scores_as_the_model_of_the_docs_does():
    keras.utils.set_random_seed(0)
    page = run_examples("layers.md")
    found = page["translate"](keras.ops.convert_to_tensor(SOURCE), steps=3)
    ids = np.asarray(found.ids)[:, 0]
    assert ids.all() and not np.any(found.complete[:, 0])
    logits = page["model"]([SOURCE, np.pad(ids, [(0, 0), (1, 0)], constant_values=1)[:, :-1]])
    chosen = np.take_along_axis(np.asarray(keras.ops.log_softmax(logits)), ids[:, :, None], 2)
    assert_allclose(found.scores[:, 0], chosen.mean(axis=(1, 2)), atol=1e-5)
