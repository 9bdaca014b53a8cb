"""Keeping the keys that a teacher command may hold out of files and messages."""

import hashlib
import os
import re
import shlex
import shutil

_NAME = r"(?:key|token|secret|password|passwd|pass|auth|credentials?)"
_NAMED = re.compile(
    rf"(?:{_NAME}[\"']?[=:]\s*|-{_NAME}\s+|bearer\s+|(?:://|-(?:u|-user)\s+)[^\s:/]*:)[\"']?"
    r"(?=([^\s\"'&,;{}@]{3,}))",
    re.IGNORECASE,
)
_RANDOM = re.compile(r"(?<![\w+-])(?=[\w+-]*\d)(?=[\w+-]*[A-Za-z])[\w+-]{8,}", re.ASCII)


def words(command: str) -> list[str]:
    try:
        return shlex.split(command.replace("\\", "/"))  # on Windows, a backslash is no escape
    except ValueError:
        return []


def program(command: str) -> str:
    """The first word after any NAME=value."""
    return next((word for word in words(command) if "=" not in word), "")


def public_name(command: str) -> str:
    """The programs and files of a command, with "…" for all else: `env … python ask.py …`."""
    first = program(command)
    shown = (
        word if word == first or shutil.which(word) or os.access(word, os.F_OK) else "…"
        for word in words(command)
    )
    return re.sub("…( …)+", "…", " ".join(shown)) or "…"


def fingerprint(command: str) -> str:
    """Tells two commands apart. It is slow to compute, so a short key is hard to guess from it."""
    return hashlib.pbkdf2_hmac("sha256", os.fsencode(command), b"kerasnmt", 50_000).hex()[:32]


def secrets_of(command: str) -> re.Pattern[str]:
    """Finds what is named as a key, in the command or the environment, or looks like one."""
    found = {*_NAMED.findall(command), *_RANDOM.findall(command)}
    found |= {
        value
        for name, value in os.environ.items()
        if re.search(f"{_NAME}$", name, re.IGNORECASE) and len(value) >= 3
    }
    name = public_name(command)
    hidden = sorted(found - set(re.findall(r"[\w+-]+", name)), key=len, reverse=True)
    # A short one could be part of an ordinary word.
    forms = (
        re.escape(one) if len(one) >= 8 else rf"(?<!\w){re.escape(one)}(?!\w)" for one in hidden
    )
    return re.compile("|".join(forms) or "(?!)")
