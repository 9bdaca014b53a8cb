"""Reading the weights of a Hugging Face model into NumPy, with no PyTorch."""

import collections
import json
import pickle
import zipfile
from pathlib import Path
from typing import IO, Any

import huggingface_hub
import ml_dtypes  # noqa: F401 (it teaches NumPy the name bfloat16)
import numpy as np
import safetensors.numpy

Weights = dict[str, np.ndarray]

_STORAGES = {"FloatStorage": "float32", "HalfStorage": "float16", "BFloat16Storage": "bfloat16"}


def read_weights(name: str) -> Weights:
    """In float32, from a folder or the Hub. Only one of a model's formats is downloaded."""
    for file, read in (
        ("model.safetensors", safetensors.numpy.load_file),
        ("pytorch_model.bin", _read_pytorch),
    ):
        if whole := _fetch(name, file):
            paths = [whole]
        elif index := _fetch(name, f"{file}.index.json"):
            shards = set(json.loads(index.read_bytes())["weight_map"].values())
            paths = [_fetch(name, shard) or Path(name, shard) for shard in shards]
        else:
            continue
        return {
            key.removeprefix("model."): values.astype(np.float32, copy=False)
            for path in paths
            for key, values in read(path).items()
        }
    raise ValueError("found neither model.safetensors nor pytorch_model.bin")


def _fetch(name: str, file: str) -> Path | None:
    if Path(name).is_dir():
        return Path(name, file) if Path(name, file).is_file() else None
    try:
        return Path(huggingface_hub.hf_hub_download(name, file))
    except huggingface_hub.errors.EntryNotFoundError:
        return None


def _read_pytorch(path: Path) -> Weights:
    """A pickle describes each tensor as a view of a storage, whose bytes are kept apart."""
    storages: Weights = {}
    with path.open("rb") as file:
        if file.peek(2).startswith(b"PK"):
            with zipfile.ZipFile(file) as archive:
                folder = archive.namelist()[0].partition("/")[0]
                tensors = _Unpickler(archive.open(f"{folder}/data.pkl"), storages).load()
                for key, storage in storages.items():
                    _fill(storage, archive.open(f"{folder}/data/{key}"))
        else:  # before PyTorch 1.6: three pickles of header, the tensors, and the storages' order
            *_, tensors, order = (_Unpickler(file, storages).load() for _ in range(5))
            for key in order:
                file.read(8)  # the number of elements
                _fill(storages[key], file)
    return tensors


def _fill(storage: np.ndarray, file: Any) -> None:
    if file.readinto(storage.view(np.uint8)) < storage.nbytes:
        raise ValueError("its weights are cut short")


class _Unpickler(pickle.Unpickler):
    """A pickle may name any function to run. This one is given only what builds a tensor."""

    def __init__(self, file: IO[bytes], storages: Weights) -> None:
        super().__init__(file)
        self._storages = storages

    def find_class(self, module: str, name: str) -> Any:
        if (module, name) == ("collections", "OrderedDict"):
            return collections.OrderedDict
        if (module, name) == ("torch._utils", "_rebuild_tensor_v2"):
            return _view
        if module == "torch" and name in _STORAGES:
            return name
        raise ValueError(f"its weights hold {module}.{name}, and only plain tensors are read")

    def persistent_load(self, described: Any) -> np.ndarray:
        _, kind, key, _, size, *_ = described
        return self._storages.setdefault(key, np.zeros(size, _STORAGES[kind]))


def _view(storage: np.ndarray, offset: int, shape: Any, strides: Any, *_: Any) -> np.ndarray:
    size = storage.itemsize
    steps = [stride * size for stride in strides]
    return np.ndarray(shape, storage.dtype, storage.view(np.uint8), offset * size, steps)
