"""The vectors that also hold the Java library and the web page to this behaviour."""

import json
import re
from pathlib import Path

import pytest

from kerasnmt.info import Info
from kerasnmt.text import spans
from kerasnmt.translating.translator import Translator
from tests.fake_engines import Export, Scripted
from tests.vectors import make

VECTORS = json.loads((Path(__file__).parent / "vectors/host.json").read_text(encoding="utf-8"))


@pytest.mark.parametrize(("path", "content"), make.files().items(), ids=["JavaScript", "Java"])
def test_the_other_hosts_have_todays_rules(path, content):
    assert path.read_text(encoding="ascii") == content, "run python -m tests.vectors.make"


@pytest.mark.parametrize("case", VECTORS["sentences"], ids=range(len(VECTORS["sentences"])))
def test_a_line_is_split_into_its_sentences(case):
    engine = Export(source=case["source"], placeholders="", lower_capitals=False)
    Translator(engine).translate([case.get("between", " ").join(case["sentences"])])
    assert engine.calls == [case["sentences"]]


def test_the_vectors_hold_the_pattern_that_exports_store():
    assert VECTORS["info"]["span_pattern"] == spans.PATTERN
    assert VECTORS["info"]["placeholders"] == spans.PLACEHOLDERS


@pytest.mark.parametrize("case", VECTORS["spans"], ids=range(len(VECTORS["spans"])))
def test_the_pattern_finds_the_spans(case):
    assert re.findall(spans.PATTERN, case["text"]) == case["spans"]


@pytest.mark.parametrize("case", VECTORS["cases"], ids=lambda case: case["name"])
def test_the_host_behaves_as_the_vectors_say(case):
    engine = Scripted(Info(**VECTORS["info"] | case["info"]), case["calls"])
    [translation] = Translator(engine).translate(
        [case["input"]], min_confidence=case.get("min_confidence")
    )

    assert sorted(engine.asked) == sorted(case["calls"])
    for key, expected in ({"missing_words": [], "added": []} | case["expected"]).items():
        holder = translation.alignment if key.endswith("_ranges") else translation
        assert json.loads(json.dumps(getattr(holder, key))) == expected, key
