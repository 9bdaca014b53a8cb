import numpy as np
import pytest
from numpy.testing import assert_allclose

from kerasnmt import layers
from tests import equations
from tests.equations import MASK, noise, randomize

ANNOTATIONS = noise(*MASK.shape, 6)


def built(layer, query):
    layer.build(query.shape, ANNOTATIONS.shape)
    return randomize(layer)


@pytest.mark.parametrize(
    ("layer", "width", "energies"),
    [
        (lambda: layers.BahdanauAttention(7), 3, equations.additive),
        (layers.DotAttention, 6, equations.dot),
        (layers.BilinearAttention, 3, equations.bilinear),
    ],
    ids=["additive", "dot", "bilinear"],
)
def test_attention_equals_its_equations(layer, width, energies):
    queries = noise(len(MASK), 2, width, seed=2)
    layer = built(layer(), queries)
    options = {"annotations_mask": MASK, "return_alignments": True}
    contexts, alignments = map(np.asarray, layer(queries, ANNOTATIONS, **options))

    for row, step in np.ndindex(queries.shape[:2]):
        h = ANNOTATIONS[row, MASK[row]]
        c, a = equations.attend(energies(queries[row, step], h, *layer.get_weights()), h)
        assert_allclose(contexts[row, step], c, atol=1e-5)
        assert_allclose(alignments[row, step, MASK[row]], a, atol=1e-5)
        assert not alignments[row, step, ~MASK[row]].any()
    one_query = layer(queries[:, 1], ANNOTATIONS, annotations_mask=MASK)
    assert_allclose(one_query, contexts[:, 1], atol=1e-6)


@pytest.mark.parametrize("dtype", ["float32", "mixed_float16"])
def test_padding_gets_no_attention_however_large_the_energies(dtype):
    annotations = np.array([[[-150.0], [150.0]]], "float32")
    context = layers.DotAttention(dtype=dtype)(
        annotations[:, 1], annotations, annotations_mask=np.array([[True, False]])
    )
    assert np.asarray(context).item() == -150


def test_dot_attention_names_the_unequal_widths():
    with pytest.raises(ValueError, match="query has 3 and the annotations have 6"):
        layers.DotAttention()(noise(len(MASK), 3), ANNOTATIONS)


@pytest.mark.parametrize(
    ("options", "vector"),
    [
        ({"bidirectional": False}, lambda h: h[-1]),
        ({}, lambda h: np.concatenate([h[-1, :3], h[0, 3:]])),
        ({"summary": "linear", "bidirectional": False}, lambda h, w: h[-1] @ w),
        ({"summary": "pooled"}, lambda h, w: np.tanh(h @ w).mean(axis=0)),
        ({"every_step": False}, lambda h: np.zeros(6)),
    ],
    ids=["last", "last both ways", "linear", "pooled", "initial state only"],
)
def test_a_fixed_context_is_one_vector_whatever_the_query(options, vector):
    queries = noise(len(MASK), 2, 3)
    layer = built(layers.FixedContext(**options), queries)
    contexts, alignments = layer(
        queries, ANNOTATIONS, annotations_mask=MASK, return_alignments=True
    )
    expected = [
        vector(h[real], *layer.get_weights()) for h, real in zip(ANNOTATIONS, MASK, strict=True)
    ]
    assert_allclose(contexts, np.stack([expected] * 2, axis=1), atol=1e-5)
    assert_allclose(alignments, np.zeros((len(MASK), 2, MASK.shape[1])), strict=False)
