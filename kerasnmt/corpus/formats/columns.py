"""Finding the source and the target among the columns of a table."""

import itertools
import logging
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from pathlib import PurePath
from typing import NamedTuple

from kerasnmt.corpus.formats import headers
from kerasnmt.corpus.formats.headers import Named, lists_languages
from kerasnmt.corpus.hints import hint
from kerasnmt.corpus.languages import choose, choose_both, fits, matches
from kerasnmt.corpus.units import Request, Unit
from kerasnmt.errors import InputError, argument
from kerasnmt.text.languages import from_tag, identify

log = logging.getLogger(__name__)

Row = tuple[int, list[str]]  # a line number and the cells

HEAD_ROWS = 30  # how far down a header may stand
MOST_COLUMNS = 1024
_TATOEBA_CREDIT = "Attribution: tatoeba.org"
_LIST_LABELS = {
    "name",
    "names",
    "term",
    "terms",
    "source",
    "keep",
    "do not translate",
    "术语",
    "名称",
}


class Unreadable(str):
    """A cell whose text is not known: a number that a spreadsheet shows in a format of its own."""


class _Layout(NamedTuple):
    start: int  # the first row of pairs
    named: Named
    width: int


def read_rows(
    name: str, rows: Iterable[Row], request: Request, *, has_stray_separators: bool = False
) -> Iterator[Unit]:
    """The units of a table, which may have a header, and a title above that."""
    filled = ((line, cells) for line, cells in rows if any(map(str.strip, cells)))
    if request.terms:  # OmegaT's glossaries begin with a comment
        filled = (row for row in filled if _width(row[1]) > 1 or not row[1][0].startswith("# "))
    head = list(itertools.islice(filled, HEAD_ROWS))
    if head and head[0][1] in (["0", "1"], ["", "0", "1"]):  # what pandas calls unnamed columns
        head = head[1:]
    if not head:
        return
    start, named, width = _layout(name, head, request)
    header = head[start - 1][1] if start else None
    for line, cells in head[: max(0, start - 1)]:
        yield Unit(name, line, " ".join(cells), "", "above the header")
    has_comments = request.terms and not has_stray_separators
    for line, cells in itertools.chain(head[start:], filled):
        # Files that were joined may have their columns in different orders.
        if header and cells[0] in header and sorted(cells) == sorted(header):
            if cells != header and not request.columns:
                named = (find_header(name, [(line, cells)], request) or (0, named))[1]
            yield Unit(name, line, " ".join(cells), "", "header repeated")
        elif len(cells) > width and _width(cells) > width and not has_comments:
            yield Unit(name, line, " | ".join(cells), "", "more cells than the other rows")
        else:
            if request.terms and len(cells) == 1:  # a name to keep
                unit = Unit(name, line, cells[0], cells[0])
            else:
                unit = named.unit(name, line, cells + [""] * (width - len(cells)), request)
            if isinstance(unit.source, Unreadable) or isinstance(unit.target, Unreadable):
                unit = unit._replace(skipped="a number in a format (store the cell as text)")
            yield unit


def find_header(name: str, head: Sequence[Row], request: Request) -> tuple[int, Named] | None:
    """The position of the header among the first rows, and the columns that it names."""
    for line, cells in head:
        if _width(cells) > MOST_COLUMNS:
            raise InputError(
                f"{name}, line {line}: is over the limit of {MOST_COLUMNS:,} columns. Put each "
                "pair on a line of its own."
            )
    head = [(line, cells[:MOST_COLUMNS]) for line, cells in head]
    data = _language_columns(head)
    for at, (line, labels) in enumerate(head):
        below = [cells for _, cells in head[at + 1 :] if cells != labels]
        codes = {column for column in data if from_tag(_cell(labels, column))}
        try:
            named = headers.find_named(labels, below, request, f"{name}, line {line}", codes)
        except InputError:
            if not lists_languages(request):
                raise
            return at, _listed(request)
        if named and not (named.by_role and _is_among_pairs(head, at)):
            return at, named
    top = next((at for at, (_, cells) in enumerate(head) if _width(cells) > 1), None)
    named = None if top is None else headers.by_names_within(head[top][1], request)
    return (top, named) if top is not None and named else None


