"""The settings that follow the corpus's size."""

from collections.abc import Sequence

WIDTHS = ("embedding_width", "decoder_units", "encoder_units", "attention_units")
# From so many bytes of text on each side: the width, the encoder's depth, and the dropout.
_NETWORKS = {
    0: (128, 1, 0.25),
    400_000: (192, 1, 0.15),
    4_000_000: (192, 2, 0.1),
    30_000_000: (256, 2, 0.05),
    150_000_000: (384, 2, 0.05),
}
_HEAD_START_BYTES = 4_000_000
_SAMPLE_PAIRS = 2000


def sections(corpus: Sequence[tuple[str, str]]) -> dict[str, dict[str, float]]:
    """Options of a `Config`. Its own defaults suit 29,000 captions, which have 2 MB a side."""
    sample = corpus[:: 1 + len(corpus) // _SAMPLE_PAIRS]
    size = sum(len("".join(pair).encode()) for pair in sample) / 2 * len(corpus) / len(sample)
    width, depth, dropout = _NETWORKS[max(least for least in _NETWORKS if least <= size)]
    widths = dict(zip(WIDTHS, (width, width, width // 2, width // 2), strict=True))
    return {
        "model": {**widths, "encoder_depth": depth, "dropout": dropout},
        "training": {"head_start": size >= _HEAD_START_BYTES},
    }


def epochs(pairs: int, factor: float = 1.0) -> int:
    """15 for 29,000 pairs; more for fewer, which would otherwise get too few steps."""
    return max(1, round(factor * min(100, max(4, 15 * (29_000 / pairs) ** 0.5))))


def batch_tokens(corpus_tokens: int) -> int:
    """About 1,000 for half a million tokens."""
    return min(4096, max(256, round(1.4 * corpus_tokens**0.5)))


def patience(epochs: int) -> int:
    """Scores level off mid-run and rise again as the rate falls, so a long run waits longer."""
    return max(5, epochs // 3)
