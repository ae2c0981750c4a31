"""The names for tables, documents, archives, dates and sums."""

import csv
import datetime as dt
import io
import json
import re
from pathlib import PurePath
from typing import Any

from toolcrib.formats.tables.kinds import identifier, literal, table_name
from toolcrib.tools.studio.table import Arguments, By, Entry, Made, To
from toolcrib.tools.studio.values import as_list

_TAKES_AN_ANGLE = ("sin", "cos", "tan")
_GIVES_AN_ANGLE = ("asin", "acos", "atan", "atan2")
# The moment that each kind of number counts from, and its unit in seconds.
_COUNTS = {
    "unix_seconds": (0, 1.0),
    "unix_milliseconds": (0, 0.001),
    "excel_serial": (25_569, 86_400.0),
    "julian_day": (2_440_587.5, 86_400.0),
}


def _selection(
    path: str, filters: Arguments | None, sort_by: str | None, descending: bool, limit: int
) -> str:
    tests = [
        f"contains(lower(CAST({identifier(column)} AS VARCHAR)), lower({literal(part)}))"
        for column, part in (filters or {}).items()
    ]
    table = identifier(table_name(PurePath(path).stem))
    where = f" WHERE {' AND '.join(tests)}" if tests else ""
    order = f" ORDER BY {identifier(sort_by)}{' DESC' * descending}" if sort_by else ""
    return f"SELECT * FROM {table}{where}{order} LIMIT {limit}"


def _delimited(rows: Any, delimiter: str | None, with_header: bool) -> str:
    from toolcrib.formats.tables.writing import inert

    rows = as_list(rows)
    if rows and isinstance(rows[0], dict):
        columns = list(dict.fromkeys(column for row in rows for column in row))
        rows = [columns] * with_header + [[row.get(name, "") for name in columns] for row in rows]
    text = io.StringIO()
    writer = csv.writer(text, delimiter=delimiter or ",", lineterminator="\n")
    writer.writerows([inert(cell) for cell in as_list(row)] for row in rows)
    return text.getvalue()


def _our_notation(expression: str, unit: str) -> str:
    """Their angles are in degrees by default, and their log has base 10."""
    expression = re.sub(r"\blog(?=\s?\()", "log10", expression)
    if unit == "radians":
        return expression
    closings: list[str] = []

    def bracket(match: re.Match[str]) -> str:
        if match[0] == ")":
            return closings.pop() if closings else ")"
        name = match[1].lower()
        closings.append("))" if name in _TAKES_AN_ANGLE + _GIVES_AN_ANGLE else ")")
        if name in _TAKES_AN_ANGLE:
            return f"{name}(radians("
        return f"degrees({name}(" if name in _GIVES_AN_ANGLE else match[0]

    return re.sub(r"([A-Za-z]\w{0,20}|)\s?\(|\)", bracket, expression)


def _moment(date: str | None, kind: str, zone: str | None) -> str:
    if date and kind in _COUNTS:
        epoch, unit = _COUNTS[kind]
        start = dt.datetime(1970, 1, 1, tzinfo=dt.UTC)
        return (start + dt.timedelta(seconds=(float(date) - epoch) * unit)).isoformat()
    has_zone = date and re.search(r"(Z|:\d\d[+-]\d\d:?\d\d)$", date)
    return f"{date} {zone}" if date and zone and not has_zone else date or "now"


def _duration(duration: Arguments | None, amount: Any, unit: str) -> str:
    return " ".join(f"{count} {name}" for name, count in (duration or {unit: amount or 0}).items())


def _date(**rest: Any) -> To:
    date = Made("date input_type timezone", _moment)
    return To("date_calculate", "timezone=target_timezone|timezone", date=date, **rest)


def _days_in(period: str) -> To:
    """Tells how long the date's year or month is."""

    def start(date: str) -> str:
        day = dt.date.fromisoformat(date[:10])
        return day.replace(month=1 if period == "year" else day.month, day=1).isoformat()

    def end(date: str) -> str:
        later = dt.date.fromisoformat(start(date)) + dt.timedelta(366 if period == "year" else 31)
        return start(later.isoformat())

    return To("date_calculate", date=Made("date", start), until=Made("date", end))