def refuse_identifiers(
    where: str, rows: Sequence[Sequence[str]], sides: Sequence[int], request: Request
) -> None:
    """Raise if a column that would be taken by its position numbers the rows."""
    numbers = headers.identifier_columns(rows[1:])
    if numbers >= set(sides):
        return
    for at, other, code in zip(sides, sides[::-1], (request.source, request.target), strict=True):
        is_metadata = len(rows) > 1 and headers.is_metadata(
            _cell(rows[0], at), _cell(rows[0], other)
        )
        # A side that is no language may well be numbers, or dates.
        if (at in numbers and identify(code)) or is_metadata:
            raise InputError(
                f"{where}: has only one column of text; the other holds numbers, ids or labels, "
                f"such as {_cell(rows[1], at)[:30]!r}. A pair needs two texts."
                + hint(
                    " If these are pairs, give {}.", "columns", f"{request.source},{request.target}"
                )
            )


def report_positions(name: str, first: Unit, request: Request) -> None:
    log.info(
        "%s names no languages, so its columns are taken in order, as %s then %s: %r → %r",
        *(name, request.source, request.target, first.source[:50], first.target[:50]),
    )


def _layout(name: str, head: list[Row], request: Request) -> _Layout:
    widths = Counter(width for _, cells in head if (width := _width(cells)) > 1)
    header = find_header(name, head, request)
    if request.terms and not widths:
        return _name_list(name, head, request)
    # A separator in a few lines only is punctuation or white space in a file of one language.
    is_rare = 2 * sum(len(cells) > 1 for _, cells in head) < len(head)
    if not widths or (is_rare and not header and not request.terms):
        raise InputError(
            f"{name}, line {head[0][0]}: has one column, and a pair needs two. Separate them with "
            f"a tab. Or keep each language in a file, PREFIX.{request.source} and "
            f"PREFIX.{request.target}, and give PREFIX."
        )
    width = max(widths, key=lambda width: (widths[width], -width))
    top = next(at for at, (_, cells) in enumerate(head) if _width(cells) >= width)
    line, cells = head[top]
    where = f"{name}, line {line}"

    if lists_languages(request):
        named = _listed(request)
        if max(named.sides) >= max(widths):
            raise InputError(
                f"{where}: has {width} columns, but {argument('columns')} names "
                f"{len(request.columns)}."
            )
        if header and (named.sides != header[1].sides or header[1].stated):
            log.warning("%s: %s overrides what its header says.", name, argument("columns"))
        return _Layout(header[0] + 1 if header else 0, named, max(width, len(request.columns)))
    if header:
        return _Layout(header[0] + 1, header[1], max(width, _width(head[header[0]][1])))
    if request.columns:
        raise InputError(
            f"{where}: {argument('columns', ','.join(request.columns))} neither lists "
            f"'{request.source}' and '{request.target}' nor names two of: {', '.join(cells):.300}"
        )
    return _without_header(name, head, top, width, request)


