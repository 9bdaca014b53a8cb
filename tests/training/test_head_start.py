import random

import keras
import numpy as np
import pytest

import kerasnmt
from kerasnmt.training.encoded import EncodedCorpus
from kerasnmt.training.head_start import give_head_start
from kerasnmt.vocabulary.vocabulary import BEGIN
from tests import dictionary
from tests.training import toy

NETWORK = kerasnmt.ModelConfig(embedding_width=96, encoder_units=48, decoder_units=32)
WORDS = list(dictionary.WORDS)
ARTICLES = {"der": WORDS[:130], "die": WORDS[130:]}


@pytest.fixture(scope="module")
def corpus():
    """Half of the source's words take one article, and half the other."""
    rng = random.Random(0)
    nouns = [(article, word) for article, words in ARTICLES.items() for word in words]
    pairs = [
        (" ".join(map(" ".join, some)), " ".join(dictionary.WORDS[word] for _, word in some))
        for some in (rng.sample(nouns, 3) for _ in range(3000))
    ]
    return kerasnmt.Corpus(pairs, "xx", "yy")


@pytest.fixture(scope="module")
def vocabulary(corpus):
    return kerasnmt.Vocabulary.learn(corpus, kerasnmt.TextConfig(vocabulary_size=1200))


def started(corpus, vocabulary, seed=0):
    keras.utils.set_random_seed(0)
    model = kerasnmt.Seq2Seq(vocabulary, NETWORK)
    give_head_start(model, EncodedCorpus(corpus, vocabulary), seed)
    return model


def whole_pieces(vocabulary, words):
    found = [
        (vocabulary.encode_source(word), vocabulary.encode(dictionary.WORDS[word]))
        for word in words
    ]
    return np.array([(*s, *t) for s, t in found if len(s) == len(t) == 1], "int32").T


@pytest.mark.filterwarnings("ignore:You are using a softmax")  # over a source of one piece
def test_an_untrained_model_already_prefers_a_words_translation(corpus, vocabulary):
    sources, targets = whole_pieces(vocabulary, WORDS)
    assert len(sources) > 200

    def share_right(model):
        logits = np.asarray(model((sources[:, None], np.full((len(sources), 1), BEGIN))))
        return np.mean(targets[logits[:, 0, targets].argmax(axis=1)] == targets)

    assert share_right(kerasnmt.Seq2Seq(vocabulary, NETWORK)) < 0.05
    assert share_right(started(corpus, vocabulary)) > 0.5


def test_words_with_the_same_neighbours_start_nearer_each_other(corpus, vocabulary):
    tables = started(corpus, vocabulary).embeddings
    first, second = (
        np.asarray(tables.source(whole_pieces(vocabulary, words)[0])) for words in ARTICLES.values()
    )
    alike = (first[::2].mean(axis=0) @ first[1::2].mean(axis=0)) / np.mean(np.sum(first**2, 1))
    unlike = (first.mean(axis=0) @ second.mean(axis=0)) / np.mean(np.sum(first**2, 1))
    assert alike > unlike + 0.01


def test_the_seed_decides_the_tables(corpus, vocabulary):
    one, same, other = (
        started(corpus, vocabulary, seed).embeddings.target_table.numpy() for seed in (1, 1, 2)
    )
    np.testing.assert_array_equal(one, same)
    assert not np.allclose(one, other)


def test_muon_leaves_the_tables_to_adam(vocabulary):
    model = kerasnmt.Seq2Seq(vocabulary, NETWORK)
    optimizer = kerasnmt.optimizer(10, kerasnmt.TrainingConfig(optimizer="muon"))
    optimizer.build(model.trainable_variables)
    moments = zip(model.trainable_variables, optimizer.adam_velocities, strict=True)
    with_adam = {v.name for v, moment in moments if moment is not None and v.ndim == 2}
    assert with_adam == {"source", "target"}


def test_a_student_resumes_without_starting_again(train, tmp_path):
    options = {"preset": "student", "resume": True}
    train(tmp_path / "whole", **options)
    train(tmp_path / "broken", minutes=1e-9, **options)
    assert toy.step(tmp_path / "broken") == 1
    train(tmp_path / "broken", **options)
    assert toy.distance(tmp_path / "whole", tmp_path / "broken") == 0


@pytest.mark.parametrize(
    ("network", "is_taken"),
    [({}, True), ({"tie_embeddings": False}, False), ({"encoder_units": 12}, False)],
)
def test_only_a_network_that_can_use_it_takes_it(train, tmp_path, network, is_taken):
    for head_start in (False, True):
        config = toy.settings(head_start=head_start)
        config["model"] |= network
        train(tmp_path / str(head_start), config=config, minutes=1e-9)
    assert (toy.distance(tmp_path / "False", tmp_path / "True") > 0) == is_taken


def test_fine_tuning_keeps_what_the_parent_learned(train, undisturbed, tmp_path):
    for head_start in (False, True):
        config = {"training": toy.settings(head_start=head_start)["training"]}
        train(tmp_path / str(head_start), init=undisturbed, config=config, minutes=1e-9)
    assert toy.distance(tmp_path / "False", tmp_path / "True") == 0