def _help(name: str) -> To:
    return To("tool_help", name=name)


_ROWS = To(
    "data_query",
    "source=path",
    sql=Made("path filters_json sort_by descending limit", _selection),
    header_row=Made("has_header", lambda has: None if has else 0),
)
_ARCHIVE = "path=archive_path|path"
_UNPACK = To("archive_extract", f"{_ARCHIVE} to=output_path|destination overwrite")

ENTRIES = {
    "as_structured_data": Entry(
        "path data_json* patch_json* overwrite=true create_if_missing=false BATCH",
        By(
            "action",
            read=To("data_get", "path"),
            write=To(
                "file_write",
                "path overwrite",
                content=Made(
                    "data_json", lambda data: json.dumps(data, indent=2, ensure_ascii=False) + "\n"
                ),
            ),
            validate=To("data_validate", "path"),
            merge_patch=To("data_patch", "path patch=patch_json"),
        ),
        hints="format",
    ),
    "as_tabular_data": Entry(
        "path delimiter has_header=true limit=1000 rows_json* include_header=true overwrite=true "
        "filters_json* sort_by descending=false BATCH",
        By(
            "action",
            read=_ROWS,
            query=_ROWS,
            write=To(
                "file_write",
                "path overwrite",
                content=Made("rows_json delimiter include_header", _delimited),
            ),
        ),
        hints="delimiter",
    ),
    "as_database_query": Entry(
        "query database_path database params_json* connection_uri defaults_file host user BATCH",
        To("data_query", "sql=query source=database_path|database"),
        hints="driver limit output_format port password_env_var timeout_ms",
    ),
    "as_archive": Entry(
        "archive_path path destination output_path overwrite=false offset_bytes=0 encoding=utf8 "
        "BATCH",
        By(
            "action",
            list=To("archive_list", _ARCHIVE),
            extract=_UNPACK,
            uncompress=_UNPACK,
            compress=To(
                "archive_create",
                "to=output_path|archive_path overwrite",
                paths=Made(
                    "path file_list folder_list",
                    lambda *parts: [path for part in parts for path in as_list(part)],
                ),
            ),
            stream=To("archive_read", _ARCHIVE),
        ),
        hints="level length_bytes limit",
    ),
    "as_pdf_extract_text": Entry(
        "pdf_path BATCH", To("file_read", "path=pdf_path"), hints="max_pages"
    ),
    "as_math": Entry(
        "expression angle_unit=degrees|radians",
        By(
            "mode",
            evaluate=To("math_calculate", expression=Made("expression angle_unit", _our_notation)),
            **dict.fromkeys(
                ("list_functions", "list_constants", "clear_scope"), _help("math_calculate")
            ),
        ),
        hints="query detailed",
    ),
    "as_date_math": Entry(
        f"date end_date input_type=auto|iso|{'|'.join(_COUNTS)} timezone "
        "target_timezone output_type=local|iso|parts amount* unit=days duration_json* "
        "include_end=false",
        By(
            "operation",
            **dict.fromkeys(("info", "convert", "weekday", "now"), _date()),
            add=_date(add=Made("duration_json amount unit", _duration)),
            **dict.fromkeys(
                ("diff", "range"), _date(until=Made("end_date input_type timezone", _moment))
            ),
            is_leap_year=_days_in("year"),
            month_info=_days_in("month"),
            list_time_zones=_help("date_calculate"),
        ),
        hints="query output_type",
    ),
    "as_unit_conversion": Entry(
        "amount* from_unit to_unit",
        By(
            "operation",
            convert=To(
                "unit_convert",
                "to=to_unit",
                quantity=Made(
                    "amount from_unit", lambda amount, unit: f"{amount or 0} {unit or ''}"
                ),
            ),
            **dict.fromkeys(("list_categories", "list_units"), _help("unit_convert")),
        ),
        hints="category query round_digits",
    ),
}
