"""Finding, in a project's tree, the catalogs of two languages among those of many."""

import functools
from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from kerasnmt.corpus.counterparts import find_counterparts, labels_in
from kerasnmt.corpus.files import File
from kerasnmt.corpus.formats import gettext, xliff
from kerasnmt.corpus.formats.android import join_android
from kerasnmt.corpus.formats.messages import read_messages
from kerasnmt.corpus.formats.tmx import read_tmx
from kerasnmt.corpus.languages import choose, fits, is_english, matches, spellings
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError
from kerasnmt.formats import android, messages
from kerasnmt.text.languages import from_tag, identify, language_code


class Reading(NamedTuple):
    """Files that belong together, and the call that gives their units."""

    files: tuple[File, ...]
    units: Callable[[], Iterator[Unit]]


def reading(reader: Callable[..., Iterator[Unit]], *arguments: object) -> Reading:
    files = tuple(one for one in arguments if isinstance(one, File))
    return Reading(files, functools.partial(reader, *arguments))


def is_catalog(file: File) -> bool:
    if file.suffix == ".xml":
        return android.qualifiers(file.path.parent) is not None
    return file.suffix in (*gettext.SUFFIXES, *xliff.SUFFIXES, ".tmx", ".arb")


def find_catalogs(name: str, files: Sequence[File], request: Request) -> list[Reading]:
    def ending(*suffixes: str) -> list[File]:
        return [file for file in files if file.suffix in suffixes]

    return [
        *_gettext(name, ending(*gettext.SUFFIXES), request),
        *_android(name, list(filter(is_catalog, ending(".xml"))), request),
        *_xliff(name, ending(*xliff.SUFFIXES), request),
        *(reading(read_tmx, file, request) for file in ending(".tmx")),
        *(
            reading(read_messages, *counterparts, request)
            for counterparts in find_counterparts(ending(*messages.SUFFIXES), request)
        ),
    ]


def _gettext(name: str, files: list[File], request: Request) -> Iterator[Reading]:
    written = {file.plain_path.with_suffix("") for file in files if file.suffix == ".po"}
    stated = {}
    for file in files:
        # A compiled file may be older than its source.
        if file.suffix == ".po" or file.plain_path.with_suffix("") not in written:
            try:
                stated[file] = gettext.stated_language(file)
            except InputError:
                yield reading(gettext.read_gettext, file, request)  # which reports it
    sources, targets = _best_of_each(name, stated, request)
    if not (sources or targets):
        yield from (reading(gettext.read_gettext, file, request) for file in _unlabelled(stated))
    if sources and targets:
        sources, targets = _plain(sources, request.source), _plain(targets, request.target)
    counterparts = find_counterparts([*sources, *targets], request) if sources and targets else []
    yield from (reading(gettext.join_gettext, *pair, request) for pair in counterparts)
    paired = {file for pair in counterparts for file in pair}
    for ours, theirs, original in (
        (targets, sources, request.source),
        (sources, targets, request.target),
    ):
        # Where a language has catalogs, it is not that of the msgids, unless it is English.
        if ours and (is_english(original) or not theirs):
            gettext.warn_unless_english(name, original)
            for file, label in ours.items():
                if file not in paired:
                    yield reading(gettext.read_gettext, file, request, label)


def _plain(labels: dict[File, str], code: str) -> dict[File, str]:
    """Without `en_GB` and the like, unless asked for: they respell msgids that are English."""
    if not is_english(code) or not fits(code, "en-US"):
        return labels
    return {file: label for file, label in labels.items() if fits("en-US", label)}


def _xliff(name: str, files: list[File], request: Request) -> Iterator[Reading]:
    stated = {}
    for file in files:
        try:
            targets = {target for _, target in xliff.stated_languages(file)}
        except InputError:
            targets = set()
        if len(targets) == 1:
            stated[file] = targets.pop()
        else:  # it has many languages, or its reader will report it
            yield reading(xliff.read_xliff, file, request)
    found = _best_of_each(name, stated, request)
    for chosen in found if any(found) else [dict.fromkeys(_unlabelled(stated), "")]:
        yield from (
            reading(xliff.read_xliff, file, request, label) for file, label in chosen.items()
        )


