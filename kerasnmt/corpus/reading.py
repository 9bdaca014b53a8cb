"""From DATA arguments to units: which files they name, and which reader each needs."""

import dataclasses
import functools
import itertools
import logging
import re
import zipfile
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from kerasnmt.corpus import trees
from kerasnmt.corpus.catalogs import Reading, find_catalogs, is_catalog, reading
from kerasnmt.corpus.counterparts import find_counterparts, labels_in
from kerasnmt.corpus.files import File, check_unpacked_size, without_compression
from kerasnmt.corpus.formats import gettext, xliff
from kerasnmt.corpus.formats.aligned import read_aligned, read_sides
from kerasnmt.corpus.formats.android import read_android
from kerasnmt.corpus.formats.delimited import read_delimited
from kerasnmt.corpus.formats.jsonl import read_jsonl
from kerasnmt.corpus.formats.messages import read_messages
from kerasnmt.corpus.formats.tmx import read_tmx
from kerasnmt.corpus.formats.xlsx import read_xlsx
from kerasnmt.corpus.hints import check_languages, hint
from kerasnmt.corpus.languages import OtherLanguagesError, choose_both, matches
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError
from kerasnmt.formats import messages
from kerasnmt.formats.android import qualifiers
from kerasnmt.text.languages import identify

log = logging.getLogger(__name__)

ReadFile = Callable[[File, Request], Iterator[Unit]]

_TABLES: dict[str, ReadFile] = {
    **dict.fromkeys((".tsv", ".csv", ".tab", ".txt"), read_delimited),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_jsonl),
    **dict.fromkeys((".xlsx", ".xlsm"), read_xlsx),
}
_READERS: dict[str, ReadFile] = {
    **_TABLES,
    **dict.fromkeys(xliff.SUFFIXES, xliff.read_xliff),
    **dict.fromkeys(gettext.SUFFIXES, gettext.read_gettext),
    ".tmx": read_tmx,
}
_XML_READERS: dict[str, ReadFile] = {"tmx": read_tmx, "xliff": xliff.read_xliff}
_XML_START = re.compile(rb"(?:\xef\xbb\xbf)?\s*<(?:\?xml |xliff[ >]|tmx[ >])")
_UNREADABLE = {
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or .csv."),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".zst"), "Unpack it first."),
    **dict.fromkeys((".parquet", ".arrow"), "Load it in Python and pass it to kerasnmt.Corpus."),
    **dict.fromkeys((".pdf", ".doc", ".docx"), "Put its sentence pairs in a table."),
    **dict.fromkeys((".strings", ".properties", ".resx"), "Export the translations as XLIFF."),
    ".pot": "A template has no translations: give a .po file.",
}
_NOT_DATA = re.compile(r"(?:\.|~\$|_about\.txt$|(?:readme|licen[cs]e|copying)(?:\.\w+)*$)", re.I)
_HELD_OUT = re.compile(r"(?:\b|_)(?:test|dev|val|valid|validation)(?![a-z])", re.IGNORECASE)


def read_paths(paths: Sequence[Path], request: Request) -> Iterator[Unit]:
    """The units of all paths. A path that names nothing is reported before any is read."""
    try:
        readers: list[Iterator[Unit]] = []
        for is_file, group in itertools.groupby(paths, lambda p: p.exists() and not p.is_dir()):
            if is_file:
                readers += [one.units() for one in _readings([*map(File.at, group)], request)]
            else:
                readers += _read_prefixes_or_folders(list(group), request)
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from error
    return itertools.chain.from_iterable(readers)


def _read_prefixes_or_folders(paths: list[Path], request: Request) -> list[Iterator[Unit]]:
    """Folders of one language each, such as `values values-de`, are one tree."""
    if len(paths) > 1 and all(
        one.is_dir() and one.parent == paths[0].parent and (identify(one.name) or qualifiers(one))
        for one in paths
    ):
        files = [file for path in paths for file in trees.files_under(path)]
        return [_read_tree(str(paths[0].parent), files, request, is_folder=True)]
    return [_read_prefix_or_folder(path, request) for path in paths]


