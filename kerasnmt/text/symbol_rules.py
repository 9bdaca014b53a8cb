"""Which symbols a model reads, and which the host carries past it.

These patterns see a line with its spans as U+FFFA, its opening marks as U+FFF9 and its other marks
as U+FFFB.
"""

from kerasnmt.text.mark_rules import END

_SYMBOL = r"[\p{P}\p{S}]"
_STOP = "[.!?…。！？]"
_LETTERS = "A-Za-z0-9\u00c0-\u00d6\u00d8-\u00f6\u00f8-\u02af\u0386-\u052f\u1e00-\u1fbc"
_WORD = f"[{_LETTERS}]+"
_ASCII = r"[!-/:-@\[-`\{-~]"
_ENDING = r"(?<=\p{Ll}{3})\((?:[sn]|r?en|e[rs]?|in|innen)\)"

# Symbols that prose does not put before, inside or after a word. They make a name of that word,
# such as --force, os.path or C++, which is then not translated.
_BEFORE = (
    rf"(?<![{_LETTERS}\ufffa\ufffb])(?<!{_ASCII})"
    rf"""(?![,;?'"\(\)\[\{{]|\.\.|[*\-]\p{{Lu}}\p{{Ll}}){_ASCII}{{1,4}}"""
)
_PROSE_INSIDE = (
    rf"""(?:\.?['\-]{{1,2}}|[,;"]|[.!?]{{2,4}}|[!?])[{_LETTERS}]"""
    # and/or, book(s), U.S. and Dr.Lang
    rf"|(?<=\p{{L}}\p{{Ll}})/\p{{L}}\p{{Ll}}|{_ENDING}"
    rf"|(?<=(?<![{_LETTERS}])\p{{L}})\.\p{{L}}(?![{_LETTERS}])|(?<=\p{{Lu}}\p{{Ll}}{{1,3}})\.\p{{Lu}}"
)
_INSIDE = f"(?!{_PROSE_INSIDE}){_ASCII}{{1,4}}"
_AFTER = rf"(?!{_PROSE_INSIDE})[+#=_<>@\$%^&\(\[\{{\\]{_ASCII}{{0,3}}(?<![.,;:!?])"
NAME = (
    rf"(?:{_BEFORE}{_WORD}|(?<![{_LETTERS}]){_WORD}(?:[\-./]{_WORD}){{0,8}}?"
    rf"(?:{_INSIDE}{_WORD}|{_AFTER}))(?:{_ASCII}{{1,4}}{_WORD}){{0,32}}"
    # .5, 1e-3 and 0x1F
    r"|(?<![^ ])\.\ufffa|(?<=\ufffa)[A-Za-z][+\-]?\ufffa{1,20}[A-Za-z]{0,8}"
)

# A run of symbols, apart from the punctuation that may follow it. A model always reads group 1.
RUN = (
    r"((?<=[\p{L}\p{M}\ufffa\ufffb])(?:''(?=\p{L})|['’\-](?!['’\-]))|['’\-](?=[\p{L}\ufff9\ufffa])"
    r"|\.(?=['’\-]\p{L})|(?<=\p{L})[·・](?=\p{L})"
    rf"|,(?!{_SYMBOL})|，(?!，))|{_ENDING}|[、；：]"
    rf"|[。！？…]{_STOP}{{0,200}}|{_STOP}{{1,200}}(?!{_SYMBOL})"
    rf"|{_SYMBOL}{{1,200}}?(?=[，。、；：！？]|(?!{_SYMBOL})"
    rf"|(?<![,;:.!?])(?:[,;:]|{_STOP}{{1,16}})(?!{_SYMBOL}|[{_LETTERS}]))|{_SYMBOL}{{1,200}}"
)
# Where a run is punctuation at which a sentence can be divided.
STOP = (
    rf"(?<=[^ \n\ufff9] ?)(?:(?:{_STOP}{{1,200}}|[:;]|[–\-](?! ?\ufffa))(?=[ \n\ufffb]|{END})"
    rf"|(?:[。！？…]{_STOP}{{0,200}}|\.{{3,200}}|[：；]|—{{1,2}}|--)(?!{_SYMBOL}))"
)
# The runs that a model is taken to know if it does not say: one mark of punctuation.
USUAL = rf"^(?:[.,;:!?\-'’]|(?![!-~…«»“”„（）《》【】「」『』])\p{{P}}){END}"
# What a translation must have as often as its source. Other punctuation is the target's own.
COUNTED = r"[\(\)\[\]\{\}（）#*/@\\_]|(?!\p{Sc})\p{S}"
