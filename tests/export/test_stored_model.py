"""A .tflite export is opened as a Keras model, and exported again."""

import json
from pathlib import Path

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import ops
from typer.testing import CliRunner

import kerasnmt
from kerasnmt import InputError
from kerasnmt.checksum import with_checksum
from kerasnmt.cli import build_app
from kerasnmt.export import flatbuffer, publish
from kerasnmt.export.stored_model import StoredModel, add_stored_model, read_stored_model
from kerasnmt.export.verification import VerificationError, verify_stored_model

STORED = Path(__file__).parents[1] / "fixtures/v2"
PAIRS = [line.split("\t") for line in (STORED / "pairs.tsv").read_text("utf-8").splitlines()]
CARD = {"license": "CC BY 4.0", "credits": ["Ours"]}
GLOSSARY, MEMORY = {"Hund": "hound", "Park": "green"}, {"Hallo.": "Hi.", "Danke.": "Ta."}


@keras.saving.register_keras_serializable("tests")
class SharperAttention(kerasnmt.layers.BahdanauAttention):
    def __init__(self, units, sharpness, **kwargs):
        super().__init__(units, **kwargs)
        self.sharpness = sharpness

    def scorer(self, annotations):
        score = super().scorer(annotations)
        return lambda states: self.sharpness * score(states)

    def get_config(self):
        return super().get_config() | {"sharpness": self.sharpness}


@pytest.fixture(scope="module")
def model():
    """Trained weights, with today's tables and a user's own attention."""
    stored = kerasnmt.load_model(STORED / "run")
    profile = stored.vocabulary.profile
    corpus = kerasnmt.Corpus(map(tuple, PAIRS), profile.source, profile.target)
    attention = SharperAttention(stored.config.attention_units, 1.1)
    model = kerasnmt.Seq2Seq(stored.vocabulary.adapted(corpus), stored.config, attention=attention)
    model.set_weights(stored.get_weights())
    model.calibration = stored.calibration
    return model


