"""Runs of symbols that a model never learned, which the host carries past it."""

import collections
import re
from collections.abc import Container, Sequence

from kerasnmt.text import symbol_rules
from kerasnmt.text.rules import Rules, compiled
from kerasnmt.text.tokens import Kind, Token

# A model has learned a run that is in this share of its sources, and in at least this many.
_LEAST_SHARE, _LEAST_COUNT = 0.001, 3
_MARKS = re.compile(r"""["“”„«»「」『』《》【】()（）\[\]]""")
_PLACEHOLDERS = re.compile("[\ue000-\ue00f]")


def learned(sources: Sequence[str]) -> tuple[str, ...]:
    """The runs that a corpus teaches. Quotation marks and brackets have rules of their own."""
    counts: collections.Counter[str] = collections.Counter()
    name, run = compiled(symbol_rules.NAME), compiled(symbol_rules.RUN)
    for source in sources:
        view = name.sub("\ufffa", _PLACEHOLDERS.sub("\ufffa", _MARKS.sub("\ufffb", source)))
        counts.update({found[0] for found in run.finditer(view) if not found[1]})
    least = max(_LEAST_COUNT, _LEAST_SHARE * len(sources))
    return tuple(sorted(run for run, count in counts.items() if count >= least))


def is_learned(run: str, rules: Rules) -> bool:
    if rules["symbols"] is None:
        return bool(compiled(rules["usual_run"]).match(run))
    return run in rules["symbols"]


def carry(tokens: Sequence[Token], view: str, ends: Container[int], rules: Rules) -> list[Token]:
    """Make a token of each name and unknown run, together with the spans that touch it.

    Args:
        tokens: The line's.
        view: The line, masked as `symbol_rules` says.
        ends: Where its sentences end.
        rules: The model's.
    """
    carried = bytearray(len(view))
    # In "Stop.He left", the space was forgotten.
    apart = "".join("\n" if at in ends else char for at, char in enumerate(view, 1))
    chars = list(view)
    for name in compiled(rules["name"]).finditer(apart):
        carried[name.start() : name.end()] = b"\1" * len(name[0])
        chars[name.start() : name.end()] = "\ufffa" * len(name[0])
    view = "".join(chars)
    stops: dict[int, int] = {}
    for run in compiled(rules["run"]).finditer(view):
        if run[1] or is_learned(run[0], rules):
            continue
        start, end = run.span()
        stop = rules["stop"] and compiled(rules["stop"]).match(view, start)
        if (stop and stop.end() == end) or end in ends:
            stops[start] = end
            continue
        if view.endswith("\ufffa ", 0, start) and view.startswith(" \ufffa", end):  # 2 + 3
            start, end = start - 1, end + 1
        carried[start:end] = b"\1" * (end - start)
    return _joined(tokens, carried, stops, view) if stops or any(carried) else list(tokens)


def _joined(
    tokens: Sequence[Token], carried: bytearray, stops: dict[int, int], view: str
) -> list[Token]:
    groups: list[list[Token]] = []
    stop_end = 0
    for token in tokens:
        is_new_stop = token.start in stops
        if token.start < stop_end or (
            groups and not is_new_stop and _joins(groups[-1][-1], token, carried)
        ):
            groups[-1].append(token)
        else:
            groups.append([token])
        stop_end = stops.get(token.start, stop_end)
    joined = []
    for group in groups:
        start, end = group[0].start, group[-1].end
        if start in stops or carried[start] or len(group) > 1:
            is_word = "\ufffa" in view[start:end]
            kind: Kind = "stop" if start in stops else "span" if is_word else "standalone"
            joined.append(Token(kind, start, end, "".join(token.text for token in group)))
        else:
            joined.append(group[0])
    return joined


def _joins(left: Token, right: Token, carried: bytearray) -> bool:
    if carried[right.start]:
        return bool(carried[right.start - 1]) or left.kind == "span"
    return bool(carried[right.start - 1]) and right.kind in ("span", "standalone")
