"""A task that a tiny model learns in seconds: writing a few letters backwards."""

import random

import keras

import kerasnmt

SIZES = {
    "embedding_width": 32,
    "encoder_units": 24,
    "attention_units": 24,
    "decoder_units": 48,
    "dropout": 0.0,
}


def corpora(spaced=True):
    """Training pairs, and 50 others."""
    rng = random.Random(0)
    words = {"".join(rng.choices("abcdefgh", k=rng.randint(2, 5))) for _ in range(2000)}
    gap = " " * spaced
    pairs = [(gap.join(word), gap.join(word[::-1])) for word in sorted(words)]
    return kerasnmt.Corpus(pairs, "forwards", "backwards").split(50)


def trained(corpus, text, config, epochs):
    keras.utils.set_random_seed(0)
    vocabulary = kerasnmt.Vocabulary.learn(corpus, text)
    model = kerasnmt.Seq2Seq(vocabulary, config)
    settings = kerasnmt.TrainingConfig(batch_sentences=32, augment=False)
    batches = kerasnmt.batches(corpus, vocabulary, settings)
    rate = keras.optimizers.schedules.CosineDecay(0.015, epochs * len(batches))
    model.compile(keras.optimizers.Adam(rate, global_clipnorm=1.0))
    model.fit(batches, epochs=epochs, shuffle=False, verbose=0)
    return model
