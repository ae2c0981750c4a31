"""Sends a query to the files or the database that its source names."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from dataclasses import replace
from functools import partial
from typing import TypeVar

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.tables.finding import Finder
from toolcrib.formats.tables.kinds import Hints, identifier, table_name
from toolcrib.formats.tables.opening import refuse_credentials
from toolcrib.formats.tables.querying import query_files, schema_of_files
from toolcrib.formats.tables.rendering import column_list
from toolcrib.formats.tables.repairs import Schema, repaired
from toolcrib.formats.tables.summaries import asks_for_totals
from toolcrib.guard.databases.answers import Answer, BadQuery, Connection
from toolcrib.guard.databases.named import connect, database_urls
from toolcrib.guard.databases.sqlite import FILE_START, Sqlite
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import known_encoding
from toolcrib.text.wording import listed

T = TypeVar("T")
MAX_SQL_CHARACTERS = 100_000
_SHOW_TABLES = re.compile(r"(?i)(show\s+(all\s+)?tables|\.tables|\.schema|\\dt)\s*;?")
_FENCED = re.compile(r"(?is)```(?:sql)?(.*)```")
_DESCRIBED_TABLES = 8


def run_query(
    context: Context, sql: str, source: str, hints: Hints, use: Callable[[Answer], T]
) -> T:
    """Without `sql`, all of the source's table."""
    if len(sql) > MAX_SQL_CHARACTERS or "\0" in sql:
        raise ToolError(f"A query is at most {MAX_SQL_CHARACTERS:,} characters, none of them NUL.")
    if hints.encoding and not known_encoding(hints.encoding):
        raise ToolError(f"{hints.encoding!r} is not a text encoding. Try utf-8 or cp1252.")
    sql, source = sql.strip(), source.strip()
    if fenced := _FENCED.fullmatch(sql):
        sql = fenced[1].strip()
    if source.casefold() in database_urls(context.settings):
        context.files.conversation.read_private_data = True
        return _query_database(connect(source, context.settings, context.files.redactor), sql, use)
    place = _locate(context, source, hints)
    if _is_sqlite(context, place):
        refuse_credentials(context, place)
        return _query_database(Sqlite(place.path, context.settings.query_timeout), sql, use)
    hints = replace(hints, every_row=hints.every_row or asks_for_totals(sql))
    finder = Finder(context, place, hints)
    if _SHOW_TABLES.fullmatch(sql):
        return use(Answer(["table"], ([name] for name in finder.names)))
    sql = sql or f"FROM {identifier(table_name(place.path.stem))}"
    return _forgivingly(
        lambda text, then: query_files(context, finder, hints, text, then),
        partial(schema_of_files, context, finder, hints),
        sql,
        use,
    )


def _locate(context: Context, source: str, hints: Hints) -> Entry:
    names = list(database_urls(context.settings))
    known = f" Named databases: {listed(names)}." if names else ""
    if re.match(r"(?!file:)[\w+]{2,}://", source):
        raise ToolError(
            "source is a file or a database's name, not a URL. The owner names databases in the "
            f"setting databases, as NAME=URL.{known}"
        )
    try:
        return context.files.locate(source or ".")
    except ToolError as error:
        is_table_name = re.fullmatch(r"[\w -]+", source)
        here = context.files.locate(".")
        if is_table_name and (file := Finder(context, here, hints).file_called(source)):
            return file
        raise type(error)(f"{error}{known}") from None


def _is_sqlite(context: Context, place: Entry) -> bool:
    if place.path.is_dir():
        return False
    with context.files.open(place) as stream:
        return stream.read(len(FILE_START)) == FILE_START


def _query_database(connection: Connection, sql: str, use: Callable[[Answer], T]) -> T:
    with closing(connection):
        if not sql:
            raise ToolError(
                f"Give sql. The tables: {listed(list(_schema(connection).tables), 50)}."
            )
        if _SHOW_TABLES.fullmatch(sql):
            tables = _schema(connection).tables.items()
            rows = ([table, column_list(columns)] for table, columns in tables)
            return use(Answer(["table", "columns"], rows))
        return _forgivingly(
            lambda text, then: then(connection.query(text)), lambda _: _schema(connection), sql, use
        )


def _forgivingly(
    run: Callable[[str, Callable[[Answer], T]], T],
    schema_for: Callable[[str], Schema],
    sql: str,
    use: Callable[[Answer], T],
) -> T:
    try:
        return run(sql, use)
    except BadQuery as error:
        reason = str(error)
    schema = schema_for(sql)
    better, notes = repaired(sql, reason, schema)
    if better != sql:
        try:
            return run(better, lambda answer: use(replace(answer, notes=notes + answer.notes)))
        except BadQuery as error:
            reason = str(error)
    raise ToolError("\n".join([reason, *_names_to_use(schema, sql)]))


def _schema(connection: Connection) -> Schema:
    tables = defaultdict(list)
    for table, name, type_ in connection.query(connection.columns_sql).rows:
        tables[table].append((name, type_))
    only_table = next(iter(tables)) if len(tables) == 1 else ""
    return Schema(tables, only_table, quote=connection.quote, minds_case=connection.minds_case)


def _names_to_use(schema: Schema, sql: str) -> list[str]:
    opened = [name for name, columns in schema.tables.items() if columns]
    named = [name for name in opened if re.search(rf"(?i)\b{re.escape(name)}\b", sql)]
    described = (named or opened)[:_DESCRIBED_TABLES]
    lines = [f"{name} has: {column_list(schema.tables[name])}" for name in described]
    if others := [name for name in schema.tables if name not in described]:
        lines.append(f"{'Other' if lines else 'The'} tables: {listed(others, 20)}.")
    return lines
