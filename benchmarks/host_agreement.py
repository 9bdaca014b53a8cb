"""Do Python, the Android library and the web page translate alike from one .tflite file?

    KERASNMT_DATA=DIR python benchmarks/host_agreement.py de-en.float32.tflite de-en.int8.tflite

For each Multi30k model it prints every host's BLEU on the start of test2016, how many lines equal
Python's, and the time that the Android library adds to the runtime's. It exits with 1 if a target
is missed. Chromium needs `npm ci` in export/web first.
"""

import argparse
import gzip
import itertools
import json
import os
import subprocess
import sys
from pathlib import Path

import kerasnmt
from kerasnmt.evaluation.scores import bleu

ROOT = Path(__file__).resolve().parent.parent
JAVA = [ROOT / "android_demo/jvm/translate-lines.sh"]
CHROMIUM = ["node", ROOT / "export/web/translate-lines.mjs"]
MAX_BLEU_SPREAD = 0.3
MAX_OVERHEAD = 0.2


def test2016(language: str, count: int) -> list[str]:
    path = Path(os.environ["KERASNMT_DATA"], f"multi30k/test_2016_flickr.{language}.gz")
    with gzip.open(path, "rt", encoding="utf-8") as file:
        return [line.rstrip("\n") for line in itertools.islice(file, count)]


def pipe(command: list[str | Path], lines: list[str]) -> list[str]:
    text = "".join(f"{line}\n" for line in lines)
    done = subprocess.run(command, input=text, stdout=subprocess.PIPE, encoding="utf-8", check=True)
    return done.stdout.split("\n")[:-1]


def measure(model: Path, count: int) -> list[str]:
    """Print one model's figures, and return the targets that it misses."""
    translator = kerasnmt.load(model)
    info = translator.info
    sources, references = test2016(info.source, count), test2016(info.target, count)
    outputs = {
        "Python": [translation.text for translation in translator.translate(sources)],
        "Java": pipe([*JAVA, model], sources),
        "Chromium": pipe([*CHROMIUM, model], sources),
    }
    [timing] = map(json.loads, pipe([*JAVA, model, "--time"], sources))
    added_ms = timing["total_ms"] - timing["runtime_ms"]
    overhead = added_ms / timing["runtime_ms"]

    print(f"{model.name}, quantization {info.quantization}, {len(sources)} sentences")
    scores, missed = [], []
    for host, lines in outputs.items():
        same = sum(a == b for a, b in zip(lines, outputs["Python"], strict=True))
        scores.append(bleu(lines, references))
        print(f"  {host:<9} BLEU {scores[-1]:.2f}  {same} lines equal Python's")
        if info.quantization == "none" and same < len(sources):
            missed.append(f"{host} differs from Python in float32")
    print(
        f"  Java: the runtime takes {timing['runtime_ms']:.2f} ms a sentence, "
        f"and the library adds {added_ms:.2f} ms ({overhead:.1%})"
    )
    if max(scores) - min(scores) > MAX_BLEU_SPREAD:
        missed.append(f"the hosts' BLEU is more than {MAX_BLEU_SPREAD} apart")
    if overhead >= MAX_OVERHEAD:
        missed.append(f"the library adds {MAX_OVERHEAD:.0%} or more")
    return [f"{model.name}: {target}" for target in missed]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("models", nargs="+", type=Path)
    parser.add_argument("--sentences", type=int, default=200)
    arguments = parser.parse_args()
    if "KERASNMT_DATA" not in os.environ:
        parser.error("set KERASNMT_DATA to the folder that holds multi30k/")
    missed = [line for model in arguments.models for line in measure(model, arguments.sentences)]
    if missed:
        sys.exit("\n".join(missed))


if __name__ == "__main__":
    main()
