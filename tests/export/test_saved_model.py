import random
import runpy
import unicodedata
from pathlib import Path

import keras
import numpy as np
import pytest
import sentencepiece
import tensorflow as tf
from tensorflow.core.protobuf.saved_model_pb2 import SavedModel
from tensorflow.python.framework.kernels import get_registered_kernels_for_op
from tensorflow_serving.apis.predict_pb2 import PredictResponse
from tensorflow_serving.apis.prediction_log_pb2 import PredictionLog

from kerasnmt.config import ModelConfig
from kerasnmt.corpus import Corpus
from kerasnmt.engines.saved_model import SavedModelEngine
from kerasnmt.export.saved_model import _Service, write_saved_model
from kerasnmt.info import Status
from kerasnmt.model import Seq2Seq
from kerasnmt.vocabulary.vocabulary import END, Vocabulary

pytest.importorskip("tensorflow_text")

BEAM = 3
# Of the libraries in tensorflow_text:ops_lib, which the stock server links, check.sh loads these.
TEXT_OPS = {
    "NormalizeUTF8",
    "SentencepieceOp",
    "SentencepieceTokenizeOp",
    "SentencepieceDetokenizeOp",
}


@pytest.fixture(scope="module")
def model(words):
    """Untrained, so that it writes stray bytes and sometimes never ends."""
    keras.utils.set_random_seed(0)
    vocabulary = Vocabulary.learn(Corpus(zip(words, words[::-1], strict=True), "xx", "yy"))
    sizes = {"embedding_width": 8, "encoder_units": 8, "decoder_units": 8, "attention_units": 8}
    model = Seq2Seq(vocabulary, ModelConfig(**sizes))
    rng = np.random.default_rng(0)
    weights = [rng.normal(size=weight.shape) for weight in model.weights]
    (output_bias,) = (weight for weight in weights if weight.shape == (vocabulary.target_size,))
    output_bias[END] = 8
    model.set_weights(weights)
    return model


@pytest.fixture(scope="module")
def folder(model, tmp_path_factory):
    path = tmp_path_factory.mktemp("导出") / "1"
    write_saved_model(model, path, model.info(BEAM))
    return path


@pytest.fixture(scope="module")
def signature(folder):
    module = tf.saved_model.load(str(folder))
    yield module.signatures["serving_default"]


@pytest.fixture(scope="module")
def serve(signature):
    def call(texts):
        outputs = signature(text=tf.constant(texts, tf.string))
        assert all(output.shape == [len(texts)] for output in outputs.values())
        columns = (outputs[name].numpy() for name in ("translation", "score", "status"))
        return [(text.decode(), *rest) for text, *rest in zip(*columns, strict=True)]

    return call


@pytest.fixture(scope="module")
def expect(model):
    """What the Keras model makes of one text alone, with Python's tokenizer."""
    spec = tf.TensorSpec([None, None], tf.int32)
    search = tf.function(lambda ids: model.search(ids, BEAM), [spec], autograph=False)

    def call(text, status=None):
        found = search([model.vocabulary.encode_source(text)[: model.info().max_source_pieces]])
        return (
            model.vocabulary.decode(found.ids[0, 0, : found.lengths[0, 0]].numpy()),
            pytest.approx(float(found.scores[0, 0]), abs=1e-4),
            status or (Status.COMPLETE if found.complete[0, 0] else Status.OUTPUT_LIMIT),
        )

    return call


def test_a_large_mixed_batch_gets_the_keras_models_translations(serve, expect, words):
    rng = random.Random(0)
    texts = [" ".join(rng.choices(words, k=rng.choice([1, 1, 2, 3, 14]))) for _ in range(100)]
    results = serve(texts)
    assert results == [expect(text) for text in texts]
    assert {status for *_, status in results} == {Status.COMPLETE, Status.OUTPUT_LIMIT}
    assert any("\ufffd" in text for text, *_ in results)


def test_text_is_put_in_normal_form_and_no_more(serve, expect, words):
    texts = [
        " \t a\0\u2581e\r\n\v\f",
        unicodedata.normalize("NFD", "süß 한국어"),
        "\ufeff我，Ａ\u3000\xa0ﬁ\x01\ufffd\uffff\x85",
        "a\ue000e",
        "a" + " " * 1000 + "e",
        " ".join(word.lower() for word in words[:12]),
    ]
    assert serve(texts) == [expect(text) for text in texts]


@pytest.mark.parametrize(
    ("bad", "status"),
    [
        (b"", Status.COMPLETE),
        (b" \0\n", Status.COMPLETE),
        (b"a\xff", Status.INVALID_INPUT),
        (b"a\xe6\x88", Status.INVALID_INPUT),
        (b"\xed\xa0\x80", Status.INVALID_INPUT),
        (b"\xc0\xaf", Status.INVALID_INPUT),
        pytest.param(b"\x80" * 10**6, Status.INVALID_INPUT, id="stray bytes"),
        pytest.param(b" " * 10**6 + b"a", Status.SOURCE_TOO_LONG, id="unread text"),
    ],
)
def test_a_string_with_nothing_to_translate_harms_no_other(serve, expect, bad, status):
    assert serve(["我爱", bad, "hund"]) == [expect("我爱"), ("", 0, status), expect("hund")]
    assert serve([bad]) == [("", 0, status)]


