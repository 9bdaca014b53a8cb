"""Steers search to write each placeholder as often as the source has it."""

from collections.abc import Callable
from typing import Any

import numpy as np
from keras import ops

from kerasnmt.backend import Tensor
from kerasnmt.text.vocabulary import END, Vocabulary

Step = Callable[[Tensor, Any], tuple[Tensor, Any, Tensor]]

# Added to logits. Both pushes are mild: a model that may not end repeats itself to the limit,
# and one pushed hard towards a placeholder writes it too early.
NEVER = -1e4
_OWED = 1.5
_END_IN_DEBT = -6.0


class PlaceholderGuide:
    """A hypothesis owes the source's placeholders that it has not yet written."""

    def __init__(self, vocabulary: Vocabulary) -> None:
        self._ids = np.array(vocabulary.placeholder_ids, "int32")
        self._padding = [END, vocabulary.target_size - END - 1 - len(self._ids)]

    def search(self, step: Step, state: Any, source_ids: Tensor) -> tuple[Step, Any]:
        """A step and a first state for `beam_search`, which also keep count of what is owed."""

        def guided(tokens: Tensor, both: tuple[Any, Tensor]) -> tuple[Tensor, Any, Tensor]:
            logits, state, alignment = step(tokens, both[0])
            owed = both[1] - self._one_hot(tokens)
            return ops.cast(logits, "float32") + self._bias(owed), (state, owed), alignment

        return guided, (state, ops.sum(self._one_hot(source_ids), axis=1))

    def forced(self, source_ids: Tensor, target_input_ids: Tensor) -> Tensor:
        """What search would add to the logits of a given target, `[batch, steps, pieces]`."""
        due = ops.sum(self._one_hot(source_ids), axis=1, keepdims=True)
        return self._bias(due - ops.cumsum(self._one_hot(target_input_ids), axis=1))

    def _one_hot(self, ids: Tensor) -> Tensor:
        return ops.cast(ops.equal(ops.expand_dims(ids, -1), self._ids), "float32")

    def _bias(self, owed: Tensor) -> Tensor:
        wanted = ops.clip(owed, 0.0, 1.0)
        end = _END_IN_DEBT * ops.max(wanted, axis=-1, keepdims=True)
        bias = ops.concatenate([end, _OWED * wanted + NEVER * (1 - wanted)], axis=-1)
        return ops.pad(bias, [[0, 0]] * (len(bias.shape) - 1) + [self._padding])
