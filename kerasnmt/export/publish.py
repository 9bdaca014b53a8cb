"""Exporting: check the options, write under a temporary name, verify, rename."""

import contextlib
import dataclasses
import errno
import gc
import logging
import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import TYPE_CHECKING

from kerasnmt.atomic import atomically
from kerasnmt.engines.protocol import Engine
from kerasnmt.errors import InputError, argument
from kerasnmt.export.card import CardSource, updated_card
from kerasnmt.export.corrections import Sentences, Terms, updated_glossary, updated_memory
from kerasnmt.export.destination import check_destination
from kerasnmt.export.versions import next_version
from kerasnmt.info import Info
from kerasnmt.progress import ProgressLine

if TYPE_CHECKING:
    from kerasnmt.model import Seq2Seq

log = logging.getLogger(__name__)

_FORMATS = {
    "tflite": "tflite",
    "litert": "tflite",
    "saved_model": "saved_model",
    "tf_saved_model": "saved_model",
}
_RANGES = {"beam": range(1, 64 + 1), "max_bytes": range(16, 8192 + 1), "n_best": range(0, 16 + 1)}


def publish(
    model: "Seq2Seq",
    path: Path,
    format: str,
    *,
    quantize: str | None = None,
    beam: int | None = None,
    max_bytes: int | None = None,
    n_best: int | None = None,
    glossary: Terms | None = None,
    memory: Sentences | None = None,
    card: CardSource | None = None,
    columns: str | Sequence[str] | None = None,  # of the memory's files
    encoding: str = "utf-8",  # of the glossary's and the memory's files
    forget: bool = False,
    versioned: bool = False,
    overwrite: bool = False,
    verbose: bool | None = None,  # of Keras's `export`; progress is logged
) -> Path:
    """A model that was opened from an export keeps that file's settings, glossary and memory."""
    from kerasnmt import backend

    if not backend.ON_TENSORFLOW:
        raise InputError(
            "Exporting needs TensorFlow. Run it with KERAS_BACKEND=tensorflow, on the saved model."
        )
    if format not in _FORMATS:
        raise InputError(f"There is no format {format!r}. Choose tflite or saved_model.")
    is_tflite = _FORMATS[format] == "tflite"
    if quantize not in (None, "int8", "float16", "none"):
        raise InputError(f"{argument('quantize')} must be int8, float16 or none, not {quantize!r}.")
    _check_ranges(beam=beam, max_bytes=max_bytes, n_best=n_best)
    if is_tflite:
        _only_for("saved_model", versioned=versioned)
        if path.suffix.lower() != ".tflite":
            raise InputError(f"The file's name must end in .tflite, and {path} does not.")
    else:
        _only_for("tflite", quantize=quantize not in (None, "none"), max_bytes=max_bytes)
    if versioned:
        path, overwrite = next_version(path), False
    check_destination(path, is_file=is_tflite, overwrite=overwrite)

    from kerasnmt.export.verification import verify

    earlier = model.exported_as or dataclasses.replace(model.info(), quantization="int8")
    if forget:
        earlier = dataclasses.replace(earlier, glossary={}, memory={})
    info = dataclasses.replace(
        model.info(int(beam or earlier.beam)),
        quantization=(quantize or earlier.quantization) if is_tflite else "none",
        max_source_bytes=int(max_bytes or earlier.max_source_bytes),
        n_best=int(earlier.n_best if n_best is None else n_best),
        card=updated_card(model.card, card),
    )
    info = dataclasses.replace(
        info,
        glossary=updated_glossary(earlier.glossary, glossary, info, encoding),
        memory=updated_memory(earlier.memory, memory, info, columns, encoding),
    )
    if (info.glossary or info.memory) and not is_tflite:
        log.warning(
            "kerasnmt applies the glossary and the memory, but TensorFlow Serving itself does not."
        )
    model = model.copy()
    model.card = info.card
    with atomically(path) as draft, _rare_collections(), ProgressLine(10, at_once=True) as progress:
        progress.show("Building the graph")
        with _full_disk_as_os_error():
            export = _write(model, draft, info, is_tflite)
        verify(model, export, progress.show)
        # Exporting takes a while, in which something else may have been put there.
        check_destination(path, is_file=is_tflite, overwrite=overwrite)
    return path


def _check_ranges(**numbers: int | None) -> None:
    for name, number in numbers.items():
        allowed = _RANGES[name]
        if number is not None and number not in allowed:
            raise InputError(
                f"{argument(name)} must be from {allowed[0]} to {allowed[-1]}, not {number!r}."
            )


def _only_for(format: str, **options: object) -> None:
    for name, given in options.items():
        if given:
            raise InputError(f"{argument(name)} is only for {argument('format', format)}.")


def _write(model: "Seq2Seq", path: Path, info: Info, is_tflite: bool) -> Engine:
    """Write the export, and open it as its users will."""
    if is_tflite:
        from kerasnmt.engines.tflite import TFLiteEngine
        from kerasnmt.export.tflite import write_tflite
        from kerasnmt.export.verification import verify_stored_model

        write_tflite(model, path, info)
        verify_stored_model(model, path.read_bytes(), info.quantization)
        return TFLiteEngine(path)
    from kerasnmt.engines.saved_model import SavedModelEngine
    from kerasnmt.export.saved_model import write_saved_model

    write_saved_model(model, path, info)
    return SavedModelEngine(path)


@contextlib.contextmanager
def _rare_collections() -> Iterator[None]:
    """Tracing makes millions of objects that stay, and the garbage collector walks them all."""
    usual = gc.get_threshold()
    gc.set_threshold(200_000, *usual[1:])
    try:
        yield
    finally:
        gc.set_threshold(*usual)


@contextlib.contextmanager
def _full_disk_as_os_error() -> Iterator[None]:
    """TensorFlow reports the system's errors as its own, of several types, with their text."""
    import tensorflow as tf

    try:
        yield
    except tf.errors.OpError as error:
        for number in (errno.ENOSPC, errno.EDQUOT, errno.EFBIG):
            if os.strerror(number) in error.message:
                raise OSError(number, os.strerror(number)) from error
        raise
