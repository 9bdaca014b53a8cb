import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose

from kerasnmt import layers
from tests import equations
from tests.equations import MASK, noise, randomize

ANNOTATIONS, INPUTS, START = noise(*MASK.shape, 6), noise(len(MASK), 3, 2), noise(len(MASK), 4)


def decoded(cell):
    decoder = layers.AttentionDecoder(cell, return_alignments=True)
    decoder.build(INPUTS.shape, ANNOTATIONS.shape)
    found = randomize(decoder)(INPUTS, ANNOTATIONS, START, annotations_mask=MASK)
    return map(np.asarray, found)


def test_a_conditional_cell_reads_the_input_then_attends_then_reads_the_context():
    cell = layers.ConditionalAttentionCell(4, layers.BilinearAttention(), "gru", depth=2)
    outputs, _ = decoded(cell)
    first, lower, upper = (layer.get_weights() for layer in (cell.first, *cell.stack))

    for row, real in enumerate(MASK):
        h, s, above = ANNOTATIONS[row, real], START[row], START[row]
        for y, output in zip(INPUTS[row], outputs[row], strict=True):
            s = equations.gru(y, s, *first)
            c, _ = equations.attend(equations.bilinear(s, h, *cell.attention.get_weights()), h)
            s = equations.gru(c, s, *lower)
            above = equations.gru(s, above, *upper)
            assert_allclose(output, np.concatenate([s + above, c]), atol=1e-5)


@pytest.mark.parametrize("kind", [layers.AttentionCell, layers.ConditionalAttentionCell])
def test_calling_a_cell_step_by_step_equals_the_decoder(kind):
    cell = kind(4, layers.BahdanauAttention(5), depth=2)
    outputs, alignments = decoded(cell)
    states = cell.start(keras.ops.convert_to_tensor(START))
    for step in range(INPUTS.shape[1]):
        output, states, alignment = cell(
            INPUTS[:, step], states, ANNOTATIONS, annotations_mask=MASK
        )
        assert_allclose(output, outputs[:, step], atol=1e-5)
        assert_allclose(alignment, alignments[:, step], atol=1e-5)
