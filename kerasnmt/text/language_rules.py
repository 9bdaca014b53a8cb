"""The rules that depend on the source language: where sentences end, and what case means.

For sentences, a line is seen with its opening marks as U+FFF9 and its other marks as U+FFFB.
"""

from collections.abc import Iterable
from typing import Any

_CLOSERS = r"""[\ufffb\)"'’”“»«」』）]"""
_BEFORE_CAPITAL = r"(?= +[\ufff9\ufffb]{0,32}(?!\p{Ll})[^ \ufff9\ufffb])"
SENTENCE_END = (
    rf"[.!?…](?<![.!?…]{{2}})[.!?…]{{0,8}}(?: ?\ufffb(?= )|{_CLOSERS}){{0,32}}{_BEFORE_CAPITAL}"
    # Before lower case, an unknown abbreviation is likelier, unless the writer uses no capitals.
    r"|[.!?](?= )(?<=\p{L}[.!?])(?<!\p{Lu}[^\n]{0,60})|\.(?= )(?<=\p{L}{5}\.)"
    # The space was forgotten. A path of several dots, or a name such as OrderedDict, is code.
    r"|[.!?](?=\p{Lu}\p{Ll}*[ '’,\ufffb])(?<=(?:^|[ '’\ufff9])\p{L}{1,24}\p{Ll}[.!?])"
    rf"|[。！？｡।॥۔؟։።။។]+{_CLOSERS}{{0,32}}"
    rf"|[!?]+(?=[\u3040-\u9fff])"
)

_TITLES = "dr prof mr mrs ms st jr vs ca cf"
_ABBREVIATIONS = {
    "cs": "např tzv tj tzn resp ing mgr str",
    "de": "bzw bspw evtl ggf ggfs inkl exkl zzgl vgl sog nr str hr fr abb abs bd dipl ing geb gem "
    "mio mrd mind max min tel zb bzgl allg engl dt hl lt jh kap tsd",
    "en": "approx capt col dept gen gov hon lt messrs mt rep rev sen sgt sr viz incl esp fig",
    "es": "sr sra srta sres dra ud uds pág aprox avda ej lic núm",
    "fr": "mme mlle mm mgr av bd env ex ste",
    "it": "sig dott ing avv pag es",
    "nl": "dhr mevr bijv blz ir drs nr resp",
    "pl": "np tzw tj ul inż mgr godz",
    "pt": "sr sra dra av pág ex",
    "ru": "ул им проф см стр напр тыс рис",
    "sv": "ex kl resp",
}
# Where "3." is "third".
_ORDINALS: tuple[str, ...]
_ORDINALS = ("bs", "cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "nn", "no", "pl")
_ORDINALS += ("sk", "sl", "sr", "tr")
# After an initial or an ordinal, these still begin a sentence.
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
LANGUAGES = sorted({*_ABBREVIATIONS, *_ORDINALS})

_END = r"(?![\p{L}\p{M}])"
CAPITALS = r"^(?![^\n]*(?!ß)[\p{Ll}\p{Lo}\p{Lm}])[^\p{Lu}]*\p{Lu}[^\p{Lu}]*\p{Lu}"


def no_end(language: str) -> str:
    """Matches up to each full stop that ends no sentence."""
    known = f"{_TITLES} {_ABBREVIATIONS.get(language, '')}".split()
    spellings = [*(f"[{word[0]}{word[0].upper()}]{word[1:]}" for word in known), "DR", "MR", "MRS"]
    unsure = r"(?!I)[\p{Lu}\p{Ll}]" + ("|[0-9]{1,3}|[IVX]{1,4}" if language in _ORDINALS else "")
    starters = _STARTERS.get(language)
    unless = f"(?! (?:{_any(starters.split())}) )" if starters else ""
    return (
        rf"(?<![\p{{L}}\p{{M}}0-9'’°])(?:(?:{_any(spellings)})\.|(?:{unsure})\.{unless}"
        r"|(?:[Nn]os?|pp|[Vv]ol|[Aa]rt|Jan|Feb|Aug|Sept?|O[ck]t|Nov|De[cz])\.(?= [0-9])"
        r"|(?:etc|usw)\.(?= \p{Ll}))"
    )


def cases(language: str, acronyms: Iterable[str] = ()) -> list[dict[str, Any]]:
    """Where a sentence matches `when`, each `word` is lowered, and its "ss" may be a `sharp_s`.

    `raise` says what then gets capitals again: `all` of the translation, the `word`'s translation,
    or only a `copy` of the word, as a name is.

    Args:
        language: The source's code.
        acronyms: Words that the model knows in capitals.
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
    known = f"(?!(?:{listed}){_END})" if (listed := _any(sorted(acronyms))) else ""
    return [
        {"when": CAPITALS, "word": r"[\p{L}\p{M}]+", "raise": "all", "sharp_s": sharp_s},
        {"when": _any(titles), "word": rf"(?<=[ \-])\p{{Lu}}\p{{Ll}}*{_END}", "raise": "copy"},
        {
            "when": r"\p{Lu}{3}",
            "word": f"(?<![\\p{{L}}\\p{{M}}_]){known}(?:{shouted})(?![\\p{{L}}\\p{{M}}_])",
            "raise": "word",
            "sharp_s": sharp_s,
        },
    ]


def _any(patterns: Iterable[str]) -> str:
    return "|".join(patterns)
