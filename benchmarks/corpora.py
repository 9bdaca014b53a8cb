"""Build the corpora of the three samples and of the news model from KERASNMT_DATA.

A sample's pairs come only from sets that may ship. Other sets serve as word lists, to tell a common
word from an obscure or misspelled one.
"""

import functools
import gzip
import itertools
import os
import re
from collections import Counter
from collections.abc import Callable, Iterable
from pathlib import Path

import dictionaries
from dictionaries import Pair, words

import kerasnmt
from kerasnmt.distillation.faults import Judge
from kerasnmt.distillation.protocol import Answer

Parts = dict[str, list[Pair]]

HELD_OUT = (
    *("tatoeba/everyday-*", "zh/everyday-*", "flores/dev.*"),
    *("wmt/newstest2013.*", "wmt/newstest2014.*"),
)
SAMPLES = Path(__file__).parents[1] / "export/web/sample"  # each one's card is NAME.toml
HAN = "[\u4e00-\u9fff]"
_CHINESE_MARKS = str.maketrans(",?!:;()「」『』妳牠", "，？！：；（）“”‘’你它")
_HALF_WIDTH = {c: c - 0xFEE0 for c in range(0xFF10, 0xFF5B) if chr(c).isalnum()}
_STOPS = {".": "。", "?": "？", "!": "！"}
_HINT = re.compile(
    r"^((english )?(translation|meaning)|english|(which|this|it) (means|translates to))( is)?"
    r'(: *|,? (?="))',
    re.IGNORECASE,
)


def raw_lines(name: str) -> list[str]:
    packed = Path(os.environ["KERASNMT_DATA"], f"{name}.gz").read_bytes()
    return gzip.decompress(packed).decode().removesuffix("\n").split("\n")


def lines(name: str) -> list[str]:
    return [" ".join(line.split()) for line in raw_lines(name)]


def pairs(prefix: str, source: str, target: str) -> list[Pair]:
    return list(zip(lines(f"{prefix}.{source}"), lines(f"{prefix}.{target}"), strict=True))


def english(text: str) -> str:
    return text.translate(str.maketrans("’‘“”", "''\"\"")).replace("…", "...")


def french(text: str, news: bool = False) -> str:
    """Tatoeba's typography, « Où ? », or that of WMT's references, "Où?"."""
    text = re.sub(r"(?<=\b[cdjlmnsCDJLMNS])\"(?=[aeiouyhéèê])", "'", english(text))
    text = re.sub(r"oe(?=u|il)", "œ", re.sub(r"\b([cdjlnsCDJLNS]|[qQ]u)' ", r"\1'", text))
    text = re.sub(r"^A (?!-)(?=[a-zé])", "À ", text)
    text = re.sub(r"^Ca ", "Ça ", re.sub(r"^Etes", "Êtes", re.sub(r"\bEtat", "État", text)))
    text = re.sub(r"(?<=[^\s?!]) ?([?!]+|[:;](?= |$))", r"\1" if news else r" \1", text)
    text = re.sub(r"(?<=\d) ?%", "%" if news else " %", text)
    if news:
        return re.sub(r"« ?| ?»", '"', text)
    return re.sub(r'[«"] ?([^«»"]*?) ?[»"]', r"« \1 »", text)


def chinese(text: str) -> str:
    text = re.sub(r"\.{3,}|…+|。{2,}", "……", text.translate(_HALF_WIDTH))
    text = re.sub(r'"([^"]*)"', r"“\1”", text).replace("甚么", "什么")
    text = re.sub(r"(?<=\d)[,:](?=\d)|([^\d])", _chinese_mark, text)
    text = re.sub(r"(?<![A-Za-z\d])[.．](?!\d)|[.．]$", "。", text)
    text = re.sub(rf"(?<={HAN}) (?={HAN})", "，", text)
    text = re.sub(r"(?<![!-~]) | (?![!-~])", "", text)
    # Conversion from traditional script left the particle 着 as 著.
    return re.sub(r"(?<![显名原巨专论编土卓昭所合译])著(?![名作称述者书有])", "着", text)


def _chinese_mark(found: re.Match[str]) -> str:
    return found[0].translate(_CHINESE_MARKS) if found[1] else found[0]


def with_same_stop(en: str, zh: str) -> Pair:
    """A sentence that ends with a mark on one side gets it on the other."""
    if en[-1:] in _STOPS and zh[-1:].isalnum():
        return en, zh + _STOPS[en[-1]]
    if en[-1:].isalnum() and zh[-1:] in _STOPS.values():
        return en + ".?!"["。？！".index(zh[-1])], zh
    return en, zh


