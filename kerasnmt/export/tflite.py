"""Writing the .tflite file."""

import contextlib
import os
import tempfile
from pathlib import Path

import tensorflow as tf

from kerasnmt.checksum import with_checksum
from kerasnmt.export import flatbuffer
from kerasnmt.export.stored_model import StoredModel, add_stored_model
from kerasnmt.export.tflite_graph import TextToText
from kerasnmt.info import Info
from kerasnmt.model import Seq2Seq


def write_tflite(model: Seq2Seq, path: Path, info: Info) -> None:
    module = TextToText(model, info)
    signatures = module.signatures_by_name
    with _scratch_folder() as folder:
        tf.saved_model.save(module, folder, signatures)
        converter = tf.lite.TFLiteConverter.from_saved_model(
            folder, signature_keys=list(signatures)
        )
        converter.target_spec.supported_ops = [tf.lite.OpsSet.TFLITE_BUILTINS]
        converter.exclude_conversion_metadata = True  # which it would parse the whole file to add
        if info.quantization == "float16":
            converter.optimizations = [tf.lite.Optimize.DEFAULT]
            converter.target_spec.supported_types = [tf.float16]
        converted = converter.convert()
    file = flatbuffer.unpack(converted)
    flatbuffer.compact(file, int8=info.quantization == "int8")
    add_stored_model(file, StoredModel.of(model), info.quantization)
    path.write_bytes(with_checksum(flatbuffer.pack(file)))


def _scratch_folder() -> tempfile.TemporaryDirectory[str]:
    """On Windows, TensorFlow fails on a path that is not ASCII, and %TEMP% has the user's name."""
    for parent in (tempfile.gettempdir(), os.environ.get("PUBLIC"), os.environ.get("PROGRAMDATA")):
        if parent and parent.isascii():
            with contextlib.suppress(OSError):
                return tempfile.TemporaryDirectory(dir=parent)
    return tempfile.TemporaryDirectory()
