import functools
import gzip
import os
import random
from pathlib import Path

import numpy as np
import pytest

from kerasnmt.config import TextConfig
from kerasnmt.corpus import Corpus
from kerasnmt.vocabulary.vocabulary import Vocabulary

SYLLABLES = [
    *"aeioust",
    "sch",
    "ung",
    "ü",
    "ß",
    "hun",
    "d",
    "我",
    "爱",
    "中国",
    "，",
    "да",
    "😀",
    ".",
]


def invented_words(rng, count):
    words = ["".join(rng.choices(SYLLABLES, k=rng.randint(1, 5))) for _ in range(count)]
    return [word.title() if rng.random() < 0.3 else word for word in words]


@pytest.fixture(scope="session")
def words():
    return invented_words(random.Random(0), 300)


@pytest.fixture(scope="session", params=["pieces", "characters"])
def invented_vocabulary(request, words):
    rng = random.Random(0)
    lines = [" ".join(rng.choices(words, k=6)) for _ in range(1000)]
    corpus = Corpus(zip(lines[::2], lines[1::2], strict=True), "xx", "yy")
    return Vocabulary.learn(corpus, TextConfig(units=request.param))


@pytest.fixture(
    scope="session", params=[("newstest2014", "en", "fr"), ("newstest2019", "zh", "en")], ids=str
)
def news(request):
    """A vocabulary learned from half of a WMT test set, and all the set's lines."""
    if "KERASNMT_DATA" not in os.environ:
        pytest.skip("KERASNMT_DATA is not set")
    name, *languages = request.param
    folder = Path(os.environ["KERASNMT_DATA"], "wmt")
    sides = [
        gzip.decompress((folder / f"{name}.{language}.gz").read_bytes()).decode().split("\n")[:-1]
        for language in languages
    ]
    corpus = Corpus(list(zip(*sides, strict=True))[::2], *languages)
    return Vocabulary.learn(corpus), sides[0] + sides[1]


@pytest.fixture(scope="session")
def in_tflite():
    """Turns a function of int32 tensors into one that runs as an int8 file of built-in ops."""
    import tensorflow as tf
    from ai_edge_litert.interpreter import Interpreter

    def run(runner, *arrays):
        return runner(**{f"x{index}": np.int32(array) for index, array in enumerate(arrays)})

    def convert(function, *shapes):
        specs = [tf.TensorSpec(shape, tf.int32, f"x{index}") for index, shape in enumerate(shapes)]
        module = tf.Module()
        module.call = tf.function(lambda *inputs: function(*inputs)._asdict(), autograph=False)
        traced = module.call.get_concrete_function(*specs)
        converter = tf.lite.TFLiteConverter.from_concrete_functions([traced], module)
        converter.optimizations = [tf.lite.Optimize.DEFAULT]
        interpreter = Interpreter(model_content=converter.convert())
        return functools.partial(run, interpreter.get_signature_runner())

    return convert
