"""Which kind of teacher a TEACHER argument names, and the kind that is one of our own models."""

import re
import shlex
import shutil
from collections.abc import Sequence
from pathlib import Path

from kerasnmt import extras, hub
from kerasnmt.corpus.languages import matches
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
    if len(names) > 1 or hub.is_address(names[0]):
        return OwnTeacher(names, source, target, beam)
    (name,) = names
    path = Path(name).expanduser()
    is_pretrained = (path / "config.json").is_file() and not (path / "run.json").exists()
    if path.is_dir() and not is_pretrained:
        return OwnTeacher(names, source, target, beam)
    if not is_pretrained:
        if _is_command(name):
            return CommandTeacher(name, source, target, timeout)
        if path.suffix.lower() in _MODEL_SUFFIXES:
            return OwnTeacher(names, source, target, beam)
        if path.is_file() or not _HUB_NAME.fullmatch(name):
            raise InputError(
                f"The teacher {name!r} is not a model, a Hugging Face name or a command that can "
                "be run. Give a script with its interpreter, as in 'python teacher.py'."
            )
    try:
        extras.require("teacher", "ctranslate2", "sacremoses", "transformers")
    except InputError as error:
        why = "" if is_pretrained else " is no file or command here, so it"
        raise InputError(f"{name}{why} is taken for a Hugging Face model. {error}") from None
    from kerasnmt.distillation.pretrained import PretrainedTeacher

    return PretrainedTeacher(str(path) if is_pretrained else name, source, target, beam)


def _is_command(line: str) -> bool:
    try:
        words = shlex.split(line.replace("\\", "/"))  # on Windows, a backslash is no escape
    except ValueError:
        return False
    program = next((word for word in words if "=" not in word), "")  # after any KEY=value
    is_model = Path(program).suffix.lower() in _MODEL_SUFFIXES  # some drives make all executable
    found = shutil.which(Path(program).expanduser() if program.startswith("~") else program)
    return bool(found) and not is_model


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
        self.identity = digest(paths)

    def translate(self, sentences: Sequence[str], seed: int | None = None) -> list[Answer]:
        return [
            Answer(found.text, "" if found.status == Status.COMPLETE else CUT_SHORT)
            for found in self._translator.translate(sentences)
        ]