def _read_prefix_or_folder(path: Path, request: Request) -> Iterator[Unit]:
    stem = path.name.removesuffix(".")
    near = [one for one in path.parent.iterdir() if one.is_file()] if path.parent.is_dir() else []
    sides = [File.at(one) for one in near if without_compression(one).stem == stem]
    name = re.compile(rf"{re.escape(stem)}[._-](.+)\.txt")
    texts = [
        File.at(one)
        for one in near
        if (found := name.fullmatch(without_compression(one).name)) and identify(found[1])
    ]
    if path.is_dir() and not find_counterparts(sides, request):
        return _read_tree(str(path), trees.files_under(path), request, is_folder=True)
    if not find_counterparts(sides, request) and (
        counterparts := find_counterparts(texts, request)
    ):
        return read_sides(str(path), *counterparts[0], request)
    if sides:
        return read_aligned(str(path), sides, request)
    raise InputError(
        f"{path}: no such file, and no {path.name}.{request.source} and "
        f"{path.name}.{request.target} either. Check the path."
    )


def _readings(files: list[File], request: Request) -> Iterator[Reading]:
    """A reading for each file, or for each two files that hold one language each."""
    plain = [file for file in files if file.suffix not in (".xml", ".zip", ".tmx", *xliff.SUFFIXES)]
    counterparts = {file: pair for pair in find_counterparts(plain, request) for file in pair}
    files = list(files)
    while files:
        file = files.pop(0)
        if file.suffix in _UNREADABLE:
            raise InputError(
                f"{file.name}: cannot read {file.suffix} files. {_UNREADABLE[file.suffix]}"
            )
        if file in counterparts and (found := _counterpart_reading(*counterparts[file], request)):
            files = [one for one in files if one not in counterparts[file]]
            yield found
        elif file.suffix == ".zip":
            yield reading(_read_zip, file, request)
        elif file.suffix in _READERS:
            yield reading(_READERS[file.suffix], file, request)
        elif file.suffix == ".arb":
            raise _one_language(file, "app_en.arb app_de.arb")
        elif sides := [one for one in files if _are_sides(one, file, request)]:
            files = [one for one in files if one not in sides]
            yield _aligned_reading([file, *sides], request)
        elif file.suffix == ".xml" or _XML_START.match(file.start()):
            yield _xml_reading(file, files, request)
        elif _is_side(file, request) and "-" not in file.suffix:  # but pairs.de-en has both
            raise InputError(
                f"{file.name}: is one side of a corpus. Give its prefix, {_prefix(file)}, to read "
                "both sides."
            )
        else:
            yield reading(read_delimited, file, request)


def _counterpart_reading(source: File, target: File, request: Request) -> Reading | None:
    if source.suffix in gettext.SUFFIXES:
        return reading(gettext.join_gettext, source, target, request)
    if source.suffix in messages.SUFFIXES:
        return reading(read_messages, source, target, request)
    if source.suffix == ".txt" or source.suffix not in _TABLES:
        shared = {pattern for _, pattern in labels_in(source.plain_path)}
        name = max((one for _, one in labels_in(target.plain_path) if one in shared), key=len)
        return reading(read_sides, name.removesuffix(".*"), source, target, request)
    if request.columns:
        return None
    raise InputError(
        f"{source.name} and {target.name}: are named for one language each, but are tables. Put "
        "both languages in one table, or one text on each line of two .txt files."
        + hint(" If each table does hold pairs, give {}.", "columns")
    )


def _aligned_reading(sides: list[File], request: Request) -> Reading:
    return Reading(tuple(sides), functools.partial(read_aligned, _prefix(sides[0]), sides, request))


def _xml_reading(file: File, rest: list[File], request: Request) -> Reading:
    root = file.root_name()
    if root in _XML_READERS:
        return reading(_XML_READERS[root], file, request)
    if root != "resources":
        raise InputError(
            f"{file.name}: is XML with the root <{root}>, not TMX, XLIFF or Android's."
        )
    if not rest or rest[0].suffix != ".xml":
        raise _one_language(file, "values/strings.xml values-de/strings.xml")
    return reading(read_android, file, rest.pop(0), request)


def _one_language(file: File, example: str) -> InputError:
    return InputError(
        f"{file.name}: holds one language. Give two files in a row, such as {example}, or the "
        "folder that has both."
    )


