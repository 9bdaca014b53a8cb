import numpy as np
import pytest
from scipy.special import log_softmax

from kerasnmt.search.likeliest import likeliest


@pytest.mark.parametrize(("size", "count"), [(7, 3), (256, 2), (1001, 5), (4894, 9)])
def test_it_finds_what_sorting_finds(size, count):
    logits = np.random.default_rng(0).normal(0, 3, (6, size)).astype("float32")
    logits[0, -1] = logits[1, 0] = 20
    logits[2, :: -(-size // 16)] += 9  # the best all in one group
    options, tokens = likeliest(logits, count)
    expected = np.argsort(-logits, axis=1)[:, :count]
    np.testing.assert_array_equal(tokens, expected)
    chosen = np.take_along_axis(log_softmax(logits, axis=1), expected, axis=1)
    np.testing.assert_allclose(options, chosen, atol=1e-4)
