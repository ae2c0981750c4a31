"""Opens a file of any kind as a table."""

import glob
import io
import shutil
import time
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from itertools import islice
from pathlib import Path
from typing import Any
from uuid import uuid4

from toolcrib.core.context import Context
from toolcrib.errors import Refused, ToolError
from toolcrib.formats.structured.syntax import parsed, syntax_of
from toolcrib.formats.tables.delimited import copied_csv, csv_in_place, lines_of, masked_blocks
from toolcrib.formats.tables.kinds import Hints, kind_of, literal, table_name
from toolcrib.formats.tables.layout import LEADING_ROWS
from toolcrib.formats.tables.records import line_records, record_lists, records_of, records_table
from toolcrib.formats.tables.table import Table, copied_table, tidy
from toolcrib.formats.tables.workbooks import Workbook
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import listed

# Tidying a copy in Python takes about a tenth of a second up to here.
LARGEST_COPIED_BYTES = 2_000_000


def refuse_credentials(context: Context, file: Entry) -> None:
    """SQL could spell out a value in ways that no mask would recognise."""
    probe = "name=value"
    if context.files.masked(file, probe) != probe:
        raise Refused(
            f"Refused: {file.name} holds credentials, so it can't be queried. "
            "file_read shows its names."
        )


class TableFile:
    def __init__(self, context: Context, file: Entry, hints: Hints) -> None:
        refuse_credentials(context, file)
        self.file = file
        self.name = table_name(file.path.stem)
        self.kind = kind_of(file.path) or "delimited"
        self.size = file.path.stat().st_size
        self._context = context
        self._hints = hints

    @cached_property
    def sheets(self) -> list[str]:
        """A workbook's sheets, or the keys under which a document has lists of records."""
        with self._named_errors():
            if self.kind == "document":
                return list(record_lists(self._document))
            return self._workbook.sheets if self.kind == "workbook" else []

    def table(self, sheet: str | None = None, *, in_place: bool = True) -> Table:
        """Without `sheet`, a workbook's main sheet."""
        files = self._context.files
        with self._named_errors():
            if self.kind == "workbook":
                table = self._sheet(sheet or self.main_sheet)
                if sheet is None and (others := [s for s in self.sheets if s != self.main_sheet]):
                    names = listed([table_name(other) for other in others])
                    table.notes.append(f"{self.name} is sheet {self.main_sheet}. Others: {names}.")
                return table
            if self.kind == "parquet":
                return self._parquet()
            if self.kind == "lines":
                return records_table(line_records(lines_of(self._blocks())), self._new_path())
            if self.kind == "document":
                return self._records(sheet)
            if in_place and self.size > LARGEST_COPIED_BYTES:
                quick = csv_in_place(files, self.file, self._hints, self._new_path())
                return quick or self.table(in_place=False)
            return copied_csv(self._blocks(), self._new_path(), self._hints)

    def start_of_csv(self) -> tuple[Table, int]:
        """The table in the first block of a large CSV file, and how many rows all may have."""
        with self._named_errors():
            text = next(self._blocks())[:200_000]
            text = text[: text.rfind("\n") + 1]
            while text.count('"') % 2 and text.count("\n") > 1:
                text = text[: text.rfind("\n", 0, text.rfind('"')) + 1]
            table = copied_csv(iter([text]), self._new_path(), self._hints)
        sampled = len(text.encode())
        return table, (table.rows or 0) * self.size // max(sampled, 1)

    @cached_property
    def main_sheet(self) -> str | None:
        """The first that has a table rather than a cover note, or else any cells."""
        for sheet in self.sheets:
            rows = islice(self._workbook.value_rows(sheet), LEADING_ROWS)
            if sum(sum(map(bool, row)) > 1 for row in rows) > 1:
                return sheet
        return next(filter(self.has_cells, self.sheets), None)

    def has_cells(self, sheet: str) -> bool:
        return any(any(tidy(row)) for row in self._workbook.value_rows(sheet))

    @cached_property
    def _workbook(self) -> Workbook:
        with self._context.files.open(self.file) as stream:
            return Workbook(io.BytesIO(stream.read()))

    def _sheet(self, sheet: str | None) -> Table:
        if sheet is None:
            raise ToolError("it is empty")
        files = self._context.files
        rows = (
            [files.masked(self.file, cell) if len(cell) > 15 else cell for cell in row]
            for row in self._workbook.value_rows(sheet)
        )
        return copied_table(rows, self._new_path(), self._hints, is_sheet=True)

    @cached_property
    def _document(self) -> Any:
        syntax_of(self.file)  # Refuses a file that is too large, before it is read.
        text = "".join(self._blocks())
        try:
            return parsed(self.file, text)
        except ToolError as error:
            if "Extra data" not in str(error):
                raise
            return list(line_records(text.split("\n")))

    def _records(self, key: str | None) -> Table:
        document, lists = self._document, record_lists(self._document)
        if document is None:
            raise ToolError("it is empty")
        if key is None and len(lists) == 1:
            [key] = lists
        records = lists[key] if key else records_of(document)
        return records_table(records, self._new_path())

    def _parquet(self) -> Table:
        path = self.file.path
        with self._context.files.open(self.file) as stream:
            if glob.has_magic(str(path)):  # DuckDB would take the name for a pattern.
                path = self._new_path()
                with path.open("wb") as copy:
                    shutil.copyfileobj(stream, copy)
        return Table(f"read_parquet({literal(path)}, hive_partitioning=false)")

    def _blocks(self) -> Iterator[str]:
        seconds = self._context.settings.query_timeout
        deadline = time.monotonic() + seconds
        for block in masked_blocks(self._context.files, self.file, self._hints.encoding):
            if time.monotonic() > deadline:
                raise ToolError(
                    f"tidying it takes over {seconds} s. Save it as regular UTF-8 CSV or Parquet, "
                    "or have the owner raise the setting query_timeout"
                )
            yield block

    def _new_path(self) -> Path:
        return self._context.scratch / uuid4().hex

    @contextmanager
    def _named_errors(self) -> Iterator[None]:
        try:
            yield
        except ToolError as error:
            if str(error).startswith(self.file.name):
                raise
            reason = str(error).removesuffix(".")
            raise ToolError(f"{self.file.name} can't be read as a table: {reason}.") from None
