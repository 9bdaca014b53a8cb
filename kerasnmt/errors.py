"""Reporting a user's mistake, in the words of the interface that they used."""

import contextlib
from collections.abc import Collection, Iterator
from contextvars import ContextVar

# The flags of the subcommand that is running; None when the caller is Python.
_flags: ContextVar[Collection[str] | None] = ContextVar("flags", default=None)


class InputError(ValueError):
    """A file, option or text cannot be used. The message names the cause, and what to do.

    The command line prints the message alone and exits with status 2.
    """


def argument(name: str, value: object = None) -> str:
    """An argument for a message, as the user would type it.

    | | in Python | on the command line |
    | `argument("max_bytes")` | `max_bytes` | `--max-bytes` |
    | `argument("overwrite", True)` | `overwrite=True` | `--overwrite` |
    | `argument("columns", "en,de")` | `columns='en,de'` | `--columns en,de` |
    """
    if _flags.get() is None:
        return name if value is None else f"{name}={value!r}"
    return _flag(name) if value is None or value is True else f"{_flag(name)} {value}"


def offered(name: str) -> bool:
    """Whether a hint may name this argument: not under a subcommand that lacks its flag."""
    flags = _flags.get()
    return flags is None or _flag(name) in flags


@contextlib.contextmanager
def naming_flags(flags: Collection[str]) -> Iterator[None]:
    """Word messages for a subcommand that has these flags, such as `--max-bytes`."""
    token = _flags.set(flags)
    try:
        yield
    finally:
        _flags.reset(token)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
