import dataclasses
import subprocess
import sys

import keras
import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal

import kerasnmt
from kerasnmt import backend
from kerasnmt.engines.keras_model import KerasEngine
from kerasnmt.vocabulary.padding import pad, pad_pairs
from tests import equations, reversing


@pytest.fixture(scope="module")
def corpora():
    return reversing.corpora()


@pytest.fixture(scope="module")
def model(corpora):
    return reversing.trained(corpora[0], reversing.small())


@pytest.fixture(scope="module")
def pairs(model, corpora):
    return [tuple(map(model.vocabulary.encode, pair)) for pair in corpora[1]]


@pytest.fixture(scope="module")
def search(model):
    def function(ids):
        return model.search(ids, positions=keras.ops.shape(ids)[1])

    return backend.compile_over_ids(model, function, 1)


def best(found):
    rows = zip(np.asarray(found.ids)[:, 0], np.asarray(found.lengths)[:, 0], strict=True)
    return [ids[:length].tolist() for ids, length in rows]


def test_stock_fit_teaches_a_model_to_reverse_unseen_sequences(model, corpora):
    sources, targets = zip(*corpora[1], strict=True)
    found = kerasnmt.Translator(KerasEngine(model)).translate(sources)
    assert np.mean([one.text == target for one, target in zip(found, targets, strict=True)]) >= 0.9


def test_batch_size_order_and_padding_change_no_translation(search, pairs):
    # Sources longer than any in training leave the model unsure, and so easy to sway.
    sources = [source * (1 + index % 3) for index, (source, _) in enumerate(pairs)]
    alone = [search(pad([source])) for source in sources]
    order = np.random.default_rng(0).permutation(len(sources))
    together = search(pad([sources[index] for index in order], (len(sources), 40)))
    assert best(together) == [best(alone[index])[0] for index in order]
    assert_allclose(together.scores[:, 0], [alone[i].scores[0, 0] for i in order], atol=1e-5)


def test_search_is_traced_once_for_all_shapes(search):
    for shape in [(1, 1), (3, 7), (2, 12)]:
        search(np.full(shape, 5, "int32"))
    assert search.experimental_get_tracing_count() == 1


def test_scoring_a_translation_gives_the_score_and_alignment_of_search(model, search, pairs):
    sources = [source * 2 for source, _ in pairs]
    found = search(pad(sources))
    inputs, outputs = pad_pairs(list(zip(sources, best(found), strict=True)), None)
    scores, alignments, _ = map(np.asarray, model.score(*inputs, outputs))
    assert np.all(found.complete[:, 0])
    assert_allclose(scores, found.scores[:, 0], atol=1e-5)
    for row, length in enumerate(np.asarray(found.lengths)[:, 0]):
        assert_allclose(alignments[row, :length], found.alignments[row, :length], atol=1e-5)


def test_the_posterior_is_attention_times_each_annotations_evidence(model, pairs):
    inputs, outputs = pad_pairs(pairs, None)
    _, attention, posterior = map(np.asarray, model.score(*inputs, outputs))
    annotations = np.asarray(model.encoder(model.embeddings.source(inputs[0]), mask=inputs[0] > 0))
    kernel, bias, scale = model.readout.get_weights()
    hidden = annotations @ kernel[model.config.decoder_units :][: annotations.shape[-1]] + bias
    hidden = scale * hidden / np.sqrt(np.mean(hidden**2, axis=-1, keepdims=True) + 1e-6)
    table, _, output_bias = model.embeddings.get_weights()
    odds = np.exp(hidden @ table.T + output_bias)
    odds[:, :, [*model.vocabulary.unwritable_ids, *model.vocabulary.slot_ids]] = 0
    for row, pieces in enumerate(outputs):
        pieces = pieces[pieces > 0]
        copied = pieces[:, None] == inputs[0][row]
        evidence = np.maximum(odds[row][:, pieces].T / odds[row].sum(axis=1), copied)
        joint = attention[row, : len(pieces)] * evidence
        expected = joint / joint.sum(axis=1, keepdims=True)
        assert_allclose(posterior[row, : len(pieces)], expected, atol=1e-4)


@pytest.fixture(scope="module")
def measured(model):
    copy = model.copy()
    copy.compile(metrics=["sparse_categorical_accuracy"], run_eagerly=True)
    return copy


def test_padding_changes_no_loss_and_no_metric(measured, pairs):
    mixed_up = [(source * 2, target) for source, target in pairs]
    tight, loose = (
        measured.evaluate(*pad_pairs(mixed_up, shape), batch_size=64, verbose=0, return_dict=True)
        for shape in (None, (64, 16))
    )
    assert 0.2 < tight["sparse_categorical_accuracy"] < 1
    assert loose == pytest.approx(tight, abs=1e-5)


