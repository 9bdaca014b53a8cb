"""Where a paragraph divides into sentences."""

import functools

from kerasnmt.text.rules import Rules, compiled, language_tag, source_rules


def sentence_ends(line: str, rules: Rules) -> list[int]:
    """The offset after each sentence's stop and closing marks, but for the last sentence's."""
    stops = [
        stop for stop in compiled(rules["sentence_end"]).finditer(line) if stop.end() < len(line)
    ]
    if not stops:
        return []
    false = {match.end() for match in compiled(rules["no_end"]).finditer(line)}
    return [stop.end() for stop in stops if stop.start() + 1 not in false]


def sentence_starts(line: str, language: str) -> list[int]:
    """The offset of each sentence after the first, in plain text of any language."""
    return [end + line.startswith(" ", end) for end in sentence_ends(line, rules_for(language))]


@functools.cache
def rules_for(language: str) -> Rules:
    return source_rules(language_tag(language))
