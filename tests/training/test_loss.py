import keras
import numpy as np
import pytest
import tensorflow as tf
from numpy.testing import assert_allclose

from kerasnmt.training.batching import doubled
from kerasnmt.training.loss import TokenLoss
from tests.equations import noise

IDS = np.array([[4, 2, 3], [5, 3, 0], [0, 0, 0]], "int32")


def value_and_gradient(loss, logits, ids=IDS):
    logits = tf.constant(logits)
    with tf.GradientTape() as tape:
        tape.watch(logits)
        value = loss(ids, logits)
    return value, tape.gradient(value, logits)


@pytest.mark.parametrize("scale", [1, 100], ids=["usual", "sure and wrong"])
@pytest.mark.parametrize("smoothing", [0.0, 0.1])
def test_value_and_gradient_are_those_of_plain_cross_entropy_over_real_tokens(smoothing, scale):
    def plain(ids, logits):
        losses = keras.losses.categorical_crossentropy(
            tf.one_hot(ids, 6), logits, from_logits=True, label_smoothing=smoothing
        )
        return tf.reduce_mean(losses[ids > 0])

    logits = scale * noise(*IDS.shape, 6)
    found, expected = (value_and_gradient(loss, logits) for loss in (TokenLoss(smoothing), plain))
    for ours, theirs in zip(found, expected, strict=True):
        assert_allclose(ours, theirs, rtol=1e-5, atol=1e-6)


def test_consistency_adds_the_gradient_of_the_divergence_from_the_twin_row():
    batch = doubled(((IDS, IDS), IDS))[1]
    logits = noise(*batch.shape, 6)

    def plain(ids, logits):
        twins = tf.stop_gradient(tf.nn.softmax(tf.gather(logits, [1, 0, 3, 2, 5, 4])))
        divergence = tf.nn.softmax_cross_entropy_with_logits(twins, logits)
        return TokenLoss(0.1)(ids, logits) + 2 * tf.reduce_mean(divergence[ids > 0])

    value, gradient = value_and_gradient(TokenLoss(0.1, consistency=2), logits, batch)
    assert_allclose(gradient, value_and_gradient(plain, logits, batch)[1], atol=1e-6)
    assert_allclose(value, TokenLoss(0.1)(batch, logits))