@pytest.fixture(scope="module")
def file(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("out") / "model.tflite"
    return model.export(path, beam=2, max_bytes=300, card=CARD, glossary=GLOSSARY, memory=MEMORY)


def command(*arguments):
    return CliRunner().invoke(build_app(), list(map(str, arguments)), catch_exceptions=False).stdout


class Described(Exception):
    pass


@pytest.fixture
def described(monkeypatch):
    """The `Info` that an export would have, without the wait for one."""

    def stop(model, path, info, is_tflite):
        raise Described(info)

    def describe(action, *arguments, **options):
        with pytest.raises(Described) as stopped:
            action(*arguments, **options)
        return stopped.value.args[0]

    monkeypatch.setattr(publish, "_write", stop)
    return describe


def test_all_but_the_weights_rounding_comes_back(model, file):
    rebuilt = kerasnmt.load_model(file)
    assert (rebuilt.vocabulary, rebuilt.config) == (model.vocabulary, model.config)
    assert (rebuilt.calibration, rebuilt.card) == (model.calibration, CARD)
    assert rebuilt.decoder.cell.attention.sharpness == 1.1
    for ours, theirs in zip(model.get_weights(), rebuilt.get_weights(), strict=True):
        assert np.abs(ours - theirs).max() <= 1.001 * np.abs(ours).max() / 254


def test_the_graphs_constants_are_not_stored_twice(file):
    entry = flatbuffer.metadata(flatbuffer.unpack(file.read_bytes()), b"kerasnmt_model")
    assert len(entry) < 0.02 * file.stat().st_size


def test_exporting_an_export_changes_nothing(file, tmp_path):
    command("export", file, "--out", tmp_path / "again.tflite")
    first, second = kerasnmt.load(file), kerasnmt.load(tmp_path / "again.tflite")
    assert first.info == second.info
    assert (second.info.beam, second.info.glossary, second.info.memory) == (2, GLOSSARY, MEMORY)
    sources = [source for source, _ in PAIRS] + [target for _, target in PAIRS]
    for one, other in zip(first.translate(sources), second.translate(sources), strict=True):
        assert (one.text, one.score) == (other.text, pytest.approx(other.score, abs=0.01))


def test_new_terms_sentences_and_credits_join_the_files_own(file, tmp_path, described):
    texts = {
        "terms.csv": "de,en\nhund,cur\n",
        "one.tsv": "Hallo.\tHello there.\n",
        "two.tsv": "Bis bald.\tSee you.\n",
        "card.toml": 'credits = ["Theirs"]',
    }
    for name, text in texts.items():
        (tmp_path / name).write_text(text)
    terms, one, two, card = (tmp_path / name for name in texts)
    options = "--memory", one, two, "--glossary", terms, "--card", card, "--n-best", 2
    info = described(command, "export", file, "--out", tmp_path / "new.tflite", *options)
    assert info.glossary == {"hund": "cur", "Park": "green"}
    assert info.memory == {"Hallo.": "Hello there.", "Danke.": "Ta.", "Bis bald.": "See you."}
    assert info.card == CARD | {"credits": ["Ours", "Theirs"]}
    assert (info.n_best, info.beam, info.max_source_bytes) == (2, 2, 300)


def test_forgetting_keeps_the_credits(file, tmp_path, described):
    export = kerasnmt.load_model(file).export
    info = described(export, tmp_path / "new.tflite", forget=True, memory={"Ja.": "Yes."}, beam=1)
    assert (info.glossary, info.memory, info.card, info.beam) == ({}, {"Ja.": "Yes."}, CARD, 1)


def test_info_and_score_take_the_file(model, file, tmp_path):
    facts = json.loads(command("info", file))
    assert (facts["card"], facts["memory_sentences"]) == (CARD, 2)
    (tmp_path / "pairs.tsv").write_text("\t".join(PAIRS[0]), "utf-8")
    score, *pair = command("score", file, tmp_path / "pairs.tsv").rstrip().split("\t")
    expected = kerasnmt.load(model).score([PAIRS[0]])[0].score
    assert (float(score), pair) == (pytest.approx(expected, abs=0.02), PAIRS[0])


def test_a_layer_that_is_not_registered_is_named(file, monkeypatch):
    monkeypatch.delitem(keras.saving.get_custom_objects(), "tests>SharperAttention")
    with pytest.raises(InputError, match=r"SharperAttention.*register"):
        kerasnmt.load_model(file)


@pytest.mark.parametrize("release", ["v1", "v2"])
def test_an_older_export_says_why_it_cannot(release):
    with pytest.raises(InputError, match="an earlier release exported it"):
        kerasnmt.load_model(STORED.parent / release / "model.tflite")


def test_a_file_whose_weights_another_tool_changed_is_refused(file, tmp_path):
    changed = flatbuffer.unpack(file.read_bytes())
    tensors = (tensor for graph in changed.subgraphs for tensor in graph.tensors)
    quantization = next(tensor.quantization for tensor in tensors if tensor.quantization)
    quantization.scale = 2 * quantization.scale
    (tmp_path / "changed.tflite").write_bytes(with_checksum(flatbuffer.pack(changed)))
    with pytest.raises(InputError, match="another tool"):
        kerasnmt.load_model(tmp_path / "changed.tflite")


def test_a_stored_model_that_is_not_the_exported_one_is_refused(file):
    other = kerasnmt.load_model(file)
    other.weights[0].assign(other.weights[0][::-1])
    with pytest.raises(VerificationError, match="its stored weight"):
        verify_stored_model(other, file.read_bytes(), "int8")


@pytest.mark.parametrize("quantization", ["int8", "float16", "none"])
def test_weights_are_found_however_a_layer_uses_them(quantization):
    rng = np.random.default_rng(0)
    weights = list(rng.normal(size=(6, 96, 96)).astype("float32"))
    plain, before, after, by_rows, by_columns, table = weights
    factors = np.linspace(0.5, 2, 96, dtype="float32")

    def layer(x):
        halves = [ops.matmul(x[:, :48], half) for half in np.split(by_rows, 2)]
        return [
            ops.matmul(x, plain),
            ops.matmul(x * 3, before),
            ops.matmul(x, after) * factors,
            *halves,
            *(ops.matmul(x, half) for half in np.split(by_columns, 2, axis=1)),
            tf.gather(table, ops.cast(x[0], "int32")),
        ]

    traced = tf.function(layer).get_concrete_function(tf.TensorSpec([2, 96]))
    converter = tf.lite.TFLiteConverter.from_concrete_functions([traced], tf.Module())
    if quantization == "float16":
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        converter.target_spec.supported_types = [tf.float16]
    file = flatbuffer.unpack(converter.convert())
    flatbuffer.compact(file, int8=quantization == "int8")
    unused = rng.normal(size=(5, 7)).astype("float32")
    config = keras.saving.serialize_keras_object(keras.layers.Dense(1, name="A" * 400))
    stored = StoredModel(json.loads(json.dumps(config)), [*weights, unused])
    add_stored_model(file, stored, quantization)
    assert len(flatbuffer.metadata(file, b"kerasnmt_model")) < 4000  # a matrix takes 9,216 or more

    found = read_stored_model(flatbuffer.pack(file))
    assert found.config == stored.config
    tolerance = {"int8": 0.07, "float16": 0.005, "none": 1e-5}[quantization]
    for ours, theirs in zip(stored.weights, found.weights, strict=True):
        np.testing.assert_allclose(theirs, ours, atol=tolerance)
