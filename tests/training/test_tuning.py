import itertools
import random
import shutil

import keras
import numpy as np
import pytest

import kerasnmt
from kerasnmt.search.confidence import Calibration
from kerasnmt.training import rehearsal
from kerasnmt.vocabulary.padding import pad_pairs
from kerasnmt.vocabulary.successors import babble, count_successors
from tests.equations import softmax
from tests.training import toy

CALIBRATION = Calibration([-1.0] * 10, [-1.0] * 6, 0.3, 0.2)
CONFIG = {"training": toy.settings()["training"]}


@pytest.fixture(autouse=True)
def no_search(monkeypatch):
    """These tests run eagerly, where search is slow. Any target serves a rehearsal."""
    monkeypatch.setattr(rehearsal, "_translated", lambda model, texts: ["red old"] * len(texts))


@pytest.fixture(scope="module")
def parent(undisturbed, tmp_path_factory):
    model = kerasnmt.load_model(undisturbed)
    model.calibration = CALIBRATION
    model.card = {"credits": ["Us"], "license": "CC0", "scores": {"BLEU": 9}}
    model.save(path := tmp_path_factory.mktemp("parent") / "parent.keras")
    return path


def test_made_up_text_follows_the_frequent_bigrams_and_holds_no_rare_one():
    successors = count_successors([[5, 6, 7]] * 50 + [[8, 9]] * 2)
    assert successors[:2].T.tolist() == [[0, 5], [5, 6], [6, 7], [7, 0]]
    texts = list(itertools.islice(babble(successors, [4], [1.0], random.Random(0)), 500))
    assert 0.3 < texts.count([5, 6, 7]) / len(texts) < 0.5  # four choices of 0.8 give 0.41
    assert any(4 in text for text in texts)


def test_rehearsed_rows_cost_their_divergence_from_the_parent_and_others_their_usual_loss(parent):
    old = kerasnmt.load_model(parent)
    new = kerasnmt.Seq2Seq(old.vocabulary, old.config)
    new.compile()
    encode = old.vocabulary.encode
    x, y = pad_pairs([(encode("rot"), encode("red")), (encode("alt"), encode("old new"))], None)
    logits, real = np.asarray(new(x)), y[1] > 0
    usual = float(new.compute_loss(x, y[:1], logits[:1]))
    wanted, given = softmax(np.asarray(old(x))[1, real]), softmax(logits[1, real])
    divergence = np.sum(wanted * np.log((wanted + 1e-30) / (given + 1e-30)), axis=1).mean()

    lesson = rehearsal.Rehearsal(old, steps=1, seed=0)
    lesson.teach(new)
    total = float(new.compute_loss(*lesson.marked((x, y), 1), logits))
    assert total == pytest.approx(usual + rehearsal._WEIGHT * divergence, rel=1e-4)


def test_a_tuned_model_keeps_confidence_and_credits_even_when_resumed_without_its_parent(
    train, parent, tmp_path, log
):
    options = {"pairs": toy.PAIRS[40:56], "config": CONFIG, "resume": True}
    train(tmp_path / "whole", init=parent, **options)
    assert "agrees with its parent" in log.text
    moved = shutil.copy(parent, tmp_path / "moved.keras")
    train(tmp_path / "cut", init=moved, minutes=1e-9, **options)
    moved.unlink()
    tuned = kerasnmt.load_model(train(tmp_path / "cut", **options))
    assert (tuned.calibration, tuned.card) == (CALIBRATION, {"credits": ["Us"], "license": "CC0"})
    assert toy.distance(tmp_path / "whole", tmp_path / "cut") == 0


def test_only_a_specialised_model_rehearses_nothing(train, parent, tmp_path, monkeypatch):
    taught = []
    monkeypatch.setattr(rehearsal.Rehearsal, "teach", lambda self, model: taught.append(model))
    for specialize in (True, False):
        options = {"specialize": specialize, "config": CONFIG, "minutes": 1e-9}
        best = train(tmp_path / str(specialize), init=parent, **options)
        assert len(taught) == (not specialize)
        assert kerasnmt.load_model(best).calibration == CALIBRATION
    with pytest.raises(kerasnmt.InputError, match="needs a model"):
        train(tmp_path / "new", specialize=True)


def test_few_validation_pairs_do_not_choose_the_epoch(train, parent, tmp_path, monkeypatch):
    falling = (("val_bleu", score) for score in range(99, 0, -1))
    monkeypatch.setattr(kerasnmt.BleuCallback, "measure", lambda self: next(falling))
    best = train(tmp_path, init=parent, specialize=True, config=CONFIG, epochs=7)
    assert toy.step(tmp_path) == 7 * toy.STEPS
    assert (toy.stored_weights(best) == toy.stored_weights(tmp_path / "last.keras")).all()


def test_callbacks_see_the_score_and_may_stop_the_run(train, tmp_path):
    stop = keras.callbacks.EarlyStopping("val_bleu", mode="max", min_delta=101, patience=1)
    train(tmp_path, epochs=5, callbacks=[stop])
    assert toy.step(tmp_path) == 2 * toy.STEPS
