import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]
# The real command, around an engine that swaps two words, and runs out of room for "endlos".
PROGRAM = """
import dataclasses
from types import SimpleNamespace as Stored
import numpy
import kerasnmt.loading
from kerasnmt.cli import main
from kerasnmt.info import Status
from tests import fake_engines

def open_engine(path, beam):
    if isinstance(path, list):
        return fake_engines.Scorer(lambda text: " ".join(one.stem for one in path))

    class Engine(fake_engines.Export if path.suffix == ".tflite" else fake_engines.Scorer):
        def hypothesis(self, source, target):
            status = Status.OUTPUT_LIMIT if "endlos" in source else Status.COMPLETE
            confidence = 0.25 if "vielleicht" in source else 0.75
            found = super().hypothesis(source, target)
            missing = numpy.array([word == "nicht" for word in source.split()])
            return dataclasses.replace(found, status=status, confidence=confidence, missing=missing)

        def continue_from(self, sentences, prefixes):
            return list(map(self.hypothesis, sentences, [f"{one} dog" for one in prefixes]))

    def rewrite(text):
        return text.replace("Hund", "dog").replace("ohne \\ue000", "without")

    return Engine(rewrite, doubtful_sentence=0.5)

kerasnmt.loading.open_engine = open_engine
kerasnmt.loading.load_model = lambda path: Stored(suffix=path.suffix, exported_as=Stored(beam=4))
main()
"""
COMMAND = [sys.executable, "-c", PROGRAM]


def run(*arguments, stdin=b""):
    done = subprocess.run([*COMMAND, *arguments], input=stdin, capture_output=True, cwd=ROOT)
    return done.returncode, done.stdout.decode().replace(os.linesep, "\n"), done.stderr.decode()


def test_each_argument_gives_a_line_even_under_an_ascii_locale(monkeypatch):
    monkeypatch.setenv("LC_ALL", "C")
    monkeypatch.setenv("PYTHONUTF8", "0")
    assert run("translate", "m.tflite", "Ein Hund", "", "中") == (0, "Ein dog\n\n中\n", "")


def test_standard_input_gives_a_line_for_a_line():
    stdin = "\ufeffHund\r\n\nHund\fHund\rHund\nHund".encode()
    assert run("translate", "m.tflite", stdin=stdin) == (0, "Dog\n\nDog dog dog\nDog\n", "")


def test_a_line_is_answered_while_the_input_stays_open():
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE}
    with subprocess.Popen([*COMMAND, "translate", "m.tflite"], cwd=ROOT, **pipes) as process:
        for number in range(3):
            process.stdin.write(b"Hund %d\n" % number)
            process.stdin.flush()
            assert process.stdout.readline().rstrip() == b"Dog %d" % number


def test_missing_words_are_listed_and_warned_of():
    status, out, errors = run("translate", "m.tflite", "--json", "Ein Hund", "Der Hund nicht")
    assert (status, errors) == (0, "warning: line 2: not translated: nicht\n")
    assert [json.loads(row)["missing"] for row in out.splitlines()] == [[], ["nicht"]]


def test_limits_and_restored_spans_are_reported_with_their_lines():
    status, out, errors = run("translate", "m.tflite", stdin=b"Hund\nendlos\nHund ohne {x}\n")
    assert (status, out) == (0, "Dog\nendlos\nDog without {x}\n")
    first, second = errors.splitlines()
    assert first.startswith("warning: line 2: the translation reached its length limit")
    assert second == "warning: line 3: put back what the model dropped: {x}"


def test_a_bad_byte_stops_the_command_after_the_lines_before_it():
    status, out, errors = run("translate", "m.tflite", stdin=b"Hund\nsch\xf6n\n")
    assert (status, out) == (2, "Dog\n")
    assert errors.startswith("error: stdin, line 2: is not UTF-8")


@pytest.mark.skipif(sys.platform == "win32", reason="needs a pseudo-terminal")
def test_control_characters_do_not_reach_a_terminal():
    screen, terminal = os.openpty()
    subprocess.run([*COMMAND, "translate", "m.tflite", "a\x1b[Hb"], stdout=terminal, cwd=ROOT)
    shown = os.read(screen, 100)
    os.close(screen)
    os.close(terminal)
    assert shown.rstrip() == rb"a\x1b[Hb"


