"""Sends a query to the files or the database that its source names."""

import re
from collections import defaultdict
from collections.abc import Callable
from contextlib import closing
from typing import TypeVar

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.tables.finding import Finder
from toolcrib.formats.tables.kinds import Hints, identifier, table_name
from toolcrib.formats.tables.opening import refuse_credentials
from toolcrib.formats.tables.querying import query_files
from toolcrib.formats.tables.rendering import column_list
from toolcrib.guard.databases.answers import Answer, BadQuery, Connection
from toolcrib.guard.databases.named import connect, database_urls
from toolcrib.guard.databases.sqlite import FILE_START, Sqlite
from toolcrib.guard.reading import Entry
from toolcrib.text.decoding import known_encoding
from toolcrib.text.wording import listed

T = TypeVar("T")
MAX_SQL_CHARACTERS = 100_000
_SHOW_TABLES = re.compile(r"(?i)(show\s+(all\s+)?tables|\.tables|\.schema|\\dt)\s*;?")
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
    if source.casefold() in database_urls(context.settings):
        context.files.conversation.read_private_data = True
        return _query_database(connect(source, context.settings, context.files.redactor), sql, use)
    place = _locate(context, source)
    if _is_sqlite(context, place):
        refuse_credentials(context, place)
        return _query_database(Sqlite(place.path, context.settings.query_timeout), sql, use)
    if _SHOW_TABLES.fullmatch(sql):
        return use(Answer(["table"], ([name] for name in Finder(context, place, hints).names)))
    sql = sql or f"FROM {identifier(table_name(place.path.stem))}"
    return query_files(context, place, sql, hints, use)


def _locate(context: Context, source: str) -> Entry:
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
        raise type(error)(f"{error}{known}") from None


def _is_sqlite(context: Context, place: Entry) -> bool:
    if place.path.is_dir():
        return False
    with context.files.open(place) as stream:
        return stream.read(len(FILE_START)) == FILE_START


def _query_database(connection: Connection, sql: str, use: Callable[[Answer], T]) -> T:
    with closing(connection):
        if not sql:
            raise ToolError(f"Give sql. The tables: {listed(list(_tables(connection)), 50)}.")
        if _SHOW_TABLES.fullmatch(sql):
            return use(Answer(["table", "columns"], iter(_tables(connection).items())))
        try:
            return use(connection.query(sql))
        except BadQuery as error:
            raise ToolError(f"{error}\n{_names_to_use(_tables(connection), sql)}") from None


def _tables(connection: Connection) -> dict[str, str]:
    columns = defaultdict(list)
    for table, name, type_ in connection.query(connection.columns_sql).rows:
        columns[table].append((name, type_))
    return {table: column_list(each) for table, each in columns.items()}


def _names_to_use(tables: dict[str, str], sql: str) -> str:
    named = [name for name in tables if re.search(rf"(?i)\b{re.escape(name)}\b", sql)]
    described = (named or list(tables))[:_DESCRIBED_TABLES]
    lines = [f"{name} has: {tables[name]}" for name in described]
    if others := [name for name in tables if name not in described]:
        lines.append(f"Other tables: {listed(others, 40)}.")
    return "\n".join(lines)
