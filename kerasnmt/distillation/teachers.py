"""Which kind of teacher a TEACHER argument names, and the kind that is one of our own models."""

# ruff: noqa: PTH111, PTH112, PTH113
# `Path` raises an error that quotes a long command, secrets and all. `os.path` raises none.

import os
import re
import shutil
from collections.abc import Sequence
from pathlib import Path

from kerasnmt import extras, hub
from kerasnmt.corpus.languages import matches
from kerasnmt.distillation import redaction
from kerasnmt.distillation.command import CommandTeacher
from kerasnmt.distillation.protocol import CUT_SHORT, Answer, Teacher, digest
from kerasnmt.errors import InputError, argument
from kerasnmt.info import Status
from kerasnmt.loading import load, locate

_HUB_NAME = re.compile(r"(\w[\w.-]*/)?\w[\w.-]*", re.ASCII)
_MODEL_SUFFIXES = (".keras", ".tflite")


def open_teacher(
    names: Sequence[str], source: str, target: str, beam: int | None, timeout: float
) -> Teacher:
    """Refuse a teacher that cannot be loaded, or does not go from `source` to `target`."""
    name, path = names[0], os.path.expanduser(names[0])
    if all(map(_is_ours, names)):
        return OwnTeacher(names, source, target, beam)
    if len(names) > 1:
        raise InputError("Only kerasnmt's Keras models can teach together. Name one teacher.")
    is_pretrained = os.path.isdir(path)
    if not is_pretrained and _is_command(name):
        return CommandTeacher(name, source, target, timeout)
    if not is_pretrained and (os.path.isfile(path) or not _HUB_NAME.fullmatch(name)):
        raise InputError(
            f"The teacher {redaction.public_name(name)!r} is not a model, a Hugging Face name or a "
            "command that can be run. Give a script with its interpreter, as in "
            "'python teacher.py'."
        )
    try:
        extras.require("teacher", "ctranslate2", "sacremoses", "transformers")
    except InputError as error:
        why = "" if is_pretrained else " is no file or command here, so it"
        raise InputError(f"{name}{why} is taken for a Hugging Face model. {error}") from None
    from kerasnmt.distillation.pretrained import PretrainedTeacher

    return PretrainedTeacher(path if is_pretrained else name, source, target, beam)


def _is_ours(name: str) -> bool:
    path = Path(os.path.expanduser(name))
    if os.path.isdir(path):
        return (path / "run.json").exists() or not (path / "config.json").is_file()
    is_one_name = os.path.isfile(path) or len(redaction.words(name)) < 2
    return hub.is_address(name) or (is_one_name and path.suffix.lower() in _MODEL_SUFFIXES)


def _is_command(line: str) -> bool:
    return bool(shutil.which(os.path.expanduser(redaction.program(line))))


class OwnTeacher:
    """It never samples: a model of few pairs back-translates better by beam search."""

    block = 1000

    def __init__(self, names: Sequence[str], source: str, target: str, beam: int | None) -> None:
        paths = [locate(Path(name).expanduser()) for name in names]
        self._translator = load(paths if len(paths) > 1 else paths[0], beam=beam)
        info = self._translator.info
        if not (matches(source, [info.source]) and matches(target, [info.target])):
            hint = ""
            if matches(source, [info.target]) and matches(target, [info.source]):
                hint = (
                    f" With {argument('backward')}, and only then, it goes from target to source."
                )
            raise InputError(
                f"{names[0]} translates {info.source} to {info.target}, and this needs {source} "
                f"to {target}.{hint}"
            )
        self.name, self.identity = ", ".join(names), digest(paths)

    def translate(self, sentences: Sequence[str], seed: int | None = None) -> list[Answer]:
        return [
            Answer(found.text, "" if found.status == Status.COMPLETE else CUT_SHORT)
            for found in self._translator.translate(sentences)
        ]
