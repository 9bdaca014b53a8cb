"""A run's config, from what the user chose and from its preset, its parent or its record."""

import dataclasses
import logging
from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from kerasnmt.config import PRESETS, Config, SearchConfig, TextConfig, sections_of
from kerasnmt.corpus import Corpus
from kerasnmt.errors import InputError, argument
from kerasnmt.training import recipe

if TYPE_CHECKING:
    from kerasnmt.model import Seq2Seq

log = logging.getLogger(__name__)

_FINE_TUNING_RATE, _FINE_TUNING_EPOCHS = 0.4, 0.3  # of the preset's
_REHEARSING_RATE = 0.5  # rehearsal slows learning, and guards against a higher rate


@dataclass(frozen=True)
class Choices:
    """What the user has set. `training` holds the options that are arguments of their own."""

    preset: str
    config: Config | Mapping[str, Any] | str | Path
    training: Mapping[str, Any]

    def over(self, base: Config) -> Config:
        chosen = self.config if isinstance(self.config, Config) else base.updated(self.config)
        return chosen.updated({"training": self.training})


def fresh_config(choices: Choices, corpus: Corpus | None = None) -> Config:
    """Given the corpus, a network whose widths nobody chose follows its size."""
    base = Config.preset(choices.preset)
    if corpus is None or isinstance(choices.config, Config):
        return choices.over(base)
    preset = PRESETS[choices.preset]
    named = {*preset.get("model", ()), *sections_of(choices.config).get("model", ())}
    if named.isdisjoint(recipe.WIDTHS):
        base = base.updated(recipe.sections(corpus)).updated(preset)
    return choices.over(base)


def resumed_config(choices: Choices, started: Config) -> Config:
    """What the user has not set stays as it was, whatever the defaults and presets now are."""
    if isinstance(choices.config, Config):
        changes = _differences(Config(), choices.config)
        choices = dataclasses.replace(choices, config=changes)
    return choices.over(started)


def fine_tuning_config(choices: Choices, parent: "Seq2Seq") -> Config:
    """The parent's vocabulary and network, with the preset's way of training."""
    training = Config.preset(choices.preset).training
    profile = dataclasses.asdict(parent.vocabulary.profile)
    text = {name: profile[name] for name in dataclasses.asdict(TextConfig()) if name in profile}
    inherited = Config(TextConfig(**text), parent.config, training)
    preset = PRESETS[choices.preset].get("model", {})
    base = inherited.updated(
        {
            "model": {name: value for name, value in preset.items() if _is_tunable(name)},
            "training": {
                "learning_rate": training.learning_rate * _FINE_TUNING_RATE,
                "epoch_factor": training.epoch_factor * _FINE_TUNING_EPOCHS,
            },
        }
    )
    if unused := [name for name, value in preset.items() if getattr(base.model, name) != value]:
        log.warning(
            f"{argument('init')} keeps the model's network, so the preset's "
            f"{', '.join(unused)} will not apply."
        )

    if not choices.over(base).training.specialize:
        # Dropout and decay would move the model away from its parent, which rehearsal holds it to.
        steady = {"weight_decay": 0, "learning_rate": training.learning_rate * _REHEARSING_RATE}
        base = base.updated({"model": {"dropout": preset.get("dropout", 0.0)}, "training": steady})
    if isinstance(choices.config, Config):  # The parent may be older than today's defaults.
        named, whole = _differences(Config(), choices.config), dataclasses.asdict(choices.config)
        named["model"] |= {
            name: value for name, value in whole["model"].items() if _is_tunable(name)
        }
        choices = dataclasses.replace(choices, config=named | {"training": whole["training"]})
    tuned = choices.over(base)
    changes = _differences(inherited, tuned)
    # The size that the parent asked for was only a wish, and its file does not remember it.
    if changes["text"].pop("vocabulary_size", None):
        log.info(f"{argument('init')} keeps the model's {len(parent.vocabulary):,} pieces")
    changed = [f"text.{name}" for name in changes["text"]]
    changed += [f"model.{name}" for name in changes["model"] if not _is_tunable(name)]
    if changed:
        raise InputError(
            f"{argument('init')} keeps the model's vocabulary and network. "
            f"Remove {', '.join(changed)} from the config."
        )
    return tuned


def _is_tunable(option: str) -> bool:
    """Whether an option of the model may change while its weights stay."""
    return option == "dropout" or option in dataclasses.asdict(SearchConfig())


def _differences(before: Config, after: Config) -> dict[str, dict[str, Any]]:
    old = dataclasses.asdict(before)
    return {
        section: {name: value for name, value in options.items() if value != old[section][name]}
        for section, options in dataclasses.asdict(after).items()
    }
