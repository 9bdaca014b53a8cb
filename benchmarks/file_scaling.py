"""Does ten times the input take at most 15 times as long, for every format of `translate --file`?

A model that changes the case of its input stands in for a real one, whose time would hide that of
the formats. Times are the processor's, and the best of two. A refusal counts as an answer.

    python benchmarks/file_scaling.py [--size 300] [CASE...]
"""

import argparse
import contextlib
import gc
import json
import sys
import tempfile
import time
from pathlib import Path

import kerasnmt
from kerasnmt.engines.protocol import Candidate
from kerasnmt.info import Status
from kerasnmt.translating.translator import Translator

SAMPLE = Path(__file__).parents[1] / "export/web/sample/en-fr.tflite"
MOST_GROWTH = 15


class Shouter:
    def __init__(self):
        self.info = kerasnmt.load(SAMPLE).info

    def translate(self, sentences):
        return [Candidate(text.upper(), 0.0, Status.COMPLETE, None) for text in sentences]


def times(template, before="", after=""):
    return lambda n: before + "".join(template.replace("§", str(at)) for at in range(n)) + after


def nested(opening, closing, before="", after=""):
    return lambda n: before + opening * n + "a dog" + closing * n + after


def message(build):
    return lambda n: json.dumps({"key": build(n)})


XLIFF = '<xliff version="1.2"><file><body>', "</body></file></xliff>"
ANDROID = "<resources>", "</resources>"
CUE = "00:00:01.000 --> 00:00:02.000\nA <i>dog</i> §.\n\n"
CASES = {
    "entries.po": times('msgid "A dog § has %s"\nmsgstr ""\n\n'),
    "comments.po": times("# a dog §\n", after='msgid "A dog"\nmsgstr ""\n'),
    "units.xlf": times('<trans-unit id="§"><source>A dog §</source></trans-unit>\n', *XLIFF),
    "strings.xml": times('<string name="s§">A <b>dog</b> §</string>\n', *ANDROID),
    "one-name.xml": times('<string name="s">A dog §</string>\n', *ANDROID),
    "array.xml": times("<item>A dog §</item>", "<resources><array>", "</array></resources>"),
    "deep.xml": nested("<b>", "</b>", "<resources><string>", "</string></resources>"),
    "messages.json": times('"k§": "A dog § has {n}",\n', "{", '"k": ""}'),
    "plurals.arb": times('"k§": "{n, plural, one{A dog} other{§ dogs}}",\n', "{", '"k": ""}'),
    "deep.json": nested('{"k": ["', '"]}'),
    "deep-plurals.json": message(nested("{n, plural, other {# ", "}}")),
    "unclosed-plurals.json": message(times("{n, plural, other {a dog ")),
    "unclosed-braces.json": message(times("{{ a <b dog ")),
    "cues.srt": times(f"§\n{CUE}"),
    "cues.vtt": times(CUE, "WEBVTT\n\n"),
    "unclosed.srt": times("<i>a dog ", "00:00:01,000 --> 00:00:02,000\n"),
    "paragraphs.txt": times("A dog §.\n\n"),
    "lines.txt": times(
        "A dog § and its friend went all the way to the market and\n", after="back."
    ),
    "paragraphs.md": times("A **dog** § has [a cat][r§].\n\n[r§]: x\n\n"),
    "table.md": times("| A dog § | `x` |\n", "| a | b |\n|-|-|\n"),
    "emphases.md": times("*a dog* <kbd>§</kbd> "),
    "deep.md": nested("> ", ""),
    "unclosed.md": times("[a *dog <a {{ "),
    "paragraphs.html": times('<p title="A cat §">A <b>dog</b> §.</p>\n'),
    "links.html": times('<a href="§">A dog §</a> | '),
    "deep.html": nested("<b>", "</b>"),
    "deep-blocks.html": nested("<div>A dog ", "</div>"),
    "unclosed.html": times("<a ", "A dog "),
    "unclosed-quotes.html": times("<a b='", "A dog "),
    "unclosed-comments.html": times("A dog <!-- "),
    "unclosed-templates.html": times("A dog {{ {% <% <? "),
    "mismatched.html": times("<b>A dog</i> "),
    "mismatched-code.html": times("<b></i>", "<code>"),
    "attributes.html": times('a§="b" ', "<p ", ">A dog"),
}


def seconds(translator, name, text, exists):
    """With `exists`, the output is there already, so that the two are merged."""
    with tempfile.TemporaryDirectory() as folder:
        source, out = Path(folder, name), Path(folder, "out-" + name)
        source.write_text(text, encoding="utf-8")
        if exists:
            out.write_text(text, encoding="utf-8")
        gc.collect()
        start = time.process_time()
        with contextlib.suppress(kerasnmt.InputError):
            kerasnmt.translate_file(translator, source, out, overwrite=True)
        return time.process_time() - start


def main():
    parser = argparse.ArgumentParser(description=__doc__.splitlines()[0])
    parser.add_argument("cases", nargs="*", help="by default, all")
    parser.add_argument("--size", type=int, default=300, help="the repeats of the smaller input")
    arguments = parser.parse_args()
    translator, worst = Translator(Shouter()), 0.0
    runs = [(name, False) for name in arguments.cases or CASES]
    runs += [(name, True) for name, _ in runs if name in ("entries.po", "units.xlf", "strings.xml")]
    for name, exists in runs:
        small, large = (
            min(seconds(translator, name, CASES[name](size), exists) for _ in range(2))
            for size in (arguments.size, 10 * arguments.size)
        )
        worst = max(worst, large / small)
        label = name + (", merged" if exists else "")
        print(f"{label:24} {small:7.3f} s {large:7.3f} s {large / small:5.1f} times", flush=True)
    print(f"at most {worst:.1f} times")
    sys.exit(worst > MOST_GROWTH)


if __name__ == "__main__":
    main()
