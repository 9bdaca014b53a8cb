import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from kerasnmt import backend, layers
from tests.equations import MASK, noise, randomize

FEATURES = noise(*MASK.shape, 3)


def built(*args, **options):
    encoder = layers.Encoder(4, *args, **options)
    encoder.build(FEATURES.shape)
    return randomize(encoder)


def values_and_gradients(function, weights):
    features = tf.constant(FEATURES)
    with tf.GradientTape() as tape:
        tape.watch(features)
        outputs = function(features)
        total = tf.reduce_sum(outputs * noise(*outputs.shape))
    return [outputs, *map(tf.convert_to_tensor, tape.gradient(total, [features, *weights]))]


def assert_all_close(found, expected):
    for ours, theirs in zip(found, expected, strict=True):
        assert_allclose(ours, theirs, atol=2e-5)


@pytest.mark.parametrize(
    ("cell", "stock"),
    [
        ("lstm", lambda: keras.layers.LSTM(4, return_sequences=True)),
        ("gru", lambda: keras.layers.GRU(4, return_sequences=True, reset_after=False)),
    ],
    ids=["lstm", "gru"],
)
@pytest.mark.filterwarnings("ignore:.*does not support masking")  # Keras says so, and masks
def test_values_and_gradients_are_those_of_keras_bidirectional_under_any_mask(cell, stock):
    ours, theirs = built(cell), keras.layers.Bidirectional(stock())
    theirs.build(FEATURES.shape)
    theirs.set_weights(ours.get_weights())
    assert_all_close(
        values_and_gradients(lambda x: ours(x, mask=MASK), ours.weights),
        values_and_gradients(lambda x: theirs(x, mask=tf.constant(MASK)), theirs.weights),
    )


@pytest.mark.parametrize(("cell", "bidirectional"), [("lstm", True), ("gru", False)])
def test_the_loop_for_gpus_equals_the_loop_for_processors(cell, bidirectional):
    encoder = built(cell, depth=2, bidirectional=bidirectional, residual=True)

    def run(scan):
        return values_and_gradients(
            lambda x: encoder.annotate(x, MASK, False, scan), encoder.weights
        )

    assert_all_close(run(backend.scan), run(None))


def test_masked_positions_are_as_good_as_absent():
    encoder = built(depth=2, residual=True)
    annotations = np.asarray(encoder(FEATURES, mask=MASK))
    for padded, features, real in zip(annotations, FEATURES, MASK, strict=True):
        assert_allclose(padded[real], encoder(features[None, real])[0], atol=1e-5)
        assert not padded[~real].any()


def test_continuous_features_take_their_mask_from_a_masking_layer():
    encoder = built()
    model = keras.Sequential([keras.Input((None, 3)), keras.layers.Masking(), encoder])
    assert_allclose(model(FEATURES * MASK[:, :, None]), encoder(FEATURES, mask=MASK), atol=1e-6)


def test_an_unknown_cell_is_refused_by_name():
    with pytest.raises(ValueError, match="'lstm' or 'gru', not 'rnn'"):
        layers.Encoder(4, "rnn")
