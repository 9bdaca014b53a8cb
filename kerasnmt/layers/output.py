"""The output layer: from the readout `t_i` to a logit for each token, written or copied."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any, NamedTuple, TypeAlias

import numpy as np
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import NEVER, Tensor
from kerasnmt.layers.embeddings import Embeddings
from kerasnmt.layers.pointer import Pointer, add_to_pieces, gain
from kerasnmt.vocabulary.vocabulary import Vocabulary

# (readouts [batch, n, units], alignments [batch, n, positions], last ids [batch, n]) -> logits
Predict: TypeAlias = Callable[[Tensor, Tensor, Tensor], Tensor]


class Searched(NamedTuple):
    predict: Predict
    write: Callable[[Tensor], Tensor]  # from readouts to logits, with no copying
    copies: Tensor  # [batch, offers, tokens]: which token each offer is; None without a pointer


@dataclass(frozen=True)
class OutputLayer:
    """`W_o t_i`, plus the pointer's share. The weights are those of the layers that it is given.

    `offers`, `[batch, 2 * positions]`, are the ids that would copy each piece and each word.
    """

    vocabulary: Vocabulary
    embeddings: Embeddings
    pointer: Pointer | None

    def bind(self, annotations: Tensor, offers: Tensor, sample: Tensor | None = None) -> Predict:
        """For training: logits of all pieces, or of the candidates of a sampled softmax."""
        write = self.embeddings.logits() if sample is None else self.embeddings.sampled(sample)
        if not self.pointer:
            return lambda readouts, *_: write(readouts)
        odds = self.pointer.bind(annotations, offers, *self.embeddings.output_rows(offers))
        same = ops.cast(ops.equal(offers[:, None], offers[:, :, None]), "float32")
        gains = gain(same, offers >= self.vocabulary.slot_ids.start)
        share = 1 / ops.sum(
            same, axis=1, keepdims=True
        )  # a token gains once, however often offered
        if sample is not None:
            order = ops.arange(ops.shape(sample)[1], dtype="int32")
            places = ops.scatter(sample[0][:, None], order, (self.vocabulary.target_size,))
            offers = backend.take_rows(places, offers)
        return lambda t, *looks: add_to_pieces(write(t), offers, gains(odds(t, *looks)) * share)

    def bind_search(
        self, annotations: Tensor, offers: Tensor, shortlist: Any, placeholders: bool
    ) -> Searched:
        """For search: logits of all pieces or of a shortlist, in which some tokens are barred."""
        every = np.arange(self.vocabulary.target_size, dtype="int32")[None]
        ids = shortlist.ids if shortlist else every
        copies = backend.one_hot(shortlist.places_of(offers) if shortlist else offers, ids.shape[1])
        write = self._writer(ids, copies, shortlist, placeholders)
        if not self.pointer:
            return Searched(lambda readouts, *_: write(readouts), write, None)
        odds = self.pointer.bind(annotations, offers, *self.embeddings.output_rows(offers))
        gains = gain(ops.swapaxes(copies, 1, 2), ids >= self.vocabulary.slot_ids.start)
        return Searched(lambda t, *looks: write(t) + gains(odds(t, *looks)), write, copies)

    def _writer(
        self, ids: Tensor, copies: Tensor, shortlist: Any, placeholders: bool
    ) -> Callable[[Tensor], Tensor]:
        vocabulary, slots = self.vocabulary, self.vocabulary.slot_ids
        barred = np.zeros(vocabulary.target_size, "uint8")
        barred[[*vocabulary.unwritable_ids, *slots]] = 1
        barred[list(vocabulary.placeholder_ids)] = not placeholders
        if not (shortlist or slots):  # a constant bias becomes part of the product
            product = self.embeddings.logits(np.float32(NEVER) * barred)
            return lambda readouts: ops.cast(product(readouts), "float32")

        bias = NEVER * ops.cast(backend.look_up(barred, ids), "float32")
        if slots:  # a slot is open where the source has a word for it
            bias = bias * (1 - ops.cast(ids >= slots.start, "float32") * ops.max(copies, axis=1))
        if not shortlist:
            product, bias = self.embeddings.logits(), ops.expand_dims(bias, 1)
            return lambda readouts: ops.cast(product(readouts), "float32") + bias
        rows, own_bias = self.embeddings.output_rows(ids)
        bias = ops.expand_dims(ops.where(shortlist.listed, bias + own_bias, NEVER), 1)
        return lambda readouts: backend.times_rows(ops.cast(readouts, "float32"), rows) + bias