def _read_zip(file: File, request: Request) -> Iterator[Unit]:
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        check_unpacked_size(file, sum(info.file_size for info in archive.infolist()))
        members = trees.members_of(file, archive)
        data = [one for one in members if not _NOT_DATA.match(one.path.name)]
        if len(data) == 1 and any(one.path.name == "_about.txt" for one in members):
            # From manythings.org: cmn-eng.zip holds cmn.txt, with English in its first column.
            columns = ("eng", data[0].path.stem)
            known = all(matches(code, columns) for code in (request.source, request.target))
            if known or not request.columns:
                choose_both(request.source, request.target, columns, file.name)
                request = dataclasses.replace(request, columns=columns)
        yield from _read_tree(file.name, members, request, is_folder=False)


def _read_tree(name: str, files: list[File], request: Request, is_folder: bool) -> Iterator[Unit]:
    """A folder with catalogs is a project, whose tables and text files are about other things."""
    data = [file for file in files if not _NOT_DATA.match(file.path.name)]
    readings = find_catalogs(name, data, request)
    taken = {file for one in readings for file in one.files}
    if not (is_folder and readings):
        rest = [file for file in data if file not in taken and not is_catalog(file)]
        readings += _loose_readings(rest, taken, request)
    read: list[File] = []
    errors = yield from trees.read_all(readings, read, tolerant=is_folder)
    if errors and len(readings) == 1 and not is_folder:
        raise errors[0]
    for error in errors:
        if not (read and isinstance(error, OtherLanguagesError)):
            log.warning("Left out: %s", error)

    used = set(read)
    left = sorted(
        (one for one in files if one not in used), key=lambda one: one.suffix not in _TABLES
    )
    if not read:
        raise InputError(
            f"{name}: has no file of pairs in '{request.source}' and '{request.target}', only: "
            f"{trees.listed(name, sorted(left, key=is_catalog, reverse=True)) or 'nothing'}. "
            + check_languages()
        )
    if len(data) > 1:
        log.info("%s: read %s.", name, trees.listed(name, read))
    if left:
        log.info("%s: left out %s.", name, trees.listed(name, left, is_folder))
    held_out = [one for one in read if one not in taken and _HELD_OUT.search(one.path.name)]
    if held_out and len(held_out) < len(read):
        log.warning(
            "%s: %s is read with the rest. To keep it apart, name the files that you mean.",
            *(name, trees.listed(name, held_out)),
        )


def _loose_readings(files: list[File], taken: set[File], request: Request) -> list[Reading]:
    """The tables and line-aligned files of a tree. OPUS packs ids and links beside its own."""
    sides = [file for file in files if _is_side(file, request)]
    tables = [file for file in files if file.suffix in _TABLES]
    paired = {file for pair in find_counterparts([*sides, *tables], request) for file in pair}
    # A third language's file differs from a paired one only in its language.
    patterns = {pattern for file in paired | taken for pattern in _patterns(file)}
    chosen = [
        file
        for file in files
        if file in paired
        or (file.suffix in _TABLES and patterns.isdisjoint(_patterns(file)))
        or (file.suffix == ".xml" and _is_bilingual_xml(file))
    ]
    if not (taken or chosen) and len(sides) > 1 and _prefix(sides[0]) == _prefix(sides[1]):
        chosen = sides[:2]  # whose reader will name their languages
    return list(_readings(chosen, request))


def _patterns(file: File) -> list[str]:
    return [pattern for label, pattern in labels_in(file.plain_path) if identify(label)]


def _is_bilingual_xml(file: File) -> bool:
    try:
        return file.root_name() in _XML_READERS
    except InputError:
        return False


def _is_side(file: File, request: Request) -> bool:
    """Whether the file's suffix is a language, as that of a line-aligned file is."""
    code = file.suffix[1:]
    is_asked = code in (request.source.lower(), request.target.lower())
    return is_asked or (file.suffix not in _READERS and identify(code) is not None)


def _are_sides(one: File, other: File, request: Request) -> bool:
    return _prefix(one) == _prefix(other) and _is_side(one, request) and _is_side(other, request)


def _prefix(file: File) -> str:
    return str(file.plain_path.with_suffix(""))
