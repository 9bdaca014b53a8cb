"""What is a span: text such as a number or an address, for which a model reads a placeholder.

Exports store `PATTERN`, and hosts run it in Python, Java, Android (ICU) and JavaScript (with the
`u` flag). So it names every character itself: the engines disagree on `\\d`, `\\w`, `\\s`, `\\b`
and `.`. Every repeated group is bounded, since Java matches those by recursion, and an unbounded
run is either anchored by a look-behind or stops at its own opener, which keeps time linear.
"""

from kerasnmt.text import placeholders
from kerasnmt.text.number_rules import CURRENCY

# Latin, Greek and Cyrillic. Chinese is left out because it runs into a span with no space.
_WORD = "A-Za-z0-9_\u00c0-\u052f\u1e00-\u1fff"
_DIGIT = "[0-9\uff10-\uff19]"
_IN_URL = f"[{_WORD}\u0530-\u0dff" + r".~:/?#@!\$&'*+,;=%\-]"
# Thai, Chinese, Japanese and Korean belong to an address only where they begin a part of it.
_WIDE_PART = "(?<=[/=#_])[\u0e00-\u0eff\u3040-\u9fff\uac00-\ud7a3]+"
_URL_TAIL = rf"{_IN_URL}*(?:(?:\({_IN_URL}*\)|{_WIDE_PART}){_IN_URL}*){{0,4}}(?<![.,;:!?'*])"
_ENDINGS = (
    "com|org|net|edu|gov|info|biz|dev|app|xyz|html?|txt|pdf|png|jpe?g|gif|svg|json|xml|csv|zip"
    "|docx?|xlsx?|pptx?|od[tsp]|exe|ya?ml|toml|ini|cfg|log|css|mp[34]|[a-z]{2}"
)
_IN_PATH = rf"[{_WORD}.~+\-]"
_CONVERSION = "[hlzL]{0,2}[sdifuxXeEgGcopr]"
_THIN = "\u00a0\u2009\u202f"
_NUMBER = rf"{_DIGIT}+(?:[.．,:/'’–\-]{_DIGIT}+|[{_THIN}][0-9]{{3}}(?![0-9])){{0,16}}"
_UNIT = (
    # A per cent sign, unless it begins a placeholder: "10 %ige" has none, and "10 %s" has one.
    rf"%%?(?![@#*0-9\{{]|<[A-Za-z0-9_]+>[a-z]|\.[0-9]|\([a-z_]+\)[sd]|[A-Z]{{2}}|{_CONVERSION}(?![a-z]))"
    rf"|[‰％]|°[CF]?(?![{_WORD}])|{CURRENCY}(?![{_WORD}\{{\(])"
    r"|(?:km/h|[kcm]?m[²³]?|[km]?g|ml|ms|[kKMGT]i?B|[kMG]?Hz|kWh?|px|pt|dpi)"
    rf"(?![{_WORD}'’])"
)
_PICTURES = (
    "\u00a9\u00ae\u203c\u2049\u2122\u2139\u2190-\u21ff\u2300-\u23ff\u24c2\u25a0-\u27bf\u2934\u2935"
    "\u2b00-\u2bff\u3030\u303d\u3297\u3299\U0001f000-\U0001faff"
    "\ue000-\uf8ff"  # private use: icon fonts, and the placeholders themselves
)
_EMOJI_JOINERS = "\u200d\ufe0e\ufe0f\u20e3\U000e0020-\U000e007f"

_KINDS = (
    # `code`, ``code``, :role:`code` and `link <address>`_
    r"(?::[A-Za-z][A-Za-z0-9:_\-]{0,32}:)?"
    r"(?:`{2,3}[^`]+(?:`[^`]+){0,8}`{2,3}|(?<![A-Za-z])`[^`]+`_{0,2})",
    # <b>, <a href="...">, </0>, &amp; and a terminal's codes
    f"{placeholders.TAG}|&#?[A-Za-z0-9]{{2,8}};|\x1b\\[[0-9;?]{{0,32}}[A-Za-z]",
    # "$5" is a number.
    rf"(?!\$[0-9](?![0-9]*\$))(?:{placeholders.PATTERN})",
    # URLs
    rf"(?<![A-Za-z])(?:[A-Za-z]{{2,16}}://|(?:www|WWW)\.[{_WORD}]){_URL_TAIL}",
    # E-mail addresses, sites named without a scheme, and files
    rf"(?<![{_WORD}])[{_WORD}][{_WORD}.+/\-]{{0,63}}(?:@[{_WORD}\-]+(?:\.[{_WORD}\-]+){{1,8}}"
    rf"|(?<!\.)\.(?:{_ENDINGS})(?![{_WORD}@])(?:/{_URL_TAIL})?)",
    # /usr/bin, ~/notes, C:\Users and \\server\share
    rf"(?<![{_WORD}/.\)>])(?:(?:~|\.\.?)?/[A-Za-z_.]|[A-Za-z]:[\\/]|\\\\[A-Za-z])"
    rf"{_IN_PATH}*(?:[\\/]{_IN_PATH}*){{0,32}}(?<!\.)",
    # Keycaps, and runs of emoji with their modifiers
    f"[0-9#*]\ufe0f?\u20e3|[{_PICTURES}][{_PICTURES}{_EMOJI_JOINERS}]*",
    # Names that hold a digit (H1N1, v2.1), and numbers with their sign, range and unit
    rf"(?<![{_WORD}])[A-Za-z]+[0-9][A-Za-z0-9_]*(?:[.,:/\-]{_DIGIT}+){{0,16}}"
    rf"|(?:(?<![{_WORD}\-])[−+±#\-])?(?:(?:{CURRENCY}|§)[ {_THIN}]?)?{_NUMBER}"
    rf"(?:[ {_THIN}]?(?:{_UNIT}))?",
)
PATTERN = "|".join(_KINDS)
# For a language that writes "1 500", where people type a plain space.
SPACED_NUMBER = (
    rf"(?<![{_WORD}.,:/\-])(?<![0-9] )[−+\-]?[1-9][0-9]{{0,2}}(?: [0-9]{{3}}){{1,5}}(?:,[0-9]+)?"
    rf"(?![{_WORD}]| [0-9])(?:[ {_THIN}]?(?:{_UNIT}))?"
)
