import html
import os
import random
from pathlib import Path

import pytest

from kerasnmt.corpus import Corpus
from kerasnmt.demo import dates

WORDS = (
    "dog/chien cat/chat house/maison summer/été school/école the/le with/avec water/eau king/roi "
    "night/nuit bread/pain sees/voit small/petit there/là brother/frère window/fenêtre "
    "why/pourquoi thinks/pense always/toujours mother's/maternel today/aujourd'hui knows/sait"
)


def sound(count=1000):
    rng, words = random.Random(0), [word.split("/") for word in WORDS.split()]
    sentences = (rng.choices(words, k=rng.randint(4, 10)) for _ in range(count))
    return [tuple(map(" ".join, zip(*sentence, strict=True))) for sentence in sentences]


def warnings(caplog, pairs, source="en", target="fr"):
    Corpus(pairs, source, target)
    return [one.message for one in caplog.records if " pairs have " in one.message]


def shifted(pairs, start, by=1):
    sources, targets = map(list, zip(*pairs, strict=True))
    del targets[start : start + by]
    return list(zip(sources, targets, strict=False))


@pytest.mark.parametrize(
    ("damage", "words"),
    [
        (lambda en, fr: (en, en), "300 of 1,000 pairs have the same text on both sides"),
        (lambda en, fr: (fr, en), "about 300 of 1,000 pairs have their languages in the opposite"),
        (lambda en, fr: (en, f"{fr} é".encode().decode("cp1252")), "300 of 1,000 pairs have garb"),
        (lambda en, fr: (en, f"{fr} é".encode().decode("mac-roman")), "have garbled"),
        (lambda en, fr: (en, f"{fr} 你好".encode().decode("gbk")), "have garbled"),
        (lambda en, fr: (en, f"{fr} caf\ufffd"), "have garbled"),
        (lambda en, fr: (en, html.escape(f"l'{fr}")), "300 of 1,000 pairs have escapes"),
        (lambda en, fr: (en, f"{fr} caf\\u00e9"), "have escapes"),
        (lambda en, fr: (en, f"re@@ {fr}"), "300 of 1,000 pairs have the marks of a subword"),
        (lambda en, fr: (en, "#N/A"), "300 of 1,000 pairs have filler"),
        (lambda en, fr: ("#REF!", "#REF!"), "300 of 1,000 pairs have filler"),
        (lambda en, fr: (en, "Traduction à venir."), "300 of 1,000 pairs have filler"),
    ],
)
def test_damage_is_reported_once_with_its_count_and_first_place(caplog, damage, words):
    pairs = sound()
    pairs[500:800] = [damage(*pair) for pair in pairs[500:800]]
    (message,) = warnings(caplog, pairs)
    assert words in message
    assert "such as pair 501:" in message


@pytest.mark.parametrize(("count", "start", "by"), [(1000, 300, 1), (1000, 0, 2), (9000, 5500, 1)])
def test_a_lost_line_is_found_near_its_place(caplog, count, start, by):
    (message,) = warnings(caplog, shifted(sound(count), start, by))
    assert f"have their translation {'one row' if by == 1 else '2 rows'} further up" in message
    assert abs(int(message.split("starting near pair ")[1].split(":")[0]) - start) < 20
    found = int(message.split("about ")[1].split()[0].replace(",", ""))
    assert found == pytest.approx(count - start, rel=0.2)


def test_half_of_the_rows_may_be_swapped(caplog):
    pairs = [pair[::-1] if row % 2 else pair for row, pair in enumerate(sound())]
    assert "about 500 of 1,000 pairs have their languages" in warnings(caplog, pairs)[0]


def test_a_file_gives_its_line(caplog, tmp_path):
    rows = [("en", "fr"), *sound(100), *((en, "NULL") for en, _ in sound(10))]
    (tmp_path / "a.tsv").write_text("\n".join(map("\t".join, rows)), "utf-8")
    Corpus.read(tmp_path / "a.tsv", source="en", target="fr")
    assert "10 of 110 pairs have filler" in caplog.text
    assert "a.tsv, line 102: " in caplog.text


@pytest.mark.parametrize(
    "pairs",
    [
        sound(),
        sorted(sound(), key=lambda pair: len(pair[0])),
        sorted(sound()),
        dates.pairs(2000),
        [*sound(), *((f"PDF{n}", f"PDF{n}") for n in range(150))],
        [(f"<b>{en}</b> &amp; co", f"<b>{fr}</b> &amp; co") for en, fr in sound()],
        [(en, f"«\xa0{fr} café\xa0» R&D; Â") for en, fr in sound()],
        [(en, " ".join(en.split()[::-1])) for en, _ in sound()],
    ],
)
def test_sound_pairs_get_no_warning(caplog, pairs):
    assert warnings(caplog, pairs) == []


def test_copies_are_expected_within_one_language(caplog):
    assert warnings(caplog, [(en, en) for en, _ in sound()], "en-US", "en-GB") == []


@pytest.mark.skipif("KERASNMT_DATA" not in os.environ, reason="needs KERASNMT_DATA")
@pytest.mark.parametrize(
    ("name", "source"), [("multi30k/val", "de"), ("fr/tatoeba", "fr"), ("zh/tatoeba", "zh")]
)
def test_real_corpora_get_no_warning(caplog, name, source):
    Corpus.read(Path(os.environ["KERASNMT_DATA"], name), source=source, target="en")
    assert [one.message for one in caplog.records if one.levelname == "WARNING"] == []
