"""The code of template languages, in a page or in Markdown."""

import collections
import re
from collections.abc import Iterator

from kerasnmt.formats.phrases import Code, Phrase, Role, joined

# A page's settings for its site generator, in YAML, TOML or JSON.
FRONT_MATTER = re.compile(
    r"\A\s*+(?:(---|\+\+\+)[ \t]*\n(?=\S|\s*+[\w#\"'\[-][^\n]*[:=\]]).*?^(?:\1|\.\.\.)"
    r'|\{\s*".*?^\})[ \t]*$',
    re.DOTALL | re.MULTILINE,
)
# Each kind stops at its own opener, which keeps time linear where none is closed.
_CODE = re.compile(
    r"<\?(?:php\b|=).*?(?:\?>|\Z)|<\?(?:(?!<\?).)*?\?>|<%(?:(?!<%).)*?%>"
    r"|\{\{(?:(?!\{\{).)*?\}\}\}?|\{%(?:(?!\{%).)*?%\}|\{#\s(?:(?!\{#).)*?#\}|\{!!(?:(?!\{!!).)*?!!\}"
    # Directives of Blade and Razor, such as @if (a < b), and Svelte's blocks
    r"|(?<![\w@])@(?:(?:else ?)?if|for(?:each|else)?|while|unless|switch|case|section|extends|yield"
    r"|include|lang|can|isset) ?\((?:[^()\n]|\([^()\n]*\))*\)"
    r"|(?<![\w@])@(?:else|csrf|end(?:if|for|foreach|while|unless|section|can|isset))\b"
    r"|\{[#:/](?:if|each|else|await|then|catch)\b[^{}]*\}",
    re.DOTALL,
)
_OUTPUT = re.compile(r"\{\{(?![<%#/!^]|\s*else\b)|\{!!|<%[=-]|<\?(?:=|php\s+(?:echo|print)\b)")
_TAG = re.compile(r"(?:\{%-?|\{\{<)\s*(?P<end>end|/\s*)?(?P<name>\w+)")
# Tags that go around a page's text. What any other holds, as `highlight` does, may be code.
_AROUND_PROSE = re.compile(
    r"if\w*|for|unless|case|block|with|macro|call|filter|autoescape|spaceless|cache|embed|form"
    r"|paginate|tabs?|note|notice|hint|tip|warning|alert|callout|details|admonition|blockquote"
)


def find(text: str) -> Iterator[tuple[int, int, Role]]:
    """The start, end and role of each piece of code, from the left."""
    front = FRONT_MATTER.match(text)
    matches = [front, *_CODE.finditer(text, front.end())] if front else list(_CODE.finditer(text))
    tags = [_TAG.match(match[0]) for match in matches]
    ends = collections.defaultdict[str, collections.deque[int]](collections.deque)
    for at, tag in enumerate(tags):
        if tag and tag["end"] and not _AROUND_PROSE.fullmatch(tag["name"]):
            ends[tag["name"]].append(at)
    last = -1
    for at, (match, tag) in enumerate(zip(matches, tags, strict=True)):
        closings = ends[tag["name"]] if tag else collections.deque()
        if tag and tag["end"] and closings:
            closings.popleft()
        if at > last:
            last = closings[0] if tag and not tag["end"] and closings else at
            role = Role.PLACEHOLDER if _OUTPUT.match(match[0]) else Role.BOUNDARY
            yield match.start(), matches[last].end(), role


def phrase_of(text: str) -> Phrase:
    pieces: Phrase = []
    done = 0
    for start, end, role in find(text):
        pieces += [text[done:start], Code(text[start:end], role)]
        done = end
    return joined([*pieces, text[done:]])
