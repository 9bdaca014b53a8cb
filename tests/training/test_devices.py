import functools
import os

import keras
import numpy as np
import pytest
import tensorflow as tf

from kerasnmt import backend, layers
from kerasnmt.training import devices
from tests.training import toy

TWO_DEVICES = """
import tensorflow as tf
halves = [tf.config.LogicalDeviceConfiguration()] * 2
tf.config.set_logical_device_configuration(tf.config.list_physical_devices("CPU")[0], halves)
"""


@pytest.mark.parametrize(
    ("variable", "expected"),
    [("OTHER", {"intra": 4, "inter": 2}), ("TF_NUM_INTRAOP_THREADS", {})],
)
def test_two_ops_share_the_cores_unless_the_user_has_chosen(monkeypatch, variable, expected):
    chosen = {}
    for kind in ("intra", "inter"):
        name, store = f"{kind}_op_parallelism_threads", functools.partial(chosen.__setitem__, kind)
        monkeypatch.setattr(tf.config.threading, f"get_{name}", lambda: 0)
        monkeypatch.setattr(tf.config.threading, f"set_{name}", store)
    monkeypatch.setattr(tf.config, "list_physical_devices", lambda kind: [])
    monkeypatch.setattr(devices, "cores", lambda: 8)
    monkeypatch.setattr(os, "environ", {variable: "3"})
    devices.share_cores()
    assert chosen == expected


@pytest.mark.parametrize(
    "preset", ["default", pytest.param("student", marks=pytest.mark.exhaustive)]
)
def test_two_mirrored_devices_match_one_after_20_steps(tmp_path, preset, scores):
    scores.append(0.0)
    # Of 7 or 8 rows each, so that the replicas hold different numbers of real tokens.
    command = toy.arguments(tmp_path, toy.settings(0.0, epochs=1), toy.PAIRS[30:184])
    command += ["--preset", preset]
    one, two = tmp_path / "one", tmp_path / "two"
    toy.run_here(*command, "--out", one)
    assert "on 2 CPUs" in toy.finish(toy.start(*command, "--out", two, before=TWO_DEVICES))
    assert toy.step(two) == 20
    assert toy.distance(one, two) < 1e-4
    # Keras weighs an epoch's batches by their rows, and only the mirrored ones have spare rows.
    assert toy.history(two, "loss") == pytest.approx(toy.history(one, "loss"), rel=0.005)


@pytest.mark.exhaustive
def test_a_run_moves_between_devices_and_precisions(tmp_path):
    run = tmp_path / "run"
    stages = [
        ("mixed_float16", TWO_DEVICES),
        ("mixed_float16", TWO_DEVICES),
        ("mixed_bfloat16", ""),
    ]
    for epochs, (precision, before) in enumerate(stages, 1):
        command = toy.arguments(tmp_path, toy.settings(epochs=epochs, precision=precision))
        toy.finish(toy.start(*command, "--out", run, before=before))
    first, second, third = toy.history(run, "loss")
    assert first > second > third


def test_with_a_gpu_the_encoder_asks_for_cudnn_without_a_mask(monkeypatch):
    monkeypatch.setattr(backend, "gpu_count", lambda: 1)
    monkeypatch.setattr("keras.src.backend.tensorflow.rnn._is_gpu_available", lambda: True)
    encoder = layers.Encoder(8, dropout=0.2, dtype="mixed_float16")
    encoder.build((None, None, 4))
    specs = tf.TensorSpec([None, None, 4]), tf.TensorSpec([None, None], tf.bool)
    call = tf.function(lambda x, mask: encoder(x, mask=mask, training=True), autograph=False)
    operations = call.get_concrete_function(*specs).graph.get_operations()
    assert [op.get_attr("T") for op in operations if "Cudnn" in op.type] == [tf.float16] * 2
    assert "Assert" not in {op.type for op in operations}  # Keras's check of a mask


def test_the_loop_for_cudnn_gives_the_annotations_of_the_usual_one(monkeypatch):
    encoder = layers.Encoder(8, residual=True)
    inputs = keras.random.normal((2, 5, 4), seed=0)
    mask = tf.sequence_mask([5, 2])
    usual = encoder(inputs, mask=mask)
    monkeypatch.setattr(backend, "gpu_count", lambda: 1)
    np.testing.assert_allclose(encoder(inputs, mask=mask), usual, atol=1e-5)
