"""What a Keras user does with the model: subclass it, plug a layer in, save it, misuse it."""

import keras
import numpy as np
import pytest
import tensorflow as tf
from keras import ops

import kerasnmt
from kerasnmt.vocabulary.padding import pad_pairs

PAIRS = [("ein Hund", "a dog"), ("eine Katze", "a cat")]
SMALL = kerasnmt.ModelConfig(embedding_width=8, encoder_units=4, decoder_units=8)


@keras.saving.register_keras_serializable("tests")
class ScaledAttention(kerasnmt.layers.Attention):
    def __init__(self, scale, **kwargs):
        super().__init__(**kwargs)
        self.scale = scale

    def build(self, query_shape, annotations_shape):
        self.kernel = self.add_weight((annotations_shape[-1], query_shape[-1]))

    def scorer(self, annotations):
        keys = ops.swapaxes(ops.matmul(annotations, self.kernel), 1, 2)
        return lambda states: self.scale * ops.matmul(states, keys)


@keras.saving.register_keras_serializable("tests")
class Cooled(kerasnmt.Seq2Seq):
    def __init__(self, vocabulary, temperature, config=None, **kwargs):
        super().__init__(vocabulary, config, **kwargs)
        self.temperature = temperature


@pytest.fixture(scope="module")
def vocabulary():
    return kerasnmt.Vocabulary.learn(kerasnmt.Corpus(PAIRS, "de", "en"))


@pytest.fixture(scope="module")
def model(vocabulary):
    model = Cooled(vocabulary, 0.5, SMALL, attention=ScaledAttention(3.0))
    model.card = {"credits": ["Us"], "scores": {"BLEU": 1.0}}
    return model


def logits(model):
    ids = [(model.vocabulary.encode_source(s), model.vocabulary.encode(t)) for s, t in PAIRS]
    return np.asarray(model(pad_pairs(ids, None)[0]))


def test_a_subclass_with_its_own_attention_is_saved_and_copied_whole(model, tmp_path):
    model.save(tmp_path / "model.keras")
    for again in (kerasnmt.load_model(tmp_path / "model.keras"), model.copy()):
        assert (type(again), again.temperature, again.card) == (Cooled, 0.5, model.card)
        assert again.decoder.cell.attention.scale == 3.0
        assert np.array_equal(logits(again), logits(model))


def test_it_exports_and_comes_back_from_the_file(model, tmp_path):
    path = model.export(tmp_path / "model.tflite", quantize="none", beam=1)
    assert logits(kerasnmt.load_model(path)) == pytest.approx(logits(model), abs=1e-5)


def test_attention_with_no_weights_needs_no_build(vocabulary):
    class Dot(kerasnmt.layers.Attention):
        def scorer(self, annotations):
            return lambda states: ops.matmul(states, ops.swapaxes(annotations, 1, 2))

    assert np.isfinite(logits(kerasnmt.Seq2Seq(vocabulary, SMALL, attention=Dot()))).all()


def test_attention_of_another_kind_is_refused(vocabulary):
    with pytest.raises(kerasnmt.InputError, match=r"subclass kerasnmt\.layers\.Attention"):
        kerasnmt.Seq2Seq(vocabulary, attention=keras.layers.Attention())


@pytest.mark.parametrize(
    "texts",
    [
        lambda: (PAIRS,),
        lambda: (["ein Hund"], ["a dog"]),
        lambda: (np.array(["ein Hund"]), np.array(["a dog"])),
        lambda: (kerasnmt.Corpus(PAIRS, "de", "en"),),
        lambda: (tf.data.Dataset.from_tensor_slices((["ein Hund"], ["a dog"])).batch(1),),
    ],
)
def test_fit_on_strings_says_what_it_wants(model, texts):
    with pytest.raises(kerasnmt.InputError, match=r"kerasnmt\.batches\(corpus, vocabulary\)"):
        model.fit(*texts())


@pytest.mark.parametrize(
    "options", [{"validation": True}, {"config": kerasnmt.TrainingConfig(augment=False)}]
)
def test_batches_copy_rare_words_without_augmentation_too(vocabulary, options):
    corpus = kerasnmt.Corpus([("ein Xaver", "a Xaver")], "de", "en")
    (_, outputs), *_ = kerasnmt.batches(corpus, vocabulary, **options)
    assert np.isin(outputs, vocabulary.slot_ids).sum() == 1


def test_a_model_without_a_pointer_may_write_the_slots_that_it_is_trained_on(vocabulary):
    model = kerasnmt.Seq2Seq(vocabulary, kerasnmt.ModelConfig(pointer=False, embedding_width=8))
    decoding = model.decoding(np.int32([vocabulary.encode_source("Xaver")]))
    slots = np.asarray(decoding.step(np.int32([2]), decoding.state)[0])[0, vocabulary.slot_ids]
    assert np.flatnonzero(slots > -5000).tolist() == [0]