def test_a_batch_measures_what_its_sentences_do_alone_weighted_by_their_tokens(measured, pairs):
    mixed_up = [(source * 2, target) for source, target in pairs[::10]]
    alone = [measured.evaluate(*pad_pairs([pair], None), verbose=0) for pair in mixed_up]
    expected = np.average(alone, axis=0, weights=[len(target) + 1 for _, target in mixed_up])
    together = measured.evaluate(*pad_pairs(mixed_up[::-1], None), verbose=0)
    assert_allclose(together, expected, atol=1e-5)


def test_a_saved_model_gives_equal_outputs_in_a_new_process(model, pairs, tmp_path):
    inputs, _ = pad_pairs(pairs, None)
    model.save(tmp_path / "model.keras")
    np.savez(tmp_path / "inputs.npz", *inputs)
    script = """
import sys, keras, numpy, kerasnmt.model
model = keras.saving.load_model(sys.argv[1] + "/model.keras")
inputs = tuple(numpy.load(sys.argv[1] + "/inputs.npz").values())
numpy.save(sys.argv[1] + "/logits.npy", model(inputs))
"""
    subprocess.run([sys.executable, "-c", script, tmp_path], check=True)
    assert_array_equal(np.load(tmp_path / "logits.npy"), model(inputs))


def test_the_paper_preset_computes_the_appendix_of_the_paper(model):
    """Appendix A.2 of arXiv 1409.0473. docs/layers.md lists the differences that are noted here."""
    sizes = {"encoder_units": 4, "decoder_units": 5, "attention_units": 7, "maxout_units": 3}
    config = dataclasses.replace(kerasnmt.Config.preset("paper").model, embedding_width=6, **sizes)
    paper = equations.randomize(kerasnmt.Seq2Seq(model.vocabulary, config))
    source, target = [9, 20, 7, 31], [2, 11, 40]

    target_table, source_table, w_o, b_o = paper.embeddings.get_weights()
    x, y = source_table[source] * 6**0.5, target_table[target] * 6**0.5  # stored smaller

    def read(inputs, layer):
        h = np.zeros(4)
        return [h := equations.gru(one, h, *layer.get_weights()) for one in inputs]

    forward, backward = paper.encoder.levels[0]
    h = np.concatenate([read(x, forward), read(x[::-1], backward)[::-1]], axis=1)
    s = np.tanh(h[0, 4:] @ paper.initial_state.get_weights()[0])

    cell = paper.decoder.cell
    c_kernel, u, bias = cell.stack[0].get_weights()
    w_and_c = np.concatenate([cell.input_kernel.numpy(), c_kernel])
    readout, readout_bias = paper.readout.get_weights()
    expected = []
    for previous in y:
        c, _ = equations.attend(equations.additive(s, h, *cell.attention.get_weights()), h)
        s = equations.gru(np.concatenate([previous, c]), s, w_and_c, u, bias)
        # s_i, as in the paper's equation 4, where its appendix has s_(i-1).
        t = np.concatenate([s, c, previous]) @ readout + readout_bias
        expected.append(w_o @ t.reshape(2, -1).max(axis=0) + b_o)

    assert_allclose(paper((np.array([source]), np.array([target])))[0], expected, atol=1e-5)


def test_a_model_in_memory_translates(model, corpora):
    sources, targets = zip(*corpora[1][:5], strict=True)
    assert tuple(one.text for one in model.translate(sources)) == targets
    assert kerasnmt.load(model, beam=1).translate(sources)[0].text == targets[0]


def test_the_summary_follows_the_data_and_knows_every_shape(model):
    lines = []
    model.summary(print_fn=lambda text, **_: lines.append(text), line_length=120)
    text = "".join(lines)
    names = ["Embeddings", "Encoder", "InitialState", "AttentionDecoder", "Readout", "Pointer"]
    assert sorted(names, key=text.index) == names
    assert "?" not in text


def test_validation_batches_give_one_loss(measured, corpora):
    batches = kerasnmt.batches(corpora[1], measured.vocabulary, validation=True)
    assert measured.evaluate(batches, verbose=0) == measured.evaluate(batches, verbose=0)


def test_a_maxout_layer_of_any_width_meets_a_tied_table(model):
    config = dataclasses.replace(model.config, maxout_units=5)
    ids = np.array([[9, 20]])
    logits = kerasnmt.Seq2Seq(model.vocabulary, config)((ids, ids))
    assert logits.shape == (1, 2, model.vocabulary.target_size)
