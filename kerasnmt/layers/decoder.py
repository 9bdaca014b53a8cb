"""The decoder over a known target sequence, as training needs it."""

from typing import Any, Self

import keras
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import Tensor
from kerasnmt.layers.attention_cell import AttentionCell
from kerasnmt.layers.context import Shape, mask_or_ones


@keras.saving.register_keras_serializable("kerasnmt")
class AttentionDecoder(keras.Layer):
    """Runs an attention cell over a sequence of inputs: teacher forcing.

    Args:
        cell: An `AttentionCell` or a `ConditionalAttentionCell`.
        return_alignments: Also return `[batch, steps, positions]`.

    Call with inputs, `[batch, steps, features]`, padded on the right; annotations,
    `[batch, positions, width]`; and optionally `initial_state`, `[batch, units]`, which is
    otherwise zero. It returns `[s_i ; c_i]`, `[batch, steps, units + width]`, with the inputs'
    mask. The annotations' mask is honoured.

    >>> decoder = AttentionDecoder(AttentionCell(128, BahdanauAttention(64)))
    >>> logits = keras.layers.Dense(1000)(decoder(embedded_targets, annotations))
    """

    def __init__(self, cell: AttentionCell, return_alignments: bool = False, **kwargs: Any) -> None:
        super().__init__(**kwargs)
        self.cell = cell
        self.return_alignments = return_alignments

    def build(self, inputs_shape: Shape, annotations_shape: Shape) -> None:
        if not self.cell.built:
            self.cell.build(inputs_shape, annotations_shape)

    def call(
        self,
        inputs: Tensor,
        annotations: Tensor,
        initial_state: Tensor | None = None,
        annotations_mask: Tensor | None = None,
    ) -> Any:
        if initial_state is None:
            initial_state = ops.zeros((ops.shape(inputs)[0], self.cell.units), self.compute_dtype)
        outputs, alignments = backend.scan(
            self.cell.bind(annotations, mask_or_ones(annotations, annotations_mask)),
            self.cell.start(initial_state),
            self.cell.projection()(ops.swapaxes(inputs, 0, 1)),
        )
        outputs, alignments = ops.swapaxes(outputs, 0, 1), ops.swapaxes(alignments, 0, 1)
        return (outputs, alignments) if self.return_alignments else outputs

    def compute_output_shape(self, inputs_shape: Shape, annotations_shape: Any) -> Any:
        outputs = (*inputs_shape[:2], self.cell.units + annotations_shape[-1])
        alignments = (*inputs_shape[:2], annotations_shape[1])
        return (outputs, alignments) if self.return_alignments else outputs

    def compute_mask(self, inputs: Any, previous_mask: Any) -> Any:
        return (previous_mask, previous_mask) if self.return_alignments else previous_mask

    def get_config(self) -> dict[str, Any]:
        return super().get_config() | {
            "cell": keras.saving.serialize_keras_object(self.cell),
            "return_alignments": self.return_alignments,
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        return cls(**config | {"cell": keras.saving.deserialize_keras_object(config["cell"])})
