"""LibreTranslate's `/translate` and `/detect`: from a request's fields to its answer."""

import logging
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any, Self

from kerasnmt.documents.html import translate_html
from kerasnmt.errors import InputError
from kerasnmt.serve.batching import MOST_CANDIDATES
from kerasnmt.serve.detection import detect
from kerasnmt.serve.directions import Direction, fitting

log = logging.getLogger(__name__)

_WEBLATES_TEST = (["test"], "en", "de")
_FOR_WEBLATE = (
    "Weblate saves its settings only if the server translates en to de. Serve such a model too "
    "while you save them; you can remove it afterwards."
)


@dataclass(frozen=True)
class Query:
    texts: list[str]
    is_list: bool
    source: str
    target: str
    is_html: bool
    alternatives: int

    @classmethod
    def read(cls, fields: Mapping[str, Any], max_characters: int) -> Self:
        texts = read_texts(fields, max_characters)
        for name in ("source", "target"):
            if not fields.get(name):
                raise InputError(f"Invalid request: missing {name} parameter")
        source, target = fields["source"], fields["target"]
        if not (isinstance(source, str) and isinstance(target, str)):
            raise InputError("Invalid request: source and target must be language codes")
        kind = fields.get("format") or "text"
        if kind not in ("text", "html"):
            raise InputError(f"{kind!s:.40} format is not supported")
        try:
            alternatives = max(0, int(fields.get("alternatives") or 0))
        except (ValueError, TypeError, OverflowError):
            raise InputError("Invalid request: alternatives parameter is not a number") from None
        return cls(texts, texts is fields["q"], source, target, kind == "html", alternatives)


def read_texts(fields: Mapping[str, Any], max_characters: int) -> list[str]:
    if not (q := fields.get("q")):
        raise InputError("Invalid request: missing q parameter")
    texts = q if isinstance(q, list) else [q]
    if not all(isinstance(text, str) for text in texts):
        raise InputError("Invalid request: q must be a text or a list of texts")
    if (size := sum(len(text) or 1 for text in texts)) > max_characters:
        raise InputError(f"Invalid request: request ({size}) exceeds text limit ({max_characters})")
    return texts


def detection(directions: Sequence[Direction], texts: list[str]) -> list[dict[str, Any]]:
    """A target counts too: a forum asks so that it can leave a post in that language alone."""
    codes = [one.source for one in directions] + [one.target for one in directions]
    return [_detected(directions, codes, texts)]


def _detected(
    directions: Sequence[Direction], codes: list[str], texts: list[str]
) -> dict[str, Any]:
    code, confidence = detect(directions, codes, " ".join(texts))
    return {"language": code, "confidence": round(100 * confidence)}


def answer(directions: Sequence[Direction], query: Query) -> dict[str, Any]:
    try:
        found = fitting(directions, query.source, query.target)
    except InputError as error:
        if (query.texts, query.source, query.target) != _WEBLATES_TEST:
            raise
        log.warning(_FOR_WEBLATE)
        raise InputError(f"{error} {_FOR_WEBLATE}") from None
    direction = found[0]
    columns: dict[str, list[Any]] = {}
    if query.source == "auto":
        detected = _detected(found, [one.source for one in found], query.texts)
        direction = next(one for one in found if one.source == detected["language"])
        columns["detectedLanguage"] = [detected] * len(query.texts)
    lists = _translations(direction, query)
    columns["translatedText"] = [texts[0] for texts in lists]
    if query.alternatives:
        columns["alternatives"] = [texts[1:] for texts in lists]
    return {key: column if query.is_list else column[0] for key, column in columns.items()}


def _translations(direction: Direction, query: Query) -> list[list[str]]:
    """Each text's translation, followed by as many alternatives as the model has."""
    translator = direction.translator
    if query.is_html:
        return [[translate_html(translator, text)] for text in query.texts]
    if query.alternatives and translator.info.n_best:
        lists = translator.n_best(query.texts, min(query.alternatives + 1, MOST_CANDIDATES))
        return [[one.text for one in found] for found in lists]
    return [[one.text] for one in translator.translate(query.texts)]
