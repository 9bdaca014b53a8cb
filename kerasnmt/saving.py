"""Opening a Keras model from a .keras file or a .tflite export, and saving one."""

import io
import re
import zipfile
from pathlib import Path

import h5py
import keras

from kerasnmt.atomic import atomically
from kerasnmt.errors import InputError
from kerasnmt.info import Info
from kerasnmt.model import Seq2Seq

_OLDER_EXPORT = (
    "an earlier release exported it, without its config and vocabulary. It can only translate. "
    "Use its run folder or model.keras, or export that again."
)
_OLDER_KERAS = (
    "a Keras older than 3.15 saved it, and left the encoder's weights out. If you have its run "
    "folder, resume that run for one more epoch and use last.keras."
)


def load_model(path: Path) -> Seq2Seq:
    """An export's weights come back as it has rounded them."""
    info = _info_of_export(path) if path.suffix.lower() == ".tflite" else None
    try:
        opened = _from_export(path, info) if info else _from_keras_file(path)
    except Exception as error:  # zipfile, lzma, json, h5py and Keras each have their own
        raise InputError(f"{path} cannot be opened as a kerasnmt model: {_reason(error)}") from None
    if not isinstance(opened, Seq2Seq):
        raise InputError(f"{path} is a Keras model, but not one of kerasnmt's.")
    return opened


def _reason(error: BaseException) -> str:
    """Keras wraps the error that matters in others, which quote the whole config."""
    if isinstance(cause := error.__cause__ or error.__context__, InputError):
        return str(cause)
    if unknown := re.search(r"Could not (?:locate|deserialize) class '(\w+)'", str(error)):
        return (
            f"it needs the class {unknown[1]}. Open it from Python, after you have imported that "
            "class and registered it with @keras.saving.register_keras_serializable()."
        )
    return str(error).partition("\n")[0][:300]


def _from_keras_file(path: Path) -> keras.Model:
    with zipfile.ZipFile(path) as archive:  # the weights' own reader checks no checksum
        if damaged := archive.testzip():
            raise ValueError(f"{damaged} fails its checksum")
        model = keras.saving.load_model(path, compile=False, safe_mode=True)
        with h5py.File(io.BytesIO(archive.read("model.weights.h5"))) as weights:
            has_encoder = weights.visit(lambda name: "levels/container" in name or None)
    if isinstance(model, Seq2Seq) and not has_encoder:
        raise ValueError(_OLDER_KERAS)
    return model


def _info_of_export(path: Path) -> Info:
    from kerasnmt.engines.tflite import TFLiteEngine

    return TFLiteEngine(path).info


def _from_export(path: Path, info: Info) -> keras.Model:
    from kerasnmt.export.stored_model import read_stored_model

    if (stored := read_stored_model(path.read_bytes())) is None:
        raise InputError(_OLDER_EXPORT)
    model = stored.build()
    model.exported_as = info
    return model


def save_model(model: Seq2Seq, path: Path) -> None:
    with atomically(path) as draft:
        model.save(draft)
