"""Exports are broken on purpose, and the check must say where."""

import functools
from dataclasses import replace
from pathlib import Path

import flatbuffers
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema

from kerasnmt.engines.tflite import TFLiteEngine
from kerasnmt.export import publish
from kerasnmt.export.probes import probes
from kerasnmt.export.verification import VerificationError, verify
from kerasnmt.saving import load_model
from tests.exports import sharing_references, short_probes


@pytest.fixture
def model(default_model):
    with sharing_references():
        yield default_model


@pytest.fixture
def file(default_files):
    """As it ships: int8, by `compact`."""
    return default_files.int8


def refusal(action, *arguments):
    """The faults that the check lists."""
    with pytest.raises(VerificationError) as raised:
        action(*arguments)
    return [line for line in str(raised.value).splitlines() if line.startswith("- ")]


@functools.cache
def translated(file, texts):
    return opened(file).translate(texts)


@functools.cache
def ranked(file, texts, n):
    return opened(file).n_best(texts, n)


opened = functools.cache(TFLiteEngine)


def altered(file, change=lambda sentence, found, size: found):
    """The file's engine, with `change(sentence, candidate, size of the call)` applied."""
    engine = TFLiteEngine(file)
    engine.n_best = lambda texts, n: ranked(file, tuple(texts), n)
    engine.translate = lambda texts: [
        change(text, found, len(texts))
        for text, found in zip(texts, translated(file, tuple(texts)), strict=True)
    ]
    return engine


def rewritten(file, folder, change):
    """The engine of a copy, in which `change(tensor, its buffer)` has seen each tensor."""
    stored = schema.ModelT.InitFromPackedBuf(file.read_bytes(), 0)
    for tensor in (tensor for graph in stored.subgraphs for tensor in graph.tensors):
        change(tensor, stored.buffers[tensor.buffer])
    builder = flatbuffers.Builder()
    builder.Finish(stored.Pack(builder), file_identifier=b"TFL3")
    (folder / "model.tflite").write_bytes(builder.Output())
    return TFLiteEngine(folder / "model.tflite")


def test_a_broken_detokenizer_is_refused(model, file, tmp_path, monkeypatch):
    def write(model, path, *_):
        path.write_bytes(file.read_bytes())
        return altered(file, lambda _, found, __: replace(found, text=found.text.replace("e", "x")))

    monkeypatch.setattr(publish, "_write", write)
    assert "spelling" in refusal(model.export, tmp_path / "model.tflite")[0]
    assert not list(tmp_path.iterdir())


def test_a_broken_long_branch_is_refused(model, default_files):
    def misread_if_long(sentence, found, size):
        is_long = len(model.vocabulary.encode_source(sentence)) > 64
        return translated(default_files.float32, (sentence[-40:],))[0] if is_long else found

    faults = refusal(verify, model, altered(default_files.float32, misread_if_long))
    assert any("its text for sentences of 65 to 128 pieces" in fault for fault in faults)
    assert not any("to 32 pieces" in fault for fault in faults)


def test_a_broken_quantizer_is_refused(model, file, tmp_path):
    def shrink(tensor, buffer):
        if tensor.type == schema.TensorType.INT8 and tensor.quantization:
            tensor.quantization.scale = tensor.quantization.scale * 0.8

    with short_probes():
        faults = refusal(verify, model, rewritten(file, tmp_path, shrink))
    assert any("score" in fault for fault in faults)


@pytest.mark.parametrize("part", ["pointer", "shortlist"])
def test_a_part_that_has_lost_its_table_is_refused(model, file, tmp_path, part):
    (kernel,) = (weight for weight in model.weights if weight.name == "K_u")
    translations = model.vocabulary.lexicon.translations.astype("int16").tobytes()
    lost = []

    def erase(tensor, buffer):
        if buffer.data is not None and (
            sorted(tensor.shape if tensor.shape is not None else ()) == sorted(kernel.shape)
            if part == "pointer"
            else translations in buffer.data.tobytes()
        ):
            buffer.data = np.zeros_like(buffer.data)
            lost.append(tensor)

    engine = rewritten(file, tmp_path, erase)
    assert lost
    with short_probes():
        assert refusal(verify, model, engine)  # which output shows it depends on the processor


def test_each_way_of_calling_is_judged_by_itself(model, file):
    def change(sentence, found, size):
        return found if size == 1 else replace(found, text=found.text + " ", alignment=None)

    faults = refusal(verify, model, altered(file, change))
    assert faults and all("its text" in fault and "in bulk" in fault for fault in faults)


def test_a_branch_on_placeholders_is_judged_by_itself(model, file):
    def change(sentence, found, size):
        return replace(found, score=found.score - any(c in sentence for c in marks))

    marks = model.vocabulary.placeholders
    faults = refusal(verify, model, altered(file, change))
    assert faults and all("its score for sentences with placeholders" in f for f in faults)


def test_a_confidence_that_is_not_the_models_is_refused(model, file):
    engine = altered(file, lambda _, found, size: replace(found, confidence=1.0))
    faults = refusal(verify, model, engine)
    assert faults and all("its confidence" in fault for fault in faults)


@pytest.mark.parametrize("max_bytes", [16, 512, 4096])
def test_probes_reach_every_length_and_stay_within_the_input(max_bytes):
    model = load_model(Path(__file__).parents[1] / "fixtures/v1/run/model.keras")
    info = replace(model.info(), max_source_bytes=max_bytes)
    sentences = [text for group in probes(model.vocabulary, info, 0).values() for text in group]
    assert max_bytes - 3 <= max(len(text.encode()) for text in sentences) <= max_bytes
    counts = {len(model.vocabulary.encode_source(text)) for text in sentences}
    assert counts >= ({2, 8} if max_bytes == 16 else {2, 8, 16, 32, 33, 64, 128, 129})


@pytest.mark.parametrize(
    ("damage", "fault"),
    [
        (lambda found: [*found[:-1], found[0]], "its count of distinct texts"),
        (lambda found: [found[0], *found[:0:-1]], "its second candidate's text"),
    ],
    ids=["repeated", "out of order"],
)
def test_n_best_is_judged_by_itself(model, file, damage, fault):
    engine = altered(file)
    n_best = engine.n_best
    engine.n_best = lambda sentences, n: list(map(damage, n_best(sentences, n)))
    faults = refusal(verify, model, engine)
    assert all("in n_best" in one for one in faults) and any(fault in one for one in faults)
