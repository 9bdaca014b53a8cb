"""From a DATA argument to its units: which files it names, and which reader each needs."""

import dataclasses
import functools
import re
import zipfile
from collections.abc import Iterator
from pathlib import Path, PurePath

from kerasnmt.corpus.files import DECOMPRESSORS, File, check_unpacked_size
from kerasnmt.corpus.formats.aligned import read_aligned
from kerasnmt.corpus.formats.delimited import read_delimited
from kerasnmt.corpus.languages import choose_both
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError


def read_path(path: Path, request: Request) -> Iterator[Unit]:
    if path.exists() and not path.is_dir():
        return read_file(File.at(path), request)
    siblings = [
        File.at(other)
        for other in (path.parent.iterdir() if path.parent.is_dir() else ())
        if (other.with_suffix("") if other.suffix in DECOMPRESSORS else other).stem == path.name
        and other.is_file()
    ]
    if not siblings:
        raise InputError(
            f"{path}: no such file, and no {path.name}.{request.source} and "
            f"{path.name}.{request.target} either. Check the path."
        )
    return read_aligned(str(path), siblings, request)


def read_file(file: File, request: Request) -> Iterator[Unit]:
    return _read_zip(file, request) if file.suffix == ".zip" else read_delimited(file, request)


def _read_zip(file: File, request: Request) -> Iterator[Unit]:
    with file.open() as stream, zipfile.ZipFile(stream) as archive:
        check_unpacked_size(file, sum(info.file_size for info in archive.infolist()))
        for info in archive.infolist():
            if named := re.fullmatch(r"([a-z]{3})\.txt", info.filename):
                columns = ("eng", named[1])
                choose_both(request.source, request.target, columns, file.name)
                opener = functools.partial(archive.open, info)
                member = File(f"{file.name}/{info.filename}", PurePath(info.filename), 0, opener)
                yield from read_delimited(member, dataclasses.replace(request, columns=columns))
                return
    raise InputError(f"{file.name}: holds no sentence pairs.")
