"""Opens a list of JSON or YAML records as a table."""

import json
from collections.abc import Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.formats.tables.kinds import identifier, literal
from toolcrib.formats.tables.layout import column_names
from toolcrib.formats.tables.table import Table, sampled_columns, tidy
from toolcrib.values import parse_json

_MOST_FIELDS = 200


def line_records(lines: Iterable[str]) -> Iterator[Any]:
    for number, line in enumerate(lines, 1):
        try:
            if line.strip():
                yield parse_json(line)
        except ValueError as error:
            reason = error.msg if isinstance(error, json.JSONDecodeError) else error
            raise ToolError(f"line {number} is not valid JSON ({reason})") from None


def record_lists(document: Any, depth: int = 3) -> dict[str, list[Any]]:
    """The lists of records that an object holds, by their keys, such as data_items."""
    lists = {}
    for name, value in document.items() if isinstance(document, dict) and depth else ():
        if isinstance(value, list) and value and isinstance(value[0], dict):
            lists[name] = value
        for inner, records in record_lists(value, depth - 1).items():
            lists[f"{name}_{inner}"] = records
    return lists


def records_of(document: Any) -> list[Any]:
    """A list's items, rows under a row of names, or like objects under their keys."""
    if isinstance(document, list):
        names = document[0] if document else None
        is_header = isinstance(names, list) and all(isinstance(name, str) for name in names)
        rows = document[1:] if is_header else []
        are_rows = rows and all(
            isinstance(row, list) and len(row) == len(document[0]) for row in rows
        )
        if are_rows and not all(isinstance(cell, str) for cell in rows[0]):
            return [dict(zip(column_names(document[0]), row, strict=True)) for row in rows]
        return document
    values = list(document.values()) if isinstance(document, dict) else []
    if len(values) > 1 and all(isinstance(it, dict) and "key" not in it for it in values):
        shared = set(values[0]).intersection(*values)
        if len(shared) * 2 > len(values[0]):
            return [{"key": key, **record} for key, record in document.items()]
    return [document]


def records_table(records: Iterable[Any], copy: Path) -> Table:
    """Plain fields get their types as CSV columns do. Nested ones become structs and lists."""
    shapes: dict[str, Any] = {}
    places: dict[str, str] = {}
    count = 0
    with copy.open("w", encoding="utf-8", errors="replace") as stream:
        for record in records:
            row = {}
            for name, value in (record if isinstance(record, dict) else {"value": record}).items():
                place = places.setdefault(name, f"c{len(places)}")
                shapes[place] = _merged(shapes.get(place), value)
                row[place] = value if isinstance(value, dict | list | None) else _text(value)
            stream.write(json.dumps(row, ensure_ascii=False) + "\n")
            count += 1
    if not places:
        raise ToolError("it has no records")
    names = column_names(list(places))
    nested = {place for place, shape in shapes.items() if isinstance(shape, dict | list)}
    types = ", ".join(
        f"{place}: {literal(_type(shape) if place in nested else 'VARCHAR')}"
        for place, shape in shapes.items()
    )
    scan = f"read_json({literal(copy)}, format='newline_delimited', columns={{{types}}})"
    with copy.open(encoding="utf-8") as stream:
        rows = (
            [value if isinstance(value := row.get(place), str) else "" for place in shapes]
            for row in map(json.loads, islice(stream, count))
        )
        columns = sampled_columns(names, rows, "c{}")
    for column in columns:
        column.is_typed = column.cell in nested or shapes[column.cell] == "JSON"
    return Table(scan, columns, rows=count)


def _text(value: object) -> str:
    return tidy([value])[0] if isinstance(value, str) else json.dumps(value)


def _merged(shape: Any, value: Any) -> Any:
    """The shape that covers `value` too: None, a type's name, [shape] or {name: shape}."""
    if value is None:
        return shape
    if isinstance(value, dict) and isinstance(shape, dict | None):
        shape = shape or {}
        for name, item in value.items():
            shape[name] = _merged(shape.get(name), item)
        return shape if len(shape) <= _MOST_FIELDS else "JSON"
    if isinstance(value, list) and isinstance(shape, list | None):
        inner = shape[0] if shape else None
        for item in value:
            inner = _merged(inner, item)
        return [inner]
    if isinstance(value, dict | list) or isinstance(shape, dict | list) or shape == "JSON":
        return "JSON"
    own = {bool: "BOOLEAN", int: "BIGINT", float: "DOUBLE"}.get(type(value), "VARCHAR")
    if own == "BIGINT" and abs(value) >= 2**63:
        return "VARCHAR"
    if shape in (None, own):
        return own
    return "DOUBLE" if {shape, own} == {"BIGINT", "DOUBLE"} else "VARCHAR"


def _type(shape: Any) -> str:
    if isinstance(shape, list):
        return _type(shape[0]) + "[]"
    if not isinstance(shape, dict):
        return shape or "VARCHAR"
    if not shape or "" in shape or len({name.lower() for name in shape}) < len(shape):
        return "JSON"
    return f"STRUCT({', '.join(f'{identifier(name)} {_type(it)}' for name, it in shape.items())})"
