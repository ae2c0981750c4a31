"""SQLite, opened read-only, with an authorizer that allows only reading."""

import re
import sqlite3
import time
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.guard.databases.answers import Answer, BadQuery, not_one_query, too_slow

FILE_START = b"SQLite format 3\0"
_LONGEST_VALUE = 50_000_000
_READING = (
    sqlite3.SQLITE_SELECT,
    sqlite3.SQLITE_READ,
    sqlite3.SQLITE_FUNCTION,
    sqlite3.SQLITE_RECURSIVE,
)
_PRAGMAS = ("table_info", "table_xinfo", "table_list", "index_list", "index_info")
_MORE_PRAGMAS = ("foreign_key_list", "data_version")
_DOUBLE_QUOTED = re.compile(
    r"""'[^']*+'|`[^`]*+`|\[[^\]]*+\]|--[^\n]*+|/\*.*?(?:\*/|\Z)|"((?:[^"]|"")++)\"""", re.DOTALL
)


class Sqlite:
    quote = "`"
    minds_case = False
    columns_sql = (
        "SELECT t.name, c.name, c.type FROM sqlite_master t, pragma_table_info(t.name) c "
        "WHERE t.type IN ('table', 'view') AND t.name NOT LIKE 'sqlite_%'"
    )

    def __init__(self, path: Path, seconds: int) -> None:
        with path.open("rb") as stream:
            uses_log = stream.read(20)[18:] == b"\2\2"
        # Even a reader would leave -wal and -shm files beside a database that nobody has open.
        is_idle = uses_log and not path.with_name(path.name + "-wal").exists()
        uri = f"{path.as_uri()}?mode=ro{'&immutable=1' if is_idle else ''}"
        self._seconds = seconds
        self._connection = sqlite3.connect(uri, uri=True, isolation_level=None)
        self._connection.text_factory = lambda data: data.decode(errors="replace")
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_LENGTH, _LONGEST_VALUE)
        self._connection.setlimit(sqlite3.SQLITE_LIMIT_ATTACHED, 0)
        self._connection.set_authorizer(_authorize)

    def query(self, sql: str) -> Answer:
        deadline = time.monotonic() + self._seconds
        self._connection.set_progress_handler(lambda: time.monotonic() > deadline, 10_000)
        with self._explained():
            cursor = self._connection.execute(_DOUBLE_QUOTED.sub(_as_name, sql))
        return Answer([column[0] for column in cursor.description or ()], self._rows(cursor))

    def close(self) -> None:
        self._connection.close()

    def _rows(self, cursor: sqlite3.Cursor) -> Iterator[Any]:
        with self._explained():
            yield from iter(cursor.fetchone, None)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            message = str(error)
            if message == "interrupted":
                raise too_slow(self._seconds) from None
            if any(words in message for words in ("authoriz", "one statement", "readonly")):
                raise not_one_query() from None
            kind = BadQuery if message.startswith(("no such", "near")) else ToolError
            raise kind(f"SQLite: {message}.") from None


def _as_name(found: re.Match[str]) -> str:
    """SQLite takes a wrong name in double quotes for text, so its sum would be 0."""
    if found[1] is None:
        return found[0]
    return "`" + found[1].replace('""', '"').replace("`", "``") + "`"


def _authorize(action: int, subject: str | None, *_: str | None) -> int:
    allowed = (
        action in _READING
        or (action == sqlite3.SQLITE_PRAGMA and str(subject).lower() in _PRAGMAS + _MORE_PRAGMAS)
        # SQLite asks this when it first opens a virtual table. The file is read-only all the same.
        or (action == sqlite3.SQLITE_UPDATE and subject == "sqlite_master")
    )
    return sqlite3.SQLITE_OK if allowed else sqlite3.SQLITE_DENY
