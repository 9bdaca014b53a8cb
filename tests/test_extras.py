import configparser
from pathlib import Path

import pytest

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
