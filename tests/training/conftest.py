import logging
import shutil

import pytest

import kerasnmt
from tests.fitting import eagerly
from tests.training import toy


@pytest.fixture
def eager():
    with eagerly():
        yield


def _weigh(callback):
    """A score that changes with every weight, and takes no search."""
    return "val_bleu", float(sum(abs(one).mean() for one in callback.snapshot().get_weights()))


@pytest.fixture(scope="session")
def train():
    """Trains eagerly, and validates without translating. The tests that trace do translate."""
    measure = kerasnmt.BleuCallback.measure

    def run(out, pairs=toy.TRAINING, **options):
        corpus, valid = (kerasnmt.Corpus(x, "de", "en") for x in (pairs, toy.VALIDATION))
        defaults = {"valid": valid, "epochs": 2, "config": toy.settings()}
        with eagerly(), pytest.MonkeyPatch.context() as patch:
            if kerasnmt.BleuCallback.measure is measure:  # or else `scores` gives them
                patch.setattr(kerasnmt.BleuCallback, "measure", _weigh)
            return kerasnmt.train(corpus, out=out, **defaults | options)

    return run


@pytest.fixture(scope="session")
def undisturbed(train, tmp_path_factory):
    return train(tmp_path_factory.mktemp("undisturbed")).parent


@pytest.fixture
def finished(undisturbed, tmp_path):
    return shutil.copytree(undisturbed, tmp_path / "finished")


@pytest.fixture
def log(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kerasnmt"), "propagate", True)
    caplog.set_level(logging.INFO, "kerasnmt")
    return caplog


@pytest.fixture
def at_step(monkeypatch):
    """`at_step(n, action)` calls `action(model)` when step n has just ended."""
    from kerasnmt.training.averaging import WeightAverage

    actions = {}
    count = WeightAverage.on_train_batch_end

    def count_and_act(self, batch, logs=None):
        count(self, batch, logs)
        if self.step in actions:
            actions.pop(self.step)(self.model)

    monkeypatch.setattr(WeightAverage, "on_train_batch_end", count_and_act)
    return actions.__setitem__


@pytest.fixture
def scores(monkeypatch):
    """A list of the scores that validation will get, in place of translating."""
    coming = []
    monkeypatch.setattr(kerasnmt.BleuCallback, "measure", lambda _: ("val_bleu", coming.pop(0)))
    return coming
