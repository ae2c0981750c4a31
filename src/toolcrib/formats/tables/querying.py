"""Runs a query over files."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import duckdb

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.tables.engine import Engine
from toolcrib.formats.tables.finding import Finder
from toolcrib.formats.tables.kinds import Hints, literal
from toolcrib.formats.tables.rendering import column_list
from toolcrib.formats.tables.statements import tables_named
from toolcrib.guard.databases.answers import BATCH_ROWS, Answer, time_limit, too_slow
from toolcrib.guard.reading import Entry

T = TypeVar("T")


class _Irregular(Exception):
    """A large CSV file has rows that DuckDB does not take as they stand."""


def query_files(
    context: Context, source: Entry, sql: str, hints: Hints, use: Callable[[Answer], T]
) -> T:
    """`use` may be called again, from the first row, if a column's type has to change."""
    finder = Finder(context, source, hints)
    try:
        return _attempt(context, finder, sql, hints, use, in_place=True)
    except _Irregular:
        return _attempt(context, finder, sql, hints, use, in_place=False)


def _attempt(
    context: Context,
    finder: Finder,
    sql: str,
    hints: Hints,
    use: Callable[[Answer], T],
    *,
    in_place: bool,
) -> T:
    seconds = context.settings.query_timeout
    with closing(Engine(context.scratch, hints)) as engine:
        places = {name: finder.find(name) for name in tables_named(engine.connection, sql)}
        engine.confine(file.file.path for file, _ in places.values())
        try:
            for name, (file, sheet) in places.items():
                engine.add(name, file.table(sheet, in_place=in_place))
            with time_limit(seconds, engine.connection.interrupt):
                return _until_types_hold(engine, sql, use)
        except duckdb.InterruptException:
            raise too_slow(seconds) from None
        except duckdb.Error as error:
            if "CSV" in str(error) and any(table.in_place for _, table in engine.tables):
                raise _Irregular from None
            raise _explained(engine, error, seconds) from None


def _until_types_hold(engine: Engine, sql: str, use: Callable[[Answer], T]) -> T:
    connection = engine.connection
    while True:
        connection.execute("BEGIN TRANSACTION READ ONLY")
        try:
            names = [column[0] for column in connection.execute(sql).description]
            rows = chain.from_iterable(iter(partial(connection.fetchmany, BATCH_ROWS), []))
            to_parquet = partial(_to_parquet, connection, sql)
            return use(Answer(names, rows, list(_notes(engine, sql)), to_parquet))
        except duckdb.Error as error:
            connection.execute("ROLLBACK")
            if not engine.learn_from(error):
                raise


def _to_parquet(connection: duckdb.DuckDBPyConnection, sql: str, path: Path) -> int:
    connection.abort()
    connection.sql(sql).write_parquet(str(path))
    [(count,)] = connection.execute(
        f"SELECT count(*) FROM read_parquet({literal(path)})"
    ).fetchall()
    return int(count)


def _notes(engine: Engine, sql: str) -> Iterator[str]:
    every_column = re.search(r"(?i)(select|,|\.)\s*\*|^\s*(from|summarize|describe)", sql)
    for _, table in engine.tables:
        yield from table.notes
        for column in table.columns:
            named = re.search(rf"(?i)(?<!\w){re.escape(column.name)}(?!\w)", sql)
            if (every_column or named) and column.note:
                yield column.note


def _explained(engine: Engine, error: duckdb.Error, seconds: int) -> ToolError:
    message = re.split(r"\n+(?:LINE \d|\s*Candidate)", str(error))[0].strip()
    if "Interrupt" in message:
        return too_slow(seconds)
    if isinstance(error, duckdb.OutOfMemoryException):
        return ToolError("The query needs too much memory. Filter or aggregate it further.")
    lines = [message]
    if isinstance(error, duckdb.BinderException | duckdb.ConversionException):
        for name, table in engine.tables:
            lines.append(f"{'.'.join(name)} has: {column_list(engine.columns_of(name))}")
            lines += [each.note for each in table.columns if each.note and not each.readings]
    return ToolError("\n".join(lines))
