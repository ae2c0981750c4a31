"""Writes a query's rows as a file. Text that a spreadsheet would run as a formula stays text."""

import csv
import datetime as dt
import json
import math
import re
from collections.abc import Callable, Iterator
from contextlib import closing
from decimal import Decimal
from functools import partial
from pathlib import Path
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.formats.tables.kinds import Hints, literal
from toolcrib.formats.tables.layout import column_names
from toolcrib.formats.tables.rendering import cell_text
from toolcrib.guard.databases.answers import Answer

_SHEET_ROWS, _CELL_CHARACTERS = 1_048_575, 32_767
_FORMULA = re.compile(r"\s*[=+\-@\uff1d\uff0b\uff0d\uff20]|[\t\r]")
_SIGNED_NUMBER = re.compile(r"[-+]?[\d.,]*")
Writer = Callable[[Answer, Path], int]


def writer_for(name: str) -> Writer:
    """A writer returns how many rows it wrote."""
    writers: dict[str, Writer] = {
        ".csv": partial(_delimited, ","),
        ".tsv": partial(_delimited, "\t"),
        ".json": _json,
        ".jsonl": _json_lines,
        ".ndjson": _json_lines,
        ".yaml": _yaml,
        ".yml": _yaml,
        ".xlsx": _xlsx,
        ".parquet": _parquet,
    }
    if (suffix := Path(name).suffix.lower()) not in writers:
        raise ToolError(f"The name {name} must end in one of {', '.join(writers)}.")
    return writers[suffix]


def _delimited(separator: str, answer: Answer, path: Path) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, delimiter=separator)
        writer.writerow(map(inert, answer.columns))
        for row in answer.rows:
            writer.writerow(map(inert, row))
            count += 1
    return count


def inert(value: object) -> str:
    if isinstance(value, str):
        is_formula = _FORMULA.match(value) and not _SIGNED_NUMBER.fullmatch(value)
        return "'" + value if is_formula else value
    return repr(value).removesuffix(".0") if isinstance(value, float) else cell_text(value)


def json_value(value: Any) -> Any:
    if isinstance(value, dict):
        return {str(name): json_value(item) for name, item in value.items()}
    if isinstance(value, list | tuple):
        return [json_value(item) for item in value]
    if isinstance(value, Decimal) and value.is_finite():
        if value == value.to_integral_value():
            return int(value)
        return float(value) if Decimal(repr(float(value))) == value else str(value)
    if isinstance(value, float) and not math.isfinite(value):
        return str(value)
    return value if isinstance(value, str | int | float | None) else cell_text(value)


def _records(answer: Answer) -> Iterator[dict[str, Any]]:
    names = column_names(answer.columns)
    return (dict(zip(names, json_value(row), strict=True)) for row in answer.rows)


def _json_lines(answer: Answer, path: Path) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="") as stream:
        for record in _records(answer):
            stream.write(json.dumps(record, ensure_ascii=False) + "\n")
            count += 1
    return count


def _json(answer: Answer, path: Path) -> int:
    count = 0
    with path.open("w", encoding="utf-8", newline="") as stream:
        stream.write("[")
        for count, record in enumerate(_records(answer), 1):
            stream.write(f"{',' if count > 1 else ''}\n  {json.dumps(record, ensure_ascii=False)}")
        stream.write("\n]\n")
    return count


def _yaml(answer: Answer, path: Path) -> int:
    from toolcrib.formats.structured.yaml_text import dumped

    records = list(_records(answer))
    path.write_text(dumped(records), encoding="utf-8", newline="")
    return len(records)


def _xlsx(answer: Answer, path: Path) -> int:
    import openpyxl
    from openpyxl.cell.cell import ILLEGAL_CHARACTERS_RE, WriteOnlyCell

    book = openpyxl.Workbook(write_only=True)
    sheet = book.create_sheet("Sheet1")

    def cell(value: Any) -> Any:
        if _fits_a_cell(value):
            return value
        if len(text := cell_text(value)) > _CELL_CHARACTERS:
            raise ToolError(f"A cell holds {_CELL_CHARACTERS:,} characters at most. Use CSV.")
        escaped = ILLEGAL_CHARACTERS_RE.sub(lambda it: f"_x{ord(it[0]):04X}_", text)
        as_text = WriteOnlyCell(sheet, escaped)
        as_text.data_type = "s"
        return as_text

    count = 0
    try:
        sheet.append([cell(name) for name in answer.columns])
        for count, row in enumerate(answer.rows, 1):
            if count > _SHEET_ROWS:
                raise ToolError(f"A sheet holds {_SHEET_ROWS:,} rows at most. Use CSV or Parquet.")
            sheet.append([cell(value) for value in row])
    finally:
        book.save(path)  # Only saving removes openpyxl's temporary file.
    return count


def _fits_a_cell(value: Any) -> bool:
    if isinstance(value, int | float | Decimal):
        return math.isfinite(value) and abs(float(value)) < 1e15
    if isinstance(value, dt.date):
        return value.year >= 1900 and not getattr(value, "tzinfo", None)
    return value is None


def _parquet(answer: Answer, path: Path) -> int:
    if answer.to_parquet:
        return answer.to_parquet(path)
    from toolcrib.formats.tables.engine import Engine

    lines = path.with_name("rows.jsonl")
    if not (count := _json_lines(answer, lines)):
        raise ToolError("The query gives no rows, so there are no types for a Parquet file.")
    with closing(Engine(path.parent, Hints())) as engine:
        rows = engine.connection.sql(f"FROM read_ndjson({literal(lines)}, sample_size=-1)")
        rows.write_parquet(str(path))
    return count
