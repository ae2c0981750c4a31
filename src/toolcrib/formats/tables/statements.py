"""Checks a query with DuckDB's own parser, and finds the tables that it names."""

import json
from collections.abc import Iterator
from typing import Any

import duckdb

from toolcrib.formats.tables.engine import TableName
from toolcrib.guard.databases.answers import BadQuery, not_one_query

# Others read files by themselves, run SQL given as text, or write logs and profiles.
_TABLE_FUNCTIONS = frozenset({"range", "generate_series", "unnest", "json_each", "json_tree"})
_OWN_SCHEMAS = frozenset({"information_schema", "pg_catalog"})


def tables_named(connection: duckdb.DuckDBPyConnection, sql: str) -> list[TableName]:
    """Refuses anything but one query."""
    sql.encode()  # Half a surrogate pair fails here, with the error that the call path explains.
    [(text,)] = connection.execute("SELECT json_serialize_sql(?)", [sql]).fetchall()
    tree = json.loads(text)
    if tree.get("error_type") == "parser":
        raise BadQuery(f"The SQL is not valid: {tree['error_message']}.")
    if tree["error"] or len(tree["statements"]) != 1:
        raise not_one_query()
    return list(dict.fromkeys(_names(tree, frozenset())))


def _names(node: Any, defined: frozenset[str]) -> Iterator[TableName]:
    """`defined` are the names that enclosing WITH clauses give."""
    if isinstance(node, list):
        for item in node:
            yield from _names(item, defined)
    if not isinstance(node, dict):
        return
    kind = str(node.get("type"))
    _check(kind, node)
    if kind == "RECURSIVE_CTE_NODE":
        defined |= {node["cte_name"].lower()}
    for entry in node.get("cte_map", {}).get("map", ()):
        yield from _names(entry["value"], defined)
        defined |= {entry["key"].lower()}
    if kind == "BASE_TABLE":
        name = tuple(filter(None, (node.get("schema_name"), node["table_name"])))
        if name[0].lower() not in (_OWN_SCHEMAS if name[1:] else defined):
            yield name
    yield from _names([value for key, value in node.items() if key != "cte_map"], defined)


def _check(kind: str, node: dict[str, Any]) -> None:
    if kind.endswith("_QUERY_NODE"):  # An INSERT, UPDATE, DELETE or COPY inside WITH.
        raise not_one_query()
    if kind == "TABLE_FUNCTION":
        name = node["function"].get("function_name", "")
        if name.lower() not in _TABLE_FUNCTIONS:
            raise BadQuery(
                f"{name}() can't be used. Name a file as a table: FROM sales, or "
                "FROM 'data/sales.csv'."
            )
