"""Runs a query over files."""

import re
from collections.abc import Callable, Iterator
from contextlib import closing, suppress
from functools import partial
from itertools import chain
from pathlib import Path
from typing import TypeVar

import duckdb

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.tables.columns import Column
from toolcrib.formats.tables.engine import Engine, TableName
from toolcrib.formats.tables.finding import Finder, Place
from toolcrib.formats.tables.kinds import Hints, identifier, literal, same_name
from toolcrib.formats.tables.repairs import Schema
from toolcrib.formats.tables.statements import tables_named
from toolcrib.guard.databases.answers import BATCH_ROWS, Answer, BadQuery, time_limit, too_slow

T = TypeVar("T")


class _Irregular(Exception):
    """A large CSV file has rows that DuckDB does not take as they stand."""


def query_files(
    context: Context, finder: Finder, hints: Hints, sql: str, use: Callable[[Answer], T]
) -> T:
    """`use` may be called again, from the first row, if a column's type has to change."""
    try:
        return _attempt(context, finder, sql, hints, use, in_place=True)
    except _Irregular:
        return _attempt(context, finder, sql, hints, use, in_place=False)


def schema_of_files(context: Context, finder: Finder, hints: Hints, sql: str) -> Schema:
    """With the columns of the tables that `sql` names, or else of the source's only table."""
    only = finder.only_file
    schema = Schema({name: [] for name in finder.names})
    if only:
        schema.only_table, schema.file_name = only.name, only.file.path.name
    with closing(Engine(context.scratch, hints)) as engine:
        try:
            names = tables_named(engine.connection, sql)
        except BadQuery:
            words = set(re.findall(r"\w+", sql.casefold()))
            names = [(name,) for name in finder.names if name.casefold() in words]
        places: dict[TableName, Place] = {}
        for name in names:
            with suppress(BadQuery):
                places[name] = finder.find(name)
        if only and not places:
            places[only.name,] = only, None
        engine.confine(file.file.path for file, _ in places.values())
        for name, (file, sheet) in places.items():
            with suppress(duckdb.Error):
                engine.add(name, file.table(sheet))
                known = (each for each in schema.tables if same_name(each, ".".join(name)))
                schema.tables[next(known, ".".join(name))] = engine.columns_of(name)
    return schema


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
            names = [_heading(column[0]) for column in connection.execute(sql).description]
            rows = chain.from_iterable(iter(partial(connection.fetchmany, BATCH_ROWS), []))
            to_parquet = partial(_to_parquet, connection, sql)
            return use(Answer(names, rows, list(_notes(engine, sql)), to_parquet))
        except duckdb.Error as error:
            connection.execute("ROLLBACK")
            if not engine.learn_from(error):
                raise


def _heading(name: str) -> str:
    """DuckDB names an unnamed result after its expression, in its own spelling."""
    name = name.replace("count_star()", "count(*)")
    return name.replace('"', "") if re.fullmatch(r'\w+\(.*".*\)', name) else name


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
            if named:
                yield from _notes_on_text(column, sql)


def _notes_on_text(column: Column, sql: str) -> Iterator[str]:
    """Two slips that give a wrong answer rather than an error."""
    name, as_text = re.escape(column.name), re.escape(literal(column.name))
    if re.search(rf"(?i)\b(select|where|by)\s+{as_text}|\({as_text}\)", sql):
        yield f"{literal(column.name)} is text. The column is {identifier(column.name)}."
    for text in re.findall(rf"(?i)(?<!\w){name}\"?\s*=\s*'([^']*)'", sql):
        alike = [value for value in column.samples if value.casefold() == text.casefold()]
        if alike and text not in alike:
            yield f"Letter case counts: {column.name} has {literal(alike[0])}, not {literal(text)}."


def _explained(engine: Engine, error: duckdb.Error, seconds: int) -> ToolError:
    message = re.split(r"\n+(?:LINE \d|\s*Candidate)", str(error))[0].strip()
    if "Interrupt" in message:
        return too_slow(seconds)
    if isinstance(error, duckdb.OutOfMemoryException):
        return ToolError("The query needs too much memory. Filter or aggregate it further.")
    if not isinstance(error, duckdb.BinderException | duckdb.ConversionException):
        return ToolError(message)
    columns = (column for _, table in engine.tables for column in table.columns)
    notes = [column.note for column in columns if not column.readings and column.note]
    return BadQuery("\n".join([message, *notes]))
