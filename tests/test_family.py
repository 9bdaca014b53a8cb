"""Every choice in the config gives a model that learns, reloads and exports."""

import typing

import numpy as np
import pytest

import kerasnmt
from kerasnmt.config import PRESETS
from tests import reversing

# Between them these have every value: one for each kind of context, and the rest spread over them.
COVERING = {
    "additive": ("paper", {}),
    "dot": ("student", {"context": "dot"}),
    "bilinear": ("words", {"context": "bilinear", "initial_state": "input", "encoder_depth": 2}),
    "last": ("encdec", {}),
    "linear": ("default", {"context": "linear", "context_every_step": False, "cell": "gru"}),
    "pooled": ("classic", {"context": "pooled", "cell": "gru", "decoder_depth": 2}),
}
SLOW_LEARNERS = {"last", "linear"}  # `pooled` stands for the fixed contexts in the quick tests
# The default with one change. `paper` and `encdec` stand alone above.
ALONE = {
    "default": ("default", {}),
    "characters": ("words", {}),
    "student": ("student", {}),
    "gru": ("default", {"cell": "gru"}),
    "deep encoder": ("default", {"encoder_depth": 3}),
    "deep decoder": ("default", {"decoder_depth": 3}),
    "forward only": ("default", {"bidirectional": False}),
    "dot": ("default", {"context": "dot"}),
    "bilinear": ("default", {"context": "bilinear"}),
    "last": ("default", {"context": "last"}),
    "linear": ("default", {"context": "linear"}),
    "pooled": ("classic", {"context": "pooled"}),
    "initial state only": ("default", {"context": "last", "context_every_step": False}),
    "from the backward state": ("default", {"initial_state": "backward"}),
    "from the first input": ("default", {"initial_state": "input"}),
}


@pytest.mark.parametrize(
    ("preset", "choices"),
    [
        pytest.param(*member, id=name, marks=[pytest.mark.exhaustive] * (name in SLOW_LEARNERS))
        for name, member in COVERING.items()
    ]
    + [
        pytest.param(*member, id=f"{name} alone", marks=pytest.mark.exhaustive)
        for name, member in ALONE.items()
    ],
)
def test_a_member_learns_reloads_and_agrees_with_its_exports(preset, choices, tmp_path):
    config = reversing.small(preset, **choices)
    corpus, unseen = reversing.corpora(spaced=config.text.units == "pieces")
    sources, targets = zip(*unseen, strict=True)
    model = reversing.trained(corpus, config)
    model.save(tmp_path / "model.keras")

    reloaded = kerasnmt.load(tmp_path / "model.keras").translate(sources)
    texts = [one.text for one in reloaded]
    for name, kind in [("model.tflite", "tflite"), ("served", "saved_model")]:
        export = kerasnmt.load(model.export(tmp_path / name, kind, quantize="none"))
        found = export.translate(sources)
        assert [one.text for one in found] == texts
        assert [one.score for one in found] == pytest.approx(
            [one.score for one in reloaded], abs=1e-4
        )
    right = np.mean(np.equal(texts, targets))
    assert right >= (0.9 if config.model.attends else 0.7)


def test_the_covering_members_have_every_value():
    # `best` sets only the dropout and the epochs, which this task replaces.
    assert {preset for preset, _ in COVERING.values()} == set(PRESETS) - {"best"}
    configs = [reversing.small(preset, **choices) for preset, choices in COVERING.values()]
    for section, kind in [("model", kerasnmt.ModelConfig), ("text", kerasnmt.TextConfig)]:
        for name, hint in typing.get_type_hints(kind).items():
            used = {getattr(getattr(config, section), name) for config in configs}
            if hint is bool:
                assert used == {False, True}, name
            elif typing.get_origin(hint) is typing.Literal:
                assert used == set(typing.get_args(hint)), name
