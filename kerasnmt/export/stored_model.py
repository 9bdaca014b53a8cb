"""The Keras model inside a .tflite file: its config and weights, as one entry of the metadata.

The graph's constants already hold nearly all the weights and the vocabulary's tables. So each array
is stored as a delta against those constants, and nothing here knows a layer or a table by name.
What the converter has changed or dropped is stored in full.

The entry is a NumPy archive, compressed with LZMA. `header` is JSON. Array number i is given by
`runs{i}` and `literals{i}`, and a weight is then divided by `factors{i}`.
"""

import base64
import binascii
import io
import itertools
import json
import lzma
import zlib
from collections.abc import Callable
from typing import Any, NamedTuple

import keras
import numpy as np
from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from kerasnmt.export import delta, flatbuffer
from kerasnmt.migrations import check_version
from kerasnmt.text.normalize import SPACE_MARK

_ENTRY = b"kerasnmt_model"
_VERSION = 1
# The tokenizer's scores are integers, because float16 would round a table of floats.
SCORE_SCALE = 1 << 22
_LEAST_TABLE = 256  # characters of base64; a shorter string stays in the config
_SAMPLE = 2048  # values that show whether the graph has a matrix transposed
_FOLDING_ERROR = 2e-3  # as a share of the largest weight; float16 causes half of that
_SWAP_SPACES = str.maketrans(SPACE_MARK + " ", " " + SPACE_MARK)


class StoredModel(NamedTuple):
    config: dict[str, Any]  # as `keras.saving.serialize_keras_object` gives it
    weights: list[np.ndarray]

    @classmethod
    def of(cls, model: keras.Model) -> "StoredModel":
        config = json.dumps(keras.saving.serialize_keras_object(model))
        return cls(json.loads(config), model.get_weights())

    def build(self) -> keras.Model:
        model = keras.saving.deserialize_keras_object(self.config, safe_mode=True)
        model.set_weights(self.weights)
        return model


def add_stored_model(file: flatbuffer.Model, model: StoredModel, quantization: str) -> None:
    constants = flatbuffer.float_constants(file, unrounded=True)
    tables = delta.DeltaEncoder(flatbuffer.integer_constants(file))
    floats = delta.DeltaEncoder(_joined(constants))
    arrays: dict[str, Any] = {}
    numbers = itertools.count()

    def store(runs: np.ndarray, literals: np.ndarray, **more: np.ndarray) -> int:
        number = next(numbers)
        for name, values in {"runs": runs, "literals": literals, **more}.items():
            arrays[f"{name}{number}"] = values
        return number

    def store_table(table: bytes) -> int:
        return store(*tables.encode(np.frombuffer(table, np.uint8)))

    def store_weight(weight: np.ndarray) -> dict[str, Any]:
        weight = _halved(weight) if quantization == "float16" else weight.astype("<f4")
        folded, factors = _as_folded(weight, constants)
        transposed = _literal_count(floats, folded.T) < _literal_count(floats, folded)
        runs, literals = floats.encode((folded.T if transposed else folded).ravel())
        if quantization == "int8" and weight.ndim > 1 and len(literals) > _SAMPLE:
            literals = _halved(literals)
        number = store(runs, literals, factors=factors)
        return {"array": number, "shape": weight.shape, "order": "F" if transposed else "C"}

    header = {
        "version": _VERSION,
        "checksum": _checksum(*_bases(file)),
        "config": _without_tables(model.config, store_table),
        "weights": list(map(store_weight, model.weights)),
    }
    archive = io.BytesIO()
    np.savez(archive, header=np.frombuffer(json.dumps(header).encode(), np.uint8), **arrays)
    flatbuffer.add_metadata(file, _ENTRY, lzma.compress(archive.getvalue()))


def read_stored_model(content: bytes) -> StoredModel | None:
    """None for an older export. The weights are the graph's, so they are rounded as those are."""
    file = flatbuffer.unpack(content)
    if (entry := flatbuffer.metadata(file, _ENTRY)) is None:
        return None
    arrays = np.load(io.BytesIO(lzma.decompress(entry)), allow_pickle=False)
    header = json.loads(arrays["header"].tobytes())
    check_version(header["version"], _VERSION)
    integers, floats = _bases(file)
    if header["checksum"] != _checksum(integers, floats):
        raise ValueError("another tool has changed its weights. Use the file as it was exported.")

    def fetch(base: np.ndarray, number: int) -> np.ndarray:
        return delta.decode(base, arrays[f"runs{number}"], arrays[f"literals{number}"])

    def weight(array: int, shape: list[int], order: Any) -> np.ndarray:
        return fetch(floats, array).reshape(shape, order=order) / arrays[f"factors{array}"]

    config = _with_tables(header["config"], lambda number: fetch(integers, number).tobytes())
    return StoredModel(config, [weight(**layout) for layout in header["weights"]])


