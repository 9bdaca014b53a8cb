"""`translate_file`: a file or a folder in, and its translation out."""

import functools
import importlib
import logging
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path

from kerasnmt.atomic import atomically
from kerasnmt.corpus.reading import read_paths
from kerasnmt.corpus.units import Request
from kerasnmt.documents import storage
from kerasnmt.documents.filler import Filler
from kerasnmt.documents.memory import Memory
from kerasnmt.documents.report import FileReport
from kerasnmt.errors import InputError, argument
from kerasnmt.extras import require
from kerasnmt.formats.encodings import is_encoding
from kerasnmt.loading import load
from kerasnmt.progress import ProgressLine
from kerasnmt.translating.translator import Translator

log = logging.getLogger(__name__)

PathName = str | os.PathLike[str]

# The module of each format.
_FORMATS = {
    **dict.fromkeys((".po", ".pot"), "po"),
    **dict.fromkeys((".xlf", ".xliff"), "xliff"),
    ".xml": "android",
    **dict.fromkeys((".json", ".arb"), "messages"),
    **dict.fromkeys((".srt", ".vtt"), "subtitles"),
    **dict.fromkeys((".md", ".markdown"), "markdown"),
    **dict.fromkeys((".html", ".htm", ".xhtml"), "html"),
    ".txt": "plain",
}
_ONE_LANGUAGE = ("android", "messages")


def translate_file(
    model: PathName | Translator,
    file: PathName,
    out: PathName,
    *,
    memory: PathName | Iterable[PathName] = (),
    min_confidence: float | None = None,
    overwrite: bool = False,
    encoding: str = "utf-8",
) -> FileReport:
    """Translate a catalog, subtitles or a document, or a folder of them.

    Args:
        model: A path, or what `kerasnmt.load` returned, for a glossary or another beam.
        file: The file or folder to translate. A file's suffix names its format.
        out: The file to write, or the folder that will mirror `file`.
        memory: Corpora whose translations are reused wherever a source is exactly the same.
        min_confidence: An entry with a sentence below this is left for a person.
        overwrite: Whether files that exist may be written, `file` among them. Android's and JSON
            messages that are there already are kept.
        encoding: That of files which state none. What is written is UTF-8.

    Returns:
        What became of each entry. In a folder, a bad file stops no other: see `failures`.
    """
    file, out = Path(file).expanduser(), Path(out).expanduser()
    if not is_encoding(encoding):
        raise InputError(f"Unknown {argument('encoding', encoding)}. Try utf-8, cp1252 or gb18030.")
    if not file.exists():
        raise InputError(f"{file}: no such file or folder. Check the path.")
    if out.exists() and out.is_dir() != file.is_dir():
        kind = "folder" if file.is_dir() else "file"
        raise InputError(
            f"{file} is a {kind} and {out} is not. Name a {kind} as {argument('out')}."
        )
    pairs = list(_mirror(file, out)) if file.is_dir() else [(file, out)]
    if not any(source.suffix.lower() in _FORMATS for source, _ in pairs):
        raise InputError(
            f"{file}: {'holds no file' if file.is_dir() else 'is not'} of a kind that can be "
            f"translated: {' '.join(_FORMATS)}."
        )
    if not file.is_dir():
        _check_destination(file, out, overwrite)

    translator = model if isinstance(model, Translator) else load(model)
    if min_confidence is not None:
        translator.translate([], min_confidence=min_confidence)  # refuses what it cannot judge
    remembered = _read_memory(memory, translator, encoding)
    report = FileReport()
    with ProgressLine(10) as line:
        for number, (source, target) in enumerate(pairs, 1):
            where = f"{source} ({number} of {len(pairs)})" if file.is_dir() else str(source)
            filler = Filler(translator, source, target, None, encoding, remembered, min_confidence)
            filler.progress = functools.partial(_show, line.show, where)
            try:
                _fill(filler, overwrite, in_folder=file.is_dir())
            except InputError as error:
                if not file.is_dir():
                    raise
                report.failures[source] = str(error)
            else:
                report.kept += filler.report.kept
                report.entries += sorted(filler.report.entries, key=lambda entry: entry.line)
    for message in report.failures.values():
        log.error("%s", message)
    return report


def _show(show: Callable[[str], None], where: str, done: int, total: int) -> None:
    show(f"{where}: {done:,} of {total:,} entries")


def _mirror(folder: Path, out: Path) -> Iterator[tuple[Path, Path]]:
    """Every file that is not hidden, with its place in `out`, which may lie inside the folder."""
    for parent, folders, names in os.walk(folder):
        inner = (one for one in folders if Path(parent, one).resolve() != out.resolve())
        folders[:] = sorted(one for one in inner if not one.startswith("."))
        for name in sorted(one for one in names if not one.startswith(".")):
            source = Path(parent, name)
            target = out / source.relative_to(folder)
            if source.suffix.lower() == ".pot" and not source.with_suffix(".po").exists():
                target = target.with_suffix(".po")
            if source.is_file():
                yield source, target


def _check_destination(source: Path, target: Path, overwrite: bool) -> None:
    kind = _FORMATS[source.suffix.lower()]
    other = _FORMATS.get(target.suffix.lower(), kind)
    if other != kind or {source.suffix.lower(), target.suffix.lower()} == {".srt", ".vtt"}:
        raise InputError(f"{target}: formats are not converted. End its name in {source.suffix}.")
    if target.exists() and not target.is_file():
        raise InputError(f"{target}: is a folder or a device. Name a file to write.")
    if overwrite or not target.exists():
        return
    allow = argument("overwrite", True)
    if target.samefile(source):
        raise InputError(f"{target}: is the input. To change it in place, give {allow}.")
    if kind in _ONE_LANGUAGE:
        raise InputError(f"{target}: exists. To add the entries that it lacks, give {allow}.")
    raise InputError(f"{target}: exists. To replace it and all that it holds, give {allow}.")


def _fill(filler: Filler, overwrite: bool, in_folder: bool) -> None:
    kind = _FORMATS.get(filler.path.suffix.lower())
    if kind is None:
        return _copy(filler.path, filler.out)
    stored = storage.read(filler.path, filler.encoding)
    if kind == "android" and "<xliff " in stored.text and "<resources" not in stored.text:
        kind = "xliff"
    if kind == "markdown":
        require("files", "markdown_it", "mdit_py_plugins")
    module = importlib.import_module(f"kerasnmt.documents.{kind}")
    if in_folder and kind == "android" and not module.has_strings(stored.text):
        # A copy of colours or sizes in a language's folder would hide later changes to them.
        return None if "<resources" in stored.text else _copy(filler.path, filler.out)
    _check_destination(filler.path, filler.out, overwrite)
    model = stored
    if kind in _ONE_LANGUAGE and filler.out.exists():
        existing = storage.read(filler.out, "utf-8")
        if existing.text.strip():
            model, filler.existing = existing, existing.text
    model.write(module.fill(stored.text, filler), filler.out)


def _copy(source: Path, target: Path) -> None:
    """Pictures and the like. One that is there may have been translated, so it stays."""
    if not target.exists():
        with atomically(target) as draft:
            shutil.copy(source, draft)


def _read_memory(
    paths: PathName | Iterable[PathName], translator: Translator, encoding: str
) -> Memory:
    named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not named:
        return Memory()
    request = Request(translator.info.source, translator.info.target, encoding=encoding)
    units = read_paths([Path(path).expanduser() for path in named], request)
    if not (memory := Memory(units, translator.info.target)):
        log.warning("%s holds no finished translation.", argument("memory"))
    return memory
