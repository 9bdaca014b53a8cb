"""A teacher that is a shell command: it reads lines, and writes a line for each."""

import contextlib
import os
import signal
import subprocess
import sys
import tempfile
import time
from collections.abc import Sequence
from typing import IO

from kerasnmt.distillation import redaction
from kerasnmt.distillation.protocol import Answer
from kerasnmt.errors import InputError, argument

_MOST_OUTPUT_BYTES = 16 << 20  # for one block
_QUOTED_CHARACTERS = 1000


class CommandTeacher:
    """The command is run anew for each block, so it may wait for the end of its input."""

    block = 200

    def __init__(self, command: str, source: str, target: str, timeout: float) -> None:
        self.name, self.identity = redaction.public_name(command), redaction.fingerprint(command)
        self._command = command
        self._secrets = redaction.secrets_of(command)
        self._timeout = timeout
        self._environment = {"KERASNMT_SOURCE": source, "KERASNMT_TARGET": target, "NO_COLOR": "1"}
        self._environment["PYTHONIOENCODING"] = "utf-8"  # on Windows it would be the code page

    def translate(self, sentences: Sequence[str], seed: int | None = None) -> list[Answer]:
        # Files, unlike pipes, cannot fill up and leave both sides waiting.
        with contextlib.ExitStack() as stack:
            given, written, messages = (
                stack.enter_context(tempfile.TemporaryFile()) for _ in range(3)
            )
            # Some programs end a line wherever `splitlines` does, as at U+2028.
            given.writelines(f"{' '.join(one.splitlines())}\n".encode() for one in sentences)
            given.seek(0)
            try:
                self._run(given, written, messages)
                return list(map(self._answer, sentences, _lines(written, len(sentences))))
            except InputError as error:
                messages.seek(max(0, _size(messages) - _MOST_OUTPUT_BYTES))
                said = self._secrets.sub("…", messages.read().decode(errors="replace"))
                said = said.strip()[-_QUOTED_CHARACTERS:]
                raise InputError(
                    f"The teacher {self.name!r} {error}" + (f" It said:\n{said}" if said else "")
                ) from None

    def _answer(self, given: str, line: str) -> Answer:
        """A service's error may quote the key that it was given."""
        if any(secret not in given for secret in self._secrets.findall(line)):
            return Answer(self._secrets.sub("…", line), "secret")
        return Answer(line)

    def _run(self, given: IO[bytes], written: IO[bytes], messages: IO[bytes]) -> None:
        process = subprocess.Popen(
            self._command,
            shell=True,
            stdin=given,
            stdout=written,
            stderr=messages,
            env=os.environ | self._environment,
            start_new_session=True,  # so that all of a pipeline can be ended
        )
        try:
            size, heard = 0, time.monotonic()
            while not _ends_soon(process):
                if _size(written) > size:
                    size, heard = _size(written), time.monotonic()
                if max(size, _size(messages)) > _MOST_OUTPUT_BYTES:
                    raise InputError(f"wrote over {_MOST_OUTPUT_BYTES >> 20} MB for one block.")
                if time.monotonic() - heard > self._timeout:
                    raise InputError(
                        f"wrote nothing for {self._timeout:g} seconds. If it is only slow, raise "
                        f"{argument('timeout')}."
                    )
        finally:
            if process.poll() is None:
                _end(process)
        if process.returncode:
            raise InputError(f"failed with status {process.returncode}.")


def _lines(written: IO[bytes], count: int) -> list[str]:
    written.seek(0)
    try:
        text = written.read(_MOST_OUTPUT_BYTES).decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError("wrote text that is not UTF-8.") from None
    if "\x1b[" in text:
        raise InputError("wrote a terminal's colour codes. Make it write plain text.")
    lines = text.removesuffix("\n").split("\n") if text else []
    if len(lines) != count:
        raise InputError(
            f"was given {count:,} lines and wrote {len(lines):,}. It must write exactly one for "
            "each, an empty one where it has no translation, and all else to standard error."
        )
    return lines


def _size(file: IO[bytes]) -> int:
    return os.fstat(file.fileno()).st_size


def _ends_soon(process: subprocess.Popen[bytes]) -> bool:
    with contextlib.suppress(subprocess.TimeoutExpired):
        process.wait(0.1)
    return process.returncode is not None


def _end(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        process.kill()
    else:
        os.killpg(process.pid, signal.SIGKILL)
    process.wait()
