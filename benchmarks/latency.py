"""Time a model's int8 files against a small int8 Transformer in CTranslate2.

python benchmarks/latency.py RUN [--task news] [--against OLDER.tflite]

The peer has random weights, and is made to read and write as many tokens as the file did. It is
timed from ids to ids, and the file from text to text; each has one thread, and they take turns.
"""

import argparse
import gzip
import importlib.metadata
import os
import re
import subprocess
import sys
import tempfile
import time
from pathlib import Path
from typing import NamedTuple

import ctranslate2
import numpy as np
from ai_edge_litert.interpreter import Interpreter

import kerasnmt


class Shape(NamedTuple):
    layers: tuple[int, int]
    heads: int
    width: int
    hidden: int
    pieces: int


# Transformer-Tiny (Wu and others, 2021), and Bergamot's tiny student. CTranslate2 has no simple
# recurrent unit, so the student's two decoder layers attend to themselves instead.
TINY, BERGAMOT = Shape((4, 4), 4, 128, 256, 6000), Shape((6, 2), 8, 256, 1536, 32000)
# The sentences, every how many of them are used, and the peer's shape.
TASKS = {
    "multi30k": ("multi30k/test_2016_flickr", 1, TINY),
    "news": ("wmt/newstest2014", 10, BERGAMOT),
}


def make_peer(folder, shape, threads=1):
    layers, heads, width, hidden, pieces = shape
    spec = ctranslate2.specs.TransformerSpec.from_config(layers, heads)
    rng = np.random.default_rng(0)

    def linear(layer, outputs, inputs=width):
        layer.weight = rng.normal(0, 0.05, (outputs, inputs)).astype("float32")
        layer.bias = np.zeros(outputs, "float32")

    def norm(*layers):
        for layer in layers:
            layer.gamma, layer.beta = np.ones(width, "float32"), np.zeros(width, "float32")

    table = rng.normal(0, 0.05, (pieces, width)).astype("float32")
    spec.encoder.embeddings[0].weight = spec.decoder.embeddings.weight = table
    spec.decoder.projection.weight = table
    norm(spec.encoder.layer_norm, spec.decoder.layer_norm)
    for layer in [*spec.encoder.layer, *spec.decoder.layer]:
        norm(layer.self_attention.layer_norm, layer.ffn.layer_norm)
        for part, outputs in zip(layer.self_attention.linear, (3 * width, width), strict=True):
            linear(part, outputs)
        linear(layer.ffn.linear_0, hidden)
        linear(layer.ffn.linear_1, width, hidden)
    for layer in spec.decoder.layer:
        norm(layer.attention.layer_norm)
        for part, outputs in zip(layer.attention.linear, (width, 2 * width, width), strict=True):
            linear(part, outputs)
    tokens = ["<unk>", "<s>", "</s>", *map(str, range(3, pieces))]
    spec.register_source_vocabulary(tokens)
    spec.register_target_vocabulary(tokens)
    spec.validate()
    spec.optimize("int8")
    spec.save(folder)
    return ctranslate2.Translator(
        folder, compute_type="int8", inter_threads=threads, intra_threads=1
    )


def run_peer(peer, lengths, beam):
    """Every sentence of a call writes the same number of tokens; the end token is one of them."""
    sources = [[str(3 + n) for n in range(source)] for source, _ in lengths]
    steps = lengths[0][1] + 1
    return peer.translate_batch(
        sources, beam_size=beam, min_decoding_length=steps, max_decoding_length=steps,
        asynchronous=len(lengths) > 1, max_batch_size=32,
    )  # fmt: skip


def race(file, peer, beam, sentences):
    """For each sentence: source pieces, target pieces, our seconds and the peer's."""
    translate, rows = bare(file), []
    for sentence in sentences[:20] + sentences:
        start = time.perf_counter()
        lengths = translate(sentence)
        middle = time.perf_counter()
        run_peer(peer, [lengths], beam)
        rows.append((*lengths, middle - start, time.perf_counter() - middle))
    return np.array(rows[20:])


def take_turns(*calls):
    """Each call is a function and its inputs. Returns the total seconds of each."""
    totals = np.zeros(len(calls))
    for number, inputs in enumerate(zip(*(given for _, given in calls), strict=True)):
        for at, ((function, _), text) in enumerate(zip(calls, inputs, strict=True)):
            start = time.perf_counter()
            function(text)
            totals[at] += (time.perf_counter() - start) * (number >= 20)
    return totals


def bare(file):
    run = Interpreter(str(file), num_threads=1).get_signature_runner("translate")

    def translate(sentence):
        text = np.frombuffer(sentence.encode()[:512].ljust(512, b"\0"), "uint8").astype("int32")
        outputs = run(text=text)
        outputs["translation"].astype("uint8").tobytes().rstrip(b"\0").decode()
        return outputs["lengths"].tolist()

    return translate


def marked(sentence):
    """With a number and a tag."""
    first, second, *rest = [*sentence.split(), "x"][: max(2, len(sentence.split()))]
    return " ".join([first, f"<b>{second}</b>", *rest[:-1], "12", *rest[-1:]])


def compare(file, older, sentences):
    translator = kerasnmt.load(file)

    def whole(sentence):
        return translator.translate([sentence])

    calls = [(bare(file), sentences), (whole, sentences), (whole, [*map(marked, sentences)])]
    alone, plain, with_marks, *before = take_turns(
        *calls, *([(bare(older), sentences)] if older else [])
    )
    print(f"load(...).translate takes {plain / alone:.2f} times as long as the bare file")
    print(f"with a number and a tag, it takes {with_marks / plain:.2f} times as long as without")
    for seconds in before:
        print(f"the file is {seconds / alone:.2f} times as fast as {older}")


