import numpy as np
import pytest
import tensorflow as tf
from scipy.special import logsumexp

from kerasnmt.search.likeliest import largest, log_normalizer


@pytest.mark.parametrize("rows", [1, 6])
@pytest.mark.parametrize(("size", "count"), [(9, 1), (7, 3), (512, 2), (2001, 5), (4894, 9)])
def test_it_finds_what_sorting_finds(rows, size, count):
    values = np.random.default_rng(0).normal(-50, 3, (rows, size)).astype("float32")
    values[0, -1] = values[-1, 0] = -10
    values[0, 0] += 1
    values[-1, 1:count] += 20  # the best all in one group
    best, places = largest(tf.constant(values), count)
    np.testing.assert_array_equal(places, np.argsort(-values, axis=1)[:, :count])
    np.testing.assert_array_equal(best, -np.sort(-values, axis=1)[:, :count])
    np.testing.assert_allclose(log_normalizer(values)[:, 0], logsumexp(values, axis=1), rtol=1e-6)
