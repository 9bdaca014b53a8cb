"""Train a small attention translator and ship it as one text-in, text-out file."""

import importlib
import os
from typing import TYPE_CHECKING, Any

from kerasnmt.version import VERSION

__version__ = VERSION

# TensorFlow would otherwise take all of a GPU's memory, even to translate one sentence.
os.environ.setdefault("TF_FORCE_GPU_ALLOW_GROWTH", "true")

if TYPE_CHECKING:
    from kerasnmt.config import Config, ModelConfig, TextConfig, TrainingConfig
    from kerasnmt.corpus import Corpus
    from kerasnmt.distillation.from_text import distill
    from kerasnmt.documents.filling import translate_file
    from kerasnmt.errors import InputError
    from kerasnmt.loading import load, load_model
    from kerasnmt.model import Seq2Seq
    from kerasnmt.optimizers import optimizer
    from kerasnmt.training.batching import batches
    from kerasnmt.training.from_files import train
    from kerasnmt.training.validation import BleuCallback
    from kerasnmt.translating.translation import Translation
    from kerasnmt.translating.translator import Translator
    from kerasnmt.vocabulary.vocabulary import Vocabulary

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
    "Translation": "translating.translation",
    "Translator": "translating.translator",
    "Vocabulary": "vocabulary.vocabulary",
    "batches": "training.batching",
    "distill": "distillation.from_text",
    "load": "loading",
    "load_model": "loading",
    "optimizer": "optimizers",
    "train": "training.from_files",
    "translate_file": "documents.filling",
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
    "distill",
    "load",
    "load_model",
    "optimizer",
    "train",
    "translate_file",
]


def __getattr__(name: str) -> Any:
    if name in _HOMES:
        return getattr(importlib.import_module(f"kerasnmt.{_HOMES[name]}"), name)
    if name in ("layers", "search"):
        return importlib.import_module(f"kerasnmt.{name}")
    raise AttributeError(f"module 'kerasnmt' has no attribute {name!r}")
