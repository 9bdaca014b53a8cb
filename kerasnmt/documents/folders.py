"""Which files of a folder to translate, and where each goes."""

import os
import re
from collections.abc import Iterator
from pathlib import Path

from kerasnmt.corpus.counterparts import labels_in
from kerasnmt.corpus.languages import fits
from kerasnmt.documents.report import FileReport
from kerasnmt.formats import messages

_FOR_PROGRAMS = re.compile(
    r"(?:package|composer|bower|deno|manifest|[tj]sconfig|angular|lerna|renovate|vercel|firebase"
    r"|google-services|.*[.-](?:lock|config|schema))(?:\..*)?\.json"
    r"|(?:.*[_-])?(?:requirements|constraints)(?:[._-].*)?\.txt"
    r"|(?:robots|cmakelists|cmakecache|runtime|ads|security)\.txt",
    re.IGNORECASE,
)
# A path, a version, an identifier or a setting.
_NOT_WORDS = re.compile(r"\S*?(?:[/\\_=@^~]|\w\.\w|[a-z][A-Z])\S*|[\w.-]+ ?[<>=~!]?= ?\S.*")


def mirror(folder: Path, out: Path, report: FileReport) -> Iterator[tuple[Path, Path]]:
    """Each file with its place in `out`, which may lie inside the folder. The rest is reported."""

    def fail(error: OSError) -> None:
        report.failures[Path(error.filename)] = (
            f"{error.filename}: cannot be read: {error.strerror}."
        )

    def is_wanted(path: Path) -> bool:
        try:
            reason = _why_skipped(path, folder)
        except OSError as error:
            fail(error)
            return False
        if reason:
            report.skipped[path] = f"skipped, as it is {reason}"
        return not reason

    for parent, folders, names in os.walk(folder, onerror=fail):
        inner = (Path(parent, name) for name in sorted(folders))
        folders[:] = [one.name for one in inner if _real(one) != _real(out) and is_wanted(one)]
        for source in filter(is_wanted, (Path(parent, name) for name in sorted(names))):
            target = out / source.relative_to(folder)
            if source.suffix.lower() == ".pot" and not source.with_suffix(".po").exists():
                target = target.with_suffix(".po")
            yield source, target


def is_among_sources(target: Path, folder: Path, out: Path) -> bool:
    """Whether writing it would change the input, which the user did not name as the output."""
    target, folder, out = _real(target), _real(folder), _real(out)
    is_named = out.is_relative_to(folder) and target.is_relative_to(out)
    return target.is_relative_to(folder) and not is_named


def is_named_for_programs(path: Path) -> bool:
    is_listed = path.suffix == ".txt" and path.parent.name == "requirements"
    return is_listed or _FOR_PROGRAMS.fullmatch(path.name) is not None


def is_for_programs(path: Path, text: str, language: str) -> bool:
    """Whether a JSON or text file holds settings or data. A language in its path says not."""
    if any(fits(language, label) for label, _ in labels_in(Path(*path.absolute().parts[-3:]))):
        return False
    if path.suffix.lower() == ".json":
        root = messages.parse(text, str(path))
        if not isinstance(root.value, dict) or _has_numbers(root):
            return True
        texts = [str(member.value) for _, member in messages.strings(root)]
    else:
        texts = text.split("\n") if path.suffix.lower() == ".txt" else []
    texts = [one for one in map(str.strip, texts) if one and not one.startswith("#")]
    return 2 * sum(one.isascii() and bool(_NOT_WORDS.fullmatch(one)) for one in texts) > len(texts)


def _has_numbers(member: messages.Member) -> bool:
    children = (one for key, one in member.members.items() if not messages.is_metadata(key))
    is_number = isinstance(member.value, int | float)  # true and false are too
    return is_number or (not member.text_key and any(map(_has_numbers, children)))


def _why_skipped(path: Path, folder: Path) -> str:
    if path.name.startswith("."):
        return "hidden"
    if path.name in ("node_modules", "site-packages"):
        return "other projects' code"
    if path.is_symlink() and path.is_dir():
        return "a link to a folder"
    if path.is_symlink() and not _real(path).is_relative_to(_real(folder)):
        return "a link that leads out of the folder"
    return "" if path.is_file() or path.is_dir() else "no ordinary file"


def _real(path: Path) -> Path:
    return Path(os.path.realpath(path))  # `resolve` fails on a loop of links
