"""PostgreSQL, through a cursor in a read-only transaction that is never committed."""

import re
import time
from collections.abc import Iterator
from contextlib import suppress
from itertools import chain
from typing import Any

from pg8000.exceptions import DatabaseError, InterfaceError
from pg8000.native import Connection

from toolcrib.errors import ToolError
from toolcrib.guard.databases.answers import (
    BATCH_ROWS,
    Answer,
    BadQuery,
    beyond_the_tables,
    not_one_query,
    too_slow,
)
from toolcrib.guard.databases.named import Address

# A read-only transaction allows these. They reach files or other sessions, change settings, run SQL
# that is given as text, or spell a name in a way that this pattern would not see.
_BEYOND_TABLES = re.compile(
    r"\b(set_config|pg_settings|query_to_xml\w*|ts_stat|ts_rewrite|crosstab\d?|connectby|dblink\w*"
    r"|xpath_table|lo_(im|ex)port|pg_(read_\w*file|ls_\w+|stat_file|file_\w+|\w+_backend"
    r"|reload_conf|stat_reset\w*|\w*replication_\w*slot\w*|logical_\w+|authid|shadow"
    r"|user_mappings?))\b|\bU&\"",
    re.IGNORECASE,
)
_NOT_A_QUERY = re.compile(
    r"(?i)\b(insert|update|delete|merge|drop|create|alter|truncate|commit|copy|grant|set|call|do)\b"
)


class Postgres:
    quote = '"'
    minds_case = True
    columns_sql = (
        "SELECT CASE WHEN table_schema = current_schema() THEN '' ELSE table_schema || '.' END "
        "|| table_name, column_name, data_type FROM information_schema.columns "
        "WHERE table_schema NOT IN ('pg_catalog', 'information_schema') "
        "ORDER BY 1, ordinal_position"
    )

    def __init__(self, address: Address, seconds: int) -> None:
        self._seconds = seconds
        self._deadline = 0.0
        self._columns: list[dict[str, Any]] = []
        self._connection = Connection(
            address.user,
            host=address.host,
            port=address.port or 5432,
            database=address.database or None,
            password=address.password or None,
            ssl_context=address.tls() or False,
            timeout=seconds + 5,
            application_name="toolcrib",
        )
        run = self._connection.run
        run("SET default_transaction_read_only = on")
        [[is_superuser, schemas]] = run(
            "SELECT current_setting('is_superuser') = 'on' AND to_regrole('pg_read_all_data') "
            "IS NOT NULL, (SELECT string_agg(quote_ident(name), ',') "
            "FROM unnest(current_schemas(false)) name)"
        )
        if is_superuser:
            # This role reads every table, but no file. Row security must fail, not hide rows.
            run("SELECT set_config('search_path', :schemas, false)", schemas=schemas or "")
            run("SET ROLE pg_read_all_data; SET row_security = off")

    def query(self, sql: str) -> Answer:
        if word := _BEYOND_TABLES.search(sql):
            raise beyond_the_tables(word[0])
        self._deadline = time.monotonic() + self._seconds
        self._connection.run("ROLLBACK; BEGIN READ ONLY")
        try:
            self._run(f"DECLARE answer NO SCROLL CURSOR FOR {sql}")
        except BadQuery as error:
            if "syntax error" in str(error) and (
                _NOT_A_QUERY.match(sql.lstrip()) or _NOT_A_QUERY.search(str(error))
            ):
                raise not_one_query() from None
            raise
        batches = self._batches()
        first = next(batches, [])
        names = [column["name"] for column in self._columns]
        return Answer(names, chain(first, chain.from_iterable(batches)))

    def close(self) -> None:
        with suppress(InterfaceError):
            self._connection.close()

    def _batches(self) -> Iterator[list[Any]]:
        while batch := self._run(f"FETCH {BATCH_ROWS} FROM answer"):
            yield batch

    def _run(self, sql: str) -> list[Any]:
        left = max(int((self._deadline - time.monotonic()) * 1000), 1)
        try:
            self._connection.run(f"SET LOCAL statement_timeout = {left}")
            # Unlike run(), this uses the extended protocol, which takes one statement only.
            result = self._connection.execute_unnamed(sql)
        except InterfaceError:
            raise ToolError("The connection to PostgreSQL was lost.") from None
        except DatabaseError as error:
            raise self._explained(error.args[0]) from None
        self._columns = result.columns or []
        return list(result.rows or ())

    def _explained(self, fields: dict[str, str]) -> ToolError:
        code, message = fields.get("C", ""), fields.get("M", "")
        if code == "57014":
            return too_slow(self._seconds)
        if code == "25006" or re.search("multiple commands|data-modifying", message):
            return not_one_query()
        kind = BadQuery if code.startswith("42") else ToolError
        return kind(f"PostgreSQL: {message}. {fields.get('H', '')}".strip())
