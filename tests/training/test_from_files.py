import json
import math
import time

import numpy as np
import pytest

import kerasnmt
from kerasnmt.errors import InputError
from kerasnmt.saving import load_model
from kerasnmt.training import recipe
from tests.training import toy


def test_a_run_records_its_settings_versions_data_and_curves(undisturbed):
    record = json.loads((undisturbed / "run.json").read_text())
    assert record["config"]["model"]["dropout"] == 0.3
    assert record["resolved"]["steps_per_epoch"] == toy.STEPS
    assert record["versions"]["numpy"] == np.__version__
    corpus = kerasnmt.Corpus(toy.TRAINING, "de", "en")
    assert record["data"]["training_fingerprint"] == corpus.fingerprint()
    first, second = toy.history(undisturbed, "loss")
    assert second < first
    assert (undisturbed / "history.png").read_bytes().startswith(b"\x89PNG")
    assert not any(path.is_symlink() for path in undisturbed.rglob("*"))


@pytest.mark.parametrize(
    ("pairs", "default", "best"),
    [(100, 100, 240), (3_000, 47, 112), (29_000, 15, 36), (300_000, 5, 11), (10**7, 4, 10)],
)
def test_epochs_follow_the_corpus_and_the_preset(pairs, default, best):
    factor = kerasnmt.Config.preset("best").training.epoch_factor
    assert (recipe.epochs(pairs), recipe.epochs(pairs, factor)) == (default, best)


def test_the_epoch_factor_sets_the_length_of_a_run(train, tmp_path):
    train(tmp_path, config=toy.settings(epoch_factor=0.03), epochs=None, minutes=1e-9)
    assert json.loads((tmp_path / "run.json").read_text())["resolved"]["epochs"] == 3


def test_early_stopping_keeps_the_best_and_its_patience_survives(
    train, tmp_path, scores, at_step, log
):
    options = {"config": toy.settings(patience=2, batch_sentences=24), "epochs": 9, "resume": True}
    scores += [5.0, 7.0, 6.0, 6.5]
    best = []
    at_step(3, lambda _: best.append(toy.stored_weights(tmp_path / "last.keras")))
    at_step(4, lambda _: 1 / 0)
    with pytest.raises(ZeroDivisionError):
        train(tmp_path, **options)
    train(tmp_path, **options)
    assert toy.history(tmp_path, "val_bleu") == [5, 7, 6, 6.5]
    assert "stopped early" in log.text
    np.testing.assert_array_equal(toy.stored_weights(tmp_path / "model.keras"), best[0])
    assert (toy.stored_weights(tmp_path / "last.keras") != best[0]).any()
    train(tmp_path, **options)
    assert "nothing to do" in log.text


def test_minutes_end_a_run_with_a_model_and_cost_no_patience(
    train, undisturbed, tmp_path, scores, at_step, monkeypatch, log
):
    options = {"config": toy.settings(patience=1), "resume": True}
    scores += [9.0, 1.0, 2.0, 3.0]
    train(tmp_path, minutes=1e-9, **options)
    assert "time is up at step 1 of 6" in log.text
    assert load_model(tmp_path / "model.keras").vocabulary.profile.target == "en"

    clock = time.monotonic
    at_step(2, lambda _: monkeypatch.setattr(time, "monotonic", lambda: clock() + 3600))
    train(tmp_path, minutes=60, **options)
    train(tmp_path, **options)
    assert toy.history(tmp_path, "step") == [1, 2, 3]
    assert toy.history(tmp_path, "loss")[-1] == toy.history(undisturbed, "loss")[0]


@pytest.mark.parametrize("step", [7, 9], ids=["within an epoch", "before validation"])
def test_a_loss_that_is_not_finite_keeps_the_last_good_model(train, finished, at_step, step):
    before = {path: path.read_bytes() for path in finished.glob("*.keras")}
    at_step(step, lambda model: model.set_weights([w * math.nan for w in model.get_weights()]))
    with pytest.raises(InputError, match="no longer finite"):
        train(finished, resume=True, epochs=3)
    assert {path: path.read_bytes() for path in finished.glob("*.keras")} == before
    assert toy.step(finished) == 6


def test_init_keeps_vocabulary_and_weights_and_takes_new_dropout(
    train, undisturbed, tmp_path, at_step, log
):
    rates = []
    at_step(1, lambda model: rates.extend([model.drop.rate, model.encoder.drop.rate]))
    config = {
        "model": {"dropout": 0.05},
        "training": {"precision": "float32", "augment": False},
    }
    best = train(tmp_path, toy.PAIRS[40:56], init=undisturbed, config=config, epochs=1)
    assert rates == [0.05, 0.05]
    assert "before fine-tuning: val_bleu" in log.text and "after fine-tuning" in log.text
    paths = best, undisturbed / "model.keras"
    assert len({load_model(path).vocabulary.proto for path in paths}) == 1
    tuned, parent = map(toy.stored_weights, paths)
    assert 0 < np.abs(tuned - parent).max() < kerasnmt.TrainingConfig().learning_rate


def test_init_refuses_another_network(train, undisturbed, tmp_path):
    with pytest.raises(InputError, match=r"Remove model\.decoder_units"):
        train(tmp_path, init=undisturbed, config={"model": {"decoder_units": 32}})


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"data": "absent.tsv"}, "absent.tsv"),
        ({"data": "empty.tsv"}, "empty.tsv"),
        ({"data": "uneven"}, r"(?s)3.*2"),
        ({"data": "uneven", "target": "fr"}, r"(?s)de.*en"),
        ({"valid": "absent.tsv"}, "absent.tsv"),
        ({"valid": kerasnmt.Corpus(toy.VALIDATION, "en", "de")}, "validation pairs are en to de"),
        ({"source": None}, "language codes"),
        ({"config": {"model": {"drop": 0.1}}}, "no option 'drop'"),
        ({"preset": "huge"}, "no preset 'huge'"),
        ({"minutes": math.nan}, "^minutes must"),
        ({"data": None}, "or give synthetic"),
        ({"test": 13}, "test=13 is more than half of the 24"),
        ({"test": 0.1}, "number of pairs"),
        ({"human_share": 1}, "^human_share must"),
        ({"epochs": 0}, "epochs"),
        ({"init": "absent"}, "absent does not exist"),
        ({"init": "damaged.keras"}, "damaged.keras cannot be opened"),
        ({"out": "empty.tsv"}, "is a file"),
        ({"out": "empty.tsv/run"}, "cannot be written"),
    ],
)
def test_a_mistake_is_named_before_anything_is_learned(tmp_path, monkeypatch, change, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.delattr(kerasnmt.Vocabulary, "learn")
    files = {
        "empty.tsv": "",
        "damaged.keras": "PK",
        "uneven.de": "a\nb\nc\n",
        "uneven.en": "a\nb\n",
    }
    for index, language in enumerate(("de", "en")):
        files[f"good.{language}"] = "".join(f"{pair[index]}\n" for pair in toy.TRAINING)
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=message):
        kerasnmt.train(**{"data": "good", "source": "de", "target": "en", "out": "run"} | change)
