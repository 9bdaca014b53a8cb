import logging
import sys

import pytest

from kerasnmt.progress import ProgressLine


@pytest.fixture(autouse=True)
def _lines_are_captured(caplog, monkeypatch):
    monkeypatch.setattr(logging.getLogger("kerasnmt"), "propagate", True)
    caplog.set_level(logging.INFO, "kerasnmt")


@pytest.mark.parametrize(
    ("seconds", "at_once", "logged"), [(0, False, "ab"), (3600, False, ""), (3600, True, "a")]
)
def test_a_log_gets_a_line_now_and_then(caplog, seconds, at_once, logged):
    with ProgressLine(seconds, at_once=at_once) as line:
        line.show("a")
        line.show("b")
    assert caplog.messages == list(logged)


def test_a_terminal_gets_the_line_as_text(caplog, capsys, monkeypatch):
    monkeypatch.setattr(sys.stderr, "isatty", lambda: True)
    monkeypatch.setenv("TERM", "xterm")
    with ProgressLine(0) as line:
        line.show("[bold]a\x07.po")
    assert "[bold]a.po" in capsys.readouterr().err
    assert not caplog.messages
