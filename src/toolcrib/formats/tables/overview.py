"""A table's shape, types and first rows: what a model needs in order to query it."""

from contextlib import closing

from toolcrib.core.context import Context
from toolcrib.errors import ToolError
from toolcrib.formats.tables.kinds import Hints, kind_of, table_name
from toolcrib.guard.reading import Entry
from toolcrib.text.display import one_line
from toolcrib.text.wording import counted, listed

_SAMPLE_ROWS = 5
_DESCRIBED_SHEETS = 8


def table_overview(context: Context, file: Entry, *, with_rows: bool = True) -> str | None:
    """None if the file is not a CSV, TSV, workbook or Parquet file that reads as a table."""
    if kind_of(file.path) not in ("delimited", "workbook", "parquet"):
        return None
    if context.files.is_credential(file):
        return None
    import duckdb

    try:
        return (
            context.files.masked(file, _overview(context, file, _SAMPLE_ROWS * with_rows)) or None
        )
    except duckdb.Error as error:
        reason = one_line(str(error).partition("\n")[0], 200)
        raise ToolError(f"{file.name} can't be read as a table: {reason}") from None
    except ToolError:
        if kind_of(file.path) == "delimited":
            return None  # It can still be read as text.
        raise


def _overview(context: Context, file: Entry, sample: int) -> str:
    from toolcrib.formats.tables.describing import describe
    from toolcrib.formats.tables.engine import Engine
    from toolcrib.formats.tables.opening import LARGEST_COPIED_BYTES, TableFile

    source = TableFile(context, file, Hints())
    with closing(Engine(context.scratch, Hints())) as engine:
        engine.confine([file.path])
        if source.kind == "delimited" and source.size > LARGEST_COPIED_BYTES:
            table, estimate = source.start_of_csv()
            rows = f"about {int(float(f'{estimate:.2g}')):,} rows"
            return describe(engine, source.name, table, sample, rows)
        if source.kind != "workbook":
            return describe(engine, source.name, source.table(), sample)
        parts: list[str] = []
        for sheet in filter(source.has_cells, source.sheets[:_DESCRIBED_SHEETS]):
            name = source.name if sheet == source.main_sheet else table_name(sheet)
            described = describe(
                engine, name, source.table(sheet), min(sample, 2) if parts else sample
            )
            parts.append(f"[sheet {sheet}]\n{described}")
    if rest := [table_name(sheet) for sheet in source.sheets[_DESCRIBED_SHEETS:]]:
        parts.append(f"And {counted(len(rest), 'more sheet')}: {listed(rest, 30)}")
    return "\n".join(parts)
