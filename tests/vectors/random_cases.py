"""Seeded cases in the form of host.json, whose expected results are Python's."""

import json
import random
import re
from pathlib import Path

from kerasnmt.info import Info
from kerasnmt.translating.translator import Translator
from tests.fake_engines import Scripted, word_ends

BASE = json.loads(Path(__file__).with_name("host.json").read_text(encoding="utf-8"))["info"]
WORDS = (
    "Hund läuft the The dog Save suitcase KATZE NASA STRASSE I nicht Dr. C. z.B. U.S. so, Ende. "
    "wer? ja! it's 我们 今天 好。 吗？ ， 、 「寒い。」と ไทย 𠮷 İyi 👍🏽 roter Hund"
)
SYMBOLS = (
    "!! ?! ... …… —— — - : ; :-) C++ --dry-run os.Path a[i] f(x) and/or book(s) @anna my_name & + "
    '* " “ ” « » ( ) 《 》 <b> </b> <br> ** _ [a](b) &File &auml; &apos; | %s {n} `a` a.de/x '
    "\u00a0 \u200b"
)
NUMBERS = (
    "7|1,500|1.500|3,5|2.5 kg|$1,234.50|1 500|3.11|1.2.3.4|３|3 million|2 to 5 billion|300万|"
    "两万五|三百五十|1.5亿|20多万|3到5万|二十五|ninety|Two hundred and five|forty thousand|"
    "March 3, 1985|5th of May|Feb. 14|June 2020|百分之三十|百分之2.5|二〇〇八年八月八日|一九八五|"
    "三分之二|千分之五|零下十二|零下 2.5|十点零五分|七点五十|"
    "two thirds of |a quarter|minus six degrees|"
    "three million|2020年3月|十月一日|5月1号|7点半|8 p.m.|9:30 am|.5|1e-3|两千|"
    "version|meters"
)
KINDS = [WORDS.split(" "), SYMBOLS.split(" "), NUMBERS.split("|")]
LANGUAGES = ["de en", "en fr", "fr en", "zh en", "en zh", "en zh-TW", "ja de-CH", "tr az", "en th"]
OPTIONS = [
    {"posterior_links": True},
    {"max_source_bytes": 40},
    {"glossary": {"Hund": "hound", "roter Hund": "fox", "Save": "Ja", "dog": "dog", "我们": "wir"}},
    {"memory": {"Hund": "Rex", "Ende.": "Fin.", "the dog": "le chien"}},
    {"rules": {"symbols": [".", "。", "?", "+"], "reads_times": True, "acronyms": ["NASA"]}},
    {"rules": {"reads_brackets": True, "own_patterns": "(?:3,5|KATZE)"}},
]
RESULTS = ("text", "score", "status", "restored", "missing_words", "added")


class Replies(dict):
    """Makes up a careless model's answer to each sentence that it is asked."""

    def __missing__(self, sentence):
        chance = random.Random(sentence)
        words = re.findall("[^ ]+", sentence)
        links = [at for at in range(len(words)) if chance.random() < 0.8]
        if chance.random() < 0.3:
            chance.shuffle(links)
        others = ["le", "The", "chien", "hound", "好", "20", ")", "."]
        written = [words[at] if chance.random() < 0.8 else chance.choice(others) for at in links]
        text = " ".join(written) + chance.choice(["", "", "."]) * bool(written)
        score, status = chance.choice([-0.25, -0.5, -0.5]), chance.choice([0] * 12 + [2])
        reply = {"text": text, "score": score, "status": status}
        reply |= {"source_ends": word_ends(sentence).tolist(), "links": links}
        reply |= {"target_ends": word_ends(text).tolist()}
        if chance.random() < 0.5:
            reply["missing"] = [int(at not in links) for at in range(len(words))]
        return self.setdefault(sentence, reply)


def case(seed):
    chance = random.Random(seed)
    source, target = chance.choice(LANGUAGES).split()
    info = {"source": source, "target": target, "target_spaces": target[:2] not in ("zh", "th")}
    for option in chance.sample(OPTIONS, chance.randrange(4)):
        info |= option
    kinds = chance.choices(KINDS, [5, 2, 1], k=chance.randrange(1, 16))
    line = "".join(chance.choice(kind) + chance.choice([" ", " ", " ", ""]) for kind in kinds)
    engine = Scripted(Info(**BASE | info), Replies())
    [found] = Translator(engine).translate([line])
    repeated = list(engine.asked)
    for sentence in engine.replies:
        repeated.remove(sentence)
    return {
        "name": f"{seed}: {line!a}",
        "info": info,
        "input": line,
        "calls": engine.replies,
        "repeated": repeated,
        "expected": {name: getattr(found, name) for name in RESULTS},
    }


def write(path, count):
    path.write_text(json.dumps([case(seed) for seed in range(count)]), encoding="ascii")
