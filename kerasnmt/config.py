"""Every setting and its default, the presets, and the reading of config files."""

import dataclasses
import json
import tomllib
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, Any, Literal, Protocol, Self

import pydantic
from pydantic import Field, NonNegativeFloat, PositiveFloat, PositiveInt

from kerasnmt.errors import InputError

Share = Annotated[float, Field(ge=0, lt=1)]
_STRICT = pydantic.ConfigDict(extra="forbid", allow_inf_nan=False)


@pydantic.dataclasses.dataclass(frozen=True, kw_only=True, config=_STRICT)
class TextConfig:
    """How text becomes pieces. A vocabulary, and so every model and export, remembers it."""

    units: Literal["pieces", "characters"] = "pieces"
    vocabulary_size: Annotated[int, Field(gt=0, le=32000)] | None = None  # None: follow the corpus
    protect_spans: bool = True
    sentences: bool = True
    copy_words: bool = True  # only if `sentences`
    span_patterns: tuple[str, ...] = ()  # regular expressions for further spans


class _Copying(Protocol):
    @property
    def copy_words(self) -> bool: ...


@pydantic.dataclasses.dataclass(frozen=True, kw_only=True, config=_STRICT)
class SearchConfig:
    """How a trained network is searched. Any of these may change while the weights stay."""

    shortlist: bool = True
    posterior_links: bool = True  # only with attention
    length_penalty: NonNegativeFloat = 1.0
    coverage_penalty: NonNegativeFloat = 1.5
    repeat_penalty: NonNegativeFloat = 3.0
    copy_bonus: NonNegativeFloat = 2.5  # only with a vocabulary that copies words


@pydantic.dataclasses.dataclass(frozen=True, kw_only=True, config=_STRICT)
class ModelConfig(SearchConfig):
    """The network, and its search. docs/configuration.md explains each choice."""

    cell: Literal["lstm", "gru"] = "lstm"
    embedding_width: PositiveInt = 192
    tie_embeddings: bool = True
    encoder_units: PositiveInt = 96  # for each direction
    encoder_depth: PositiveInt = 1
    bidirectional: bool = True
    residual_encoder: bool = True
    context: Literal["additive", "dot", "bilinear", "last", "linear", "pooled"] = "additive"
    context_every_step: bool = True
    attention_units: PositiveInt = 96
    initial_state: Literal["context", "backward", "input"] = "context"
    decoder_units: PositiveInt = 192
    decoder_depth: PositiveInt = 1
    conditional_decoder: bool = True
    light_decoder: bool = True  # only if `conditional_decoder`
    maxout_units: PositiveInt | None = None  # None: a normalised linear readout
    pointer: bool = True  # see `copies`
    dropout: Share = 0.15

    @property
    def decoder(self) -> Literal["paper", "conditional", "light"]:
        if not self.conditional_decoder:
            return "paper"
        return "light" if self.light_decoder else "conditional"

    def copies(self, text: _Copying) -> bool:
        """Whether a model has a pointer: the network and the text must both allow one."""
        return self.pointer and self.attends and text.copy_words

    @property
    def attends(self) -> bool:
        return self.context in ("additive", "dot", "bilinear")

    @property
    def takes_head_start(self) -> bool:
        """Whether a source piece's row can reach the output table unchanged."""
        width = self.encoder_units * (1 + self.bidirectional)
        direct = self.residual_encoder and width == self.embedding_width and not self.maxout_units
        return direct and self.tie_embeddings and self.attends

    def __post_init__(self) -> None:
        annotation_width = self.encoder_units * (1 + self.bidirectional)
        if self.context == "dot" and annotation_width != self.decoder_units:
            raise ValueError(f"dot attention needs decoder_units = {annotation_width}")
        if self.initial_state == "backward" and not self.bidirectional:
            raise ValueError("initial_state 'backward' needs a bidirectional encoder")
        if not self.context_every_step and (self.attends or self.initial_state != "context"):
            raise ValueError(
                "context_every_step = false needs a fixed context and initial_state 'context'"
            )


@pydantic.dataclasses.dataclass(frozen=True, kw_only=True, config=_STRICT)
class TrainingConfig:
    """How the network is trained. None means that the value follows the corpus or machine."""

    epochs: PositiveInt | None = None
    epoch_factor: PositiveFloat = 1.0  # multiplies the epochs that follow the corpus
    patience: PositiveInt | None = None
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 0
    batch_tokens: PositiveInt | None = None
    batch_sentences: PositiveInt | None = None  # if given, it replaces batch_tokens
    optimizer: Literal["adamw", "muon", "adadelta"] = "adamw"
    learning_rate: PositiveFloat = 3e-3
    weight_decay: NonNegativeFloat = 0.1
    label_smoothing: Share = 0.1
    sampled_softmax: bool = True  # only in `train`, on a CPU
    head_start: bool = False  # only if the network `takes_head_start`
    average_weights: bool = True
    augment: bool = True
    specialize: bool = False  # whether fine-tuning may forget what the parent knew
    precision: Literal["float32", "mixed_bfloat16", "mixed_float16"] | None = None
    checkpoint_minutes: PositiveFloat = 3.0


