"""Real exports, with their dearest steps done once."""

import copy
import hashlib
from pathlib import Path
from types import SimpleNamespace
from typing import NamedTuple
from unittest import mock

import pytest
import tensorflow as tf

from kerasnmt.export import verification
from kerasnmt.export.probes import probes

_Reference, _references = verification._Reference, {}


class Files(NamedTuple):
    int8: Path
    float32: Path


def _shared_reference(model, info):
    """The check's own reference, which traces a model's search once and remembers its results."""
    weights = hashlib.sha256(b"".join(weight.tobytes() for weight in model.get_weights()))
    known = _references.setdefault((weights.digest(), info.beam, info.max_source_bytes), {})
    if not known:
        known[info.quantization] = _Reference(model, info)
    if info.quantization not in known:  # which decides how far the control is shaken
        known[info.quantization] = copy.copy(next(iter(known.values())))
        known[info.quantization]._known = {}
    known[info.quantization].info = info
    return known[info.quantization]


def sharing_references():
    """A context in which exports of one model are checked against one reference."""
    return mock.patch.object(verification, "_Reference", _shared_reference)


def short_probes():
    """A context in which the check must find a fault on its quick sentences alone."""

    def short(*arguments):
        groups = probes(*arguments).items()
        return {
            name: group
            for name, group in groups
            if name.endswith((" 8 pieces", " 16 pieces", " 32 pieces"))
        }

    return mock.patch.object(verification, "probes", short)


def int8_and_float32(model, folder, **options):
    """Both files from one conversion. Their graphs differ only in a word of the info."""
    converters, converted = tf.lite.TFLiteConverter, []
    from_saved_model = converters.from_saved_model

    def remembering(*arguments, **keywords):
        converter = from_saved_model(*arguments, **keywords)
        convert = converter.convert
        converter.convert = lambda: converted.append(convert()) or converted[0]
        return converter

    def recalling(*arguments, **keywords):
        assert converted[0].count(b'"int8"') == 1
        content = converted[0].replace(b'"int8"', b'"none"')
        return SimpleNamespace(target_spec=SimpleNamespace(), convert=lambda: content)

    with sharing_references(), pytest.MonkeyPatch.context() as patch:
        patch.setattr(converters, "from_saved_model", remembering)
        int8 = model.export(folder / "int8.tflite", **options)
        patch.setattr(converters, "from_saved_model", recalling)
        patch.setattr(tf.saved_model, "save", lambda *arguments, **keywords: None)
        float32 = model.export(folder / "float32.tflite", "litert", quantize="none", **options)
    return Files(int8, float32)
