"""What makes a network a translator: its vocabulary, and how it is used, saved and exported."""

import dataclasses
import functools
import inspect
from collections.abc import Iterable
from pathlib import Path
from typing import Any, Self

import keras
from keras import ops

from kerasnmt import backend
from kerasnmt.backend import Scan, Tensor
from kerasnmt.config import ModelConfig, TrainingConfig
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.errors import InputError
from kerasnmt.info import DEFAULT_BEAM, Info
from kerasnmt.layers.context import Context
from kerasnmt.loss import TokenLoss
from kerasnmt.migrations import CONFIG_VERSION, migrated
from kerasnmt.optimizers import RiseAndFall  # noqa: F401  (a saved optimizer may name it)
from kerasnmt.search import Hypotheses, model_search
from kerasnmt.search.confidence import Calibration
from kerasnmt.translating.translation import Translation
from kerasnmt.translating.translator import Translator
from kerasnmt.vocabulary.description import describe
from kerasnmt.vocabulary.vocabulary import PAD, Vocabulary

_STORED_BY_NAME = {"self", "vocabulary", "config", "attention", "name", "dtype", "trainable"}


class TextModel(keras.Model):
    """The base of `Seq2Seq`, which supplies `call` and `decoding`."""

    def __new__(cls, *args: Any, **kwargs: Any) -> Self:
        """Remember a subclass's own arguments, as Keras does where all arguments are plain."""
        model = super().__new__(cls)
        given = inspect.signature(cls.__init__).bind_partial(model, *args, **kwargs)
        named = {
            name: value
            for name, value in given.arguments.items()
            if given.signature.parameters[name].kind != inspect.Parameter.VAR_POSITIONAL
        }
        own = {name: x for name, x in named.items() if name in kwargs or not isinstance(x, dict)}
        own = {name: x for name, x in own.items() if name not in _STORED_BY_NAME}
        object.__setattr__(model, "_own_arguments", lambda: own)  # hidden from Keras's tracking
        return model

    def __init__(
        self,
        vocabulary: Vocabulary,
        config: ModelConfig | None,
        attention: Context | None,
        **kwargs: Any,
    ) -> None:
        super().__init__(**kwargs)
        if not isinstance(attention, Context | None):
            raise InputError(
                f"attention must subclass kerasnmt.layers.Attention, and {attention!r} does not."
            )
        self.vocabulary = vocabulary
        self.config = config or ModelConfig()
        self.calibration: Calibration | None = None  # `BleuCallback` sets it when training ends
        self.card = {}
        self.exported_as: Info | None = None  # if it was rebuilt from an export
        self._has_own_attention = attention is not None
        self._engine = functools.lru_cache(1)(lambda calibration: KerasEngine(self))

    @property
    def card(self) -> dict[str, Any]:
        """The description, licence, credits and scores that an export of this model carries."""
        return self._card()

    @card.setter
    def card(self, card: dict[str, Any]) -> None:
        plain = keras.tree.map_structure(lambda value: value, card)
        self._card = lambda: plain  # Keras would wrap a dictionary, and look for weights in it

    def ids_in(self, inputs: Any) -> list[Tensor]:
        """Under `tf.distribute`, `fit` first builds with the replicas' mean batch, in floats."""
        _require_ids(inputs)
        return [ops.cast(ids, "int32") for ids in inputs]

    def fit(self, x: Any = None, *args: Any, **kwargs: Any) -> Any:
        """Keras's own. `x` is `kerasnmt.batches(corpus, vocabulary)`, or ids like those."""
        if any(map(_is_text, keras.tree.flatten(getattr(x, "element_spec", x))[:8])):
            _require_ids(None)
        return super().fit(x, *args, **kwargs)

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
        return model_search.find([self], source_ids, beam, scan, **options).hypotheses

    def score(
        self, source_ids: Tensor, target_input_ids: Tensor, target_output_ids: Tensor
    ) -> tuple[Tensor, Tensor, Tensor]:
        """The score that `search` would give each target, its attention, and the posterior.

        The model attends before it chooses a piece. The posterior, `p(j | y_i)`, also knows which
        piece that was.
        """
        return model_search.force([self], source_ids, target_input_ids, target_output_ids)

    def info(self, beam: int = DEFAULT_BEAM) -> Info:
        """The languages, limits and text settings, as an export of this beam would state them."""
        return dataclasses.replace(
            describe(self.vocabulary, beam, self.count_params()),
            posterior_links=self.config.posterior_links and self.config.attends,
            doubtful_sentence=self.calibration.doubtful_sentence if self.calibration else None,
            doubtful_piece=self.calibration.doubtful_piece if self.calibration else None,
            card=self.card,
        )

    @functools.cached_property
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

        The options are those of `kerasnmt export`, such as `quantize`, `beam` and `overwrite`.
        """
        from kerasnmt.export.publish import publish

        return publish(self, Path(filepath), format, **options)

    def copy(self, dtype: Any = "float32", **changes: Any) -> Self:
        """The same weights with no optimizer. `changes` are a new `vocabulary` or `config`."""
        arguments = {"vocabulary": self.vocabulary, "config": self.config} | self._own_arguments()
        if self._has_own_attention:
            layer = self.decoder.cell.attention
            arguments["attention"] = layer.from_config(layer.get_config() | {"dtype": dtype})
        copy = type(self)(**arguments | changes, dtype=dtype)
        copy.set_weights(self.get_weights())
        copy.calibration, copy.card = self.calibration, self.card
        return copy

    def get_config(self) -> dict[str, Any]:
        arguments = self._own_arguments().copy()
        if self._has_own_attention:
            arguments["attention"] = self.decoder.cell.attention
        return {
            "name": self.name,
            "format_version": CONFIG_VERSION,
            "vocabulary": self.vocabulary.get_config(),
            "model": dataclasses.asdict(self.config),
            "calibration": self.calibration and dataclasses.asdict(self.calibration),
            "card": self.card,
            "arguments": keras.saving.serialize_keras_object(arguments),
        }

    @classmethod
    def from_config(cls, config: dict[str, Any]) -> Self:
        network = migrated({"model": config["model"]}, config["format_version"])["model"]
        model = cls(
            vocabulary=Vocabulary.from_config(config["vocabulary"]),
            config=ModelConfig(**network),
            name=config["name"],
            **keras.saving.deserialize_keras_object(config.get("arguments", {})),
        )
        if calibration := config.get("calibration"):
            model.calibration = Calibration(**calibration)
        model.card = config.get("card", {})
        return model


def _is_text(value: Any) -> bool:
    dtype = getattr(value, "dtype", "")
    is_corpus = hasattr(value, "fingerprint")
    is_strings = getattr(dtype, "kind", None) in ("U", "S", "O") or "string" in str(dtype)
    return isinstance(value, str | bytes) or is_corpus or is_strings


def _require_ids(inputs: Any) -> None:
    if not isinstance(inputs, tuple | list) or len(inputs) < 2 or any(map(_is_text, inputs)):
        raise InputError(
            "The model takes (source_ids, target_input_ids), not text. To train, give `fit` "
            "`kerasnmt.batches(corpus, vocabulary)`; to translate, call `model.translate(texts)`."
        )
