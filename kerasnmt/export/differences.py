"""The ways in which an export's translation of one sentence can be wrong."""

import itertools
from collections.abc import Collection

import numpy as np

from kerasnmt.engines.protocol import Alignment, Candidate
from kerasnmt.info import Status

Ranking = list[Candidate]  # of one sentence, best first

_REPLACEMENT = "\ufffd".encode()


def differences(ours: Ranking, theirs: Ranking, tolerance: float) -> list[str]:
    """The outputs in which the export's translations, `theirs`, depart from the model's."""
    if not len(ours) == len(theirs) == len({one.text for one in theirs}):
        return ["count of distinct texts"]
    found = _of_one(ours[0], theirs[0], tolerance)
    for name, rank in {"second": 1, "last": -1}.items() if len(ours) > 1 else ():
        outputs = _of_one(ours[rank], theirs[rank], tolerance)
        found += [f"{name} candidate's {output}" for output in outputs if output != "status"]
    return found


def _of_one(ours: Candidate, theirs: Candidate, tolerance: float) -> list[str]:
    def apart(one: object, other: object) -> bool:
        if one is None or other is None:
            return one is not other
        return not np.allclose(np.asarray(one), np.asarray(other), rtol=0, atol=tolerance)

    found = {
        "text": ours.text != theirs.text,
        # Long texts seldom survive rounding whole, but they mostly start alike.
        "first letters": ours.text[:4] != theirs.text[:4],
        "status": ours.status != theirs.status,
        "score": apart(ours.score, theirs.score),
    }
    if theirs.confidence is not None or theirs.alignment is not None:
        found["confidence"] = apart(ours.confidence, theirs.confidence)
    if theirs.alignment is not None and not found["text"]:
        found["missing words"] = not np.array_equal(ours.missing, theirs.missing)  # type: ignore[arg-type]
    if ours.alignment is not None and theirs.alignment is not None:
        ends = ours.alignment.source_ends, theirs.alignment.source_ends
        found["source pieces"] = not np.array_equal(*ends)
        # Up to where the texts part, no tie in search can excuse a difference.
        shared = slice(_shared_pieces(ours, ours.alignment, theirs, theirs.alignment))
        found["attention"] = not found["source pieces"] and apart(
            ours.alignment.weights[shared], theirs.alignment.weights[shared]
        )
        each = (one.piece_confidences for one in (ours, theirs))
        found["piece confidences"] = apart(*(x if x is None else x[shared] for x in each))
    return [name for name, differs in found.items() if differs]


def is_misspelled(found: Candidate, surfaces: Collection[bytes]) -> bool:
    """Whether the text is not made of the vocabulary's pieces, ending where the export says."""
    if found.alignment is None:
        return False
    pieces = _pieces(found, found.alignment)
    if b"".join(pieces) != found.text.encode():
        return True
    if found.status != Status.COMPLETE:  # the last may have been cut for lack of room
        pieces = [piece for piece in pieces if piece][:-1]
    return not all(
        piece in surfaces or piece == _REPLACEMENT or (index == 0 and b" " + piece in surfaces)
        for index, piece in enumerate(pieces)
    )


def _pieces(found: Candidate, alignment: Alignment) -> list[bytes]:
    text = found.text.encode()
    return [text[start:end] for start, end in itertools.pairwise([0, *alignment.target_ends])]


def _shared_pieces(one: Candidate, its: Alignment, other: Candidate, others: Alignment) -> int:
    pairs = zip(_pieces(one, its), _pieces(other, others), strict=False)
    return sum(1 for _ in itertools.takewhile(lambda pair: pair[0] == pair[1], pairs))
