"""What file_read shows of a table: its shape, types and a sample."""

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.formats.kinds import Kind
from toolcrib.formats.tables.kinds import kind_of
from toolcrib.formats.tables.overview import table_overview
from toolcrib.text.tokens import fits, shorten
from toolcrib.tools.files.read_text import Reading

_QUERY = "data_query runs SQL on all of it"
_ROWS = "offset and length, or about, give its rows"


def table_result(context: Context, reading: Reading, about: str) -> Result | None:
    """None where the file's lines say it better: a short CSV, or a question on a long table."""
    kind = kind_of(reading.file.path)
    if kind not in ("delimited", "workbook", "parquet") or reading.encoding:
        return None
    rows = None if kind == "parquet" else reading.start
    is_whole = rows is not None and not rows.more_follows
    if rows and (reading.kind is Kind.TEXT if is_whole else about):
        return None
    overview = table_overview(context, reading.file, with_rows=not is_whole)
    if overview is None:
        return None
    if rows and is_whole:
        text = f"{overview}\nEvery cell:\n{rows.text}"
        if not fits(text, context.budget):
            return None
        return Result(text, {**reading.facts, "complete": True})
    note = f"{_QUERY}; {_ROWS}" if rows else _QUERY
    text = f"{shorten(overview, reading.budget)}\n[A sample. {note}.]"
    return Result(text, {**reading.facts, "complete": False})
