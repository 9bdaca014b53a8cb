"""The translator as a `keras.Model`."""

import dataclasses
import functools
from collections.abc import Callable, Iterable
from pathlib import Path
from typing import Any, Self

import keras
import numpy as np
from keras import ops

from kerasnmt import backend, layers
from kerasnmt.backend import Scan, Tensor
from kerasnmt.config import ModelConfig, TrainingConfig
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.info import DEFAULT_BEAM, Info
from kerasnmt.layers import choices
from kerasnmt.layers.embeddings import Embeddings
from kerasnmt.layers.initial_state import InitialState
from kerasnmt.layers.pointer import Pointer, add_to_pieces
from kerasnmt.loss import TokenLoss
from kerasnmt.migrations import CONFIG_VERSION, migrated
from kerasnmt.optimizers import RiseAndFall  # noqa: F401  (a saved optimizer may name it)
from kerasnmt.search import Hypotheses, sentences
from kerasnmt.search.confidence import Calibration
from kerasnmt.search.decoding import NEVER, Decoding, ids_of
from kerasnmt.search.shortlist import Shortlist
from kerasnmt.search.source_words import copy_targets, source_words
from kerasnmt.translating.translation import Translation
from kerasnmt.translating.translator import Translator
from kerasnmt.vocabulary.description import describe
from kerasnmt.vocabulary.vocabulary import PAD, UNKNOWN, Vocabulary