def _unlabelled(stated: dict[File, str]) -> list[File]:
    """The catalogs that state no language, and lie in no language's folder."""
    return [
        file for file, label in stated.items() if not (label or from_tag(file.path.parent.name))
    ]


def _best_of_each(name: str, stated: dict[File, str], request: Request) -> list[dict[File, str]]:
    """The source's files and the target's, with their labels: `de.po`, and not also `de_CH.po`."""
    places: dict[str, dict[str, File]] = defaultdict(dict)
    for file, language in stated.items():
        label, pattern = _place(file.plain_path, PurePath(name), language, request)
        places[pattern][label] = file
    everywhere = [label for by_label in places.values() for label in by_label]
    found: list[dict[File, str]] = []
    codes = request.source, request.target
    for code, other in (codes, codes[::-1]):
        found.append({})
        accepted = spellings(code, other, everywhere, name) if matches(code, everywhere) else set()
        if is_english(code):  # en@quot and en@shaw are made from the msgids, by a script
            accepted = {label for label in accepted if "@" not in label or label == code}
        for pattern, by_label in places.items():
            labels = [label for label in by_label if label in accepted]
            if is_english(code) and len(matches(code, labels)) > 1:  # en_GB and en_CA amend msgids
                labels = [label for label in labels if fits("en-US", label)]
            if labels:
                label = labels[choose(code, labels, pattern)]
                found[-1][by_label[label]] = label
    return found


def _place(path: PurePath, root: PurePath, stated: str, request: Request) -> tuple[str, str]:
    """A catalog's language, and its path with `*` for that.

    What the file states comes first, since names mislead: LibreOffice's sw.mo is not Swahili.
    """
    stem = path.with_suffix("")
    if "LC_MESSAGES" in path.parts[1:]:
        stem = PurePath(*path.parts[: path.parts.index("LC_MESSAGES", 1)])
    # What lies above the root, such as /home/de, says nothing.
    inside = (
        min(len(root.parent.as_posix()), len(stem.parent.as_posix())) if root.parent.name else 0
    )
    codes = [language_code(stated)] if stated else [request.source, request.target]
    for label, pattern in labels_in(stem):
        if any(fits(code, label) for code in codes) and pattern.index("*") >= inside:
            # Of zh and zh_TW, or de_DE and de, the path's tells catalogs apart, unless it is wrong.
            is_vague = stated and identify(label) and not matches(label, [stated])
            rest = path.with_suffix("").as_posix().removeprefix(stem.as_posix())
            return stated if is_vague else label, pattern + rest
    return stated, path.as_posix()


def _android(name: str, files: list[File], request: Request) -> Iterator[Reading]:
    """The language that has no folder of its own is that of plain `values`."""
    modules: dict[tuple[PurePath, str], dict[str, list[File]]] = defaultdict(dict)
    for file in files:
        locale, others = android.qualifiers(file.path.parent) or ("", "")
        modules[file.path.parent.parent, others].setdefault(locale, []).append(file)
    codes = request.source, request.target
    locales = list({locale: None for folders in modules.values() for locale in folders})
    # values-en-rGB holds only what differs from `values`.
    default = next((code for code in codes if not matches(code, locales)), None)
    default = default or next(filter(is_english, codes), None)
    chosen = []
    for (module, _), folders in modules.items():
        sides = []
        for code in codes:
            labels = [one for one in folders if one and fits(code, one)]
            if code == default:
                own = [one for one in labels if identify(one) == identify(code)]
                sides.append([file for one in ("", *own) for file in folders.get(one, ())])
            elif labels:
                sides.append(folders[labels[choose(code, labels, str(module))]])
        if len(sides) == 2 and all(sides):
            chosen.append(Reading((*sides[0], *sides[1]), functools.partial(join_android, *sides)))
    if chosen and default:
        gettext.warn_unless_english(name, default)
    yield from chosen