def bulk(models, peer, beam, sentences, rows):
    """Target tokens a second on all cores. The peer's batches are grouped by output length."""
    tokens = 3 * (rows[:, 1] + 1).sum()
    lengths = 3 * rows[:, :2].astype(int).tolist()
    groups = [[pair for pair in lengths if pair[1] == size] for size in {t for _, t in lengths}]
    start = time.perf_counter()
    for pending in [result for group in groups for result in run_peer(peer, group, beam)]:
        pending.result()
    theirs = tokens / (time.perf_counter() - start)
    print(f"beam {beam}, in bulk: the peer has {theirs:,.0f} tokens/s")
    for model in models:
        translator = kerasnmt.load(model, beam=beam)
        translator.translate(sentences[:100])
        start = time.perf_counter()
        translator.translate(3 * sentences)
        ours = tokens / (time.perf_counter() - start)
        print(f"  {model.name}: {ours:,.0f} tokens/s, {ours / theirs:.2f} times")


def exported(run, name, *options):
    if not (run / name).exists():
        start = time.perf_counter()
        export = ["export", run, "--out", run / name, *options]
        subprocess.run([sys.executable, "-m", "kerasnmt", *export], check=True)
        print(f"the export took {time.perf_counter() - start:.0f} s")
    return run / name


# Linux's VmHWM is the process's own peak, where getrusage may give its parent's.
COLD_START = """
import re, sys, time
import numpy as np
from ai_edge_litert.interpreter import Interpreter
def peak():
    return int(re.search(r"VmHWM:\\s*(\\d+)", open("/proc/self/status").read())[1]) / 1024
text = np.frombuffer(sys.argv[2].encode()[:512].ljust(512, b"\\0"), "uint8").astype("int32")
before, start = peak(), time.perf_counter()
run = Interpreter(sys.argv[1], num_threads=1).get_signature_runner("translate")
opened = time.perf_counter()
run(text=text)
print(1000 * (opened - start), 1000 * (time.perf_counter() - opened), peak() - before, peak())
"""


def cold_start(file, sentence):
    """What an app pays at every start: medians of five fresh processes."""
    command = [sys.executable, "-c", COLD_START, file, sentence]
    runs = [subprocess.run(command, check=True, capture_output=True).stdout for _ in range(5)]
    opening, first, added, peak = np.median([[*map(float, run.split())] for run in runs], axis=0)
    print(f"{file}: opens in {opening:.1f} ms, and its first sentence takes {first:.1f} ms")
    print(f"  peak memory: {peak:.0f} MB, of which {added:.0f} MB came with the file")


def first_sentence(file, sentence):
    command = [sys.executable, "-m", "kerasnmt", "translate", file, sentence]
    times = []
    for _ in range(5):
        start = time.perf_counter()
        subprocess.run(command, check=True, capture_output=True)
        times.append(time.perf_counter() - start)
    print(f"first sentence from the command line: {np.median(times):.2f} s")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("run", type=Path, help="a run folder; its exports are kept there")
    parser.add_argument("--task", choices=TASKS, default="multi30k")
    parser.add_argument("--against", type=Path, help="another file of beam 4 to time beside it")
    parser.add_argument("--only-tflite", action="store_true", help="leave other kinds out of bulk")
    arguments = parser.parse_args()
    packages = ("ai-edge-litert", "ctranslate2", "tensorflow", "keras")
    print(", ".join(f"{name} {importlib.metadata.version(name)}" for name in packages))
    print(re.search("model name.*", Path("/proc/cpuinfo").read_text())[0])

    name, stride, shape = TASKS[arguments.task]
    with tempfile.TemporaryDirectory() as folder:
        peer, many = (make_peer(folder, shape, n) for n in (1, len(os.sched_getaffinity(0))))
        for beam in (4, 1):
            file = exported(arguments.run, f"beam{beam}.tflite", f"--beam={beam}")
            info = kerasnmt.load(file).info
            test = Path(os.environ["KERASNMT_DATA"], f"{name}.{info.source}.gz")
            sentences = gzip.decompress(test.read_bytes()).decode().splitlines()[::stride]
            rows = race(file, peer, beam, sentences)
            print(f"beam {beam}: {rows[:, 3].sum() / rows[:, 2].sum():.2f} times the peer's speed")
            for label, column in (("kerasnmt", 2), ("peer", 3)):
                median, high = 1000 * np.percentile(rows[:, column], [50, 95])
                print(f"  {label}: median {median:.2f} ms, 95th percentile {high:.2f} ms")
            if beam == 4:
                compare(file, arguments.against, sentences)
            models = [file]
            if not arguments.only_tflite:
                options = f"--beam={beam}", "--format=saved_model"
                models += [exported(arguments.run, f"beam{beam}", *options)]
                models += [arguments.run / "model.keras"]
            bulk(models, many, beam, sentences, rows)
    size = file.stat().st_size
    print(f"{size:,} bytes, {size / info.parameters:.2f} for each parameter, tokenizer included")
    for file in filter(None, (arguments.run / "beam4.tflite", arguments.against)):
        cold_start(file, sentences[0])
    first_sentence(arguments.run / "beam4.tflite", sentences[0])


if __name__ == "__main__":
    main()
