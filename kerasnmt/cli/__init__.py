"""The `kerasnmt` command. Each subcommand parses, calls the library and prints."""

import functools
import importlib
import inspect
import logging
import signal
import sys
from collections.abc import Callable
from typing import Annotated, Any

import typer

from kerasnmt.cli import streams
from kerasnmt.errors import InputError, naming_flags

# Each is the function of that name in the module of that name. Those modules import the
# library inside the function, which keeps `--help` and start-up quick.
COMMANDS = (
    "train",
    "distill",
    "translate",
    "evaluate",
    "export",
    "corpus",
    "align",
    "score",
    "info",
    "demo",
    "serve",
)

log = logging.getLogger("kerasnmt")

_Verbose = Annotated[
    bool, typer.Option("--verbose", help="Also show the messages of TensorFlow and LiteRT.")
]


def build_app() -> typer.Typer:
    app = typer.Typer(
        help="Train a small translator and ship it as one text-in, text-out file.",
        no_args_is_help=True,
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
    )
    app.callback()(_set_verbosity)
    for name in COMMANDS:
        app.command()(_subcommand(getattr(importlib.import_module(f"kerasnmt.cli.{name}"), name)))
    return app


def _set_verbosity(verbose: _Verbose = False) -> None:
    if verbose:
        streams.show_native_logs()
        log.setLevel(logging.DEBUG)


def _subcommand(function: Callable[..., None]) -> Callable[..., None]:
    """The function with `--verbose` added, and with messages that name its own flags."""

    @functools.wraps(function)
    def run(typer_context: typer.Context, verbose: bool, **arguments: Any) -> None:
        _set_verbosity(verbose)
        with naming_flags({flag for one in typer_context.command.params for flag in one.opts}):
            function(**arguments)

    keyword = functools.partial(inspect.Parameter, kind=inspect.Parameter.KEYWORD_ONLY)
    parameters = [
        *inspect.signature(function).parameters.values(),
        keyword("verbose", default=False, annotation=_Verbose),
        keyword("typer_context", annotation=typer.Context),
    ]
    run.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    run.__annotations__ = {one.name: one.annotation for one in parameters}
    return run


class _Formatter(logging.Formatter):
    def format(self, record: logging.LogRecord) -> str:
        prefix = f"{record.levelname.lower()}: " if record.levelno >= logging.WARNING else ""
        # Messages quote users' text, whose control characters must not drive the terminal.
        return prefix + "".join(
            repr(char)[1:-1] if (char < " " and char != "\n") or "\x7f" <= char <= "\x9f" else char
            for char in record.getMessage()
        )


class _Terminated(SystemExit):
    """SIGTERM, as an exception, so that drafts are removed on the way out."""


def _terminate(number: int, frame: Any) -> None:
    if not isinstance(sys.exception(), _Terminated):  # `timeout` sends the signal twice
        raise _Terminated(128 + number)


def main() -> None:
    streams.prepare()
    signal.signal(signal.SIGTERM, _terminate)
    handler = logging.StreamHandler()
    handler.setFormatter(_Formatter())
    log.addHandler(handler)
    log.setLevel(logging.INFO)
    log.propagate = False
    try:
        try:
            build_app()(prog_name="kerasnmt")
        finally:
            sys.stdout.flush()
    except InputError as error:
        log.error("%s", error)
        sys.exit(2)
    except ModuleNotFoundError as error:  # as after installing only requirements-light.txt
        if log.isEnabledFor(logging.DEBUG):
            raise
        log.error("This needs %s. In your clone of kerasnmt, run: pip install .", error.name)
        sys.exit(2)
    except BrokenPipeError:
        sys.exit(1)
    except OSError as error:  # such as a full disk, wherever it is met
        if log.isEnabledFor(logging.DEBUG):
            raise
        log.error("%s%s.", f"{error.filename}: " if error.filename else "", error.strerror or error)
        sys.exit(2)
    except _Terminated:
        log.error("Stopped by SIGTERM. No file is left half-written.")
        raise
