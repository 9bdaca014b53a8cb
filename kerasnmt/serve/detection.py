"""Which of the served languages a text is in."""

import functools
import threading
from collections.abc import Sequence
from typing import Any

from py3langid import langid

from kerasnmt.serve.directions import Direction
from kerasnmt.text.languages import identify

_SAMPLE = 300  # characters
_loading = threading.Lock()


def detect(directions: Sequence[Direction], codes: Sequence[str], text: str) -> tuple[str, float]:
    """The likeliest of the codes, with a confidence from 0 to 1.

    A language identifier decides. Where it does not know one of the languages, or cannot tell two
    apart, the source of the model that is surest of its translation wins.
    """
    sample = text[:_SAMPLE]
    with _loading:
        identifier = _identifier()
    # Other languages keep their share, so a text in one of those gets a low confidence.
    shares = {_language(label): share for label, share in identifier.rank(sample)}
    confidence = None
    if all(_language(code) in shares for code in codes):
        confidence = max(shares[_language(code)] for code in codes)
        codes = [code for code in codes if shares[_language(code)] == confidence]
    readers = [one for one in directions if one.source in codes]
    if confidence is not None and (len(set(codes)) == 1 or not readers):
        return codes[0], confidence
    return _surest(readers, sample)


@functools.cache
def _identifier() -> Any:
    """Loaded for the first request that needs it, since it takes a second and 100 MB."""
    return langid.LanguageIdentifier.from_model_file(langid.MODEL_FILE, norm_probs=True)


def _language(code: str) -> str:
    language = identify(code)
    return language.code if language else code


def _surest(directions: Sequence[Direction], sample: str) -> tuple[str, float]:
    """Scores decide unless all of the models are calibrated."""
    tried = {one: one.translator.translate([sample])[0] for one in directions}
    if all(found.confidence is not None for found in tried.values()):
        best = max(tried, key=lambda one: tried[one].confidence or 0)
    else:
        best = max(tried, key=lambda one: tried[one].score)
    return best.source, tried[best].confidence or 0
