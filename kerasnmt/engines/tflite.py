"""Translation with a .tflite file. It needs LiteRT and NumPy, and no TensorFlow."""

import concurrent.futures
import dataclasses
import queue
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from ai_edge_litert.interpreter import Interpreter

from kerasnmt.checksum import is_damaged
from kerasnmt.cores import cores
from kerasnmt.engines.protocol import Candidate, read_candidate, read_ranking
from kerasnmt.errors import InputError
from kerasnmt.info import Info, Status

Outputs = dict[str, np.ndarray]

_SENTENCES_PER_THREAD = 16  # fewer do not repay the start of another interpreter


class TFLiteEngine:
    """Many sentences get an interpreter for each core, and the short ones go in batches."""

    def __init__(self, path: Path) -> None:
        self._path = path
        try:
            self._content = path.read_bytes()
            if is_damaged(self._content):
                raise ValueError("it is damaged or cut short. Copy or export it again.")
            interpreter = self._interpreter()
            described = interpreter.get_signature_runner("info")(unused=np.zeros(1, np.int32))
            self.info = Info.from_json(_to_bytes(described["json"]))
            self._idle: dict[str, queue.SimpleQueue[Any]] = {
                name: queue.SimpleQueue() for name in interpreter.get_signature_list()
            }
            self._idle["translate"].put(interpreter.get_signature_runner("translate"))
        except (OSError, ValueError, RuntimeError, KeyError, TypeError) as error:
            raise InputError(f"{path} cannot be opened as a kerasnmt export: {error}") from None

    def translate(self, sentences: Sequence[str]) -> list[Candidate]:
        texts = [sentence.encode() for sentence in sentences]
        if len(texts) < _SENTENCES_PER_THREAD:
            return [self._translate_one(text) for text in texts]
        found = self.translate_batches(texts) if "translate_batch" in self._idle else {}
        rest = [at for at in range(len(texts)) if at not in found]
        found.update(
            zip(rest, _on_all_cores(lambda at: self._translate_one(texts[at]), rest), strict=True)
        )
        return [found[at] for at in range(len(texts))]

    def translate_batches(self, texts: Sequence[bytes]) -> dict[int, Candidate]:
        """By index, the translations of those texts that `translate_batch` can take."""
        runner = self._take("translate_batch")
        rows, size = runner.get_input_details()["text"]["shape"].tolist()
        self._idle["translate_batch"].put(runner)
        short = [at for at, text in enumerate(texts) if len(text) < size]
        short.sort(key=lambda at: len(texts[at]))

        def work(group: list[int]) -> dict[int, Candidate]:
            data = b"".join(texts[at].ljust(size, b"\0") for at in group)
            outputs = self._run("translate_batch", _to_ints(data, rows * size).reshape(rows, size))
            return {
                at: self._candidate({name: values[row] for name, values in outputs.items()})
                for row, at in enumerate(group)
                if not outputs["status"][row, 0]
            }

        groups = [short[start : start + rows] for start in range(0, len(short), rows)]
        return {at: one for done in _on_all_cores(work, groups, rows) for at, one in done.items()}

    def n_best(self, sentences: Sequence[str], n: int) -> list[list[Candidate]]:
        """Up to `n` for each sentence, and no more than the export has."""

        def work(sentence: str) -> list[Candidate]:
            text = sentence.encode()
            outputs = self._run("n_best", _to_ints(text, self.info.max_source_bytes))
            texts = map(_to_bytes, outputs["translations"])
            return read_ranking(self._translate_one(text), texts, outputs, n)

        return _on_all_cores(work, sentences)

    def _translate_one(self, text: bytes) -> Candidate:
        size = self.info.max_source_bytes
        found = self._candidate(self._run("translate", _to_ints(text, size)))
        return (
            dataclasses.replace(found, status=Status.SOURCE_TOO_LONG) if len(text) > size else found
        )

    def _candidate(self, outputs: Outputs) -> Candidate:
        return read_candidate(_to_bytes(outputs["translation"]), outputs, self.info)

    def _run(self, signature: str, text: np.ndarray) -> Outputs:
        try:
            runner = self._take(signature)
            outputs = runner(text=text)
        except (RuntimeError, ValueError) as error:
            raise InputError(
                f"{self._path} failed to run, and may be damaged. Copy or export it again. {error}"
            ) from None
        self._idle[signature].put(runner)
        return outputs

    def _take(self, signature: str) -> Any:
        try:
            return self._idle[signature].get_nowait()
        except queue.Empty:
            return self._interpreter().get_signature_runner(signature)

    def _interpreter(self) -> Interpreter:
        return Interpreter(model_content=self._content, num_threads=1)


def _on_all_cores(work: Callable[[Any], Any], items: Sequence[Any], each: int = 1) -> list[Any]:
    """Each item stands for `each` sentences."""
    threads = min(cores(), each * len(items) // _SENTENCES_PER_THREAD)
    if threads < 2:
        return [work(item) for item in items]
    with concurrent.futures.ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def _to_ints(text: bytes, size: int) -> np.ndarray:
    return np.frombuffer(text[:size].ljust(size, b"\0"), np.uint8).astype(np.int32)


def _to_bytes(values: np.ndarray) -> bytes:
    return values.astype(np.uint8).tobytes().rstrip(b"\0")
