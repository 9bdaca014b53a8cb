"""The network of Bahdanau, Cho and Bengio (2015): encode, attend, decode, predict.

The numbers are those of the paper's equations. `TextModel` adds all that is not the network.
"""

from typing import Any

import keras
from keras import ops

from kerasnmt import backend, layers
from kerasnmt.backend import Scan, Tensor
from kerasnmt.config import ModelConfig
from kerasnmt.layers import choices
from kerasnmt.layers.context import Context
from kerasnmt.layers.embeddings import Embeddings
from kerasnmt.layers.initial_state import InitialState
from kerasnmt.layers.output import OutputLayer
from kerasnmt.layers.pointer import Pointer
from kerasnmt.search.decoding import Decoding, ids_of
from kerasnmt.search.links import evidence
from kerasnmt.search.shortlist import Shortlist
from kerasnmt.search.source_words import SourceWords, source_words
from kerasnmt.text_model import TextModel
from kerasnmt.vocabulary.vocabulary import PAD, UNKNOWN, Vocabulary


@keras.saving.register_keras_serializable("kerasnmt")
class Seq2Seq(TextModel):
    """An encoder, attention and a decoder, with the vocabulary that they read and write.

    Called with `(source_ids, target_input_ids)`, both padded on the right with 0, it returns
    logits, `[batch, steps, vocabulary.target_size]`. It trains with the stock `compile` and `fit`.
    `attention` is a layer of your own, in place of the config's: see `kerasnmt.layers.Attention`.
    """

    def __init__(
        self,
        vocabulary: Vocabulary,
        config: ModelConfig | None = None,
        *,
        attention: Context | None = None,
        **kwargs: Any,
    ) -> None:
        super().__init__(vocabulary, config, attention, **kwargs)
        config, policy = self.config, {"dtype": self.dtype_policy}
        self.readout = choices.readout(config, policy)
        self.embeddings = Embeddings(
            vocabulary.embedding_size, vocabulary.target_size, config.embedding_width,
            self.readout.units, config.tie_embeddings, **policy,
        )  # fmt: skip
        self.encoder = layers.Encoder(
            config.encoder_units, config.cell, config.encoder_depth, config.bidirectional,
            config.residual_encoder, config.dropout, **policy,
        )  # fmt: skip
        self.initial_state = InitialState(config.decoder_units, config.initial_state, **policy)
        cell = choices.cell(config)(
            config.decoder_units, attention or choices.context(config, policy), config.cell,
            config.decoder_depth, **policy,
        )  # fmt: skip
        self.decoder = layers.AttentionDecoder(cell, return_alignments=True, **policy)
        self.drop = keras.layers.Dropout(config.dropout, **policy)
        copies = config.copies(vocabulary.profile)
        self.pointer = Pointer(self.readout.units, **policy) if copies else None
        self.output_layer = OutputLayer(vocabulary, self.embeddings, self.pointer)
        self.build()

    def build(self, input_shape: Any = None) -> None:
        if self.encoder.built:
            return
        embedded = (None, None, self.config.embedding_width)
        annotations = (None, None, self.encoder.width)
        self.embeddings.build(embedded[:2])
        self.encoder.build(embedded)
        self.initial_state.build(embedded, annotations)
        self.decoder.build(embedded, annotations)
        self.readout.build((None, None, self.config.decoder_units + annotations[-1] + embedded[-1]))
        if self.pointer:
            self.pointer.build(annotations, embedded)

    @property
    def layers(self) -> list[keras.Layer]:
        """In the order that data passes through them. Checkpoints rely on that of the weights."""
        parts = self.embeddings, self.encoder, self.initial_state, self.decoder, self.readout
        return [*parts, *filter(None, [self.pointer])]

    def call(self, inputs: tuple[Tensor, ...], training: bool = False) -> Tensor:
        """All steps at once, each given the right word before it."""
        source_ids, target_ids, *sample = self.ids_in(inputs)
        source = source_words(self.vocabulary, source_ids)
        annotations, mask, first_state = self.encode(source, training)  # h_j (7) and s_0
        embedded = self.drop(self._embed_targets(target_ids), training=training)  # E y_(i-1)
        # For each i, attention gives a_ij (6) and c_i (5), and the cell s_i = f(s_(i-1), y, c_i).
        outputs, alignments = self.decoder(
            embedded, annotations, first_state, annotations_mask=mask
        )
        outputs = self.drop(outputs, training=training)  # [s_i ; c_i]
        readouts = self.readout(ops.concatenate([outputs, embedded], axis=-1))  # t_i
        predict = self.output_layer.bind(annotations, source.offers, *sample)
        # p(y_i | y_1 ... y_(i-1), x) = g(y_(i-1), s_i, c_i) (4), before its softmax
        return predict(self.drop(readouts, training=training), alignments, target_ids)

    def decoding(
        self,
        source_ids: Tensor,
        beam: int = 1,
        *,
        scan: Scan | None = None,
        among: Shortlist | None = None,
        placeholders: bool = True,
    ) -> Decoding:
        """One step of `call` and its first state, with `beam` rows for each source.

        Tokens are target ids, or places in the shortlist if there is one. `placeholders=False`
        writes none.
        """
        source = source_words(self.vocabulary, source_ids)
        annotations, mask, first_state = self.encode(source, False, scan or backend.scan)
        cell, positions = self.decoder.cell, ops.shape(source.ids)[1]
        project, advance = cell.projection(), cell.bind(annotations, mask, beam)
        output = self.output_layer.bind_search(annotations, source.offers, among, placeholders)

        def step(tokens: Tensor, state: Any) -> tuple[Tensor, Any, Tensor]:
            ids = ids_of(ops.reshape(tokens, (-1, beam)), among.ids if among else None)
            embedded = self._embed_targets(ops.reshape(ids, (-1,)))
            state, (outputs, alignment) = advance(state, project(embedded))
            readouts = self.readout(ops.concatenate([outputs, embedded], axis=-1))
            readouts = ops.reshape(readouts, (-1, beam, self.readout.units))
            logits = output.predict(readouts, ops.reshape(alignment, (-1, beam, positions)), ids)
            return ops.reshape(logits, (-1, logits.shape[-1])), state, alignment

        def from_each_annotation() -> Tensor:
            # Zeros stand for s and y: a slice of the kernel would be stored a second time.
            around = [self.config.decoder_units, self.config.embedding_width]
            readouts = self.readout(ops.pad(annotations, [[0, 0], [0, 0], around]))
            return evidence(output.write(readouts), output.copies)

        return Decoding(step, cell.start(first_state), from_each_annotation)

    def encode(
        self, source: SourceWords, training: bool = False, scan: Scan | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The annotations `h_j = [forward_j ; backward_j]` (7), their mask, and `s_0`."""
        mask, embedded = ops.not_equal(source.ids, PAD), self.embeddings.source(source.rows)
        if self.pointer:
            embedded = self.pointer.marked(embedded, source.is_rare)
        if scan is None:
            annotations = self.encoder(embedded, mask=mask, training=training)
        else:
            annotations = self.encoder.annotate(embedded, mask, training, scan)
        summary = self.decoder.cell.attention.summarize(annotations, mask)
        return annotations, mask, self.initial_state(embedded, annotations, summary, mask)

    def _embed_targets(self, ids: Tensor) -> Tensor:
        if slots := self.vocabulary.slot_ids:  # a slot's number says nothing of its word
            ids = ops.where(ids < slots.start, ids, UNKNOWN)
        return self.embeddings.target(ids)
