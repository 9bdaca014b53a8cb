"""How far a long task has come, on standard error."""

import logging
import sys
import time
from typing import Self

from rich.console import Console
from rich.text import Text

log = logging.getLogger(__name__)


class ProgressLine:
    """A terminal gets one line that changes. A log file gets a line every `seconds`.

    Args:
        at_once: Whether a log file also gets the first line.
    """

    def __init__(self, seconds: float = 30.0, *, at_once: bool = False) -> None:
        is_live = sys.stderr.isatty() and log.isEnabledFor(logging.INFO)
        self._status = Console(stderr=True).status("") if is_live else None
        self._seconds = seconds
        self._due = time.monotonic() + (0 if at_once else seconds)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *error: object) -> None:
        self.clear()

    def show(self, line: str) -> None:
        if self._status:
            self._status.update(Text("".join(filter(str.isprintable, line))))
            self._status.start()
        elif time.monotonic() >= self._due:
            self._due = time.monotonic() + self._seconds
            log.info("%s", line)

    def clear(self) -> None:
        """Take the line off the terminal, until the next `show`."""
        if self._status:
            self._status.stop()
