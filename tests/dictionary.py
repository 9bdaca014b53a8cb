"""A made-up language pair with enough words for a shortlist, translated word for word."""

import random

import keras

import kerasnmt
from tests.fitting import fit


def _words(rng, consonants, count):
    syllables = [c + v for c in consonants for v in "aeiou"]
    return rng.sample(sorted({"".join(rng.choices(syllables, k=3)) for _ in range(9999)}), count)


_rng = random.Random(0)
WORDS = dict(zip(_words(_rng, "bdgkmn", 260), _words(_rng, "lprstv", 260), strict=True))


def corpus(size, seed):
    rng = random.Random(seed)
    sources = [rng.sample(list(WORDS), rng.randint(2, 5)) for _ in range(size)]
    pairs = [(" ".join(s) + ".", " ".join(map(WORDS.get, s)) + ".") for s in sources]
    return kerasnmt.Corpus(pairs, "xx", "yy")


def trained():
    """The default network, small."""
    keras.utils.set_random_seed(0)
    pairs = corpus(4000, 0)
    vocabulary = kerasnmt.Vocabulary.learn(pairs, kerasnmt.TextConfig(vocabulary_size=1200))
    config = kerasnmt.ModelConfig(
        embedding_width=48, encoder_units=24, attention_units=24, decoder_units=48, dropout=0.0
    )
    model = kerasnmt.Seq2Seq(vocabulary, config)
    training = kerasnmt.TrainingConfig(learning_rate=0.015, batch_tokens=200)
    batches = kerasnmt.batches(pairs, vocabulary, training)
    fit(model, batches, 9, training)
    callback = kerasnmt.BleuCallback(corpus(120, 1))
    callback.set_model(model)
    callback.on_train_end()
    return model
