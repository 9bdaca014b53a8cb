"""A task that a tiny model learns in seconds: writing a few letters backwards."""

import random

import keras

import kerasnmt
from tests.fitting import fit

_SIZES = {"embedding_width": 32, "encoder_units": 24, "attention_units": 24, "decoder_units": 48}


def corpora(spaced=True):
    """Training pairs, and 50 others."""
    rng = random.Random(0)
    words = {"".join(rng.choices("abcdefgh", k=rng.randint(2, 4))) for _ in range(2000)}
    gap = " " * spaced
    pairs = [(gap.join(word), gap.join(word[::-1])) for word in sorted(words)]
    return kerasnmt.Corpus(pairs, "forwards", "backwards").split(50)


def small(preset="default", **choices):
    """The preset at a size, and a rate, that suit the task."""
    config = kerasnmt.Config.preset(preset)
    model = _SIZES | {"maxout_units": config.model.maxout_units and 32, "dropout": 0.0} | choices
    config = config.updated({"model": model})
    _, rate = _recipe(config)
    training = {"batch_sentences": 32, "augment": False, "learning_rate": rate}
    return config.updated({"training": training})


def _recipe(config):
    """Epochs and rate. A fixed context learns more slowly than attention."""
    if config.training.optimizer == "adadelta":
        return 30, config.training.learning_rate
    if config.model.attends:
        return 10, 0.02
    return (15 if config.model.context_every_step else 25), 0.007


def trained(corpus, config):
    keras.utils.set_random_seed(0)
    vocabulary = kerasnmt.Vocabulary.learn(corpus, config.text)
    model = kerasnmt.Seq2Seq(vocabulary, config.model)
    batches = kerasnmt.batches(corpus, vocabulary, config.training)
    epochs, _ = _recipe(config)
    fit(model, batches, epochs, config.training)
    return model
