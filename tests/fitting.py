"""Two ways to spend less time on tracing, which costs a tiny model more than its steps do."""

import contextlib
import warnings

import tensorflow as tf

import kerasnmt
from kerasnmt import backend


@contextlib.contextmanager
def eagerly():
    """A few steps run sooner than they are traced."""
    tf.config.run_functions_eagerly(True)
    try:
        with warnings.catch_warnings():
            warnings.filterwarnings("ignore", "Even though")  # tf.data stays traced
            yield
    finally:
        tf.config.run_functions_eagerly(False)


def fit(model, batches, epochs, training):
    """As `train` does it. Left alone, Keras traces the step several times, for seconds each."""
    model.compile(kerasnmt.optimizer(epochs * len(batches), training))
    model.optimizer.build(model.trainable_variables)
    backend.trace_training_once(model)
    model.fit(batches, epochs=epochs, shuffle=False, verbose=0)
