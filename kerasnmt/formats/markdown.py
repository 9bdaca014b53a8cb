"""A parser for GitHub's Markdown, which also knows what site generators add to it."""

import functools
import re
from collections.abc import Callable

from markdown_it import MarkdownIt, rules_inline
from markdown_it.rules_block import StateBlock
from markdown_it.rules_inline import StateInline
from mdit_py_plugins.dollarmath import dollarmath_plugin
from mdit_py_plugins.footnote import footnote_plugin

from kerasnmt.formats import templates
from kerasnmt.formats.html import RUBY
from kerasnmt.formats.phrases import Role

Rule = Callable[[StateInline, bool], bool]

DEEPEST = 100
# MkDocs's admonitions and tabs, whose bodies are indented as code would be.
_CONTAINER = re.compile(r'''(?:!!!|\?\?\?\+?) +\S|===[!+]* +"''')
_WIKI_LINK = re.compile(r"!?\[\[[^\[\]]+\]\](?![(\[])")
# MDX's imports and exports, MkDocs's snippets, and definitions of abbreviations.
_DIRECTIVE = re.compile(
    r"""import (?:[\w*, ]+ from |[\w, ]*\{[^{}]*\} from )?["'].*"""
    r"|export (?:const|default|function) .*(?:\n.+)*"
    r"|-+8<-+.*|\*\[[^\[\]\n]+\]:.*"
)
_LINE_END = re.compile(r"[ \t]*(?:\n|\Z)")


def parser() -> MarkdownIt:
    """Its tokens say how they were written."""
    markdown = MarkdownIt("commonmark", {"maxNesting": DEEPEST}).enable(["table", "strikethrough"])
    markdown.use(footnote_plugin, inline=False, move_to_end=False, always_match_refs=True)
    markdown.use(dollarmath_plugin, allow_space=False, allow_digits=False, double_inline=True)
    markdown.disable("text_join")
    for name, rule in (
        ("backticks", rules_inline.backtick),
        ("link", rules_inline.link),
        ("image", rules_inline.image),
        ("autolink", rules_inline.autolink),
    ):
        markdown.inline.ruler.at(name, _remembering(rule))
    for name, block in ("container", _container), ("statement", _statement):
        markdown.block.ruler.before("table", name, block, {"alt": ["paragraph"]})
    markdown.inline.ruler.before("link", "template", _template)
    return markdown


def _remembering(rule: Rule) -> Rule:
    def remember(state: StateInline, silent: bool) -> bool:
        start, count = state.pos, len(state.tokens)
        found = rule(state, silent)
        if found and len(state.tokens) > count:
            meta = state.tokens[-1].meta
            meta["raw"] = state.src[start : state.pos]
            if rule is rules_inline.link:
                meta["label_end"] = state.md.helpers.parseLinkLabel(state, start, True) - start
        return found

    return remember


def _container(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    start = state.bMarks[first] + state.tShift[first]
    if state.is_code_block(first) or not _CONTAINER.match(state.src, start):
        return False
    if not silent:
        outer, end = (state.blkIndent, state.lineMax), first + 1
        while end < limit and (state.isEmpty(end) or state.sCount[end] >= state.blkIndent + 4):
            end += 1
        state.push("container_open", "div", 1).content = state.src[start : state.eMarks[first]]
        state.blkIndent, state.lineMax = state.blkIndent + 4, end
        state.md.block.tokenize(state, first + 1, end)
        state.push("container_close", "div", -1)
        (state.blkIndent, state.lineMax), state.line = outer, end
    return True


def _statement(state: StateBlock, first: int, limit: int, silent: bool) -> bool:
    """A template's code on lines of its own."""
    start = state.bMarks[first] + state.tShift[first]
    end, role = _code_in(state.src).get(start, (start, None))
    if found := _DIRECTIVE.match(state.src, start):
        end, role = found.end(), Role.BOUNDARY
    if role is not Role.BOUNDARY or not _LINE_END.match(state.src, end):
        return False
    if not silent:
        state.push("statement", "", 0).content = state.src[start:end]
        state.line = min(limit, first + state.src.count("\n", start, end) + 1)
    return True


def _template(state: StateInline, silent: bool) -> bool:
    """A template's code or a wiki link becomes a token. Ruby's markup is dropped."""
    start = state.pos
    end, role = _code_in(state.src).get(start, (start, None))
    if found := _WIKI_LINK.match(state.src, start) or RUBY.match(state.src, start):
        end, role = found.end(), None if found.re is RUBY else Role.PLACEHOLDER
    if not start < end <= state.posMax:
        return False
    if role and not silent:
        token = state.push("template", "", 0)
        token.content, token.meta["role"] = state.src[start:end], role
    state.pos = end
    return True


@functools.lru_cache(4)
def _code_in(text: str) -> dict[int, tuple[int, Role]]:
    # A <?php that never ends is in a code block, and must not hide the rest of the page.
    closed = re.sub(r"<(?=\?(?:php\b|=)(?:(?!<\?|\?>)[\s\S])*+(?!\?>))", " ", text)
    return {start: (end, role) for start, end, role in templates.find(closed)}
