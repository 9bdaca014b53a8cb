import logging
import os
from pathlib import Path

import pytest

from kerasnmt import Corpus


@pytest.fixture(autouse=True)
def _reports_are_captured(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kerasnmt"), "propagate", True)
    caplog.set_level(logging.INFO, "kerasnmt")


@pytest.fixture
def write(tmp_path):
    def write(name, content):
        path = tmp_path / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_bytes(content.encode() if isinstance(content, str) else content)
        return path

    return write


@pytest.fixture
def read(write):
    """The pairs in a file with the given name and content."""

    def read(name, content, source="en", target="de", **options):
        return list(Corpus.read(write(name, content), source=source, target=target, **options))

    return read


@pytest.fixture
def public_data():
    if not os.environ.get("KERASNMT_DATA"):
        pytest.skip("KERASNMT_DATA is not set")
    return Path(os.environ["KERASNMT_DATA"])
