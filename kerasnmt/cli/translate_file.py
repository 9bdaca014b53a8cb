"""What `kerasnmt translate --file` prints."""

import collections
import dataclasses
import logging
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING

if TYPE_CHECKING:
    from kerasnmt.documents.report import FileReport

log = logging.getLogger(__name__)

_MOST_LISTED = 20
_MOST_NAMED = 8


def report_rows(report: "FileReport", as_json: Callable[..., str] | None) -> Iterator[str]:
    """Warn of all that needs a person, and give the rows for standard output.

    `as_json` makes a row of an entry's fields. Without it, the only row has the counts.
    """
    _warn_of_skipped(report)
    if as_json:
        log.info("%s", report)
        return (as_json(**dataclasses.asdict(entry)) for entry in report.entries)
    left = [entry for entry in report.entries if entry.state == "left"]
    for entry in left[:_MOST_LISTED]:
        log.warning("%s, line %d: left, since %s.", entry.file, entry.line, entry.reason)
    if len(left) > _MOST_LISTED:
        more = len(left) - _MOST_LISTED
        log.warning("%d more were left. With --json, translate lists every entry.", more)
    _warn_of_doubtful(report)
    return iter([str(report)])


def _warn_of_skipped(report: "FileReport") -> None:
    by_reason = collections.defaultdict[str, list[Path]](list)
    for path, reason in report.skipped.items():
        by_reason[reason].append(path)
    for reason, paths in by_reason.items():
        most = len(paths) if log.isEnabledFor(logging.DEBUG) else _MOST_NAMED
        more = f" and {len(paths) - most:,} more" if len(paths) > most else ""
        log.warning("%s%s: %s.", ", ".join(map(str, paths[:most])), more, reason)


def _warn_of_doubtful(report: "FileReport") -> None:
    """Most formats have no mark for review, so every such line is named."""
    lines = collections.defaultdict[Path, dict[int, list[str]]](dict)
    for entry in report.entries:
        if entry.doubtful:
            lines[entry.file].setdefault(entry.line, []).extend(entry.missing)
    for file, missing in lines.items():
        places = (
            f"{line} (missing: {', '.join(words)})" if words else str(line)
            for line, words in missing.items()
        )
        noun = "line" if len(missing) == 1 else "lines"
        log.warning("%s: check the doubtful translation of %s %s.", file, noun, ", ".join(places))
