"""The rules that depend on the language: where sentences end, what case means, and elision.

For sentences, a line is seen with its opening marks as U+FFF9 and its other marks as U+FFFB.
"""

from collections.abc import Iterable
from typing import Any

_CLOSERS = r"""[\ufffb\)"'’”“»«」』）]"""
_BEFORE_CAPITAL = r"(?= +[\ufff9\ufffb]{0,32}(?!\p{Ll})[^ \ufff9\ufffb])"
_CJK = "[\u3040-\u9fff]"
# Where a segment is cut if its translation loses something. A Chinese writer's space is a comma.
DOUBTFUL_END = (
    rf"[.!?…]{_CLOSERS}{{0,8}} (?!\p{{Ll}})|(?<=\p{{L}}{{2}})[.!?…] "
    rf"|[。！？]{_CLOSERS}{{0,8}}|{_CJK} (?={_CJK})"
)

# A single letter, and a short word with no vowel such as "Mrs" or "bzw", need no list.
_TITLES = "prof ca"
_ABBREVIATIONS = {
    "cs": "např resp ing",
    "de": "evtl inkl exkl sog abb abs dipl ing geb gem mio mind max min tel allg engl kap",
    "en": "approx capt col dept gen gov hon messrs rep rev sen viz incl esp fig",
    "es": "sra srta sres dra ud uds pág aprox avda ej lic núm",
    "fr": "mme mlle av env ex ste",
    "it": "sig dott ing avv pag es",
    "nl": "mevr bijv ir resp",
    "pl": "ul inż godz",
    "pt": "sra dra av pág ex",
    "ru": "ул им проф см стр напр тыс рис",
    "sv": "ex resp",
}
_CONSONANTS = "[b-df-hj-np-tv-xzB-DF-HJ-NP-TV-XZ][b-df-hj-np-tv-xz]{1,3}"
# Units have no stop of their own.
_NO_VOWEL = rf"(?!(?:[kcm]m|[km]g|ml)[.]){_CONSONANTS}"
# Where "3." is "third".
_ORDINALS: tuple[str, ...]
_ORDINALS = ("bs", "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "nn", "no", "pl")
_ORDINALS += ("sk", "sl", "sr", "tr")
# After an initial, an ordinal or a word with no vowel, these still begin a sentence.
_STARTERS = {
    "de": "Der Die Das Ein Eine Er Sie Es Wir Ich Dann Im",
    "en": "The He She It We They This Then There",
}
_SMALL_WORDS = {
    "de": "der die das den dem des ein eine einer einem einen zwei drei und oder mit auf aus von "
    "vor für bei im in am an zu zum zur ist sind nicht",
    "en": "a an the and or of in on at to for with by from as is are not",
}
MONTHS = {
    "de": "(?:Januar|Februar|März|April|Mai|Juni|Juli|August|September|Oktober|November|Dezember)"
    r"(?!\p{L})"
}
# Capitals have no "ß". These are the stems in which "SS" stands for it.
_SHARP_S = (
    "ss(?:(?<=(?:stra|gro|grö|drau|spa|sü|gie|flie|schie|schlie|genie|spie|blo|sto|stö)ss)"
    r"|(?<=(?:fu|fü|gru|grü|wei|hei|schwei|strau)ss)(?!el|ag|tr)"
    r"|(?<=(?:au|äu)ss)(?=e[nr](?!w[aä]h))|(?<=(?:bei|rei)ss)(?=t(?!\p{L})|en|ver))"
)
# Words that have a capital only where they begin a sentence.
_COMMON_WORDS = {
    "de": f"{_STARTERS['de']} {_SMALL_WORDS['de'].title()} Aber Dass Weil Während Wenn",
    "en": f"{_STARTERS['en']} {_SMALL_WORDS['en'].title()} You Your My Our His Her Their That "
    "These Those But So If When While Because What Where Who Why How Which Do Does Did Don "
    "Can Was Were Please Let No Yes Now Here All Some Just Maybe Thank Thanks",
}
DOTLESS_I = ("az", "tr")  # whose capital of "i" is "İ"
# Words that lose their vowel and join the next word. The Italian "un po' alto" keeps its space.
_ELIDED = {
    "ca": "d l m n s t",
    "fr": "c d j l m n s t qu jusqu lorsqu puisqu quoiqu quelqu",
    "it": "c d l m s t v un all dall dell nell sull quell quest",
}
LANGUAGES = sorted({*_ABBREVIATIONS, *_ORDINALS, *DOTLESS_I, *_ELIDED})

_END = r"(?![\p{L}\p{M}])"
CAPITALS = r"^(?![^\n]*(?!ß)[\p{Ll}\p{Lo}\p{Lm}])[^\p{Lu}]*\p{Lu}[^\p{Lu}]*\p{Lu}"
# Of a source's first letter, a space, and the start of its translation. "iPhone" stays as it is.
NEEDS_CAPITAL = r"^\p{Lu} \p{Ll}(?!\p{L}*\p{Lu})"


def needs_no_capital(target: str) -> str:
    """As `NEEDS_CAPITAL`, for a clause that the model took for a sentence. Group 1 is its word."""
    if target in _COMMON_WORDS:
        return rf"^[^\p{{Lu}}] ({_any(_COMMON_WORDS[target].split())}){_END}"
    return r"^\p{Ll} (\p{Lu}\p{Ll}*)(?!\p{L})"


def elision(target: str) -> str:
    """Matches what lies around a space that must go, with "\\n" for that space: "de l'\\nAfrique".

    A model reads "Afrique" and " Afrique" as unrelated pieces, and a copied word brings its space.
    """
    if target not in _ELIDED:
        return ""
    word, vowel = _any(map(_in_either_case, _ELIDED[target].split())), "aehiouyàâæèéêìíîòóôœùú"
    return rf"^(?:[^\n]*[^\p{{L}}0-9'’‘])?(?:{word})['’]\n[{vowel}{vowel.upper()}]"


def sentence_end(language: str) -> str:
    """Matches each stop that may end a sentence, with its closing marks."""
    # Was the space forgotten, or is it a name such as threading.Lock? English has many of those.
    next_word = r"\p{Lu}\p{Ll}*[ '’,\ufffb]"
    common = _any(["I", *_COMMON_WORDS["en"].split()])
    after_dot = rf"\p{{Lu}}\p{{Ll}}*['’,]|(?:{common})[ \ufffb]" if language == "en" else next_word
    return (
        rf"[.!?…](?<![.!?…]{{2}})[.!?…]{{0,8}}(?: ?\ufffb(?= )|{_CLOSERS}){{0,32}}{_BEFORE_CAPITAL}"
        # Before lower case, an abbreviation is likelier, unless the writer uses no capitals.
        r"|\.(?= )(?<=\p{L}\.)(?<!\p{Lu}[^\n]{0,60})|\.(?= )(?<=\p{L}{5}\.)"
        r"|[!?](?= )(?<=\p{L} ?[!?])"
        rf"|(?:\.(?={after_dot})|[!?](?={next_word}))"
        rf"(?<=(?:^|[ ,'’\ufff9])\p{{L}}{{1,24}}\p{{Ll}}[.!?])"
        # Japanese goes on after a quotation with a particle.
        rf"|[。！？｡।॥۔؟։።။។]{{1,32}}{_CLOSERS}{{0,32}}"
        rf"(?![。！？]|{_CLOSERS}|(?<={_CLOSERS})[とっをがはの])"
        rf"|[!?]{{1,8}}(?={_CJK})"
    )


def no_end(language: str) -> str:
    """Matches up to each full stop that ends no sentence."""
    known = f"{_TITLES} {_ABBREVIATIONS.get(language, '')}".split()
    spellings = [*map(_in_either_case, known), "DR|MRS?"]
    ends_a_time = r"(?<=[0-9 ][ap]\.)m\. (?![A-Za-z]{2,6}day)\p{Lu}\p{Ll}"
    unsure = rf"(?!I|{ends_a_time})[\p{{Lu}}\p{{Ll}}]|{_NO_VOWEL}"
    unsure += "|[0-9]{1,3}|[IVX]{1,4}" if language in _ORDINALS else ""
    starters = _STARTERS.get(language)
    unless = f"(?! (?:{_any(starters.split())}) )" if starters else ""
    return (
        rf"(?<![\p{{L}}\p{{M}}0-9'’°])(?:(?:{_any(spellings)})\.|(?:{unsure})\.{unless}"
        r"|(?:[Nn]os?|pp|[Vv]ol|[Aa]rt|Jan|Feb|Aug|Sept?|O[ck]t|Nov|De[cz])\.(?= [0-9])"
        r"|(?:etc|usw)\.(?= \p{Ll}))"
    )


def cases(language: str) -> list[dict[str, Any]]:
    """Where a sentence matches `when`, each `word` is lowered, and its "ss" may be a `sharp_s`.

    `raise` says what then gets capitals again: `all` of the translation, the `word`'s translation,
    or only a `copy` of the word, as a name is.
    """
    small = _SMALL_WORDS.get(language, "").split()
    sharp_s = _SHARP_S if language == "de" else ""
    word = r"[^\p{Lu}]*\p{Lu}[^ ]*"
    no_lower = r"(?![^\n]*(?:(?<![^ ])\p{Ll}|\p{Lo}))"
    # A few words that all have a capital may be just a name.
    titles = [f"^{no_lower}(?:{word} ){{3}}{word}"]
    if small:
        telling = rf"(?=[^\n]*(?<![^ ])(?:{_any(map(str.title, small))}) )"
        titles.append(f"^{no_lower}{telling}(?:{word} ){{2}}{word}")
    if language == "en":
        only_small = rf"(?![^\n]*(?<![^ ])(?!(?:{_any(small)}) )\p{{Ll}})"
        titles.append(rf"^{only_small}(?![^\n]*[.?!]$)(?:{word} ){{3}}{word}")
    # What can be spoken is a word, and the rest an acronym: "HUT" and "BALL", but not "HTML".
    vowel = "[AEIOUYÀ-ÆÈ-ÏÒ-ÖØ-ÝАЕИОУЫЭЮЯΑΕΗΙΟΥΩ]"
    shouted = _any(
        [
            rf"(?=\p{{Lu}}{{0,4}}{vowel})\p{{Lu}}[\p{{Lu}}ß]{{3,}}",
            rf"(?!{vowel})\p{{Lu}}{vowel}(?!{vowel})\p{{Lu}}",
            *(one.upper() for one in small if len(one) == 3),
        ]
    )
    return [
        {"when": CAPITALS, "word": r"[\p{L}\p{M}]+", "raise": "all", "sharp_s": sharp_s},
        {"when": _any(titles), "word": rf"(?<=[ \-])\p{{Lu}}\p{{Ll}}*{_END}", "raise": "copy"},
        {
            "when": r"\p{Lu}{3}",
            "word": f"(?<![\\p{{L}}\\p{{M}}_])(?:{shouted})(?![\\p{{L}}\\p{{M}}_])",
            "raise": "word",
            "sharp_s": sharp_s,
        },
    ]


def _in_either_case(word: str) -> str:
    return f"[{word[0]}{word[0].upper()}]{word[1:]}"


def _any(patterns: Iterable[str]) -> str:
    return "|".join(patterns)
