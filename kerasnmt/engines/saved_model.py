"""Translation with a SavedModel folder."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from types import ModuleType
from typing import Any

import tensorflow as tf

from kerasnmt.engines.protocol import Candidate, read_candidate, read_ranking
from kerasnmt.errors import InputError
from kerasnmt.info import Info

INFO_FILE = Path("assets.extra", "kerasnmt.json")
SIGNATURE, ALIGNED, N_BEST = "serving_default", "aligned", "n_best"

_SENTENCES_PER_CALL = 256  # the graph divides them into batches of similar length


def import_tensorflow_text() -> ModuleType:
    """Import the package, which also registers the string ops that a SavedModel uses."""
    try:
        import tensorflow_text
    except (ImportError, tf.errors.NotFoundError) as error:  # the second, if the versions differ
        version = ".".join(tf.__version__.split(".")[:2])
        raise InputError(
            f"A SavedModel needs tensorflow-text, which cannot be imported ({error}). Run "
            f'pip install "tensorflow-text=={version}.*". Windows has no build of it: there, '
            "use a .tflite file, or WSL."
        ) from error
    return tensorflow_text


class SavedModelEngine:
    """Runs the signatures that TensorFlow Serving runs."""

    def __init__(self, path: Path) -> None:
        self.info = _read_info(path)
        import_tensorflow_text()
        try:
            self._module = tf.saved_model.load(str(path))  # owns the signature's variables
            signatures = self._module.signatures
            self._translate = signatures[ALIGNED if ALIGNED in signatures else SIGNATURE]
        except Exception as error:  # the type depends on which file is damaged, and where
            raise _damaged(path) from error

    def translate(self, sentences: Sequence[str]) -> list[Candidate]:
        rows = _run(self._translate, sentences)
        found = {index: read_candidate(row["translation"], row, self.info) for index, row in rows}
        return [found[index] for index in range(len(sentences))]

    def n_best(self, sentences: Sequence[str], n: int) -> list[list[Candidate]]:
        """Up to `n` for each sentence, and no more than the export has."""
        best, rows = self.translate(sentences), _run(self._module.signatures[N_BEST], sentences)
        found = {at: read_ranking(best[at], row["translations"], row, n) for at, row in rows}
        return [found[index] for index in range(len(sentences))]


def _run(signature: Any, sentences: Sequence[str]) -> Iterator[tuple[int, dict[str, Any]]]:
    """Each sentence's index and outputs, the shortest first."""
    texts = [sentence.encode(errors="surrogatepass") for sentence in sentences]
    order = sorted(range(len(texts)), key=lambda index: len(texts[index]))
    for start in range(0, len(order), _SENTENCES_PER_CALL):
        indices = order[start : start + _SENTENCES_PER_CALL]
        outputs = signature(text=tf.constant([texts[index] for index in indices]))
        columns = {name: values.numpy() for name, values in outputs.items()}
        for row, index in enumerate(indices):
            yield index, {name: values[row] for name, values in columns.items()}


def _read_info(path: Path) -> Info:
    try:
        return Info.from_json((path / INFO_FILE).read_bytes())
    except (FileNotFoundError, NotADirectoryError):
        raise InputError(
            f"{path} is not a kerasnmt SavedModel: it has no {INFO_FILE}. Name a folder that "
            "`kerasnmt export --format saved_model` wrote; with --versioned, a numbered one."
        ) from None
    except OSError as error:
        raise InputError(f"Cannot read {path / INFO_FILE}: {error.strerror}.") from error
    except InputError as error:
        raise InputError(f"Cannot use {path}: {error}") from error
    except (ValueError, KeyError, TypeError) as error:
        raise _damaged(path) from error


def _damaged(path: Path) -> InputError:
    return InputError(f"The SavedModel {path} is damaged or incomplete. Copy or export it again.")
