"""Dropping the pairs that would harm training, and saying which they were."""

import bisect
import logging
import math
import re
from array import array
from collections import Counter
from collections.abc import Iterable, Sequence

import numpy as np

from kerasnmt.corpus.damage import find_damage
from kerasnmt.corpus.store import Store
from kerasnmt.corpus.units import Unit
from kerasnmt.errors import InputError
from kerasnmt.text.languages import identify
from kerasnmt.text.normalize import normalize

log = logging.getLogger(__name__)

MOST_SIDE_BYTES = 1024
_WILD_RATIO = 3.0
_WILD_DEVIATIONS = 5.0
# Added to both lengths: "OK" and "in Ordnung" differ fivefold, yet nothing is wrong with them.
_SLACK_BYTES = 15
_REPEATED = "repeated"
_KEY = re.compile(r"[A-Za-z\d]+(?:[._][A-Za-z\d]+)+")
# Private-use characters are icons, or a model's placeholders, which training removes.
_TEXT = re.compile("[^\\s\ue000-\uf8ff]")


class Report:
    """How many units were dropped for each reason, with the first of each."""

    def __init__(self) -> None:
        self._counts: Counter[str] = Counter()
        self._examples: dict[str, Unit] = {}

    def drop(self, reason: str, example: Unit, count: int = 1) -> None:
        self._counts[reason] += count
        self._examples.setdefault(reason, example)

    def conclude(self, name: str, kept: int) -> None:
        dropped = self._counts.total()
        details = "".join(
            f"\n  {reason}: {count:,}, such as {_quote(self._examples[reason])}"
            for reason, count in self._counts.most_common()
        )
        if not kept:
            why = f"all {dropped:,} were dropped:{details}" if dropped else "it is empty."
            raise InputError(f"{name}: no sentence pairs to use; {why}")
        pairs = "1 pair" if kept == 1 else f"{kept:,} pairs"
        if not dropped:
            log.info("%s: %s.", name, pairs)
            return
        share = dropped / (kept + dropped)
        lost = dropped - self._counts[_REPEATED]  # a repeat takes nothing away
        log.log(
            logging.WARNING if lost > 0.2 * (kept + lost) else logging.INFO,
            "%s",
            f"{name}: {pairs}; dropped {dropped:,} of {kept + dropped:,} ({share:.1%}):" + details,
        )


def collect(
    units: Iterable[Unit], name: str, *, clean: bool, languages: tuple[str, str] | None = None
) -> tuple[Store, np.ndarray]:
    """Store the units in normal form, log the report, and return the rows worth keeping.

    With `languages`, the units are checked for damage too. A glossary is not.
    """
    store, report = Store(), Report()
    lines = array("q")
    origins: list[str] = []
    origin_starts: list[int] = []
    for unit in units:
        if unit.skipped:
            report.drop(unit.skipped, unit)
            continue
        source, target = normalize(unit.source), normalize(unit.target)
        if not (_TEXT.search(source) and _TEXT.search(target)):
            report.drop("empty side", unit)
            continue
        try:
            store.append(source, target)
        except UnicodeEncodeError:
            report.drop("half a surrogate pair", unit)
            continue
        if not origins or origins[-1] != unit.origin:
            origins.append(unit.origin)
            origin_starts.append(len(lines))
        lines.append(unit.line)

    def unit_at(row: int) -> Unit:
        origin = origins[bisect.bisect(origin_starts, row) - 1]
        return Unit(origin, lines[row], *store.pair(row))

    rows = np.arange(len(store))
    for reason, rule in _RULES if clean else ():
        if len(rows) and (bad := rule(store, rows)).any():
            report.drop(reason, unit_at(rows[bad.argmax()]), int(bad.sum()))
            rows = rows[~bad]
    report.conclude(name, len(rows))
    for damage in find_damage(store, *languages) if languages else ():
        rounded = float(f"{damage.rows:.2g}")
        count = f"about {rounded:,.0f}" if damage.is_estimate else f"{damage.rows:,.0f}"
        log.warning(
            "%s",
            f"{name}: {count} of {len(store):,} pairs {damage.problem}, "
            f"{damage.before_example} {_quote(unit_at(damage.example))}. {damage.advice}",
        )
    return store, rows


def warn_of_keys(name: str, sample: Sequence[tuple[str, str]], codes: tuple[str, str]) -> None:
    """A catalog or a table may pair each translation with its key, and not with a sentence."""
    for code, lines in zip(codes, zip(*sample, strict=True), strict=True):
        keys = list(filter(_KEY.fullmatch, lines))
        if 3 * len(keys) > 2 * len(lines) and identify(code):
            log.warning(
                "%s: the '%s' side looks like message keys, such as %r. Give the folder that has "
                "the catalogs of both languages.",
                *(name, code, keys[0][:50]),
            )


def _repeated(store: Store, rows: np.ndarray) -> np.ndarray:
    repeated = np.ones(len(rows), bool)
    repeated[np.unique(store.pair_keys(rows), return_index=True)[1]] = False
    return repeated


def _too_long(store: Store, rows: np.ndarray) -> np.ndarray:
    return np.maximum(*store.sizes())[rows] > MOST_SIDE_BYTES


def _lopsided(store: Store, rows: np.ndarray) -> np.ndarray:
    """Whether the ratio of lengths is far from this corpus's own, given how much that varies."""
    sources, targets = (sizes[rows] for sizes in store.sizes())
    scale = math.sqrt(np.median(targets / sources))
    offsets = np.abs(np.log((targets / scale + _SLACK_BYTES) / (sources * scale + _SLACK_BYTES)))
    deviation = 1.4826 * np.median(offsets)  # the standard deviation, untouched by outliers
    return offsets > max(math.log(_WILD_RATIO), _WILD_DEVIATIONS * deviation)


_RULES = (
    (_REPEATED, _repeated),
    (f"too long (a side over {MOST_SIDE_BYTES:,} bytes)", _too_long),
    ("wild length ratio", _lopsided),
)


def _quote(unit: Unit) -> str:
    sides = (normalize(side[:200]) for side in (unit.source, unit.target))
    source, target = (side if len(side) <= 50 else side[:49] + "…" for side in sides)
    place = f"{unit.origin}, line {unit.line}" if unit.origin else f"pair {unit.line}"
    return f"{place}: {source!r} → {target!r}"
