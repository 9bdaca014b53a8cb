"""Finding and opening whichever kind of model a path names."""

import os
from collections.abc import Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kerasnmt import hub
from kerasnmt.engines.protocol import Engine
from kerasnmt.errors import InputError, argument
from kerasnmt.info import DEFAULT_BEAM
from kerasnmt.translating.translator import Terms, Translator

if TYPE_CHECKING:
    from kerasnmt.model import Seq2Seq

Model = str | os.PathLike[str]


def load(
    path: "Model | Seq2Seq | Sequence[Model | Seq2Seq]",
    *,
    beam: int | None = None,
    glossary: Terms | None = None,
) -> Translator:
    """Open a model for translating.

    Args:
        path: A run folder, a .keras file, a SavedModel folder or a .tflite file; a file on the
            Hugging Face Hub, as "hf://USER/REPO/FILE"; a `Seq2Seq` in memory; or a list of Keras
            models with one vocabulary, which translate together.
        beam: The beam's width. An export accepts only the one that it was made with.
        glossary: Terms to enforce: a CSV, TSV or TBX file, or a dictionary.
    """
    return Translator(open_engine(path, beam), glossary)


def locate(model: Model) -> Path:
    """The .keras file, .tflite file or SavedModel folder that a MODEL argument means."""
    path = hub.download(model) if hub.is_address(model) else Path(model)
    if not path.exists():
        raise InputError(f"{path} does not exist. Name a run folder, a model or an export.")
    if path.suffix.lower() in (".keras", ".tflite") and path.is_file():
        return path
    if (path / "saved_model.pb").is_file():
        return path
    for name in ("model.keras", "last.keras"):  # a run that was stopped early has only the last
        if (path / name).is_file():
            return path / name
    if versions := [
        found.parent for found in path.glob("*/saved_model.pb") if found.parent.name.isdecimal()
    ]:
        return max(versions, key=lambda version: int(version.name))
    raise InputError(
        f"{path} is not a model. Name a run folder that holds model.keras, a .keras file, "
        "a .tflite file or a SavedModel folder."
    )


def locate_keras(model: Model) -> Path:
    path = locate(model)
    if path.is_dir():
        raise InputError(
            f"{path} is a SavedModel. This needs a run folder, a .keras file or a .tflite file."
        )
    return path


def load_model(model: Model) -> "Seq2Seq":
    """Open a run folder, a .keras file or a .tflite export, to train, score or export it."""
    path = locate_keras(model)
    from kerasnmt import saving

    return saving.load_model(path)


def open_engine(model: Any, beam: int | None = None) -> Engine:
    """Open whatever `load` takes, importing only what that kind needs."""
    if beam is not None and not 1 <= beam <= 64:
        raise InputError(f"The beam must be from 1 to 64, not {beam}.")
    members = list(model) if isinstance(model, list | tuple) else [model]
    if len(members) == 1 and isinstance(members[0], str | os.PathLike):
        path = locate(members[0])
        if path.is_dir() or path.suffix.lower() == ".tflite":
            return _open_export(path, beam)
    members = [locate_keras(one) if isinstance(one, str | os.PathLike) else one for one in members]

    from kerasnmt.engines.keras_model import KerasEngine
    from kerasnmt.model import Seq2Seq
    from kerasnmt.saving import load_model

    models = [load_model(one) if isinstance(one, Path) else one for one in members]
    if not models or not all(isinstance(one, Seq2Seq) for one in models):
        raise InputError(f"{model!r:.60} is not a path, a Seq2Seq or a list of those.")
    return KerasEngine(models, beam or DEFAULT_BEAM)


def _open_export(path: Path, beam: int | None) -> Engine:
    engine: Engine
    if path.is_dir():
        from kerasnmt.engines.saved_model import SavedModelEngine

        engine = SavedModelEngine(path)
    else:
        from kerasnmt.engines.tflite import TFLiteEngine

        engine = TFLiteEngine(path)
    if beam not in (None, engine.info.beam):
        raise InputError(
            f"{path} was exported with beam {engine.info.beam}, which is fixed. "
            f"Leave the beam out, or export again with {argument('beam', beam)}."
        )
    return engine
