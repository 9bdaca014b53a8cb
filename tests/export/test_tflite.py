import subprocess
import sys
from pathlib import Path

import keras
import numpy as np
import pytest
from ai_edge_litert import schema_py_generated as schema
from ai_edge_litert.interpreter import Interpreter

import kerasnmt
from kerasnmt import InputError, ModelConfig, Seq2Seq
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.export import tflite
from kerasnmt.export.probes import probes
from kerasnmt.export.verification import VerificationError
from kerasnmt.loading import open_engine
from kerasnmt.saving import load_model
from tests.exports import int8_and_float32, short_probes

ROOT = Path(__file__).parents[2]
STORED = ROOT / "tests/fixtures/v1"
SENTENCES = [
    "Ein Hund läuft im Park.",
    "Eine Frau sitzt oft am Strand.",
    "Ein \ue001 Hund läuft \ue000 im \ue002 Park.",
    "我",
    "Hund " * 50 + ".",
]


@pytest.fixture(scope="module")
def model():
    return load_model(STORED / "run/model.keras")


@pytest.fixture(scope="module")
def files(model, tmp_path_factory):
    """Of the first release's network, which has no pointer and no shortlist."""
    return int8_and_float32(model, tmp_path_factory.mktemp("out"), glossary={"Hund": "猎犬"})


@pytest.fixture(scope="module")
def file(files):
    return files.float32


def call(file, data):
    text = np.array([*data, *[0] * (512 - len(data))], np.int32)
    return Interpreter(str(file)).get_signature_runner("translate")(text=text)


@pytest.mark.parametrize("network", ["files", "default_files"])
@pytest.mark.parametrize("kind", ["int8", "float32"])
def test_it_holds_only_built_in_ops_and_static_shapes(request, network, kind):
    file = getattr(request.getfixturevalue(network), kind)
    stored = schema.ModelT.InitFromPackedBuf(file.read_bytes(), 0)
    codes = {code.builtinCode for code in stored.operatorCodes}
    assert schema.BuiltinOperator.WHILE in codes
    assert schema.BuiltinOperator.CUSTOM not in codes  # Flex ops are custom ops
    shapes = [tensor.shapeSignature for graph in stored.subgraphs for tensor in graph.tensors]
    assert not any(-1 in shape for shape in shapes if shape is not None)


def test_its_outputs_are_those_of_the_contract(file):
    outputs = call(file, b"  Ein  Hund ")
    assert {name: (value.dtype.name, value.shape) for name, value in outputs.items()} == {
        "translation": ("int32", (1024,)),
        "score": ("float32", (1,)),
        "status": ("int32", (1,)),
        "attention": ("float32", (128, 128)),
        "source_ends": ("int32", (128,)),
        "target_ends": ("int32", (128,)),
        "lengths": ("int32", (2,)),
    }
    sources, targets = outputs["lengths"]
    assert outputs["source_ends"][sources - 1 : sources + 1].tolist() == [11, 0]
    np.testing.assert_allclose(outputs["attention"][:targets, :sources].sum(1), 1, atol=1e-5)
    assert outputs["attention"].sum() == pytest.approx(targets, abs=1e-3)


def test_it_equals_the_keras_model_on_short_and_long_sentences(model, file):
    expected = [found for found, _ in KerasEngine(model).search(SENTENCES)]
    for ours, theirs in zip(expected, open_engine(file).translate(SENTENCES), strict=True):
        assert (theirs.text, theirs.status) == (ours.text, ours.status)
        assert theirs.score == pytest.approx(ours.score, abs=1e-4)
        np.testing.assert_allclose(theirs.alignment.weights, ours.alignment.weights, atol=1e-3)
        assert theirs.alignment.source_ends.tolist() == ours.alignment.source_ends.tolist()
        assert theirs.alignment.target_ends.tolist() == ours.alignment.target_ends.tolist()


@pytest.mark.parametrize(("data", "status"), [(b"", 0), (b" \t", 0), (b"a\xff", 3), ([300], 3)])
def test_empty_and_invalid_input_give_nothing_but_a_status(file, data, status):
    outputs = call(file, data)
    assert outputs.pop("status") == [status]
    assert not any(value.any() for value in outputs.values())