def test_n_best_prints_the_line_number_the_score_and_the_text():
    _, out, _ = run("translate", "m.keras", "--n-best", "2", "Hund", "Ein Hund")
    assert out == "1\t-0.0300\tDog\n1\t-0.0500\tDog a\n2\t-0.0700\tEin dog\n2\t-0.0900\tEin dog a\n"


def test_a_glossary_may_have_its_own_encoding(tmp_path):
    glossary = tmp_path / "terms.tsv"
    glossary.write_text("de\ten\nBär\tteddy\n", encoding="cp1252")
    arguments = ("translate", "m.tflite", "Bär und Hund", "--glossary", glossary)
    assert run(*arguments, "--encoding", "cp1252")[:2] == (0, "Teddy und dog\n")
    status, _, errors = run(*arguments)
    assert status == 2
    assert "terms.tsv, line 2" in errors
    assert "--encoding" in errors


def test_score_prints_every_pair_with_its_score(tmp_path):
    pairs = tmp_path / "pairs.tsv"
    pairs.write_text("en\tde\nA dog\tEin Hund\nA dog\tEin Hund\ndog\tHund\n", encoding="utf-8")
    expected = "-0.0500\tEin Hund\tA dog\n" * 2 + "-0.0300\tHund\tdog\n"
    assert run("score", "m.keras", pairs)[:2] == (0, expected)


def test_json_gives_text_confidence_and_status():
    _, out, errors = run("translate", "m.tflite", "--json", "Ein Hund\x9b", "vielleicht endlos")
    assert [json.loads(line) for line in out.splitlines()][1] == {
        "text": "vielleicht endlos",
        "confidence": 0.25,
        "status": 2,
        "missing": [],
    }
    assert "\x9b" not in out
    assert "line 2: the translation is doubtful (confidence 0.25)" in errors


def test_further_models_are_opened_with_the_first():
    arguments = ("a.keras", "--with", "b.keras", "--with", "c.keras", "Hund")
    assert run("translate", *arguments)[1].lower() == "a b c\n"


def test_a_prefix_begins_every_translation():
    _, out, _ = run("translate", "m.keras", "--prefix", "The", "Ein Hund", "Der Hund")
    assert [line.split()[0] for line in out.splitlines()] == ["The", "The"]


def test_text_below_the_least_confidence_is_left():
    _, out, errors = run("translate", "m.tflite", "--min-confidence=.5", "Hund", "vielleicht Hund")
    assert out == "Dog\nvielleicht Hund\n"
    assert errors == "warning: line 2: left a sentence untranslated (confidence 0.25).\n"


def test_a_folder_ends_with_counts_and_a_bad_file_with_status_2(tmp_path):
    (folder := tmp_path / "de").mkdir()
    (folder / "a.txt").write_text("Hund\n\nvielleicht\n\nKatze\n\nMaus\n")
    (folder / "b.json").write_text("{")
    (first := tmp_path / "1.tsv").write_text("de\ten\nKatze\tcat\n")
    (second := tmp_path / "2.tsv").write_text("de\ten\nMaus\tmouse\n")
    files = ("--file", folder, "--out", tmp_path / "en", "--memory", first, second)
    status, out, errors = run("translate", "m.tflite", *files, "--min-confidence", "0.5")
    assert (status, out) == (2, "0 kept, 2 reused, 1 translated, 1 left\n")
    assert "b.json, line 1: is not valid JSON" in errors
    assert "a.txt, line 3: left, since its confidence is 0.25." in errors
    assert (tmp_path / "en" / "a.txt").read_text().split() == ["Dog", "vielleicht", "cat", "mouse"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["README.md"], "give --file README.md --out OUT"),
        (["--file", "README.md"], "--file needs --out"),
        (["--out", "a.md", "Hund"], "--out has no use without --file"),
        (["--file", "README.md", "--out", "README.md"], "give --overwrite"),
    ],
)
def test_a_file_is_named_by_its_options(arguments, message):
    status, out, errors = run("translate", "m.tflite", *arguments)
    assert (status, out) == (2, "")
    assert message in errors
