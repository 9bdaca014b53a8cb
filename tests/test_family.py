"""Every choice in the config gives a model that learns, reloads and exports."""

import typing
from dataclasses import replace

import numpy as np
import pytest
from ai_edge_litert.interpreter import Interpreter

import kerasnmt
from kerasnmt.config import PRESETS
from kerasnmt.export import tflite
from kerasnmt.export.saved_model import write_saved_model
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


def learned(preset, choices, folder):
    """A member that has learned the task, some sources, and what it makes of them once reloaded."""
    config = reversing.small(preset, **choices)
    corpus, unseen = reversing.corpora(spaced=config.text.units == "pieces")
    sources, targets = zip(*unseen, strict=True)
    model = reversing.trained(corpus, config)
    model.save(folder / "model.keras")
    reloaded = kerasnmt.load(folder / "model.keras").translate(sources)
    right = np.mean(np.equal([one.text for one in reloaded], targets))
    assert right >= (0.9 if config.model.attends else 0.7)
    return model, sources, [(one.text, pytest.approx(one.score, abs=1e-4)) for one in reloaded]


def through_tflite(model, sources, path):
    """By a file of one signature, from text to text. The others only repeat the network."""

    class Batches(tflite.TextToText):
        def __init__(self, *arguments):
            super().__init__(*arguments)
            self.signatures_by_name = {"batch": self.signatures_by_name["translate_batch"]}

    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(tflite, "TextToText", Batches)
        tflite.write_tflite(model, path, replace(model.info(), quantization="none"))
    run = Interpreter(str(path)).get_signature_runner("batch")
    rows, size = run.get_input_details()["text"]["shape"]
    found = []
    for start in range(0, len(sources), rows):
        data = b"".join(text.encode().ljust(size, b"\0") for text in sources[start : start + rows])
        outputs = run(text=np.int32(list(data.ljust(rows * size, b"\0"))).reshape(rows, size))
        texts = [bytes(row.tolist()).rstrip(b"\0").decode() for row in outputs["translation"]]
        found += zip(texts, outputs["score"][:, 0].tolist(), strict=True)
    return found[: len(sources)]


@pytest.mark.parametrize(("preset", "choices"), COVERING.values(), ids=COVERING)
def test_a_member_learns_reloads_and_agrees_with_its_exported_graphs(preset, choices, tmp_path):
    model, sources, expected = learned(preset, choices, tmp_path)
    assert through_tflite(model, sources, tmp_path / "model.tflite") == expected
    write_saved_model(model, tmp_path / "served", model.info())
    found = kerasnmt.load(tmp_path / "served").translate(sources)
    assert [(one.text, one.score) for one in found] == expected


@pytest.mark.exhaustive
@pytest.mark.parametrize(
    ("preset", "choices"),
    [*COVERING.values(), *ALONE.values()],
    ids=[*COVERING, *(f"{name} alone" for name in ALONE)],
)
def test_a_member_agrees_with_its_whole_exports(preset, choices, tmp_path):
    model, sources, expected = learned(preset, choices, tmp_path)
    for name, kind in [("model.tflite", "tflite"), ("served", "saved_model")]:
        export = kerasnmt.load(model.export(tmp_path / name, kind, quantize="none"))
        assert [(one.text, one.score) for one in export.translate(sources)] == expected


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