def test_a_source_of_too_many_pieces_has_its_start_translated(file):
    outputs = call(file, "我".encode() * 100)
    assert (outputs["status"], outputs["lengths"][0]) == ([1], 128)
    assert outputs["translation"].any()


def test_many_sentences_keep_their_order_across_threads(file):
    engine = open_engine(file)
    alone = [engine.translate([sentence])[0].text for sentence in SENTENCES]
    assert [found.text for found in engine.translate(SENTENCES * 20)] == alone * 20


def test_the_bare_script_translates(file):
    command = [sys.executable, ROOT / "export/python/translate.py", file]
    output = subprocess.check_output(command, input="Ein Hund läuft im Park.\n\n".encode())
    assert output == b"A dog runs in the park.\n\n"


def test_it_enforces_the_glossary_that_it_was_given(files):
    assert "猎犬" in kerasnmt.load(files.int8).translate(["Ein Hund läuft im Park."])[0].text


def test_a_fresh_int8_file_writes_the_training_targets(files):
    pairs = [line.split("\t") for line in (STORED / "pairs.tsv").read_text("utf-8").splitlines()]
    sources, targets = map(list, zip(*pairs, strict=True))
    engine = open_engine(files.int8)
    assert engine.info.quantization == "int8"
    assert [found.text for found in engine.translate(sources)] == targets
    assert [engine.translate([source])[0].text for source in sources] == targets


def test_an_untrained_model_with_wild_weights_is_not_refused(model, tmp_path):
    keras.utils.set_random_seed(0)
    wild = Seq2Seq(model.vocabulary, model.config)
    rng = np.random.default_rng(0)
    for weight in wild.trainable_weights:
        weight.assign(rng.normal(size=weight.shape))
    export = open_engine(wild.export(tmp_path / "wild.tflite"))
    sentences = probes(wild.vocabulary, export.info, 0)["of 17 to 32 pieces"]
    ours = KerasEngine(wild).search(sentences)
    pairs = zip(ours, export.translate(sentences), strict=True)
    assert sum(ours.text != theirs.text for (ours, _), theirs in pairs) > len(sentences) // 2


@pytest.mark.parametrize(
    ("quantize", "width", "context"), [("int8", 1, "additive"), ("float16", 2, "pooled")]
)
def test_each_weight_is_stored_once(model, tmp_path, quantize, width, context):
    keras.utils.set_random_seed(0)
    config = ModelConfig(embedding_width=256, decoder_units=64, context=context)
    wide = Seq2Seq(model.vocabulary, config)
    wide.readout.norm.scale.assign(np.linspace(0.5, 2, 256))  # all ones would be optimised away
    path = wide.export(tmp_path / "wide.tflite", quantize=quantize, beam=1)
    stored = schema.ModelT.InitFromPackedBuf(path.read_bytes(), 0)
    sizes = [len(buffer.data) for buffer in stored.buffers if buffer.data is not None]
    assert sizes.count(width * 256 * model.vocabulary.target_size) == 1
    assert sum(sizes) < width * wide.count_params() + 120_000  # tokenizer, text rules and indices


def test_an_export_that_differs_never_appears(model, file, tmp_path, monkeypatch):
    monkeypatch.setattr(tflite, "write_tflite", lambda _, to, __: to.write_bytes(file.read_bytes()))
    with short_probes(), pytest.raises(VerificationError):
        Seq2Seq(model.vocabulary, model.config).export(tmp_path / "wrong.tflite")
    assert not list(tmp_path.iterdir())


def test_nothing_is_overwritten_unless_asked(model, file):
    with pytest.raises(InputError, match="overwrite=True"):
        model.export(file)
    with pytest.raises(InputError, match="not an export"):
        model.export(file.parent, "saved_model", overwrite=True)


@pytest.mark.parametrize(
    "options",
    [{"format": "onnx"}, {"beam": 0}, {"quantize": "int4"}, {"max_bytes": 3}, {"versioned": True}],
)
def test_a_bad_option_is_named(model, tmp_path, options):
    with pytest.raises(InputError, match=next(iter(options))):
        model.export(tmp_path / "model.tflite", **options)
