"""Requests that TensorFlow Serving runs before it sends a new version any traffic."""

from collections.abc import Iterable
from pathlib import Path

import tensorflow as tf
from google.protobuf.wrappers_pb2 import BytesValue

from kerasnmt.engines.saved_model import SIGNATURE

WARMUP_FILE = Path("assets.extra", "tf_serving_warmup_requests")


def write_warmup_requests(saved_model: Path, sentences: Iterable[str]) -> None:
    """One sentence to a request, which fits any `max_batch_size` that the server may have."""
    with tf.io.TFRecordWriter(str(saved_model / WARMUP_FILE)) as writer:
        for sentence in sentences:
            writer.write(_prediction_log(sentence))


def _prediction_log(sentence: str) -> bytes:
    """Serving's `PredictionLog` message, spelled out so that exporting needs no Serving package."""
    tensor = tf.make_tensor_proto([sentence]).SerializeToString()
    model_spec = _field(1, _field(3, SIGNATURE.encode()))
    inputs = _field(2, _field(1, b"text") + _field(2, tensor))
    return _field(6, _field(1, model_spec + inputs))  # predict_log.request


def _field(number: int, content: bytes) -> bytes:
    """A length-delimited field: that of `BytesValue`, under another one-byte tag."""
    return bytes([number << 3 | 2]) + BytesValue(value=content).SerializeToString()[1:]
