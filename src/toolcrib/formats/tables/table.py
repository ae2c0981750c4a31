"""A table that DuckDB can read, and how to turn rows of text into one."""

import csv
import re
import unicodedata
from collections import deque
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from dataclasses import dataclass, field
from itertools import chain, islice
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.formats.tables.columns import Column
from toolcrib.formats.tables.kinds import Hints, identifier, literal
from toolcrib.formats.tables.layout import (
    LEADING_ROWS,
    Layout,
    Row,
    column_names,
    extent,
    has_figures_as_names,
    layout_of,
)
from toolcrib.formats.tables.summaries import (
    LONGEST_FOOTER,
    footer_length,
    is_unlabelled,
    may_be_total,
    totals_among,
)
from toolcrib.text.display import one_line
from toolcrib.text.wording import listed

MAX_ROW_BYTES = 2_000_000
_SAMPLED_CELLS = 200_000
_WIDE_FIGURE = re.compile(r"[\d\uff04\uff05\uff0b-\uff1a\uffe1\uffe5.,/:%$年月日-]+")
# How exports keep a spreadsheet from dropping leading zeros.
_TEXT_FORMULA = re.compile(r'="([^"]*)"')
_RULE = re.compile(r"[-=:+]{3,}|```")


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
    return [
        cell.strip() if cell.isascii() and cell[:1] != "=" else _as_typed(cell.strip())
        for cell in row
    ]


def _as_typed(text: str) -> str:
    """Accents, spaces and full-width figures as they would be typed in a query."""
    if formula := _TEXT_FORMULA.fullmatch(text):
        text = formula[1]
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
    rows: Iterable[Iterable[str]], copy: Path, hints: Hints, *, is_sheet: bool
) -> Table:
    """Write just the data to `copy`, as regular CSV."""
    tidied = map(tidy, rows)
    leading = list(islice(tidied, LEADING_ROWS))
    layout = layout_of(leading, hints.header_row)
    names, margin = layout.names, 0
    if is_sheet:
        # In a sheet a cell can't slip into another column, so an unnamed one is simply a column.
        body = [row for row in [layout.header, *leading[layout.skipped :]] if any(row)]
        width = max(map(len, body))
        margin = min(next(at for at, cell in enumerate(row) if cell) for row in body)
        names = column_names([*layout.header, *[""] * width][:width])
    elif not layout.header[:1] or not layout.header[0]:
        margin = 1  # A line may start with the separator, as in Markdown.
    table = Table(csv_scan(copy, len(names)), rows=0, notes=layout_notes(layout, leading))
    data = _data_rows(chain(leading, tidied), layout, len(names))
    if hints.every_row or len(names) == 1:
        count = _write(filter(any, data), copy)
    else:
        count = _write_without_summaries(data, copy, table.notes)
    with closing(_read(copy)) as written:
        columns = sampled_columns(names, written, "c{}")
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
    elif has_figures_as_names(layout.header):
        notes.append("Row 1 is taken as the header; header_row=0 makes it data.")
    if layout.units:
        units = zip(layout.names, layout.units, strict=False)
        told = ", ".join(f"{name} in {unit}" for name, unit in units if unit.strip("-"))
        notes.append(f"Row {layout.skipped} gives units, so it is left out: {told}.")
    return notes


def _data_rows(rows: Iterable[list[str]], layout: Layout, width: int) -> Iterator[list[str]]:
    for number, row in enumerate(islice(rows, layout.skipped, None), layout.skipped + 1):
        is_rule = any(map(_RULE.fullmatch, row[:2])) and all(
            map(_RULE.fullmatch, filter(None, row))
        )
        if is_rule or (row == layout.header and width > 1):
            continue
        if len(row) != width:
            if extent(row) > width:
                raise ToolError(
                    f"row {number} has {extent(row)} cells but the header has {width}. Quote any "
                    "value that holds the separator, or name the right header with header_row"
                )
            row = (row + [""] * width)[:width]
        yield row


def _write(rows: Iterable[Row], copy: Path) -> int:
    count = 0
    with copy.open("w", encoding="utf-8", newline="") as stream:
        writer = csv.writer(stream, lineterminator="\n", quoting=csv.QUOTE_ALL)
        for row in rows:
            writer.writerow(row)
            count += 1
    return count


def _read(copy: Path) -> Generator[Row, None, None]:
    with copy.open(encoding="utf-8", newline="") as stream:
        yield from csv.reader(stream)


def _write_without_summaries(rows: Iterable[Row], copy: Path, notes: list[str]) -> int:
    left_out: list[Row] = []
    suspect = False

    def body() -> Iterator[Row]:
        nonlocal suspect
        row: Row = ()
        for row in filter(any, _before_footer(rows, left_out)):
            suspect = suspect or may_be_total(row)
            yield row
        suspect = suspect or (bool(row) and is_unlabelled(row))

    count = _write(body(), copy)
    # Adding up every column is slow, so it waits until a row gives cause.
    if suspect and (totals := totals_among(_read(copy))):
        everything = _read(copy.rename(copy.with_suffix(".all")))
        count = _write((row for at, row in enumerate(everything) if at not in totals), copy)
        left_out[:0] = totals.values()
    notes += left_out_notes(left_out)
    return count


def left_out_notes(rows: Iterable[Row]) -> list[str]:
    shown = [repr(one_line(" ".join(filter(None, row)), 30)) for row in rows]
    return shown and [f"Left out as totals or notes: {listed(shown, 3)}. every_row keeps them."]


def _before_footer(rows: Iterable[Row], footer: list[Row]) -> Iterator[Row]:
    """Fills `footer` once the rows have run out."""
    last: deque[Row] = deque()
    for row in rows:
        if any(row) or (last and any(last[-1])):
            last.append(row)
        if len(last) > LONGEST_FOOTER:
            yield last.popleft()
    ending = list(last)
    end = len(ending) - footer_length(ending)
    footer.extend(filter(any, ending[end:]))
    yield from ending[:end]
