"""From DATA arguments to units: which files they name, and which reader each needs."""

import dataclasses
import functools
import itertools
import re
import zipfile
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePath

from kerasnmt.corpus.files import File, check_unpacked_size, without_compression
from kerasnmt.corpus.formats.aligned import read_aligned
from kerasnmt.corpus.formats.android import read_android
from kerasnmt.corpus.formats.delimited import read_delimited
from kerasnmt.corpus.formats.jsonl import read_jsonl
from kerasnmt.corpus.formats.po import read_po
from kerasnmt.corpus.formats.tmx import read_tmx
from kerasnmt.corpus.formats.xliff import read_xliff
from kerasnmt.corpus.formats.xlsx import read_xlsx
from kerasnmt.corpus.formats.xml import root_name
from kerasnmt.corpus.languages import choose_both, identify, matches
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError

_READERS = {
    **dict.fromkeys((".tsv", ".csv", ".tab", ".txt"), read_delimited),
    **dict.fromkeys((".jsonl", ".ndjson", ".json"), read_jsonl),
    **dict.fromkeys((".xlf", ".xliff", ".sdlxliff", ".mqxliff"), read_xliff),
    **dict.fromkeys((".xlsx", ".xlsm"), read_xlsx),
    ".tmx": read_tmx,
    ".po": read_po,
}
_XML_READERS = {"tmx": read_tmx, "xliff": read_xliff}
_MENDS = {
    **dict.fromkeys((".xls", ".ods", ".numbers"), "Save it as .xlsx or .csv."),
    **dict.fromkeys((".tar", ".tgz", ".7z", ".rar", ".zst"), "Unpack it first."),
    **dict.fromkeys((".parquet", ".arrow"), "Load it in Python and pass it to kerasnmt.Corpus."),
    **dict.fromkeys((".pdf", ".doc", ".docx"), "Put its sentence pairs in a table."),
    ".mo": "Give the .po file that it was made from.",
}
_NOT_DATA = re.compile(r"(?:^|/)(?:[._]|(?:readme|licen[cs]e)(?:\.\w+)?$)", re.IGNORECASE)


def read_paths(paths: Sequence[Path], request: Request) -> Iterator[Unit]:
    """The units of all paths. A path that names nothing is reported before any is read."""
    try:
        readers: list[Iterator[Unit]] = []
        for is_file, group in itertools.groupby(paths, lambda p: p.exists() and not p.is_dir()):
            if is_file:
                readers += _readers([File.at(path) for path in group], request)
            else:
                readers += [read_aligned(str(p), _with_prefix(p, request), request) for p in group]
    except OSError as error:
        raise InputError(f"{error.filename}: cannot be read: {error.strerror}.") from error
    return itertools.chain.from_iterable(readers)


def _with_prefix(prefix: Path, request: Request) -> list[File]:
    files = [
        File.at(path)
        for path in (prefix.parent.iterdir() if prefix.parent.is_dir() else ())
        if without_compression(path).stem == prefix.name.removesuffix(".") and path.is_file()
    ]
    if files:
        return files
    if prefix.is_dir():
        raise InputError(f"{prefix}: is a folder. Name the files in it, or their prefix.")
    raise InputError(
        f"{prefix}: no such file, and no {prefix.name}.{request.source} and "
        f"{prefix.name}.{request.target} either. Check the path."
    )


def _readers(files: list[File], request: Request) -> Iterator[Iterator[Unit]]:
    """A reader for each file, or for each two files that hold one language each."""
    files = list(files)
    while files:
        file = files.pop(0)
        if file.suffix in _MENDS:
            raise InputError(f"{file.name}: cannot read {file.suffix} files. {_MENDS[file.suffix]}")
        if file.suffix == ".zip":
            yield _read_zip(file, request)
        elif file.suffix in _READERS:
            yield _READERS[file.suffix](file, request)
        elif file.suffix == ".xml":
            yield _xml_reader(file, files, request)
        elif twins := [one for one in files if _are_twins(one, file, request)]:
            files = [one for one in files if one not in twins]
            yield read_aligned(_prefix(file), [file, *twins], request)
        elif _is_side(file, request) and "-" not in file.suffix:  # but pairs.de-en has both
            raise InputError(
                f"{file.name}: is one side of a corpus. Give its prefix, {_prefix(file)}, to read "
                "both sides."
            )
        else:
            yield read_delimited(file, request)


def _xml_reader(file: File, rest: list[File], request: Request) -> Iterator[Unit]:
    root = root_name(file)
    if root in _XML_READERS:
        return _XML_READERS[root](file, request)
    if root != "resources":
        raise InputError(
            f"{file.name}: is XML with the root <{root}>, not TMX, XLIFF or Android's."
        )
    if not rest or rest[0].suffix != ".xml":
        raise InputError(
            f"{file.name}: holds one language. Give two files in a row, such as "
            "values/strings.xml values-de/strings.xml."
        )
    return read_android(file, rest.pop(0), request)


def _read_zip(file: File, request: Request) -> Iterator[Unit]:
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        check_unpacked_size(file, sum(info.file_size for info in archive.infolist()))
        members = [
            _member(file, archive, info)
            for info in archive.infolist()
            if not info.is_dir() and not _NOT_DATA.search(info.filename)
        ]
        if len(members) == 1 and any(name.endswith("_about.txt") for name in archive.namelist()):
            # From manythings.org: cmn-eng.zip holds cmn.txt, with English in its first column.
            columns = ("eng", members[0].path.stem)
            known = all(matches(code, columns) for code in (request.source, request.target))
            if known or not request.columns:
                choose_both(request.source, request.target, columns, file.name)
                request = dataclasses.replace(request, columns=columns)
        # OPUS packs NAME.de-en.de and NAME.de-en.en beside files of ids, scores and links.
        sides = [one for one in members if _is_side(one, request)]
        documents = [one for one in members if one.suffix in (*_READERS, ".xml")]
        if len(sides) < 2 and not documents:
            listed = ", ".join(archive.namelist()[:10]) or "nothing"
            raise InputError(f"{file.name}: has no file of sentence pairs, only: {listed}.")
        if len(sides) > 1:
            for prefix in dict.fromkeys(map(_prefix, sides)):
                twins = [one for one in sides if _prefix(one) == prefix]
                yield from read_aligned(prefix, twins, request)
        else:
            yield from itertools.chain.from_iterable(_readers(documents, request))


def _member(file: File, archive: zipfile.ZipFile, info: zipfile.ZipInfo) -> File:
    name = f"{file.name}/{info.filename}"
    if info.flag_bits & 1:
        raise InputError(f"{name}: has a password. Unpack it first.")
    return File(name, PurePath(name), info.compress_size, functools.partial(archive.open, info))


def _is_side(file: File, request: Request) -> bool:
    """Whether the file's suffix is a language, as that of a line-aligned file is."""
    code = file.suffix[1:]
    is_asked = code in (request.source.lower(), request.target.lower())
    return is_asked or (file.suffix not in _READERS and identify(code) is not None)


def _are_twins(one: File, other: File, request: Request) -> bool:
    return _prefix(one) == _prefix(other) and _is_side(one, request) and _is_side(other, request)


def _prefix(file: File) -> str:
    return str(file.plain_path.with_suffix(""))
