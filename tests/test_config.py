import pytest

from kerasnmt.config import PRESETS, Config
from kerasnmt.errors import InputError


@pytest.mark.parametrize("name", PRESETS)
def test_a_preset_holds_its_own_settings(name):
    config = Config.preset(name)
    assert config.updated(PRESETS[name]) == config
    assert (config == Config()) == (name == "default")


@pytest.mark.parametrize(
    ("name", "text"),
    [
        ("plain.toml", "[model]\ndropout = 0.3\n"),
        ("notepad.toml", "\ufeff# 注释\r\n[model]\r\ndropout = 0.3\r\n"),
        ("upper.JSON", '\ufeff{"model": {"dropout": 0.3}}'),
    ],
)
def test_a_file_changes_only_what_it_names(tmp_path, name, text):
    (tmp_path / name).write_bytes(text.encode())
    config = Config.preset("paper").updated(tmp_path / name)
    assert (config.model.dropout, config.model.cell) == (0.3, "gru")
    assert config.training == Config.preset("paper").training


@pytest.mark.parametrize(
    ("name", "text", "message"),
    [
        ("c.toml", "[model]\ndropuot = 0.3", "no option 'dropuot'. It has .*dropout"),
        ("c.toml", "dropout = 0.3", "'dropout' is not a section"),
        ("c.toml", "[model]\ndropout = 1.5", r"model\.dropout: .*less than 1"),
        ("c.toml", "[model]\ncell = 'rnn'", "'lstm' or 'gru'"),
        ("c.toml", "[training]\nlearning_rate = nan", "learning_rate"),
        ("c.toml", "[training]\nepochs = 2.5", "epochs"),
        ("c.toml", "[model]\ncontext = 'dot'\ndecoder_units = 7", "decoder_units = 192"),
        ("c.toml", "[model]\n\ndropout: 0.3", "line 3"),
        ("c.json", "[1]", "must hold an object"),
        ("c.json", None, "cannot be read"),
    ],
)
def test_a_mistake_names_the_file_and_the_cause(tmp_path, name, text, message):
    if text:
        (tmp_path / name).write_text(text)
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        Config().updated(tmp_path / name)


@pytest.mark.parametrize("width", [{"encoder_units": 128}, {"decoder_units": 256}])
def test_dot_attention_changes_no_width_that_was_given(width):
    with pytest.raises(InputError, match="dot attention needs decoder_units"):
        Config().updated({"model": {"context": "dot", **width}})
