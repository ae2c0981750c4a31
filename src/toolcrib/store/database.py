"""The state database: one SQLite file that any number of processes and threads share."""

import sqlite3
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from toolcrib.errors import SetupError
from toolcrib.store.migrations import MIGRATIONS

_BUSY_SECONDS = 30


class Database:
    def __init__(self, home: Path) -> None:
        home.mkdir(mode=0o700, parents=True, exist_ok=True)
        path = home / "state.db"
        path.touch(mode=0o600)
        self._lock = threading.RLock()
        self._connection = sqlite3.connect(
            path, timeout=_BUSY_SECONDS, isolation_level=None, check_same_thread=False
        )
        self._connection.row_factory = sqlite3.Row
        try:
            self._use_write_ahead_log()
            self.run("PRAGMA synchronous = NORMAL")
            self.run("PRAGMA foreign_keys = ON")
            self._migrate()
        except sqlite3.DatabaseError as error:
            raise SetupError(
                f"Can't open {path}: {error}. Move it aside to start with an empty history."
            ) from None

    def run(self, sql: str, parameters: Sequence[Any] = ()) -> list[sqlite3.Row]:
        with self._lock:
            return self._connection.execute(sql, parameters).fetchall()

    def value(self, sql: str, parameters: Sequence[Any] = ()) -> Any:
        """The first column of the first row, or None."""
        rows = self.run(sql, parameters)
        return rows[0][0] if rows else None

    def insert(self, sql: str, parameters: Sequence[Any]) -> int:
        """The new row's number. This is quicker than RETURNING."""
        with self._lock:
            return self._connection.execute(sql, parameters).lastrowid or 0

    @contextmanager
    def transaction(self) -> Iterator[None]:
        """All or nothing, and on disk before it returns, so that it outlives a power cut."""
        with self._lock:
            self.run("PRAGMA synchronous = FULL")
            try:
                self.run("BEGIN IMMEDIATE")
                yield
                self._connection.commit()
            finally:
                self._connection.rollback()
                self.run("PRAGMA synchronous = NORMAL")

    def close(self) -> None:
        with self._lock:
            self._connection.close()

    def _use_write_ahead_log(self) -> None:
        # This switch ignores the busy timeout, so processes that start together must retry it.
        deadline = time.monotonic() + _BUSY_SECONDS
        while True:
            try:
                self.run("PRAGMA journal_mode = WAL")
                return
            except sqlite3.OperationalError as error:
                if error.sqlite_errorcode != sqlite3.SQLITE_BUSY or time.monotonic() > deadline:
                    raise
                time.sleep(0.01)

    def _migrate(self) -> None:
        if self.value("PRAGMA user_version") == len(MIGRATIONS):
            return
        with self.transaction():
            version = self.value("PRAGMA user_version")
            if version > len(MIGRATIONS):
                raise SetupError("A newer toolcrib wrote this state folder. Upgrade toolcrib.")
            for statements in MIGRATIONS[version:]:
                for statement in statements:
                    self.run(statement)
            self.run(f"PRAGMA user_version = {len(MIGRATIONS)}")
