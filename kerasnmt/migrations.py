"""The versions of what is stored, and how an older one becomes the present one."""

from collections.abc import Callable, Mapping
from typing import Any

from kerasnmt.errors import InputError

Sections = dict[str, dict[str, Any]]

# Of an export's `info`. Hosts refuse a higher one, so it rises only if they would go wrong.
FORMAT_VERSION = 3


def _keep_the_first_network(config: Sections) -> None:
    config["text"] |= {"copy_words": False}
    config["training"] |= {"sampled_softmax": False, "head_start": False}
    config["model"] |= {"repeat_penalty": 0.0}
    config["model"] |= dict.fromkeys(
        ("light_decoder", "pointer", "shortlist", "posterior_links"), False
    )


def _keep_the_second_search(config: Sections) -> None:
    config["model"] |= {"coverage_penalty": 0.0}


# The first takes a stored config from version 1 to 2. To add, rename or remove an option, or to
# change what its absence means, add a step; then models and runs are written with a new version.
_STEPS: list[Callable[[Sections], None]] = [
    _keep_the_first_network,
    _keep_the_second_search,
]
CONFIG_VERSION = len(_STEPS) + 1


def migrated(stored: Mapping[str, Mapping[str, Any]], version: int) -> Sections:
    """The sections of a config that a model or a run stored, as this release would write them."""
    check_version(version, CONFIG_VERSION)
    config = {name: dict(stored.get(name, {})) for name in ("text", "model", "training")}
    for step in _STEPS[version - 1 :]:
        step(config)
    return config


def check_version(version: int, newest: int = FORMAT_VERSION) -> None:
    if version > newest:
        raise InputError(
            f"it has format version {version}, and this kerasnmt reads up to {newest}. "
            "Upgrade kerasnmt."
        )
