import numpy as np
import pytest

from kerasnmt.export.delta import DeltaEncoder, decode


@pytest.mark.parametrize("kind", [np.uint8, np.float32])
def test_any_patchwork_comes_back_and_only_its_new_values_are_stored(kind):
    rng = np.random.default_rng(0)
    base = rng.integers(0, 200, 20_000).astype(kind)
    encoder = DeltaEncoder(base)
    for _ in range(50):
        new = [np.full(rng.integers(40), 255, kind) for _ in range(rng.integers(1, 6))]
        starts = rng.integers(0, 19_000, len(new))
        copied = [base[start : start + rng.integers(64, 1000)] for start in starts]
        values = np.concatenate([part for pair in zip(copied, new, strict=True) for part in pair])
        runs, literals = encoder.encode(values)
        np.testing.assert_array_equal(decode(base, runs, literals), values)
        assert len(literals) == sum(map(len, new))


@pytest.mark.parametrize("base", [[], [0.0] * 100, [np.nan] * 100])
@pytest.mark.parametrize("values", [[], [1.0], [0.0] * 333, [np.nan] * 50])
def test_empty_and_odd_arrays_come_back(base, values):
    base, values = np.float32(base), np.float32(values)
    np.testing.assert_array_equal(decode(base, *DeltaEncoder(base).encode(values)), values)
