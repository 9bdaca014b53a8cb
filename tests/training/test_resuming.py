import json
import resource
import shutil
import signal

import numpy as np
import pytest
from tensorflow.python.framework.test_util import IsMklEnabled

from kerasnmt.errors import InputError
from kerasnmt.training.run_folder import RunFolder
from tests.training import toy


def contents(run):
    files = [path for path in run.rglob("*") if path.is_file() and path.name != ".lock"]
    return {path: (path.stat().st_mtime_ns, path.read_bytes()) for path in files}


def assert_same_run(run, other):
    assert toy.step(run) == toy.step(other)
    assert toy.distance(run, other) == 0
    for name in ("model.keras", "last.keras"):
        np.testing.assert_array_equal(*(toy.stored_weights(x / name) for x in (run, other)))
    for name in ("step", "loss", "val_bleu"):
        assert toy.history(run, name) == toy.history(other, name)


def test_signals_save_and_the_run_ends_as_if_undisturbed(
    train, undisturbed, tmp_path, at_step, log
):
    handler = signal.getsignal(signal.SIGTERM)
    at_step(1, lambda _: signal.raise_signal(signal.SIGINT))
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path, resume=True)  # there is nothing to resume yet
    assert (toy.step(tmp_path), "resumed" in log.text) == (1, False)

    at_step(toy.STEPS, lambda _: signal.raise_signal(signal.SIGTERM))
    with pytest.raises(SystemExit, match="143"):
        train(tmp_path, resume=True)
    assert toy.history(tmp_path, "step") == [toy.STEPS]  # an epoch's last step is validated first

    train(tmp_path, resume=True)
    assert {"resumed at step 1", f"resumed at step {toy.STEPS}"} <= set(log.messages)
    assert_same_run(tmp_path, undisturbed)
    assert signal.getsignal(signal.SIGTERM) == handler


def test_a_second_ctrl_c_does_not_wait(train, tmp_path, at_step):
    at_step(1, lambda _: [signal.raise_signal(signal.SIGINT) for _ in range(2)])
    with pytest.raises(KeyboardInterrupt):
        train(tmp_path)
    assert not (tmp_path / "last.keras").exists()
    RunFolder(tmp_path).check(resume=False)  # a run with no result is no obstacle


def test_a_finished_run_is_left_alone(train, finished, log):
    before = contents(finished)
    train(finished, resume=True)
    train(finished, resume=True, epochs=None)  # not the corpus's default of 100
    assert log.text.count("nothing to do") == 2
    assert contents(finished) == before


def test_raised_epochs_go_on_and_old_checkpoints_are_pruned(train, finished):
    train(finished, resume=True, epochs=3)
    assert toy.history(finished, "epoch") == [1, 2, 3]
    names = sorted(path.name for path in (finished / "checkpoints").iterdir())
    assert names == ["step-000000006.npz", "step-000000009.npz"]


@pytest.mark.parametrize(
    ("change", "named"),
    [
        ({"pairs": toy.TRAINING[1:]}, "data.training_pairs was 24 and is now 23"),
        ({"pairs": toy.TRAINING[::-1]}, "data.training_fingerprint"),
        ({"seed": 5}, "training.seed was 0 and is now 5"),
        ({"config": toy.settings(dropout=0.1)}, "model.dropout was 0.3 and is now 0.1"),
        ({"epochs": 1}, "training.epochs was 2 and is now 1"),
        ({"resume": False}, "already holds a run"),
    ],
)
def test_other_data_or_settings_are_named(train, finished, change, named):
    before = contents(finished)
    with pytest.raises(InputError, match=named):
        train(finished, **{"resume": True} | change)
    assert contents(finished) == before


def test_a_damaged_checkpoint_and_cache_are_recovered_from(train, undisturbed, finished, log):
    for path in (finished / "checkpoints/step-000000006.npz", *(finished / "cache").iterdir()):
        path.write_bytes(path.read_bytes()[:-100])
    train(finished, resume=True)
    assert "step-000000006.npz is damaged" in log.text
    assert "resumed at step 3" in log.messages
    assert_same_run(finished, undisturbed)


@pytest.mark.parametrize("loss", ["damaged", "files", "folder"])
def test_a_model_without_checkpoints_is_never_overwritten(train, finished, loss):
    for path in (finished / "checkpoints").iterdir():
        path.write_bytes(b"") if loss == "damaged" else path.unlink()
    if loss == "folder":
        shutil.rmtree(finished / "checkpoints")
    with pytest.raises(InputError, match="init="):
        train(finished, resume=True)


def test_a_newer_run_asks_for_an_upgrade(train, finished):
    record = json.loads((finished / "run.json").read_text())
    (finished / "run.json").write_text(json.dumps(record | {"format_version": 9}))
    with pytest.raises(InputError, match="newer kerasnmt"):
        train(finished, resume=True)


def test_a_second_process_is_refused(train, finished):
    with RunFolder(finished).locked(), pytest.raises(InputError, match="Another process"):
        train(finished, resume=True)


def test_a_full_disk_leaves_the_last_checkpoint_whole(train, finished, at_step, scores):
    scores.append(100.0)
    before, limits = contents(finished), resource.getrlimit(resource.RLIMIT_FSIZE)
    at_step(9, lambda _: resource.setrlimit(resource.RLIMIT_FSIZE, (50_000, limits[1])))
    try:
        with pytest.raises(InputError, match=r"model\.keras could not be written"):
            train(finished, resume=True, epochs=3)
    finally:
        resource.setrlimit(resource.RLIMIT_FSIZE, limits)
    after = contents(finished)
    assert after.keys() == before.keys()
    assert [path.name for path in before if before[path] != after[path]] == ["run.json"]


KILLED_IN_A_SAVE = """
import os, signal, numpy
savez = numpy.savez
def savez_and_die(path, **arrays):
    savez(path, **arrays)
    if path.name == "step-000000005.npz":
        os.truncate(path, 1000)
        os.kill(os.getpid(), signal.SIGKILL)
numpy.savez = savez_and_die
"""


def test_sigkill_during_a_save_loses_nothing(tmp_path, log):
    run, calm = tmp_path / "run", tmp_path / "calm"
    # Batches differ in shape, so that a graph traced for the first one would show in the rounding.
    pairs = [
        tuple(" ".join([side] * (1 + index % 3)) for side in pair)
        for index, pair in enumerate(toy.TRAINING)
    ]
    command = toy.arguments(tmp_path, toy.settings(epochs=2, checkpoint_minutes=1e-9), pairs)
    toy.run_here(*command, "--out", calm)
    # Only a new process would turn oneDNN on, which rounds differently.
    alike = {"TF_ENABLE_ONEDNN_OPTS": str(int(IsMklEnabled()))}
    toy.finish(toy.start(*command, "--out", run, before=KILLED_IN_A_SAVE, **alike), -signal.SIGKILL)
    assert list(run.rglob(".partial-*"))
    toy.run_here(*command, "--out", run)
    assert "resumed at step 4" in log.messages
    assert not list(run.rglob(".partial-*"))
    assert_same_run(run, calm)
