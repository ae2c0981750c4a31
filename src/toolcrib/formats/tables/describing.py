"""Describes one table."""

import duckdb

from toolcrib.formats.tables.engine import Engine, qualified
from toolcrib.formats.tables.rendering import cell_text, column_list, csv_line
from toolcrib.formats.tables.table import Table
from toolcrib.text.display import one_line
from toolcrib.text.wording import counted


def describe(engine: Engine, name: str, table: Table, sample_rows: int, size: str = "") -> str:
    view = (f"table{len(engine.tables)}",)
    engine.add(view, table, lenient=True)
    columns = engine.columns_of(view)
    if table.rows is None:
        [(table.rows,)] = engine.connection.execute(f"SELECT count(*) FROM {table.scan}").fetchall()
    lines = [
        f"Table {name} (for data_query): {size or counted(table.rows or 0, 'row')}, "
        f"{counted(len(columns), 'column')}",
        column_list(columns),
    ]
    try:
        rows = engine.connection.execute(f"FROM {qualified(view)} LIMIT {sample_rows}").fetchall()
    except (duckdb.InvalidInputException, duckdb.ConversionException):
        rows = engine.connection.execute(f"FROM {table.scan} LIMIT {sample_rows}").fetchall()
    if rows:
        lines.append("First rows:" if len(rows) < (table.rows or 0) else "All rows:")
        lines += [csv_line(one_line(cell_text(cell), 60) for cell in row) for row in rows]
    notes = table.notes + [column.note for column in table.columns]
    return "\n".join(lines + [note for note in notes if note])
