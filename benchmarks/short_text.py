"""How often an English-to-French model keeps both words of "red car", with no second try.

    python benchmarks/short_text.py runs/tatoeba/model.tflite

The words are fr/tatoeba's commonest adjectives of colour, size and age, and concrete nouns.
"""

import re
import sys
from pathlib import Path

from kerasnmt.loading import open_engine

ADJECTIVES = """long:longu?e? new:nouve(?:au|l|lle)|neuf|neuve little:petite?|peu
old:vie(?:ux|il|ille)|ancien(?:ne)?|âgée? big:grande?|gros(?:se)? young:jeune small:petite?
red:rouge|roux large:grande?|gros(?:se)?|large|vaste short:courte?|petite?|bref|brève"""
NOUNS = """money:argent|monnaie car:voiture|auto house:maison book:livre room:chambre|pièce|salle
man:homme dog:chien door:porte water:eau bed:lit train:train food:nourriture|aliment letter:lettre
coffee:café bus:bus|autobus girl:fille child:enfant phone:téléphone hand:main boy:garçon"""


def main() -> None:
    adjectives, nouns = (
        dict(x.split(":", 1) for x in text.split()) for text in (ADJECTIVES, NOUNS)
    )
    sources = [f"{adjective} {noun}" for adjective in adjectives for noun in nouns]
    right = 0
    for source, found in zip(
        sources, open_engine(Path(sys.argv[1])).translate(sources), strict=True
    ):
        french = [(adjectives | nouns)[word] for word in source.split()]
        if all(re.search(rf"\b(?:{word})s?\b", found.text.lower()) for word in french):
            right += 1
        else:
            print(f"{source}\t{found.text}")
    print(f"{right} of {len(sources)} keep both words")


if __name__ == "__main__":
    main()