def is_tidy(en: str, zh: str) -> bool:
    han, count = len(re.findall(HAN, zh)), len(en.split())
    return (
        0 < han < 3 * count + 4
        and count < min(1.6 * han + 3, 50)
        and en.count('"') % 2 == 0
        and all(zh.count(a) == zh.count(b) for a, b in ("“”", "（）", "《》"))
        and en.count("(") == en.count(")") == zh.count("（")
        and not re.search(rf"{HAN}|[āǎēěīǐōǒūǔǖǘǚǜ]", en)
        and all(word in en.lower() for word in re.findall(r"[a-zà-ǜ]+", zh.lower()))
    )


def hanzigraph() -> list[Pair]:
    """A language model wrote these, and they were cut out of its answers roughly."""
    kept = []
    for en, zh in pairs("zh/hanzigraph", "en", "zh"):
        en = _HINT.sub("", english(en).lstrip("-–>, "))
        zh = re.sub(r"\s*[(（][^\u4e00-\u9fff]*[a-zà-ǜ][^\u4e00-\u9fff]*$", "", zh)
        zh = chinese(re.sub(r"\s*[$*]+\s*", "", zh).strip(",， "))
        if not re.search("[“”《]", zh[1:-1]):
            en, zh = en.strip('" '), zh.strip('“”"')
        if "（" not in zh:
            en = re.sub(r" \([^()]*\)", "", en)
        en, zh = with_same_stop(en[:1].upper() + en[1:], zh)
        is_whole = re.fullmatch(r'["A-Z\d].*[.?!]"?', en) and zh[-1:] in "。？！”"
        is_noisy = re.search(
            r'Pinyin|好句|[\\{}\[\]_/=#$]|" ?\.?$(?<!\w"\.)(?<![.?!]")', en + " " + zh
        )
        if is_whole and not is_noisy and is_tidy(en, zh) and ("?" in en) == ("？" in zh):
            kept.append((en, zh))
    return kept


def cataclysm() -> list[Pair]:
    """Sentences and short labels in common words, without the game's names and markup."""
    kept, counts = [], english_counts()
    for en, zh in pairs("zh/cataclysm", "en", "zh"):
        en, zh = english(en), chinese(zh)
        is_sentence = re.fullmatch(r"[A-Z].*[.?!]", en) and len(en.split()) <= 30
        is_label = re.fullmatch(r"[A-Za-z][a-z]*( [a-z]+){0,4}", en) and re.fullmatch(f"{HAN}+", zh)
        least = 5 if is_sentence else 40
        if (
            (is_sentence or (is_label and len(zh) >= len(en.split())))
            and re.fullmatch(r"[\w ,.?!'-]+", en)
            and not en.isupper()
            and "[" not in zh
            and all(counts[word] >= least for word in words(en))
            and re.findall(r"\d+", en) == re.findall(r"\d+", zh)
            and is_tidy(en, zh)
        ):
            kept.append(with_same_stop(en, zh))
    return kept


@functools.cache
def english_counts() -> Counter[str]:
    """How often each word, in lower case, and each pair of words occurs."""
    counts = Counter[str]()
    for line in lines("english/everyday.en") + lines("english/news.en"):
        found = words(line)
        counts.update(found)
        counts.update(map(" ".join, itertools.pairwise(found)))
    return counts


def english_count(term: str) -> int:
    found = words(term)
    runs = map(" ".join, itertools.pairwise(found)) if len(found) > 1 else found
    return min((english_counts()[run] for run in runs), default=0)


@functools.cache
def french_counts() -> Counter[str]:
    """Of words that people wrote."""
    names = ("fr/tatoeba.fr", "fr/europarl.fr", "wmt/news2008-2012.fr", "fr/wiktionary.fr")
    text = "\n".join(line for name in names for line in lines(name))
    return Counter(words(re.sub(r"oe(?=u|il)", "œ", text.replace("-", " "))))


def taught(sources: list[str], answers: list[str], news: bool = False) -> list[Pair]:
    """The teacher's pairs, without its faults and the words that it made up."""
    rows = [(source, Answer(text)) for source, text in zip(sources, answers, strict=False)]
    judge, known = Judge(rows[::50]), french_counts()

    def is_french(word: str) -> bool:
        stem = re.sub(r"(ée?s?|es?|ent|ait|aient|ant|a|ez|ons|era|eront|erait)$", "er", word)
        return any(form in known for form in (word, stem, word[:-1], word.removesuffix("es")))

    kept = []
    for source, answer in rows:
        en, fr = english(source), french(answer.text, news)
        new = set(words(fr.replace("-", " "))) - set(words(en.replace("-", " ")))
        is_sound = not judge.fault(source, answer) and en != fr and fr.count("«") == fr.count("»")
        if is_sound and (news or all(map(is_french, new))):
            kept.append((en, fr))
    return kept


