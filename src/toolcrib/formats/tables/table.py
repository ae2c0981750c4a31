"""A table that DuckDB can read, and how to turn rows of text into one."""

import csv
import re
import unicodedata
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.formats.tables.columns import Column
from toolcrib.formats.tables.kinds import identifier, literal
from toolcrib.formats.tables.layout import (
    LEADING_ROWS,
    Layout,
    Row,
    column_names,
    extent,
    is_total,
    layout_of,
)

MAX_ROW_BYTES = 2_000_000
_SAMPLED_CELLS = 200_000
_WIDE_FIGURE = re.compile("[\uff0c-\uff19]+")


@dataclass
class Table:
    scan: str
    """SQL that follows FROM."""
    columns: list[Column] = field(default_factory=list)
    """None where the file has types of its own."""
    usual_decimal: str = "point"
    rows: int | None = None
    notes: list[str] = field(default_factory=list)
    in_place: bool = False
    """DuckDB parses the file itself, which is quick but takes only regular files."""

    def select(self, key: int, *, lenient: bool) -> str:
        """`lenient` leaves ambiguous columns as text, where a query would stop at them."""
        typed = ", ".join(
            f"{each.cell if lenient and each.is_ambiguous else each.sql(f'{key}.{number}')} "
            f"AS {identifier(each.name)}"
            for number, each in enumerate(self.columns)
        )
        return f"SELECT {typed or '*'} FROM {self.scan}"


def tidy(row: Iterable[str]) -> list[str]:
    return [cell.strip() if cell.isascii() else _as_typed(cell.strip()) for cell in row]


def _as_typed(text: str) -> str:
    """Accents, spaces and full-width figures as they would be typed in a query."""
    if _WIDE_FIGURE.fullmatch(text):
        return unicodedata.normalize("NFKC", text)
    return unicodedata.normalize("NFC", text).replace("\u00a0", " ")


def csv_scan(path: Path, width: int, separator: str = ",", skip: int = 0) -> str:
    columns = ", ".join(f"c{index}: 'VARCHAR'" for index in range(width))
    return (
        f"read_csv({literal(path)}, auto_detect=false, header=false, skip={skip}, quote='\"', "
        f"escape='\"', delim={literal(separator)}, columns={{{columns}}}, "
        f"hive_partitioning=false, max_line_size={MAX_ROW_BYTES}, buffer_size={MAX_ROW_BYTES * 4})"
    )


def sampled_columns(names: list[str], rows: Iterable[Row], cell: str) -> list[Column]:
    """`cell` is the SQL for a column's text, with {} for its index."""
    sample = list(islice(rows, _SAMPLED_CELLS // len(names)))
    return [
        Column(name, cell.format(at), list(dict.fromkeys(r[at] for r in sample if at < len(r))))
        for at, name in enumerate(names)
    ]


def copied_table(
    rows: Iterable[Iterable[str]], copy: Path, header_row: int | None, *, is_sheet: bool
) -> Table:
    """Write just the data to `copy`, as regular CSV."""
    tidied = map(tidy, rows)
    leading = list(islice(tidied, LEADING_ROWS))
    layout = layout_of(leading, header_row)
    names, margin = layout.names, 0
    if is_sheet:
        # In a sheet a cell can't slip into another column, so an unnamed one is simply a column.
        body = [row for row in [layout.header, *leading[layout.skipped :]] if any(row)]
        width = max(map(len, body))
        margin = min(next(at for at, cell in enumerate(row) if cell) for row in body)
        names = column_names([*layout.header, *[""] * width][:width])
    table = Table(csv_scan(copy, len(names)), rows=0, notes=layout_notes(layout, leading))
    count = 0
    with copy.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_ALL)
        for row in _data_rows(chain(leading, tidied), layout, len(names), table.notes):
            writer.writerow(row)
            count += 1
    with copy.open(encoding="utf-8", newline="") as stream:
        columns = sampled_columns(names, csv.reader(stream), "c{}")
    while len(columns) > len(layout.names) and not any(columns[-1].samples) and count < 1000:
        columns.pop()
    table.columns = [each for at, each in enumerate(columns) if at >= margin or any(each.samples)]
    table.rows = count
    return table


def layout_notes(layout: Layout, leading: list[list[str]]) -> list[str]:
    if not layout.header:
        return ["No row looks like a header; header_row=1 makes the first one so."]
    notes, header_row = [], layout.skipped - bool(layout.units)
    if any(map(any, leading[: header_row - 1])):
        notes.append(f"Row {header_row} is taken as the header; header_row names another.")
    if layout.units:
        units = zip(layout.names, layout.units, strict=False)
        told = ", ".join(f"{name} in {unit}" for name, unit in units if unit.strip("-"))
        notes.append(f"Row {layout.skipped} gives units, so it is left out: {told}.")
    return notes


def _data_rows(
    rows: Iterable[list[str]], layout: Layout, width: int, notes: list[str]
) -> Iterator[list[str]]:
    held: list[str] = []  # Only the end of the file tells whether a row is the last.
    for number, row in enumerate(islice(rows, layout.skipped, None), layout.skipped + 1):
        if not any(row) or (row == layout.header and width > 1) or row == ["```"]:
            continue
        if len(row) != width:
            if extent(row) > width:
                raise ToolError(
                    f"row {number} has {extent(row)} cells but the header has {width}. Quote any "
                    "value that holds the separator, or name the right header with header_row"
                )
            row = (row + [""] * width)[:width]
        if held:
            yield held
        held = row
    if is_total(held):
        notes.append("The last row is a total, so it is left out.")
    elif held:
        yield held