@keras.saving.register_keras_serializable("kerasnmt")
class Seq2Seq(keras.Model):
    """An encoder, attention and a decoder, with the vocabulary that they read and write.

    Called with `(source_ids, target_input_ids)`, both padded on the right with 0, it returns
    logits, `[batch, steps, vocabulary.target_size]`. It trains with the stock `compile` and `fit`.
    """

    def __init__(
        self, vocabulary: Vocabulary, config: ModelConfig | None = None, **kwargs: Any
    ) -> None:
        super().__init__(**kwargs)
        self.vocabulary = vocabulary
        self.config = config = config or ModelConfig()
        self.calibration: Calibration | None = None  # `BleuCallback` sets it when training ends
        self._engine = functools.lru_cache(1)(lambda calibration: KerasEngine(self))
        policy = {"dtype": self.dtype_policy}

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
            config.decoder_units, choices.context(config, policy), config.cell,
            config.decoder_depth, **policy,
        )  # fmt: skip
        self.decoder = layers.AttentionDecoder(cell, return_alignments=True, **policy)
        self.drop = keras.layers.Dropout(config.dropout, **policy)
        copies = config.pointer and config.attends and vocabulary.profile.copy_words
        self.pointer = Pointer(self.readout.units, **policy) if copies else None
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

    def call(self, inputs: tuple[Tensor, ...], training: bool = False) -> Tensor:
        # Under `tf.distribute`, `fit` first builds with the replicas' mean batch, in floats.
        source_ids, target_ids, *sample = (ops.cast(ids, "int32") for ids in inputs)
        hidden, alignments, annotations = self._force(source_ids, target_ids, training)
        logits = (self.embeddings.sampled(*sample) if sample else self.embeddings.logits())(hidden)
        if not self.pointer:
            return logits
        places = pieces = copy_targets(self.vocabulary, source_ids)
        gain = self.pointer.bind(annotations, pieces, *self.embeddings.output_rows(pieces))
        if sample:
            ids, size = sample[0][0], self.vocabulary.target_size
            order = ops.scatter(ids[:, None], ops.arange(ops.shape(ids)[0], dtype="int32"), (size,))
            places = backend.take_rows(order, pieces)
        return add_to_pieces(logits, places, gain(hidden, alignments, target_ids))

    @property
    def layers(self) -> list[keras.Layer]:
        """In the order that data passes through them. Checkpoints rely on that of the weights."""
        parts = self.embeddings, self.encoder, self.initial_state, self.decoder, self.readout
        return [*parts, *([self.pointer] if self.pointer else [])]

    def compute_mask(self, inputs: tuple[Tensor, Tensor], previous_mask: Any) -> Tensor:
        """With this mask on the logits, Keras's own losses and metrics skip the padding."""
        return ops.not_equal(inputs[1], PAD)

    def translate(self, texts: Iterable[str], **options: Any) -> list[Translation]:
        """Translate with the present weights. The options are those of `Translator.translate`."""
        return Translator(self._engine(repr(self.calibration))).translate(texts, **options)

    def search(
        self, source_ids: Tensor, beam: int = DEFAULT_BEAM, scan: Scan | None = None, **options: Any
    ) -> Hypotheses:
        """Translate ids, `[batch, positions]`. The options are those of `beam_search`."""
        return sentences.find([self], source_ids, beam, scan, **options).hypotheses

    def score(
        self, source_ids: Tensor, target_input_ids: Tensor, target_output_ids: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The score that `search` would give each target, its attention, and the posterior.

        The model attends before it chooses a piece. The posterior, `p(j | y_i)`, also knows which
        piece that was.
        """
        return sentences.force([self], source_ids, target_input_ids, target_output_ids)

    def decoding(
        self,
        source_ids: Tensor,
        beam: int = 1,
        *,
        scan: Scan | None = None,
        among: Shortlist | None = None,
        placeholders: bool = True,
    ) -> Decoding:
        """The decoder's step and first state for these sources, with `beam` rows for each.

        Tokens are target ids, or places in the shortlist if there is one. `placeholders=False`
        writes none.
        """
        annotations, mask, first_state = self._encode(source_ids, False, scan or backend.scan)
        cell, positions = self.decoder.cell, ops.shape(source_ids)[1]
        project, advance = cell.projection(), cell.bind(annotations, mask, beam)
        pieces = copy_targets(self.vocabulary, source_ids)
        write, holds = self._output(pieces, among, placeholders)
        if self.pointer:
            gain = self.pointer.bind(annotations, pieces, *self.embeddings.output_rows(pieces))
            held_by = ops.swapaxes(holds, 1, 2)

        def step(tokens: Tensor, state: Any) -> tuple[Tensor, Any, Tensor]:
            ids = ids_of(ops.reshape(tokens, (-1, beam)), among.ids if among else None)
            embedded = self._embed_targets(ops.reshape(ids, (-1,)))
            state, (output, alignment) = advance(state, project(embedded))
            hidden = self.readout(ops.concatenate([output, embedded], axis=-1))
            hidden = ops.reshape(hidden, (-1, beam, self.readout.units))
            logits = write(hidden)
            if self.pointer:
                looks = ops.reshape(alignment, (-1, beam, positions))
                logits += backend.times_rows(gain(hidden, looks, ids), held_by)
            return ops.reshape(logits, (-1, logits.shape[-1])), state, alignment

        def evidence() -> Tensor:
            around = [self.config.decoder_units, self.config.embedding_width]
            hidden = self.readout(ops.pad(annotations, [[0, 0], [0, 0], around]))
            written = ops.softmax(write(hidden))
            return ops.maximum(written, sum(ops.split(holds, 2, 1))) if self.pointer else written

        return Decoding(step, cell.start(first_state), evidence)

    def _output(
        self, pieces: Tensor, among: Shortlist | None, placeholders: bool
    ) -> tuple[Callable[[Tensor], Tensor], Tensor]:
        """From readouts to logits; and which token each of `pieces` is, one-hot."""
        vocabulary = self.vocabulary
        ids = among.ids if among else np.arange(vocabulary.target_size, dtype="int32")[None]
        holds = ops.cast(ops.equal(ops.expand_dims(pieces, 2), ops.expand_dims(ids, 1)), "float32")
        barred = np.zeros(vocabulary.target_size, "float32")
        barred[[*vocabulary.unwritable_ids, *vocabulary.slot_ids]] = NEVER
        barred[list(vocabulary.placeholder_ids)] = 0 if placeholders else NEVER
        if among is None and not self.pointer:
            product = self.embeddings.logits(barred)
            return lambda hidden: ops.cast(product(hidden), "float32"), holds
        bias = backend.take_rows(barred, ids)
        if self.pointer:  # a slot is open where the source has a word for it
            is_slot = ops.cast(ids >= vocabulary.slot_ids.start, "float32")
            bias = bias * (1 - is_slot * ops.max(holds, axis=1))
        if among is None:
            product, bias = self.embeddings.logits(), ops.expand_dims(bias, 1)
            return lambda hidden: ops.cast(product(hidden), "float32") + bias, holds
        rows, own_bias = self.embeddings.output_rows(ids)
        bias = ops.expand_dims(ops.where(among.listed, bias + own_bias, NEVER), 1)
        return lambda hidden: backend.times_rows(ops.cast(hidden, "float32"), rows) + bias, holds

    def _embed_targets(self, ids: Tensor) -> Tensor:
        if slots := self.vocabulary.slot_ids:  # a slot's number says nothing of its word
            ids = ops.where(ids < slots.start, ids, UNKNOWN)
        return self.embeddings.target(ids)

    def _encode(
        self, source_ids: Tensor, training: bool, scan: Scan | None = None
    ) -> tuple[Tensor, Tensor, Tensor]:
        mask = ops.not_equal(source_ids, PAD)
        rows = backend.look_up(self.vocabulary.embedding_rows, source_ids)
        embedded = self.embeddings.source(rows)
        if self.pointer:
            is_rare = source_words(self.vocabulary, source_ids).is_rare
            embedded = self.pointer.marked(embedded, is_rare)
        if scan is None:
            annotations = self.encoder(embedded, mask=mask, training=training)
        else:
            annotations = self.encoder.annotate(embedded, mask, training, scan)
        summary = self.decoder.cell.attention.summarize(annotations, mask)
        return annotations, mask, self.initial_state(embedded, annotations, summary, mask)

    def _force(
        self, source_ids: Tensor, target_ids: Tensor, training: bool
    ) -> tuple[Tensor, Tensor, Tensor]:
        """Feed the decoder given targets; return the readout's output, alignments, annotations."""
        annotations, mask, first_state = self._encode(source_ids, training)
        embedded = self.drop(self._embed_targets(target_ids), training=training)
        outputs, alignments = self.decoder(
            embedded, annotations, first_state, annotations_mask=mask
        )
        outputs = self.drop(outputs, training=training)
        hidden = self.readout(ops.concatenate([outputs, embedded], axis=-1))
        return self.drop(hidden, training=training), alignments, annotations

    def info(self, beam: int = DEFAULT_BEAM) -> Info:
        """The languages, limits and text settings, as an export of this beam would state them."""
        return dataclasses.replace(
            describe(self.vocabulary, beam, self.count_params()),
            posterior_links=self.config.posterior_links and self.config.attends,
            doubtful_sentence=self.calibration.doubtful_sentence if self.calibration else None,
            doubtful_piece=self.calibration.doubtful_piece if self.calibration else None,
        )

    @property
    def most_pieces(self) -> int:
        return self.info().max_target_pieces

    def compile(self, optimizer: Any = "adam", loss: Any = None, *args: Any, **kwargs: Any) -> None:
        """As Keras's, but the loss defaults to label-smoothed cross-entropy over real tokens."""
        # On TensorFlow, "auto" can choose XLA, which compiles each shape anew and has no cuDNN.
        kwargs.setdefault("jit_compile", not backend.ON_TENSORFLOW)
        loss = loss or TokenLoss(TrainingConfig().label_smoothing)
        super().compile(optimizer, loss, *args, **kwargs)

    def compile_from_config(self, config: dict[str, Any]) -> None:
        """Keras loads no optimizer for a model that has its own `compile`, unless told how."""
        options = keras.saving.deserialize_keras_object(config)
        options.pop("jit_compile", None)  # the file may come from the other back end
        self.compile(**options)
        self.optimizer.build(self.trainable_variables)

    def export(self, filepath: str | Path, format: str = "tflite", **options: Any) -> Path:
        """Write the text-to-text "tflite" file or "saved_model" folder, and return its path.

        The options are `quantize` ("int8", "float16" or "none"), `beam`, `max_bytes`,
        `versioned` and `overwrite`, as for `kerasnmt export`.
        """
        from kerasnmt.export.publish import publish

        return publish(self, Path(filepath), format, **options)

    def float32_copy(self) -> Self:
        """The same weights, with no optimizer and no mixed precision."""
        copy = type(self)(self.vocabulary, self.config, dtype="float32")
        copy.set_weights(self.get_weights())
        copy.calibration = self.calibration
        return copy

    def get_config(self) -> dict[str, Any]:
        return {
            "name": self.name,
            "format_version": CONFIG_VERSION,
            "vocabulary": self.vocabulary.get_config(),
            "model": dataclasses.asdict(self.config),
            "calibration": self.calibration and dataclasses.asdict(self.calibration),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        network = migrated({"model": config["model"]}, config["format_version"])["model"]
        vocabulary = Vocabulary.from_config(config["vocabulary"])
        model = cls(vocabulary, ModelConfig(**network), name=config["name"])
        if calibration := config.get("calibration"):
            model.calibration = Calibration(**calibration)
        return model
