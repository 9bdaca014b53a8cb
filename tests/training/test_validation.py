from types import SimpleNamespace

import pytest

import kerasnmt
from tests.training import toy

CORPUS = kerasnmt.Corpus(toy.VALIDATION, "de", "en")


@pytest.mark.parametrize(
    ("coming", "epochs"), [([3, 2, 4, 4, 1, 9], 5), ([0, 0, 0, 0, 1, 0, 0, 9], 7)], ids=str
)
def test_patience_counts_from_the_first_score_above_zero(scores, coming, epochs):
    scores += coming
    callback = kerasnmt.BleuCallback(CORPUS, patience=2)
    callback.set_model(model := SimpleNamespace(stop_training=False))
    while not model.stop_training:
        callback.on_epoch_end(0, {})
    assert (scores, callback.best) == (coming[epochs:], max(coming[:epochs]))


def test_a_wrong_suffix_is_refused_before_training():
    with pytest.raises(kerasnmt.InputError, match=r"must end in \.keras"):
        kerasnmt.BleuCallback(CORPUS, "best.h5")
