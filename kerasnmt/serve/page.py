"""The web page's files, and the server's models as engines for its library."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from kerasnmt.engines.protocol import Candidate
from kerasnmt.errors import InputError
from kerasnmt.info import Status
from kerasnmt.serve.batching import MOST_CANDIDATES
from kerasnmt.serve.directions import Direction

# Python's own table takes ".js" from the registry on Windows, where it is often wrong.
_TYPES = {".js": "text/javascript", ".css": "text/css"}


def files() -> dict[str, tuple[bytes, str]]:
    """The content and the media type for each path."""
    folder = Path(__file__).with_name("web")  # in a wheel, where setup.py put it
    if not folder.is_dir():
        folder = Path(__file__).parents[2] / "export" / "web"
    index = (folder / "index.html").read_bytes().replace(b"<body>", b"<body data-served>")
    found = {"/": (index, "text/html")}
    for path in (*folder.glob("lib/*"), *folder.glob("page/*")):
        if path.suffix in _TYPES:
            found[f"/{path.parent.name}/{path.name}"] = path.read_bytes(), _TYPES[path.suffix]
    return found


def models(directions: Sequence[Direction]) -> list[dict[str, str]]:
    return [{"name": one.name, "info": one.engine.info.to_json()} for one in directions]


def search(
    directions: Sequence[Direction], fields: Mapping[str, Any], max_characters: int
) -> list[dict[str, Any]]:
    """One sentence's translation, or its candidates, as lib/engine.js gives them."""
    wanted, sentence = fields.get("languages"), fields.get("sentence")
    engines = (one.engine for one in directions)
    engine = next((one for one in engines if [one.info.source, one.info.target] == wanted), None)
    if engine is None:
        raise InputError("The server no longer has this model. Reload the page.")
    if not isinstance(sentence, str) or any("\ud800" <= char <= "\udfff" for char in sentence):
        raise InputError("Invalid request: sentence must be a text")
    if len(sentence) > max_characters:
        return [_plain(Candidate("", 0, Status.SOURCE_TOO_LONG))]
    if fields.get("candidates") and engine.info.n_best:
        return [_plain(one) for one in engine.n_best([sentence], MOST_CANDIDATES)[0]]
    return [_plain(one) for one in engine.translate([sentence])]


def _plain(found: Candidate) -> dict[str, Any]:
    alignment, pieces = found.alignment, found.piece_confidences
    return {
        "text": found.text,
        "score": max(found.score, -1e30),  # JSON has no infinity
        "status": int(found.status),
        "confidence": found.confidence,
        "pieceConfidences": None if pieces is None else pieces.tolist(),
        "missing": None if found.missing is None else found.missing.astype(int).tolist(),
        "alignment": alignment
        and {
            "weights": alignment.weights.tolist(),
            "sourceEnds": alignment.source_ends.tolist(),
            "targetEnds": alignment.target_ends.tolist(),
        },
    }
