"""JAX is chosen at import, so this file runs its own lower half in another process."""

import os
import subprocess
import sys


def test_jax_on_a_gpu_learns_the_same_weights_with_no_scatter_into_a_table():
    environment = os.environ | {"KERAS_BACKEND": "jax", "PYTHONPATH": os.pathsep.join(sys.path)}
    subprocess.run([sys.executable, __file__], env=environment, check=True)


if __name__ == "__main__":
    import jax
    import keras
    import numpy as np

    import kerasnmt
    from kerasnmt import backend
    from kerasnmt.vocabulary.padding import pad_pairs
    from tests.training import toy

    vocabulary = kerasnmt.Vocabulary.learn(kerasnmt.Corpus(toy.PAIRS[:100], "de", "en"))
    pairs = [(vocabulary.encode_source(s), vocabulary.encode(t)) for s, t in toy.PAIRS[:6]]
    batch = pad_pairs(pairs, (8, 48))
    steps = []
    for gpus in (0, 2):  # with one, the encoder would ask for cuDNN
        backend.gpu_count = lambda gpus=gpus: gpus
        keras.utils.set_random_seed(0)
        model = kerasnmt.Seq2Seq(vocabulary, kerasnmt.ModelConfig(dropout=0.0))
        model.compile(keras.optimizers.SGD(1.0))
        before = model.get_weights()
        model.train_on_batch(*batch)
        steps.append([new - old for new, old in zip(model.get_weights(), before, strict=True)])

        def total(values, table=model.embeddings.target_table):
            with keras.StatelessScope([(table, values)]):
                return backend.take_rows(table, batch[1]).sum()

        program = str(jax.make_jaxpr(jax.grad(total))(model.embeddings.target_table.value))
        assert ("scatter" in program) == (not gpus)
    assert model.pointer and np.abs(steps[0][0]).max() > 1e-3
    for usual, on_gpu in zip(*steps, strict=True):
        np.testing.assert_allclose(on_gpu, usual, atol=1e-5)
