import configparser
import importlib.metadata
from pathlib import Path

import pytest
from packaging.requirements import Requirement

from kerasnmt.errors import InputError
from kerasnmt.extras import require

ROOT = Path(__file__).parents[1]


def test_a_missing_extra_is_named_with_its_install_command():
    require("serve", "json")
    with pytest.raises(InputError, match=r'for not_installed\. .* pip install "\.\[serve\]"$'):
        require("serve", "json", "not_installed")


def declared(extra):
    setup = configparser.ConfigParser()
    setup.read(ROOT / "setup.cfg")
    listed = setup["options.extras_require"].get(extra) or setup["options"][extra]
    return set(listed.strip().splitlines())


def test_the_light_install_has_the_ranges_of_the_full_one():
    lines = (ROOT / "requirements-light.txt").read_text().splitlines()
    light = {line for line in lines if line and not line.startswith("#")}
    extras = declared("files") | declared("serve")
    assert extras <= light <= extras | declared("install_requires")


def test_a_teacher_brings_no_pytorch_and_no_cuda_of_its_own():
    """They would overwrite the CUDA libraries with which the gpu extras train."""
    brought, waiting = set(), list(declared("teacher"))
    while waiting:
        wanted = Requirement(waiting.pop())
        if wanted.name in brought or (wanted.marker and not wanted.marker.evaluate({"extra": ""})):
            continue
        assert not wanted.name.startswith(("torch", "nvidia", "cuda"))
        brought.add(wanted.name)
        waiting += importlib.metadata.requires(wanted.name) or []
    assert {"ctranslate2", "tokenizers"} <= brought
