"""The file beside PAIRS in which a distillation keeps its sentences and the answers so far.

SQLite finds repeats without memory, locks out a second process, and survives a kill.
"""

import contextlib
import hashlib
import json
import os
import sqlite3
from collections.abc import Callable, Iterable, Iterator
from pathlib import Path
from typing import Any

from kerasnmt.distillation import redaction
from kerasnmt.distillation.protocol import Answer
from kerasnmt.errors import InputError, argument

JOURNAL_VERSION = 1
_MARK = b"knmt"  # SQLite's application id
_MARK_OFFSET = 68
_TABLES = f"""
    BEGIN EXCLUSIVE;
    PRAGMA application_id = {int.from_bytes(_MARK)};
    CREATE TABLE IF NOT EXISTS facts (name TEXT PRIMARY KEY, value TEXT);
    CREATE TABLE IF NOT EXISTS sentences (number INTEGER PRIMARY KEY, key BLOB UNIQUE, text TEXT);
    CREATE TABLE IF NOT EXISTS answers (number INTEGER PRIMARY KEY, text TEXT, fault TEXT);
    COMMIT;
"""


class Journal:
    def __init__(self, database: sqlite3.Connection) -> None:
        self._database = database

    def __getitem__(self, name: str) -> Any:
        """A fact, or None."""
        row = self._database.execute("SELECT value FROM facts WHERE name = ?", [name]).fetchone()
        return row and json.loads(row[0])

    def __setitem__(self, name: str, value: Any) -> None:
        with self._database:
            self._database.execute("REPLACE INTO facts VALUES (?, ?)", [name, json.dumps(value)])

    @property
    def total(self) -> int:
        return self._last("sentences")

    @property
    def done(self) -> int:
        return self._last("answers")

    def start(self, sentences: Iterable[str]) -> int:
        """Forget all, and store the sentences. Return how many were repeats."""
        seen = 0
        with self._database:
            self._empty("facts", "sentences", "answers")
            for text in sentences:
                seen += 1
                key = hashlib.blake2b(text.encode(), digest_size=8).digest()
                self._database.execute(
                    "INSERT OR IGNORE INTO sentences VALUES (NULL, ?, ?)", [key, text]
                )
        self["format_version"] = JOURNAL_VERSION
        return seen - self.total

    def waiting(self, count: int) -> list[str]:
        query = "SELECT text FROM sentences WHERE number > ? ORDER BY number LIMIT ?"
        return [text for (text,) in self._database.execute(query, [self.done, count])]

    def add(self, answers: Iterable[Answer]) -> None:
        with self._database:
            self._database.executemany("INSERT INTO answers VALUES (NULL, ?, ?)", answers)

    def answered(self, stride: int = 1) -> Iterator[tuple[str, Answer]]:
        query = """
            SELECT sentences.text, answers.text, fault FROM answers JOIN sentences USING (number)
            WHERE number % ? = 0 ORDER BY number
        """
        for given, text, fault in self._database.execute(query, [stride]):
            yield given, Answer(text, fault)

    def shared_answers(self, key: Callable[[str], str], least: int) -> set[str]:
        """The keys of the answers that went to sentences of at least this many keys."""
        self._database.create_function("key_of", 1, key, deterministic=True)
        query = """
            SELECT key_of(answers.text) FROM answers JOIN sentences USING (number)
            GROUP BY 1 HAVING count(DISTINCT key_of(sentences.text)) >= ?
        """
        return {text for (text,) in self._database.execute(query, [least])}

    def hide_command(self) -> None:
        """Release 2 stored a teacher command whole, as both its identity and its name."""
        job = self["job"]
        if job and job["teacher"][0] == (command := job["teacher"][1]):
            hidden = [redaction.fingerprint(command), redaction.public_name(command)]
            self["job"] = job | {"teacher": hidden}
            self._database.execute("VACUUM")

    def finish(self) -> None:
        """Keep only the facts, which tell a later run that there is nothing to do."""
        with self._database:
            self._empty("sentences", "answers")
            self._database.execute("REPLACE INTO facts VALUES ('finished', 'true')")
        self._database.execute("VACUUM")

    def abandon(self) -> None:
        with self._database:
            self._empty("facts", "sentences", "answers")

    def _empty(self, *tables: str) -> None:
        for table in tables:
            self._database.execute(f"DELETE FROM {table}")

    def _last(self, table: str) -> int:
        return self._database.execute(f"SELECT max(number) FROM {table}").fetchone()[0] or 0


@contextlib.contextmanager
def opened(path: Path) -> Iterator[Journal]:
    """Hold the journal. It is removed again if it ends up with nothing worth keeping."""
    try:
        _require_ours(path)
        path.parent.mkdir(parents=True, exist_ok=True)
        path.touch(0o600)
        is_empty = False
        try:
            with contextlib.closing(sqlite3.connect(path, timeout=0)) as database:
                database.execute("PRAGMA locking_mode = EXCLUSIVE")
                database.executescript(_TABLES)
                journal = Journal(database)
                if (journal["format_version"] or 0) > JOURNAL_VERSION:
                    raise InputError(f"{path} was written by a newer kerasnmt. Upgrade kerasnmt.")
                journal.hide_command()
                try:
                    yield journal
                finally:
                    is_empty = not (journal.done or journal["finished"])
        finally:
            if is_empty:
                path.unlink()
    except (sqlite3.Error, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_BUSY:
            raise InputError(f"Another process is working on {path}.") from None
        reason = getattr(error, "strerror", None) or error
        raise InputError(f"The work cannot be kept in {path}: {reason}.") from None


def _require_ours(path: Path) -> None:
    if not os.path.lexists(path):
        return
    if path.is_file():
        with path.open("rb") as file:
            header = file.read(_MARK_OFFSET + len(_MARK))
        if not header or header[_MARK_OFFSET:] == _MARK:
            return
    raise InputError(
        f"{path} is in the way, and kerasnmt did not write it. Choose another {argument('out')}."
    )
