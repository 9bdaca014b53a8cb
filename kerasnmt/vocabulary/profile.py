"""What a corpus shows of its two languages, beyond its pieces."""

import math
from dataclasses import dataclass
from typing import Any

import numpy as np

from kerasnmt.text.spacing import is_unspaced
from kerasnmt.vocabulary.piece_model import first_pieces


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
    longest_pieces: int  # of either side
    length_ratio: float  # target pieces for each source piece, at the high end
    span_patterns: tuple[str, ...] = ()
    copy_words: bool = False
    lower_case_source: bool = False  # 99% of sources have no capital
    unread: tuple[int, ...] = ()  # pieces that are read as their other spelling: see `spellings`


def measure(proto: bytes, size: int, sources: list[str], targets: list[str]) -> dict[str, Any]:
    source_pieces, target_pieces = (
        np.array([max(1, len(ids)) for ids in first_pieces(proto, count).encode(side)])
        for side, count in ((sources, None), (targets, size))
    )
    return {
        "lower_case_source": sum(s == s.lower() for s in sources) >= 0.99 * len(sources),
        "target_spaces": not is_unspaced(targets),
        "comfortable_bytes": math.ceil(np.quantile([len(s.encode()) for s in sources], 0.995)),
        "longest_pieces": int(max(source_pieces.max(), target_pieces.max())),
        "length_ratio": round(float(np.quantile(target_pieces / source_pieces, 0.98)), 3),
    }
