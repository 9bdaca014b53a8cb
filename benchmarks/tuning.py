"""What fine-tuning a German-to-English file gains on an app's strings, and loses on captions.

    apt-get download libreoffice-l10n-de && dpkg -x libreoffice-l10n-de*.deb office
    python benchmarks/tuning.py de-en.tflite office 300 2000 templates

Each set is tuned with the default settings, and with --specialize. Scores are those of the tuned
Keras models at beam 4. KERASNMT_DATA names the data.
"""

import argparse
import itertools
import json
import logging
import random
from pathlib import Path

import corpora
import sacrebleu

import kerasnmt

HELD_OUT = 500
NOUNS = """Datei:file Tabelle:table Seite:page Vorlage:template Nachricht:message Liste:list
Rechnung:invoice Bestellung:order Notiz:note Aufgabe:task Spalte:column Zeile:row Folie:slide
Grafik:chart Adresse:address Sitzung:session Anfrage:request Regel:rule Gruppe:group Karte:card"""
VERBS = """gespeichert:saved gelöscht:deleted kopiert:copied geladen:loaded gesendet:sent
geöffnet:opened gedruckt:printed"""
TEMPLATES = {
    "Die {} wurde {}.": "The {} has been {}.",
    "Die {} konnte nicht {} werden.": "The {} could not be {}.",
    "Soll die {} {} werden?": "Should the {} be {}?",
}


def divided(name: str, office: Path) -> tuple[list[tuple[str, str]], list[tuple[str, str]]]:
    """The pairs to learn from, and held-out ones with other sources."""
    if name == "templates":
        words = ([word.split(":") for word in text.split()] for text in (NOUNS, VERBS))
        filled = itertools.product(TEMPLATES.items(), *words)
        pairs = [tuple(map(str.format, *parts)) for parts in filled]
        random.Random(0).shuffle(pairs)
        return pairs[:300], pairs[300:]
    strings = kerasnmt.Corpus.read(sorted(office.rglob("*.mo")), source="en", target="de")
    pairs = list({german: english for english, german in strings if len(english) < 100}.items())
    random.Random(0).shuffle(pairs)
    return pairs[HELD_OUT:][: int(name)], pairs[:HELD_OUT]


def scores(model: Path, *sets: list[tuple[str, str]]) -> list[float]:
    translator, found = kerasnmt.load(model), []
    for sources, references in (zip(*pairs, strict=True) for pairs in sets):
        texts = [one.text for one in translator.translate(sources)]
        found.append(round(sacrebleu.corpus_bleu(texts, [references]).score, 2))
    return found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("model", type=Path)
    parser.add_argument("office", type=Path)
    parser.add_argument("sets", nargs="+", help="a number of LibreOffice's strings, or templates")
    parser.add_argument("--out", type=Path, default=Path("runs/tuning"))
    options = parser.parse_args()
    logging.basicConfig(format="%(message)s")
    logging.getLogger("kerasnmt").setLevel(logging.INFO)
    captions = corpora.pairs("multi30k/val", "de", "en")
    for name in options.sets:
        pairs, held = divided(name, options.office)
        found = {"before": scores(options.model, held, captions)}
        for way in ("default", "specialize"):
            best = kerasnmt.train(
                kerasnmt.Corpus(pairs, "de", "en"),
                init=options.model,
                specialize=way == "specialize",
                out=options.out / f"{name}-{way}",
                resume=True,
            )
            found[way] = scores(best, held, captions)
            print(json.dumps({"set": name, "held-out and captions": found}), flush=True)


if __name__ == "__main__":
    main()
