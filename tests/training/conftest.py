import contextlib
import logging
import shutil
import warnings

import pytest

import kerasnmt
from tests.training import toy


@contextlib.contextmanager
def _eagerly():
    import tensorflow as tf

    tf.config.run_functions_eagerly(True)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Even though")  # tf.data stays traced
            yield
    finally:
        tf.config.run_functions_eagerly(False)


@pytest.fixture
def eager():
    """A few steps run sooner than they are traced. Tests in new processes cover the graphs."""
    with _eagerly():
        yield


@pytest.fixture(scope="session")
def train():
    def run(out, pairs=toy.TRAINING, **options):
        corpus, valid = (kerasnmt.Corpus(x, "de", "en") for x in (pairs, toy.VALIDATION))
        defaults = {"valid": valid, "epochs": 2, "config": toy.settings()}
        with _eagerly():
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
