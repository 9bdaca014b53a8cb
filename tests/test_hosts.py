"""Java and Chromium translate as Python does, from fresh exports. `make hosts` runs these."""

import os
import subprocess
from pathlib import Path

import pytest

import kerasnmt
from tests.vectors import random_cases

pytestmark = pytest.mark.hosts

ROOT = Path(__file__).parents[1]
COMMANDS = {
    "Java": [ROOT / "android_demo/jvm/translate-lines.sh"],
    "Chromium": ["node", ROOT / "export/web/translate-lines.mjs"],
}
VECTOR_TESTS = {
    "Java": [ROOT / "android_demo/jvm/test-library.sh", "unused.tflite", "HostVectorsTest"],
    "JavaScript": ["node", ROOT / "export/web/tests/vectors.test.mjs"],
}
PAIRS = (ROOT / "tests/fixtures/v1/pairs.tsv").read_text("utf-8").splitlines()
KNOWN = [pair.split("\t")[0] for pair in PAIRS[::3]]
UNTIDY = [
    "",
    "  Ein Hund läuft im Park.  Eine Katze schläft am Strand. ",
    "EIN MANN SITZT IM GARTEN.",
    "Eine Frau la\u0308uft oft im Park.",
    "Ein {name} spielt %d im <b>Garten</b>: https://example.com/Hund",
    "Ein Hund läuft 12,5 km im Park 🦜 我爱你。",
    "Zbigniew Wyrzykowski sitzt heute am Strand.",
    "Eine Katze schläft oft im Garten, " * 9,
]


# Runtimes round int8 products differently, which tips the ties of sentences unlike the corpus's.
@pytest.mark.parametrize(
    ("name", "lines"), [("int8", KNOWN), ("float32", KNOWN + UNTIDY)], ids=["int8", "float32"]
)
@pytest.mark.parametrize("host", COMMANDS)
def test_a_host_writes_pythons_text(host, name, lines):
    file = ROOT / f"build/tiny/{name}.tflite"
    expected = [translation.text for translation in kerasnmt.load(file).translate(lines)]
    assert len(set(expected)) > len(lines) // 2
    text = "".join(f"{line}\n" for line in lines)
    written = subprocess.check_output([*COMMANDS[host], file], input=text, encoding="utf-8")
    assert written.split("\n")[:-1] == expected


@pytest.fixture(scope="module")
def cases(tmp_path_factory):
    path = tmp_path_factory.mktemp("hosts") / "cases.json"
    random_cases.write(path, 600)
    return path


@pytest.mark.parametrize("host", VECTOR_TESTS)
def test_a_host_treats_random_lines_as_python_does(host, cases):
    subprocess.run(VECTOR_TESTS[host], env=os.environ | {"RANDOM_CASES": str(cases)}, check=True)
