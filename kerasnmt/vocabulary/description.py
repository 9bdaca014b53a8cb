"""The limits and text settings that follow from a vocabulary."""

import math

from sentencepiece.sentencepiece_model_pb2 import ModelProto  # type: ignore[attr-defined]

from kerasnmt.info import Info
from kerasnmt.text import spans
from kerasnmt.text.normalize import SPACE_MARK
from kerasnmt.text.rules import Trained, language_tag
from kerasnmt.vocabulary.vocabulary import Vocabulary

# A share of a corpus's pieces. News and manuals have more brackets, and captions far fewer.
_OFTEN = 0.001


def describe(vocabulary: Vocabulary, beam: int, parameters: int) -> Info:
    profile = vocabulary.profile
    least_pieces = 128 if profile.sentences else 32
    pieces = max(least_pieces, min(512, 32 * math.ceil((profile.longest_pieces + 1) / 32)))
    return Info(
        source=profile.source,
        target=profile.target,
        beam=beam,
        max_source_bytes=max(512, 256 * math.ceil(profile.comfortable_bytes / 256)),
        max_source_pieces=pieces,
        max_target_pieces=pieces,
        comfortable_bytes=profile.comfortable_bytes,
        split_sentences=profile.sentences,
        lower_capitals=profile.sentences,
        target_spaces=profile.target_spaces,
        span_pattern=spans.compiled(profile.span_patterns).pattern if profile.protect_spans else "",
        placeholders=vocabulary.placeholders,
        units=profile.units,
        vocabulary_size=len(vocabulary),
        parameters=parameters,
        rules=_trained(vocabulary)._asdict(),
    )


def _trained(vocabulary: Vocabulary) -> Trained:
    profile = vocabulary.profile
    pieces = ModelProto.FromString(vocabulary.proto).pieces
    shares = {one.piece: math.exp(one.score) for one in pieces if one.type == one.NORMAL}
    brackets = sum(share for piece, share in shares.items() if not set(piece).isdisjoint("()（）"))
    capitals = sum(share for piece, share in shares.items() if piece != piece.lower())
    words = (piece[1:] for piece in shares if piece[0] == SPACE_MARK)
    is_lower = not profile.sentences and (profile.lower_case_source or capitals < _OFTEN)
    return Trained(
        languages=[language_tag(profile.source), language_tag(profile.target)],
        own_patterns=spans.joined(profile.span_patterns),
        acronyms=[word for word in words if len(word) > 2 and word.isalpha() and word.isupper()],
        reads_brackets=brackets > _OFTEN,
        reads_times=profile.reads_times,
        symbols=None if profile.symbols is None else profile.symbols.split(),
        cases=[{"when": r"\p{Lu}", "word": "[^ ]+", "raise": ""}] if is_lower else [],
    )
