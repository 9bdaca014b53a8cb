import random

from kerasnmt import backend
from kerasnmt.engines.shapes import BatchShapes


def test_jax_on_a_gpu_is_given_one_shape_for_each_of_a_few_widths(monkeypatch):
    monkeypatch.setattr(backend, "ON_TENSORFLOW", False)
    monkeypatch.setattr(backend, "gpu_count", lambda: 1)
    shapes, seen = BatchShapes(100, 1024), set()

    def work(group):
        rows, width = shape = shapes.padded(len(group), max(group))
        assert rows >= len(group) and width >= max(group)
        seen.add(shape)
        return group

    for seed in range(5):
        lengths = random.Random(seed).choices([*range(1, 257), 1500], k=400)
        assert shapes.in_batches(lengths, int, work) == lengths
    assert seen == {(32, 32), (8, 128), (2, 512), (1, 2048)}