def people(prefix: str, news: bool = False) -> list[Pair]:
    rows = [(english(en), french(fr, news)) for en, fr in pairs(prefix, "en", "fr")]
    return [(en, fr) for en, fr in rows if 0.55 < (len(fr) + 15) / (len(en) + 15) < 2 and en != fr]


def english_to_french() -> Parts:
    tatoeba = people("fr/tatoeba")
    by_people = {en for en, _ in tatoeba}
    teacher = taught(lines("english/everyday-t5.en"), lines("english/everyday-t5.fr"))
    teacher = [pair for pair in teacher if pair[0] not in by_people]
    gatitos = {english(en): french(fr) for en, fr in pairs("fr/gatitos", "en", "fr")}
    gatitos = {en: fr for en, fr in gatitos.items() if not re.search("[(/;]", en + fr)}
    counts, common = french_counts(), {en.lower() for en in gatitos}
    entries = [
        (en, fr)
        for en, fr in ((en, french(fr)) for en, fr in pairs("fr/wiktionary", "en", "fr"))
        if dictionaries.plain_sense(en) == en and dictionaries.plain_sense(fr) == fr
        if dictionaries.is_term(en) and english_count(en) >= 3 and en.lower() not in common
    ]
    terms = (tuple(map(dictionaries.phrases, pair)) for pair in tatoeba + teacher)
    scores = {}
    for (en, fr), dice in dictionaries.agreement(entries, terms).items():
        count = min(counts[word] for word in words(fr.replace("-", " ")))
        prior = dictionaries.prior((en, fr), count if " " not in fr else count // 20)
        # A common word's sense must be seen; a rare word's need only be a word in use.
        is_seen = dice > 0.05 or (english_count(en) < 100 and (count > 2 or prior > 0.09))
        if is_seen and (dice > 0.2 or len(fr.split()) >= len(en.split())):
            scores[en, fr] = dice + prior
    senses = dictionaries.best_senses(scores)
    plurals = {
        re.sub(r"(?<=[^aeiou])y$", "ie", en) + "s": fr + "s"
        for en, fr in (senses | gatitos).items()
        if counts[fr + "s"] > 1 and not re.search(r"(er|ir|re|é|ant)$", fr)
    }
    plurals = {en: fr for en, fr in plurals.items() if english_counts()[en] >= 5}
    senses = {en: fr for en, fr in senses.items() if en not in plurals or scores[en, fr] > 0.3}
    senses = {en: fr for en, fr in (plurals | senses).items() if en not in gatitos}
    return {
        "tatoeba": tatoeba,
        "teacher": teacher,
        "gatitos": [(en, fr) for en, fr in gatitos.items() if " " not in en or " " in fr],
        "wiktionary": sorted(senses.items()),
    }


@functools.cache
def chinese_sentences() -> tuple[Parts, dict[Pair, float], Counter[str]]:
    """The parts with English first, how far they bear out each sense, and each word's count."""
    cedict = pairs("zh/cedict", "en", "zh")
    known = {zh for _, zh in cedict}
    split = functools.cache(lambda text: dictionaries.chinese_words(text, known))
    rows = pairs("zh/tatoeba", "en", "zh")
    tatoeba = [with_same_stop(english(en), chinese(zh)) for en, zh in rows]
    parts = {"tatoeba": tatoeba, "cataclysm": cataclysm()}
    # Hanzigraph has sentences for every word of the dictionary, so it cannot say which are in use.
    in_use = [zh for part in parts.values() for _, zh in part] + lines("zh/opus-mix.zh")
    counts = Counter(word for zh in in_use for word in split(zh))
    written = hanzigraph()
    spread = Counter(word for _, zh in written for word in split(zh))
    characters = Counter("".join(in_use)) + Counter("".join(zh for _, zh in written[::8]))
    parts |= {"hanzigraph": [], "hanzigraph-rare": []}
    for en, zh in written:
        if min(characters[character] for character in zh) >= 4:
            is_rare = any(not counts[word] and spread[word] < 6 for word in split(zh))
            parts["hanzigraph-rare" if is_rare else "hanzigraph"].append((en, zh))
    entries = [(dictionaries.plain_sense(en), zh) for en, zh in cedict]
    entries = [(en, zh) for en, zh in entries if english_count(en) and re.fullmatch(f"{HAN}+", zh)]
    sentences = (pair for part in parts.values() for pair in part)
    terms = ((dictionaries.phrases(en), set(split(zh))) for en, zh in sentences)
    counts.update({word: count // 6 for word, count in spread.items()})
    return parts, dictionaries.agreement(entries, terms), counts


def chinese_to_english() -> Parts:
    parts, agreement, counts = chinese_sentences()
    scores = {
        (zh, en): dice
        for (en, zh), dice in agreement.items()
        if counts[zh] >= 2 and dice > (0.1 if len(zh) == 1 else 0.004)
        if len(zh) < 4 or " " in en or dice > 0.2
    }
    turned = {name: [(zh, en) for en, zh in part] for name, part in parts.items()}
    return turned | {"cedict": sorted(dictionaries.best_senses(scores).items())}


def with_back_translations(count: int | None = None) -> Parts:
    """Adds people's English, with the Chinese sample's translation where no word is missing."""
    translator = kerasnmt.load(SAMPLES / "en-zh.tflite")
    texts = dict.fromkeys((lines("english/everyday.en") + lines("fr/tatoeba.en"))[:count])
    short = [english(line) for line in texts if len(line) < 80]
    blocks = (short[start : start + 1000] for start in range(0, len(short), 1000))
    found = (one for block in blocks for one in translator.translate(block))
    back = [(chinese(one.text), one.source) for one in found if not (one.missing or one.status)]
    return chinese_to_english() | {"back": [(zh, en) for zh, en in back if is_tidy(en, zh)]}


def english_to_chinese() -> Parts:
    parts, agreement, counts = chinese_sentences()
    scores = {
        (en, zh): dice + dictionaries.prior((en, zh), counts[zh])
        for (en, zh), dice in agreement.items()
        if dictionaries.is_term(en) and english_count(en) >= 3 and counts[zh]
        if dice > 0.05 or (english_count(en) < 100 and " " not in en and len(zh) > 1)
        if " " not in en or len(zh) > 2 or dice > 0.3
    }
    return parts | {"cedict": sorted(dictionaries.best_senses(scores).items())}


def news() -> Parts:
    europarl = [(en, re.sub(r"\([A-Z]{2}\) ", "", fr)) for en, fr in people("fr/europarl", True)]
    lost_ligature = re.compile(r"\b(uvre|c ur|v ux?|man uvre)|d' ?uvre")
    return {
        "teacher": taught(lines("english/news.en"), lines("english/news-t5.fr"), news=True),
        "wmt": people("wmt/news2008-2012", news=True),
        "europarl": [pair for pair in europarl if not lost_ligature.search(pair[1])],
    }


def with_more_news() -> Parts:
    rows = (line.split("\t") for line in raw_lines("english/news-t5-more.tsv")[1:])
    return news() | {"more": [(english(en), french(fr, news=True)) for en, fr in rows]}


TASKS: dict[str, Callable[[], Parts]] = {
    "en-fr": english_to_french,
    "zh-en-base": chinese_to_english,
    "zh-en-back": functools.partial(with_back_translations, 200_000),
    "zh-en": with_back_translations,
    "en-zh": english_to_chinese,
    "news-base": news,
    "news-again": news,
    "news": with_more_news,
}


def _letters(text: str) -> str:
    return re.sub(r"[\W_]+", "", text.casefold()).replace("œ", "oe").replace("著", "着")


@functools.cache
def _held_out() -> set[str]:
    data = Path(os.environ["KERASNMT_DATA"])
    paths = [path.relative_to(data) for pattern in HELD_OUT for path in data.glob(pattern)]
    held = [line for path in paths for line in lines(str(path.with_suffix("")))]
    held += Path(__file__).with_name("held_out.txt").read_text("utf-8").splitlines()
    return set(map(_letters, held)) - {""}


def is_held_out(text: str) -> bool:
    """Whether the text, or a sentence of it, is one that models are judged on."""
    sentences = {text, *re.split(r"(?<=[.?!]) |(?<=[。？！])", text)}
    return not _held_out().isdisjoint(map(_letters, sentences))


def parts(task: str) -> Parts:
    """Each pair comes once, in the first part that has it."""
    seen: set[Pair] = set()
    kept = {}
    for name, part in TASKS[task]().items():
        fresh = [pair for pair in dict.fromkeys(part) if all(pair) and pair not in seen]
        kept[name] = [pair for pair in fresh if not any(map(is_held_out, pair))]
        seen.update(fresh)
    return kept


def write(path: Path, header: str, rows: Iterable[Pair]) -> None:
    path.write_text("".join(f"{line}\n" for line in (header, *map("\t".join, rows))), "utf-8")
