"""Spans that must not be translated, and the placeholders that stand in for them."""

import re

PLACEHOLDERS = "".join(map(chr, range(0xE000, 0xE010)))
PATTERN = r"https?://[!-~]*[A-Za-z0-9/=]|\{[A-Za-z0-9_]*\}|[0-9]+(?:[.,][0-9]+)*"
_SPAN = re.compile(PATTERN)


def protect_pair(source: str, target: str) -> tuple[str, str]:
    """Swap each span that is the same on both sides for one placeholder."""
    shared = set(_SPAN.findall(source)) & set(_SPAN.findall(target))
    if not shared:
        return source, target
    marks = dict(zip(sorted(shared), PLACEHOLDERS, strict=False))
    source, target = (_SPAN.sub(lambda m: marks.get(m[0], m[0]), s) for s in (source, target))
    return source, target
