"""What a program fills into a string, such as `%s` and `{name}`.

The patterns follow the limits that `span_rules` states, since every host runs them.
"""

import re

_NAME = "[A-Za-z0-9_]"
_WIDTH = r"(?:[0-9]{1,3}|[*](?:[0-9]{1,2}\$)?)"
_POSITION = r"[0-9]{1,2}\$|\([A-Za-z0-9_.]+\)"
_CONVERSION = (
    rf"[+#0',\-]{{0,5}}{_WIDTH}?(?:\.{_WIDTH})?"
    rf"(?:(?:hh?|ll?|[Lzjt])?[diouxXeEfFgGaAcspn]|[tT][A-Za-z]|[bBSCmrqvy@]|<PRI{_NAME}+>)"
)
# Of Jinja, Liquid and Hugo. No sentence runs across one.
STATEMENT = r"\{%[^\{]{0,500}?%\}|\{\{[<%#/][^\{]{0,500}?\}\}"
PATTERN = "|".join(
    (
        STATEMENT,
        # {{name}}, {name}, ${name}, {value:{width}} and <%= name %>
        r"\{\{\{?[^\{\}]{0,200}\}\}\}?|<%[^<]{0,200}?%>",
        rf"[%#\$]?\{{[^\{{\}}]{{0,200}}(?:\{{{_NAME}*\}}[^\{{\}}]{{0,20}}){{0,2}}\}}",
        # <?php ?>, a wiki's [[link]] and Symfony's ]1,Inf[
        r"<[?](?:php|=)[^?]{0,500}[?]>|\[\[[^\[\]]{1,200}\]\]",
        r"(?<![^|])[\[\]](?:-Inf|[0-9]+), ?(?:[+]?Inf|[*]|[0-9]+)[\[\]]",
        # %%, Apple's %#@count@, %name%, %PRODUCTNAME and Ruby's %<name>s
        rf"%%|%(?:[0-9]{{1,2}}\$)?#@{_NAME}+@|%[A-Za-z]{_NAME}+%(?![A-Za-z0-9_\(%])"
        rf"|%[A-Z][A-Z0-9_]+|%<(?!PRI){_NAME}+>[a-z]",
        # %s, %2$s, %(name)s, %.2f, %*d, Qt's %1 and strftime's %Y
        rf"%(?:{_POSITION})?{_CONVERSION}|%L?[0-9]{{1,2}}(?![0-9])|%[A-Za-z]",
        # $t(key), $(ARG1), $name$, $name, $1, #name# and Vue's @:key
        rf"\$t?\([^\(\)]{{1,200}}\)|\${_NAME}+\$(?![A-Za-z_])|\$[A-Za-z_]{_NAME}*"
        rf"|\$[0-9](?![.,]?[0-9])|#[A-Za-z]{_NAME}*#"
        rf"|@(?:\.[a-z]+)?:{_NAME}+(?:\.{_NAME}+){{0,8}}",
        # Escapes that are still written out, a terminal's colour codes among them
        r"\\(?:033|x1[Bb])\[[0-9;]{0,32}[A-Za-z]"
        rf"|\\(?:[0-7]{{1,3}}|x[0-9A-Fa-f]{{2}}|[nt]|[abfrv](?!{_NAME}))",
    )
)
TAG = r"</?(?:[A-Za-z][A-Za-z0-9:._\-]*(?: [^<>]*)?|[0-9]{1,3})/?>"

_PLACEHOLDER_OR_TAG = re.compile(f"{TAG}|{PATTERN}")
_POSITIONAL = re.compile(rf"\{{(?:[:!][^{{}}]*)?\}}|%{_CONVERSION}")


def find(text: str) -> list[str]:
    """The placeholders and tags of a string, from the left."""
    return _PLACEHOLDER_OR_TAG.findall(text)


def is_positional(placeholder: str) -> bool:
    """Whether its argument depends on its place, as with `%s` and `{}` but not `%1$s`."""
    return _POSITIONAL.fullmatch(placeholder) is not None
