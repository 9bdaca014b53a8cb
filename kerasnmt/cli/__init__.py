"""The `kerasnmt` command. Each subcommand parses, calls the library and prints."""

import faulthandler
import importlib
import io
import logging
import os
import sys
from pathlib import Path

import typer

from kerasnmt.errors import InputError

# Each is the function of that name in the module of that name. Those modules import the
# library inside the function, which keeps `--help` and start-up quick.
COMMANDS = ("train", "translate", "evaluate", "export", "corpus", "align", "score", "info", "demo")


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Train a small translator and ship it as one text-in, text-out file.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    for name in COMMANDS:
        app.command()(getattr(importlib.import_module(f"kerasnmt.cli.{name}"), name))
    return app


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        # Messages quote users' text, whose control characters must not drive the terminal.
        return prefix + "".join(
            repr(char)[1:-1] if (char < " " and char != "\n") or "\x7f" <= char <= "\x9f" else char
            for char in record.getMessage()
        )


def _hide_native_logs() -> None:
    """TensorFlow and LiteRT write notices to descriptor 2 that no setting of theirs turns off.

    Python's own messages move to a copy of the descriptor. Setting TF_CPP_MIN_LOG_LEVEL keeps all.
    """
    if "TF_CPP_MIN_LOG_LEVEL" in os.environ:
        return
    sys.stderr = os.fdopen(os.dup(2), "w", buffering=1)
    with Path(os.devnull).open("wb") as nowhere:
        os.dup2(nowhere.fileno(), 2)
    faulthandler.enable(sys.stderr)  # so that a native crash is not silent too


def main() -> None:
    if sys.stderr is sys.__stderr__:
        _hide_native_logs()
    for stream, errors in ((sys.stdout, "strict"), (sys.stderr, "backslashreplace")):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(encoding="utf-8", errors=errors)
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log = logging.getLogger("kerasnmt")
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        build_app()(prog_name="kerasnmt")
    except InputError as error:
        log.error("%s", error)
        sys.exit(2)
