"""MySQL and MariaDB, in a read-only session that takes one statement at a time."""

import re
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

import pymysql
from pymysql.cursors import SSCursor

from toolcrib.errors import ToolError
from toolcrib.guard.databases.answers import (
    Answer,
    BadQuery,
    beyond_the_tables,
    not_one_query,
    too_slow,
)
from toolcrib.guard.databases.named import Address

# A read-only session still allows SET, KILL, GRANT and the like, and reading and writing files.
_QUERY = re.compile(
    r"(?:[\s(]|/\*.*?\*/|(?:#|--\s)[^\n]*\n)*+(select|with|show|desc|describe|explain|values)\b",
    re.IGNORECASE | re.DOTALL,
)
_BEYOND_TABLES = re.compile(r"(?i)(outfile|dumpfile|load_file|max_execution_time)\b|/\*M?!")
_TIMED_OUT = (1317, 1969, 2013, 3024)
_READ_ONLY = 1792
_NOT_UNDERSTOOD = (1054, 1064, 1146)


class Mysql:
    quote = "`"
    minds_case = False
    columns_sql = (
        "SELECT table_name, column_name, column_type FROM information_schema.columns "
        "WHERE table_schema = database() ORDER BY table_name, ordinal_position"
    )

    def __init__(self, address: Address, seconds: int) -> None:
        self._seconds = seconds
        self._cursor: Any = None
        tls = address.tls()
        self._connection = pymysql.connect(
            host=address.host,
            port=address.port or 3306,
            user=address.user,
            password=address.password.encode(),
            database=address.database or None,
            ssl=tls,
            ssl_disabled=tls is None,
            local_infile=False,
            connect_timeout=min(seconds, 10),
            read_timeout=seconds + 5,
        )
        with self._connection.cursor() as cursor:
            cursor.execute("SELECT version()")
            if "mariadb" in str(cursor.fetchone()).lower():
                cursor.execute(f"SET SESSION max_statement_time = {seconds}")
            else:
                cursor.execute(f"SET SESSION max_execution_time = {seconds * 1000}")
            # Otherwise sum("price") would be the sum of a text, which is 0.
            cursor.execute("SET SESSION sql_mode = CONCAT(@@sql_mode, ',ANSI_QUOTES')")
            cursor.execute("SET SESSION TRANSACTION READ ONLY")

    def query(self, sql: str) -> Answer:
        if word := _BEYOND_TABLES.search(sql):
            raise beyond_the_tables(word[0])
        if not _QUERY.match(sql):
            raise not_one_query()
        self._cursor = cursor = self._connection.cursor(SSCursor)
        with self._explained():
            cursor.execute(sql)
        return Answer([column[0] for column in cursor.description or ()], self._rows(cursor))

    def close(self) -> None:
        # Left alone, the driver would first read every row that remains.
        if result := getattr(self._cursor, "_result", None):
            result.unbuffered_active = False
        with suppress(pymysql.Error):
            self._connection.close()

    def _rows(self, cursor: SSCursor) -> Iterator[Any]:
        with self._explained():
            yield from iter(cursor.fetchone, None)

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except pymysql.Error as error:
            code, message = error.args[0], error.args[-1]
            if code in _TIMED_OUT:
                raise too_slow(self._seconds) from None
            if code == _READ_ONLY:
                raise not_one_query() from None
            kind = BadQuery if code in _NOT_UNDERSTOOD else ToolError
            raise kind(f"MySQL: {message}.") from None
