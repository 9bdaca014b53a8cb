"""`translate_file`: a file or a folder in, and its translation out."""

import contextlib
import functools
import importlib
import logging
import os
import shutil
from collections.abc import Callable, Iterable
from pathlib import Path

from kerasnmt.atomic import atomically
from kerasnmt.corpus.reading import read_paths
from kerasnmt.corpus.units import Request
from kerasnmt.documents import folders, storage
from kerasnmt.documents.filler import Filler
from kerasnmt.documents.memory import Memory
from kerasnmt.documents.report import FileReport
from kerasnmt.documents.verification import check_kept, fill_verified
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
_BILINGUAL = ("po", "xliff")
_CATALOGS = (*_BILINGUAL, "android", "messages")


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
        overwrite: Whether files that exist may be written. A catalog keeps its translations and
            gains what it lacks. A document is replaced only if it is `out` itself.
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
    report = FileReport()
    pairs = list(folders.mirror(file, out, report)) if file.is_dir() else [(file, out)]
    if not (report.failures or any(source.suffix.lower() in _FORMATS for source, _ in pairs)):
        raise InputError(
            f"{file}: {'holds no file' if file.is_dir() else 'is not'} of a kind that can be "
            f"translated: {' '.join(_FORMATS)}."
        )
    if not file.is_dir():
        _check_destination(file, out, overwrite)
    fingerprints = {}  # taken first, so that any change from now on shows
    for source, target in pairs:
        with contextlib.suppress(InputError):  # it is reported when its turn comes
            is_known = source.suffix.lower() in _FORMATS
            fingerprints[target] = storage.fingerprint(target) if is_known else None

    translator = model if isinstance(model, Translator) else load(model)
    if min_confidence is not None:
        translator.translate([], min_confidence=min_confidence)  # refuses what it cannot judge
    remembered = _read_memory(memory, translator, encoding)
    with ProgressLine(10) as line:
        for number, (source, target) in enumerate(pairs, 1):
            where = f"{source} ({number} of {len(pairs)})" if file.is_dir() else str(source)
            filler = Filler(translator, source, target, None, encoding, remembered, min_confidence)
            filler.progress = functools.partial(_show, line.show, where)
            try:
                if file.is_dir() and folders.is_among_sources(target, file, out):
                    raise InputError(
                        f"{target}: is inside the input, so {source} was not translated into it. "
                        "Write to another folder."
                    )
                if reason := _fill(filler, overwrite, file.is_dir(), fingerprints.get(target)):
                    report.skipped[source] = reason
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
    if kind in _CATALOGS:
        raise InputError(f"{target}: exists. To add the entries that it lacks, give {allow}.")
    raise InputError(f"{target}: exists. To replace it and all that it holds, give {allow}.")


def _fill(filler: Filler, overwrite: bool, in_folder: bool, fingerprint: bytes | None) -> str:
    """Translate one file, or else return what became of it and why."""
    source, out = filler.path, filler.out
    if (kind := _FORMATS.get(source.suffix.lower())) is None:
        return _copy(source, out, "of no kind that is translated")
    if folders.is_named_for_programs(source):
        return _copy(source, out, "for programs")
    stored = storage.read(source, filler.encoding)
    if in_folder and folders.is_for_programs(source, stored.text, filler.translator.info.source):
        return _copy(source, out, "settings or data, by the look of it")
    if kind == "android" and "<xliff " in stored.text and "<resources" not in stored.text:
        kind = "xliff"
    if kind == "markdown":
        require("files", "markdown_it", "mdit_py_plugins")
    module = importlib.import_module(f"kerasnmt.documents.{kind}")
    if in_folder and kind == "android" and not module.has_strings(stored.text, source):
        if "<resources" in stored.text:  # a copy in a language's folder would hide later changes
            return "skipped, as it has no string to translate"
        return _copy(source, out, "XML of no kind that is translated")

    if fingerprint or not out.is_file():  # one that has appeared since is refused below
        _check_destination(source, out, overwrite)
    in_place = out.exists() and out.samefile(source)
    base = stored
    if fingerprint and not in_place and (kind in _CATALOGS or in_folder):
        existing = storage.read(out, filler.encoding if kind in _BILINGUAL else "utf-8")
        if existing.text.strip() and kind not in _CATALOGS:
            return "skipped, as its translation exists: delete that to translate it again"
        if existing.text.strip():
            base, filler.existing = existing, existing.text
    elif in_place and kind in _CATALOGS and kind not in _BILINGUAL:
        filler.existing = stored.text
    text = fill_verified(module.fill, module.outline, stored.text, filler)
    if filler.existing is not None:
        check_kept(module.outline, filler.existing, text, filler)
    elif kind in _BILINGUAL:
        check_kept(module.outline, stored.text, text, filler)
    storage.write(base.encoded(text), out, source, fingerprint)
    return ""


def _copy(source: Path, target: Path, what: str) -> str:
    """A picture that is there may have been translated, so it stays."""
    if target.exists():
        return f"skipped, as it is {what}"
    with storage.reading(source), source.open("rb"), atomically(target) as draft:
        shutil.copy(source, draft)
    return f"copied, as it is {what}"


def _read_memory(
    paths: PathName | Iterable[PathName], translator: Translator, encoding: str
) -> Memory:
    named = [paths] if isinstance(paths, str | os.PathLike) else list(paths)
    if not named:
        return Memory()
    request = Request(translator.info.source, translator.info.target, encoding=encoding)
    units = read_paths([Path(path).expanduser() for path in named], request)
    if not (memory := Memory(units)):
        log.warning("%s holds no finished translation.", argument("memory"))
    return memory
