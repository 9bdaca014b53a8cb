"""Train a small attention translator and ship it as one text-in, text-out file."""

import importlib
from typing import TYPE_CHECKING, Any

__version__ = "0.1.0"

if TYPE_CHECKING:
    from kerasnmt.config import Config, ModelConfig, TextConfig, TrainingConfig
    from kerasnmt.corpus import Corpus
    from kerasnmt.errors import InputError
    from kerasnmt.model import Seq2Seq
    from kerasnmt.text.vocabulary import Vocabulary
    from kerasnmt.training.batching import batches
    from kerasnmt.training.trainer import train
    from kerasnmt.training.validation import BleuCallback
    from kerasnmt.translator import Translation, Translator, load

# Each name is imported on first use, so that translating with a .tflite file loads no Keras.
_HOMES = {
    "BleuCallback": "training.validation",
    "Config": "config",
    "Corpus": "corpus",
    "InputError": "errors",
    "ModelConfig": "config",
    "Seq2Seq": "model",
    "TextConfig": "config",
    "TrainingConfig": "config",
    "Translation": "translator",
    "Translator": "translator",
    "Vocabulary": "text.vocabulary",
    "batches": "training.batching",
    "load": "translator",
    "train": "training.trainer",
}

__all__ = [
    "BleuCallback",
    "Config",
    "Corpus",
    "InputError",
    "ModelConfig",
    "Seq2Seq",
    "TextConfig",
    "TrainingConfig",
    "Translation",
    "Translator",
    "Vocabulary",
    "batches",
    "load",
    "train",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"kerasnmt.{_HOMES[name]}"), name)
    if name in ("layers", "search"):
        return importlib.import_module(f"kerasnmt.{name}")
    raise AttributeError(f"module 'kerasnmt' has no attribute {name!r}")
