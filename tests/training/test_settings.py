import dataclasses
import json
from types import SimpleNamespace

import pytest

import kerasnmt
from kerasnmt import Config, InputError
from kerasnmt.config import PRESETS
from kerasnmt.training.settings import Choices, fine_tuning_config, fresh_config, resumed_config
from tests.training import toy

OWN = {
    "text": {"vocabulary_size": 320, "protect_spans": False, "sentences": False},
    "model": {"decoder_units": 16, "dropout": 0.05},
}


@pytest.fixture(scope="module")
def parent():
    config = Config().updated(OWN)
    vocabulary = kerasnmt.Vocabulary.learn(kerasnmt.Corpus(toy.TRAINING, "de", "en"), config.text)
    return SimpleNamespace(vocabulary=vocabulary, config=config.model)


@pytest.mark.parametrize("config", [OWN, Config().updated(OWN), {}])
def test_init_takes_the_parents_own_config_or_none(parent, config):
    tuned = fine_tuning_config(Choices("default", config, {"specialize": True}), parent)
    assert (tuned.model, tuned.text.protect_spans) == (parent.config, False)


def test_rehearsal_has_no_dropout_and_no_decay_unless_they_are_asked_for(parent):
    tuned = fine_tuning_config(Choices("default", {}, {}), parent)
    assert (tuned.model.dropout, tuned.training.weight_decay) == (0, 0)
    assert fine_tuning_config(Choices("default", OWN, {}), parent).model.dropout == 0.05


def test_init_takes_the_presets_dropout_unless_the_config_has_one(parent):
    best = Config.preset("best")
    tuned = fine_tuning_config(Choices("best", {}, {}), parent)
    assert (tuned.model.dropout, tuned.model.decoder_units) == (best.model.dropout, 16)
    assert tuned.training.epoch_factor == pytest.approx(0.3 * best.training.epoch_factor)
    assert fine_tuning_config(Choices("best", OWN, {}), parent).model.dropout == 0.05


def test_init_names_what_it_cannot_take_from_a_preset_or_a_config(parent, log):
    fine_tuning_config(Choices("paper", {}, {}), parent)
    assert "the preset's embedding_width, " in log.text
    with pytest.raises(InputError, match=r"Remove text\.protect_spans"):
        fine_tuning_config(Choices("default", {"text": {"protect_spans": True}}, {}), parent)


@pytest.mark.parametrize("config", [{}, Config()])
def test_a_resumed_run_takes_what_is_not_set_from_its_record(config):
    started = Config().updated(OWN)
    resumed = resumed_config(Choices("best", config, {"epochs": 7}), started)
    assert resumed == started.updated({"training": {"epochs": 7}})


def test_a_run_resumes_after_its_preset_has_changed(train, finished, monkeypatch, log):
    monkeypatch.setitem(PRESETS, "default", {"model": {"encoder_depth": 3}})
    train(finished, resume=True, preset="default", config=None)
    assert "nothing to do" in log.text
    with pytest.raises(InputError, match="the preset was 'default' and is now 'best'"):
        train(finished, resume=True, preset="best")
    record = json.loads((finished / "run.json").read_text())
    assert record["config"]["model"].keys() == dataclasses.asdict(Config().model).keys()


@pytest.mark.parametrize(
    ("pairs", "preset", "model", "expected"),
    [
        (2_000, "default", {}, (128, 128, 0.25)),
        (29_000, "default", {}, (192, 192, 0.15)),
        (1_000_000, "default", {}, (256, 256, 0.05)),
        (1_000_000, "best", {}, (256, 256, 0.25)),
        (1_000_000, "default", {"dropout": 0.3}, (256, 256, 0.3)),
        (1_000_000, "default", {"decoder_units": 64}, (192, 64, 0.15)),
        (2_000, "classic", {}, (256, 256, 0.2)),
    ],
)
def test_the_network_follows_the_corpus_unless_a_width_was_chosen(pairs, preset, model, expected):
    corpus = [("x" * 70, "y" * 60)] * pairs
    network = fresh_config(Choices(preset, {"model": model}, {}), corpus).model
    assert (network.embedding_width, network.decoder_units, network.dropout) == expected


@pytest.mark.parametrize(
    ("pairs", "preset", "config", "expected"),
    [
        (29_000, "default", {}, (1, False)),
        (29_000, "student", {}, (2, True)),
        (100_000, "default", {}, (2, True)),
        (100_000, "best", {}, (2, True)),
        (100_000, "default", {"model": {"encoder_depth": 1}}, (1, True)),
        (100_000, "default", {"training": {"head_start": False}}, (2, False)),
        (100_000, "default", {"model": {"decoder_units": 64}}, (1, False)),
        (100_000, "classic", {}, (1, False)),
    ],
)
def test_a_large_corpus_gets_a_deeper_encoder_and_a_head_start(pairs, preset, config, expected):
    chosen = fresh_config(Choices(preset, config, {}), [("x" * 70, "y" * 60)] * pairs)
    assert (chosen.model.encoder_depth, chosen.training.head_start) == expected
