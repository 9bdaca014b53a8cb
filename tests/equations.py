"""The papers' equations in NumPy, for one unpadded sentence. Vectors are rows."""

import numpy as np


def sigmoid(x):
    return 1 / (1 + np.exp(-x))


def softmax(x):
    powers = np.exp(x - x.max(axis=-1, keepdims=True))
    return powers / powers.sum(axis=-1, keepdims=True)


def additive(s, h, w, u, v):
    return np.tanh(s @ w + h @ u) @ v[:, 0]


def dot(s, h):
    return h @ s


def bilinear(s, h, w):
    return h @ w @ s


def attend(energies, h):
    alignment = softmax(energies)
    return alignment @ h, alignment


def gru(x, s, kernel, recurrent, bias):
    """Bahdanau et al., appendix A.1.1. Keras's update gate is 1 - z, hence the minus."""
    (x_z, x_r, x_s), (u_z, u_r, u) = np.split(x @ kernel + bias, 3), np.split(recurrent, 3, axis=1)
    z, r = sigmoid(-(x_z + s @ u_z)), sigmoid(x_r + s @ u_r)
    return (1 - z) * s + z * np.tanh(x_s + (r * s) @ u)


def randomize(layer, scale=0.5, seed=0):
    """Replace all weights, since zero biases and unit scales would hide mistakes."""
    rng = np.random.default_rng(seed)
    layer.set_weights([rng.normal(0, scale, weight.shape) for weight in layer.weights])
    return layer


def noise(*shape, seed=1):
    return np.random.default_rng(seed).normal(size=shape).astype("float32")


# Padding nowhere, on the right, on the left, and on both sides and between.
MASK = np.array([[1, 1, 1, 1, 1], [1, 1, 0, 0, 0], [0, 0, 1, 1, 1], [0, 1, 0, 1, 0]], bool)