@pytest.mark.parametrize(
    ("unit", "count"), [("#", 200), ("中国", 90), ("😀", 10**6), ("a ", 10**6)]
)
def test_a_long_string_has_its_start_translated(model, serve, expect, unit, count):
    text = unit * count
    start = text.encode()[: model.info().max_source_bytes].decode(errors="ignore")
    assert serve([text, "hund"]) == [expect(start, Status.SOURCE_TOO_LONG), expect("hund")]


def test_an_empty_batch_gives_empty_outputs(serve):
    assert serve([]) == []


def test_the_engine_reads_the_export_back(model, folder, expect):
    engine = SavedModelEngine(folder)
    assert engine.info == model.info(BEAM)
    found = [(one.text, one.score, one.status) for one in engine.translate(["我爱", "\ud800"])]
    assert found == [expect("我爱"), ("", 0, Status.INVALID_INPUT)]


def test_sentencepiece_prints_nothing_on_export_or_load(model, tmp_path, capfd):
    sentencepiece.set_min_log_level(0)  # as in a process that has learned no vocabulary
    write_saved_model(model, tmp_path, model.info(1))
    SavedModelEngine(tmp_path).translate(["a"])
    printed = capfd.readouterr().err
    assert "normalizer.cc" not in printed and "builder.cc" not in printed


def answer(signature, request):
    outputs = signature(
        **{key: tf.constant(tf.make_ndarray(x)) for key, x in request.inputs.items()}
    )
    return PredictResponse(outputs={key: tf.make_tensor_proto(x) for key, x in outputs.items()})


def test_warm_up_requests_are_servings_messages_and_run_the_search(folder, signature):
    records = tf.data.TFRecordDataset(str(folder / "assets.extra" / "tf_serving_warmup_requests"))
    requests = [PredictionLog.FromString(record.numpy()).predict_log.request for record in records]
    assert requests
    for request in requests:
        assert request.model_spec.signature_name == "serving_default"
        assert tf.make_ndarray(answer(signature, request).outputs["score"]) < 0


def test_the_grpc_example_fits_the_signature(signature, expect):
    client = runpy.run_path(str(Path(__file__).parents[2] / "export/serving/grpc_client.py"))
    response = answer(signature, client["build_request"](["我爱", ""]))
    text, _, status = expect("我爱")
    assert client["read_response"](response) == [(text, status), ("", 0)]


def beyond_the_stock_server(folder):
    """Allowed are TEXT_OPS, and TensorFlow's own ops that run on a CPU without XLA or Python."""
    (meta_graph,) = SavedModel.FromString((folder / "saved_model.pb").read_bytes()).meta_graphs
    graph = meta_graph.graph_def
    functions = graph.library.function
    nodes = [*graph.node, *(node for function in functions for node in function.node_def)]

    def allowed(op):
        devices = {kernel.device_type for kernel in get_registered_kernels_for_op(op).kernel}
        foreign = op.startswith("Xla") or "PyFunc" in op
        runs = "CPU" in devices or op == "NoOp"  # whose kernel is not listed
        return op in TEXT_OPS or (hasattr(tf.raw_ops, op) and runs and not foreign)

    compiled = any(
        "_XlaMustCompile" in part.attr and part.attr["_XlaMustCompile"].b
        for part in [*nodes, *functions]
    )
    refused = {op for op in {node.op for node in nodes} if not allowed(op)}
    return refused | ({"jit_compile"} if compiled else set())


def test_the_stock_server_has_every_op(folder):
    assert beyond_the_stock_server(folder) == set()


def test_the_op_check_finds_what_the_server_would_refuse(tmp_path):
    def unservable(x):
        x = keras.ops.slice_update(x, [0], x[:1])
        x = tf.function(tf.square, jit_compile=True)(x)
        return tf.py_function(abs, [x], tf.float32)

    root = tf.Module()
    root.call = tf.function(unservable, [tf.TensorSpec([2])], autograph=False)
    tf.saved_model.save(root, str(tmp_path))
    refused = {"XlaDynamicUpdateSlice", "EagerPyFunc", "jit_compile"}
    assert beyond_the_stock_server(tmp_path) == refused


def test_lone_spaces_and_stray_bytes_are_spelled_as_the_vocabulary_spells_them(model):
    vocabulary, rng = model.vocabulary, np.random.default_rng(0)
    word = next(at for at, piece in enumerate(vocabulary.pieces) if piece[0] == "▁" != piece)
    some = [vocabulary.pieces.index(piece) for piece in ("▁", "<0x78>", "<0xC3>", "<0xA4>")]
    ids, lengths = rng.choice([word, *some], (200, 4)), rng.integers(5, size=200)
    texts = _Service(model, model.info())._detokenize(np.int32(ids), np.int32(lengths))
    expected = [vocabulary.decode(row[:size]) for row, size in zip(ids, lengths, strict=True)]
    assert [text.decode() for text in texts.numpy()] == expected
    assert any(text.startswith(" ") for text in expected)
