"""What a corpus shows of its two languages, beyond its pieces."""

import math
import re
from dataclasses import dataclass
from typing import Any

import numpy as np

from kerasnmt.text import number_rules, symbols
from kerasnmt.text.spacing import is_unspaced
from kerasnmt.vocabulary.piece_model import first_pieces

_LEAST_TIMES = 10


@dataclass(frozen=True)
class Profile:
    """Facts of the training corpus that translation needs."""

    source: str
    target: str
    protect_spans: bool
    sentences: bool
    units: str
    target_spaces: bool
    comfortable_bytes: int  # 99.5% of sources are no longer
    longest_pieces: int  # 99.9% of pairs have no longer side
    length_ratio: float  # target pieces for each source piece, at the high end
    span_patterns: tuple[str, ...] = ()
    copy_words: bool = False
    lower_case_source: bool = False  # 99% of sources have no capital
    unread: tuple[int, ...] = ()  # pieces that are read as their other spelling: see `spellings`
    symbols: str | None = None  # the runs that the model learns, between spaces; None if unknown
    reads_times: bool = False  # whether it learns to read the digits of dates and clock times


def measure(proto: bytes, size: int, sources: list[str], targets: list[str]) -> dict[str, Any]:
    source_pieces, target_pieces = (
        np.array([max(1, len(ids)) for ids in first_pieces(proto, count).encode(side)])
        for side, count in ((sources, None), (targets, size))
    )
    times = len(re.findall(number_rules.READ_TIME, "\n".join(sources)))
    return {
        "lower_case_source": sum(s == s.lower() for s in sources) >= 0.99 * len(sources),
        "target_spaces": not is_unspaced(targets),
        "comfortable_bytes": math.ceil(np.quantile([len(s.encode()) for s in sources], 0.995)),
        "longest_pieces": math.ceil(np.quantile(np.maximum(source_pieces, target_pieces), 0.999)),
        "length_ratio": round(float(np.quantile(target_pieces / source_pieces, 0.98)), 3),
        "symbols": " ".join(symbols.learned(sources)),
        "reads_times": times >= _LEAST_TIMES,
    }


def merged_symbols(new: str, old: str | None) -> str | None:
    """What a model knows after fine-tuning."""
    return None if old is None else " ".join(sorted({*new.split(), *old.split()}))
