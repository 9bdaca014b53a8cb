"""The last step of check.sh: compares what the C++ loader printed with what Python finds."""

import math
import sys
from pathlib import Path

from kerasnmt.engines.saved_model import SavedModelEngine


def lines(path: Path) -> list[str]:
    return path.read_bytes().decode(errors="surrogateescape").split("\n")[:-1]


def main(model: Path, sources: Path, results: Path) -> int:
    hypotheses = SavedModelEngine(model).translate(lines(sources))
    equal = 0
    for number, (expected, line) in enumerate(zip(hypotheses, lines(results), strict=True), 1):
        status, score, text = line.split("\t", 2)
        same_score = math.isclose(float(score), expected.score, abs_tol=1e-4)
        if same_score and (int(status), text) == (expected.status, expected.text):
            equal += 1
        else:
            print(f"Line {number}: C++ gave {line!r}, and Python {expected}.")
    print(f"C++ and Python agree on {equal} of {len(hypotheses)} lines.")
    return int(equal < len(hypotheses))


if __name__ == "__main__":
    sys.exit(main(*map(Path, sys.argv[1:])))