def _without_header(name: str, head: list[Row], top: int, width: int, request: Request) -> _Layout:
    line, cells = head[top]
    where = f"{name}, line {line}"
    rows = [row for _, row in head[top:]]
    used = [at for at in range(width) if any(_cell(row, at) for row in rows)]
    languages = sorted(_language_columns(head))
    not_text = {*languages, *headers.identifier_columns(rows[1:] or rows)}
    texts = [at for at in used if at not in not_text]
    if len(languages) == len(texts) == 2:  # as in OPUS's test sets: deu, eng, source, target
        start = top + (not from_tag(_cell(cells, languages[0])))
        return _Layout(start, Named((texts[0], texts[1]), headers.stated_in(*languages)), width)
    headers.refuse_other_languages(
        [_cell(cells, at) for at in used if at not in languages], request, where
    )
    if width == 3 and _TATOEBA_CREDIT in cells[2]:
        choose("en", [request.source, request.target], f"{name} has English in its first column")
        return _Layout(0, Named((0, 1) if matches("en", [request.source]) else (1, 0)), width)

    if request.terms and len(used) > 2 and len(texts) > 1:
        used = texts[:2]  # what follows is a comment
    if len(used) != 2:
        raise _unclear(where, rows, texts, width, request)
    if not request.terms:  # a term may be a product's number
        refuse_identifiers(where, rows, used, request)
    named = Named((used[0], used[1]))
    report_positions(name, named.unit(name, line, cells, request), request)
    for number, row in head[top + 1 :]:
        if headers.find_named(row, [], request, where):
            log.warning(
                "%s, line %d: is like a header, but is read as a pair, as are the rows above it.",
                name,
                number,
            )
    stem = PurePath(name).name.split(".")[0]
    if len(stem) == 3 and fits(request.source, stem) and fits(request.target, "en"):
        log.warning(
            "%s is named like a file from manythings.org, where English comes first.%s",
            name,
            hint(" If it is one, give {}.", "columns", f"{request.target},{request.source}"),
        )
    return _Layout(0, named, width)


def _unclear(
    where: str, rows: list[list[str]], texts: list[int], width: int, request: Request
) -> InputError:
    shown = " | ".join(cell[:30] for cell in rows[0][:10])
    problem = f"{where}: has {width} columns ({shown})"
    if len(texts) < 2:
        return InputError(f"{problem}, but only one of text. A pair needs a source and a target.")
    # Sentences have more words than keys, addresses and tags, and differ from row to row.
    wordiest = sorted(texts, key=lambda at: -sum(map(_wordiness, {_cell(row, at) for row in rows})))
    first, second = sorted(wordiest[:2])
    codes = {first: request.source, second: request.target}
    example = f"{_cell(rows[0], first)[:30]!r} → {_cell(rows[0], second)[:30]!r}"
    advice = hint(
        f"Say what each column holds: {{}} would give {example}",
        *("columns", ",".join(codes.get(at, "-") for at in range(second + 1))),
        otherwise="Add such a header.",
    )
    return InputError(
        f"{problem}, and no header names '{request.source}' and '{request.target}'. {advice}"
    )


def _wordiness(cell: str) -> int:
    return len(cell.split()) + sum(char > "\u2e7f" for char in cell) // 2


def _name_list(name: str, head: list[Row], request: Request) -> _Layout:
    label = head[0][1][0].strip()
    is_header = label.casefold() in _LIST_LABELS or fits(request.source, label)
    log.info(
        "%s has one column: taking it as names to keep, such as %r.", name, head[-1][1][0][:50]
    )
    return _Layout(int(is_header), Named((0, 0)), 1)


def _is_among_pairs(head: Sequence[Row], at: int) -> bool:
    """Whether a row such as "Original, Translation" is one more string of an interface.

    A title above a header is a single cell, a label with a colon, or set off by an empty line.
    """
    if at == 0 or _width(head[at][1]) > 2:
        return False
    gaps = [later[0] - earlier[0] for earlier, later in itertools.pairwise(head[: at + 2])]
    is_set_off = max(gaps[:at]) > (gaps[at] if at < len(gaps) else 1)
    return not is_set_off and any(
        sum(bool(cell.strip()) for cell in cells) > 1
        and cells[0].strip().endswith((":", "：")) <= cells[1].strip().endswith((":", "："))
        and not cells[0].startswith("#")
        for _, cells in head[:at]
    )


def _language_columns(head: Sequence[Row]) -> set[int]:
    rows = [cells for _, cells in head[1:] if _width(cells) > 2]
    return headers.columns_of(rows, from_tag)


def _listed(request: Request) -> Named:
    return Named(choose_both(request.source, request.target, request.columns, argument("columns")))


def _cell(cells: Sequence[str], at: int) -> str:
    return cells[at].strip() if at < len(cells) else ""


def _width(cells: Sequence[str]) -> int:
    return max((at + 1 for at, cell in enumerate(cells) if cell.strip()), default=0)