@dataclass(frozen=True)
class Config:
    """All settings of a run, in the three sections of a config file."""

    text: TextConfig = dataclasses.field(default_factory=TextConfig)
    model: ModelConfig = dataclasses.field(default_factory=ModelConfig)
    training: TrainingConfig = dataclasses.field(default_factory=TrainingConfig)

    @classmethod
    def preset(cls, name: str) -> Self:
        if name not in PRESETS:
            raise InputError(f"There is no preset {name!r}. Choose from {', '.join(PRESETS)}.")
        return cls().updated(PRESETS[name])

    def updated(self, changes: Mapping[str, Any] | str | Path) -> Self:
        """A copy with the changes of a TOML or JSON file, or of `{section: {option: value}}`."""
        origin = "The config" if isinstance(changes, Mapping) else str(changes)
        settings = dataclasses.asdict(self)
        for section, options in sections_of(changes).items():
            if section not in settings or not isinstance(options, Mapping):
                raise InputError(
                    f"{origin}: {section!r} is not a section. "
                    f"Put each option under one of {', '.join(settings)}."
                )
            for option in options.keys() - settings[section].keys():
                raise InputError(
                    f"{origin}: {section} has no option {option!r}. "
                    f"It has {', '.join(settings[section])}."
                )
            settings[section].update(options)
        try:
            return pydantic.TypeAdapter(type(self)).validate_python(settings)
        except pydantic.ValidationError as error:
            first = error.errors()[0]
            place = ".".join(map(str, first["loc"]))
            raise InputError(f"{origin}: {place}: {first['msg']}.") from None


def sections_of(changes: Mapping[str, Any] | str | Path) -> Mapping[str, Any]:
    if isinstance(changes, Mapping):
        return changes
    path = Path(changes)
    try:
        text = path.read_text("utf-8-sig")
        sections = json.loads(text) if path.suffix.lower() == ".json" else tomllib.loads(text)
    except OSError as error:
        raise InputError(f"{path} cannot be read: {error.strerror}.") from None
    except ValueError as error:
        raise InputError(f"{path} is not TOML (or JSON, if so named) in UTF-8: {error}.") from None
    if not isinstance(sections, dict):
        raise InputError(f"{path} must hold an object with the keys text, model and training.")
    return sections


_CLASSIC: dict[str, dict[str, Any]] = {
    "text": {"copy_words": False},
    "model": {
        "embedding_width": 256,
        "encoder_units": 128,
        "attention_units": 128,
        "decoder_units": 256,
        "light_decoder": False,
        "pointer": False,
        "shortlist": False,
        "posterior_links": False,
        "dropout": 0.2,
        "coverage_penalty": 0.0,
        "repeat_penalty": 0.0,
    },
    "training": {"sampled_softmax": False},
}
_PAPER: dict[str, dict[str, Any]] = {
    "text": _CLASSIC["text"],
    "model": _CLASSIC["model"]
    | {
        "cell": "gru",
        "embedding_width": 620,
        "tie_embeddings": False,
        "encoder_units": 1000,
        "residual_encoder": False,
        "attention_units": 1000,
        "initial_state": "backward",
        "decoder_units": 1000,
        "conditional_decoder": False,
        "maxout_units": 500,
        "dropout": 0.0,
    },
    "training": {
        "batch_sentences": 80,
        "optimizer": "adadelta",
        "learning_rate": 1.0,
        "weight_decay": 0.0,
        "label_smoothing": 0.0,
        "sampled_softmax": False,
        "average_weights": False,
    },
}

PRESETS: dict[str, dict[str, dict[str, Any]]] = {
    "default": {},
    "best": {"model": {"dropout": 0.25}, "training": {"epoch_factor": 2.4}},
    "student": {
        "model": {"encoder_depth": 2, "dropout": 0.05},
        "training": {
            "optimizer": "muon",
            "learning_rate": 8e-3,
            "weight_decay": 0.04,
            "head_start": True,
        },
    },
    "classic": _CLASSIC,
    "paper": _PAPER,
    "encdec": {
        "text": _PAPER["text"],
        "model": _PAPER["model"]
        | {"bidirectional": False, "context": "last", "initial_state": "context"},
        "training": _PAPER["training"],
    },
    "words": {
        "text": {"units": "characters", "protect_spans": False, "sentences": False},
        "model": _CLASSIC["model"] | {"embedding_width": 64, "decoder_units": 224, "dropout": 0.1},
    },
}
