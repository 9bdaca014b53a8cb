"""Made-up sentences that reach every branch of an export.

A graph may branch on the number of pieces or of bytes, on placeholders, on characters that have
no piece, and on its limits. Each of those gets groups of its own, so no threshold is known here.
"""

import bisect
import random
from collections.abc import Sequence

from kerasnmt.info import Info
from kerasnmt.text.normalize import SPACE_MARK, normalize
from kerasnmt.vocabulary.vocabulary import END, Vocabulary

GROUP_SIZE = 12
_RARE = "ŉѬฬ龘𓀀🦜"  # of two, three and four bytes
_WIDEST = 30


def probes(vocabulary: Vocabulary, info: Info, seed: int) -> dict[str, list[str]]:
    """Groups of sentences in normal form, each under a name that completes "sentences ..."."""
    rng = random.Random(seed)
    pieces = [
        piece.replace(SPACE_MARK, " ")
        for id_, piece in enumerate(vocabulary.pieces)
        if id_ > END
        and id_ not in vocabulary.placeholder_ids
        and not piece.startswith(("<0x", "<slot "))
    ]
    pieces.sort(key=lambda piece: len(piece.encode()))
    widths = [len(piece.encode()) for piece in pieces]

    def sentence(count: int, special: Sequence[str] = ()) -> str:
        narrow = bisect.bisect(widths, info.max_source_bytes // count)  # so that `count` fit
        chosen = rng.choices(pieces[:narrow] or pieces, k=2 * count + 2)
        for piece in rng.sample(special, min(len(special), rng.randint(1, 2))):
            chosen.insert(rng.randrange(count // 2 + 1), f" {piece} ")
        text = normalize("".join(chosen))
        ends = vocabulary.piece_ends(text, source=True)[:count]
        return _start(text, min(info.max_source_bytes, max(ends, default=0)))

    most = info.max_source_pieces
    groups, low, high = {}, 1, 8
    while low <= most:
        high = min(high, most)
        groups[f"of {low} to {high} pieces"] = [sentence(size) for size in _spread(low, high)]
        low, high = high + 1, 2 * high
    groups["of too many pieces"] = [sentence(most + extra) for extra in _spread(1, GROUP_SIZE)]

    widest = pieces[-_WIDEST:]
    groups["of many bytes in few pieces"] = [
        _start(normalize("".join(rng.choices(widest, k=size))), size)
        for size in _spread(info.max_source_bytes // 4, info.max_source_bytes)
    ]
    for name, special in (("rare characters", _RARE), ("placeholders", info.placeholders)):
        if special:
            sizes = _spread(6, most // 2)
            groups[f"with {name}"] = [sentence(size, special[:6]) for size in sizes]
    return groups


def _spread(low: int, high: int) -> list[int]:
    """A group's sizes, with both ends among them."""
    return [low + (high - low) * index // (GROUP_SIZE - 1) for index in range(GROUP_SIZE)]


def _start(text: str, size: int) -> str:
    return normalize(text.encode()[:size].decode(errors="ignore"))