def _as_folded(weight: np.ndarray, constants: list[np.ndarray]) -> tuple[np.ndarray, np.ndarray]:
    """The matrix as the graph has it, and the factors that the converter has folded into it.

    It folds a multiplication by a constant, before or after a product, into the product's weights.
    """
    alike = [one.T for one in constants if weight.ndim == 2 and one.T.shape == weight.shape]
    if not any(np.array_equal(weight, one) or np.array_equal(weight, one.T) for one in alike):
        for constant, axis in itertools.product(alike, (0, 1)):
            squares = np.sum(weight * weight, axis, np.float64, keepdims=True)
            products = np.sum(weight * constant, axis, np.float64, keepdims=True)
            factors = np.divide(products, squares, np.ones_like(squares), where=squares > 0)
            slack = _FOLDING_ERROR * np.abs(constant).max()
            fits = factors.all() and np.abs(weight * factors - constant).max() <= slack
            if fits and weight.shape[axis] > 1:
                return constant, factors.astype("<f4")
    return weight, np.ones((), "<f4")


def _without_tables(config: Any, store: Callable[[bytes], int], key: str = "") -> Any:
    """A config holds its tables as base64. Each is given to `store`, and its number is kept."""
    if isinstance(config, dict):
        return {key: _without_tables(value, store, key) for key, value in config.items()}
    if isinstance(config, list):
        return [_without_tables(value, store) for value in config]
    if (table := _decoded(config)) is None:
        return config
    if key == "proto":
        return {"__pieces__": [store(column) for column in _columns(table)]}
    return {"__table__": store(table)}


def _with_tables(config: Any, fetch: Callable[[int], bytes]) -> Any:
    match config:
        case {"__table__": number}:
            return base64.b64encode(fetch(number)).decode()
        case {"__pieces__": numbers}:
            return base64.b64encode(_from_columns(*map(fetch, numbers))).decode()
        case dict():
            return {key: _with_tables(value, fetch) for key, value in config.items()}
        case list():
            return [_with_tables(value, fetch) for value in config]
    return config


def _decoded(value: Any) -> bytes | None:
    if not isinstance(value, str) or len(value) < _LEAST_TABLE or not value.isascii():
        return None
    try:
        table = base64.b64decode(value, validate=True)
    except binascii.Error:
        return None
    return table if base64.b64encode(table).decode() == value else None


def _columns(proto: bytes) -> list[bytes]:
    """A SentencePiece model, laid out as the graph's tables are, and then all that they lack."""
    model = ModelProto.FromString(proto)
    texts = [piece.piece.translate(_SWAP_SPACES).encode() for piece in model.pieces]
    scores = np.array([piece.score for piece in model.pieces])
    rounded = np.round(scores * SCORE_SCALE).astype("<i4")
    for piece, remainder in zip(model.pieces, scores - rounded / SCORE_SCALE, strict=True):
        piece.piece = ""
        if piece.score:
            piece.score = remainder
    sizes = bytes(map(len, texts))
    return [b"".join(texts), sizes, rounded.tobytes(), model.SerializeToString()]


def _from_columns(texts: bytes, sizes: bytes, scores: bytes, rest: bytes) -> bytes:
    model, stream = ModelProto.FromString(rest), io.BytesIO(texts)
    rounded = np.frombuffer(scores, "<i4").tolist()
    for piece, size, score in zip(model.pieces, sizes, rounded, strict=True):
        piece.piece = stream.read(size).decode().translate(_SWAP_SPACES)
        if score:
            piece.score += score / SCORE_SCALE
    return model.SerializeToString()


def _literal_count(encoder: delta.DeltaEncoder, weight: np.ndarray) -> int:
    return len(encoder.encode(weight.ravel()[weight.size // 2 :][:_SAMPLE])[1])


def _halved(values: np.ndarray) -> np.ndarray:
    """With the precision of float16."""
    return values.astype(np.float16).astype("<f4")


def _joined(constants: list[np.ndarray]) -> np.ndarray:
    return np.concatenate([np.zeros(0, "<f4"), *map(np.ravel, constants)])


def _bases(file: flatbuffer.Model) -> tuple[np.ndarray, np.ndarray]:
    """What the runs of tables, and those of weights, are copied from."""
    return flatbuffer.integer_constants(file), _joined(flatbuffer.float_constants(file))


def _checksum(integers: np.ndarray, floats: np.ndarray) -> int:
    return zlib.crc32(floats.tobytes(), zlib.crc32(integers.tobytes()))
