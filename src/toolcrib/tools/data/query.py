"""SQL over files and databases."""

from __future__ import annotations

from itertools import islice
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.tables.kinds import DateOrder, DecimalMark, Hints
from toolcrib.guard.credentials import mask_private_keys
from toolcrib.text.wording import counted

if TYPE_CHECKING:
    from toolcrib.guard.databases.answers import Answer

MAX_ROWS = 10_000
MAX_CHARACTERS = 5_000_000


@tool(
    Effect.READS,
    keywords="sql table csv excel spreadsheet xlsx parquet database sqlite postgres mysql rows "
    "columns sum total average count how many highest lowest top group filter join",
    examples=[
        (
            "What is the total amount per region in orders.csv?",
            {"sql": "SELECT region, sum(amount) FROM orders GROUP BY 1", "source": "orders.csv"},
        ),
        (
            "Who is the oldest person in staff.xlsx?",
            {
                "sql": "SELECT name, age FROM staff ORDER BY age DESC LIMIT 1",
                "source": "staff.xlsx",
            },
        ),
    ],
    verbatim=True,
)
def data_query(
    context: Context,
    sql: str,
    source: str = "",
    *,
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    header_row: int | None = None,
    encoding: str = "",
    every_row: bool = False,
) -> Result:
    """Run read-only SQL on a CSV, workbook or database. The table has the file's name.

    Reads CSV, TSV, workbooks, Parquet, JSON, YAML and SQLite files, and named SQLite, PostgreSQL
    and MySQL databases. Files beside the source can be joined by their stems, others as
    'data/x.csv', and sheets by their names. SHOW TABLES lists them.

    Args:
        sql: One SELECT. For files other than SQLite, in DuckDB's dialect.
        source: A file, a folder of files, or the name of a database.
        dates: The order in dates such as 03/04/2026, where the file does not show it.
        decimal: The decimal mark in numbers such as 1,234, where the file does not show it.
        header_row: The row that has the column names, from 1, or 0 for none.
        encoding: The file's encoding, such as cp1252, where the guess is wrong.
        every_row: Keep rows of totals and footnotes, which are otherwise left out.
    """
    from toolcrib.tools.data.sources import run_query

    hints = Hints(dates, decimal, header_row, encoding, every_row)
    return run_query(context, sql, source, hints, _shown)


def _shown(answer: Answer) -> Result:
    from toolcrib.formats.tables.rendering import csv_line
    from toolcrib.formats.tables.writing import json_value

    lines, rows, size = [csv_line(answer.columns)], [], 0
    for row in islice(answer.rows, MAX_ROWS):
        row = [mask_private_keys(cell) if isinstance(cell, str) else cell for cell in row]
        rows.append(json_value(row))
        lines.append(csv_line(row))
        if (size := size + len(lines[-1])) > MAX_CHARACTERS:
            break
    complete = next(answer.rows, None) is None
    notes = list(dict.fromkeys(answer.notes))
    if not complete:
        notes.append(f"Only the first {counted(len(rows), 'row')}; data_export saves all.")
    elif not rows:
        notes.append("No rows.")
    # Notes go first where the rows might push them out of sight.
    remarks = [f"[{note}]" for note in notes]
    text = "\n".join(remarks + lines if len(rows) > 20 else lines + remarks)
    data = {"columns": answer.columns, "rows": rows, "complete": complete, "notes": notes}
    return Result(text, data)


@tool(
    Effect.CHANGES,
    keywords="convert save export table csv tsv json excel xlsx spreadsheet parquet query result",
    examples=[("Convert orders.csv to Excel", {"source": "orders.csv", "to": "orders.xlsx"})],
    verbatim=True,
)
def data_export(
    context: Context,
    source: str,
    to: str,
    sql: str = "",
    *,
    overwrite: bool = False,
    dates: DateOrder | None = None,
    decimal: DecimalMark | None = None,
    header_row: int | None = None,
    encoding: str = "",
    every_row: bool = False,
) -> Result:
    """Convert a table to another format, or save a query's rows as a file.

    Args:
        source: A file, a folder of files, or the name of a database, as for data_query.
        to: The new file: .csv, .tsv, .json, .jsonl, .yaml, .xlsx or .parquet. Among JSON, YAML
            and TOML, a whole document keeps its shape.
        sql: One SELECT. By default, the whole table.
        overwrite: Replace the file if it exists.
        dates: As for data_query.
        decimal: As for data_query.
        header_row: As for data_query.
        encoding: As for data_query.
        every_row: As for data_query.
    """
    from toolcrib.formats.tables.writing import writer_for
    from toolcrib.tools.data.converting import converted_document
    from toolcrib.tools.data.sources import run_query

    target = context.changes.target(to)
    staged = context.scratch / "export"
    if target.path.exists() and not overwrite:
        raise ToolError(f"{target.name} already exists. Choose another name, or set overwrite.")
    if not sql.strip() and (text := converted_document(context, source, target)):
        staged.write_text(text, encoding="utf-8", newline="")
        context.changes.place(target, staged)
        return Result(f"Wrote {target.name}.", {"path": target.name})
    write = writer_for(target.name)
    hints = Hints(dates, decimal, header_row, encoding, every_row)
    count, notes = run_query(context, sql, source, hints, lambda it: (write(it, staged), it.notes))
    context.changes.place(target, staged)
    text = " ".join([f"Wrote {counted(count, 'row')} to {target.name}.", *notes])
    return Result(text, {"path": target.name, "rows": count})
