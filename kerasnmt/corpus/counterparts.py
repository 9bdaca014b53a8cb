"""Files whose paths differ only in a language: `train.de.txt` and `train.en.txt`."""

import re
from collections import defaultdict
from collections.abc import Iterable, Iterator
from pathlib import PurePath

from kerasnmt.corpus.files import File
from kerasnmt.corpus.languages import choose_both, fits
from kerasnmt.corpus.units import Request
from kerasnmt.text.languages import from_tag, identify

_WORD = re.compile(r"[^\W_]+")
_MOST_TAG_WORDS = 3  # as in zh-Hant-TW
_ROLES = {"src": 0, "source": 0, "tgt": 1, "trg": 1, "target": 1}


def labels_in(path: PurePath) -> Iterator[tuple[str, str]]:
    """Each stretch of a path that could be a language, and the path with `*` in its place.

    The last come first, and of those that end together, the longest.
    """
    text = path.as_posix()
    words = list(_WORD.finditer(text))
    for last in reversed(range(len(words))):
        for first in range(max(0, last - _MOST_TAG_WORDS + 1), last + 1):
            start, end = words[first].start(), words[last].end()
            if "/" not in text[start:end]:
                yield text[start:end], f"{text[:start]}*{text[end:]}"


def language_in_name(file: File, request: Request) -> str:
    """The language of a catalog that states none, as in `app.fr.po` or `fr/LC_MESSAGES/app.po`."""
    path = file.plain_path
    if path.parent.name == "LC_MESSAGES":
        return path.parent.parent.name if identify(path.parent.parent.name) else ""
    for label, pattern in labels_in(PurePath(path.stem)):
        is_asked = fits(request.source, label) or fits(request.target, label)
        # Many words of three letters are codes too, such as "new" and "bin".
        is_code = re.match(r"[a-z]{2}(?![a-z])", label) and from_tag(label)
        if _is_direction(label, request):
            break
        if pattern.endswith("*") and (is_asked or is_code):
            return label
    return ""


def find_counterparts(files: Iterable[File], request: Request) -> list[tuple[File, File]]:
    """The source's file and the target's, wherever the rest of their paths is the same."""
    codes = request.source, request.target
    by_pattern: dict[str, dict[str, File]] = defaultdict(dict)
    for file in sorted(files, key=lambda file: file.path.as_posix()):  # a plain file before its .gz
        for label, pattern in labels_in(file.plain_path):
            if label.lower() in _ROLES and "/" not in pattern.rpartition("*")[2]:
                by_pattern[f"{pattern} by role"].setdefault(codes[_ROLES[label.lower()]], file)
            elif any(fits(code, label) for code in codes) and not _is_direction(label, request):
                by_pattern[pattern].setdefault(label, file)
    counterparts: list[tuple[File, File]] = []
    taken: set[File] = set()
    for pattern, by_label in by_pattern.items():
        labels = [label for label, file in by_label.items() if file not in taken]
        if len(labels) > 1 and all(any(fits(code, one) for one in labels) for code in codes):
            first, second = (by_label[labels[at]] for at in choose_both(*codes, labels, pattern))
            counterparts.append((first, second))
            taken |= {first, second}
    return counterparts


def _is_direction(label: str, request: Request) -> bool:
    """Whether `fr-de` names both languages, and not French as it is in Germany."""
    words = _WORD.findall(label)
    return len(words) == 2 and any(
        fits(request.source, first)
        and fits(request.target, second)
        and first.lower() != second.lower()
        for first, second in (words, words[::-1])
    )
