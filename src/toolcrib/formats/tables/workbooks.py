"""Reads the sheets of XLSX, XLS and ODS workbooks."""

import csv
import io
import re
import warnings
import zipfile
from collections.abc import Iterator
from contextlib import closing, contextmanager
from typing import Any, BinaryIO

from toolcrib.errors import ToolError
from toolcrib.formats.tables.layout import extent
from toolcrib.formats.tables.number_formats import displayed, is_padded, plain
from toolcrib.text.wording import byte_size

MAX_UNPACKED_BYTES = 1_000_000_000
_PADDED_FORMAT = re.compile(rb'formatCode="00+"')


def workbook_text(stream: BinaryIO) -> Iterator[str]:
    """Each sheet as a `[sheet NAME]` line, then a line of CSV for each row up to its last."""
    workbook = Workbook(stream)
    for sheet in workbook.sheets:
        block = io.StringIO()
        block.write(f"[sheet {sheet}]\n")
        writer, empty_rows = csv.writer(block, lineterminator="\n"), 0
        for row in workbook.displayed_rows(sheet):
            if not any(row):
                empty_rows += 1
                continue
            block.write("\n" * empty_rows)
            empty_rows = 0
            writer.writerow(re.sub(r"\r?\n", r"\\n", cell) for cell in row[: extent(row)])
            if block.tell() > 65_536:
                yield block.getvalue()
                block.seek(0)
                block.truncate()
        yield block.getvalue()


class Workbook:
    """Calamine is quick and reads every kind, but only openpyxl knows how cells are formatted."""

    def __init__(self, stream: BinaryIO) -> None:
        from python_calamine import CalamineWorkbook, SheetTypeEnum

        self._stream = stream
        self._loaded: Any = None
        with _explained():
            self._styles = _xlsx_styles(stream)
            stream.seek(0)
            self._book = CalamineWorkbook.from_filelike(stream)
        sheets = self._book.sheets_metadata
        self.sheets = [sheet.name for sheet in sheets if sheet.typ == SheetTypeEnum.WorkSheet]

    def value_rows(self, sheet: str) -> Iterator[list[str]]:
        if self._styles and _PADDED_FORMAT.search(self._styles):
            for row in self._formatted_rows(sheet):
                yield [displayed(*cell) if is_padded(cell[1]) else plain(cell[0]) for cell in row]
            return
        from python_calamine import CellError

        with _explained():
            if self._loaded is None or self._loaded.name != sheet:
                self._loaded = self._book.get_sheet_by_name(sheet, load_merged_cells=False)
            for values in self._loaded.iter_rows(preserve_errors=True):
                yield [it.value if isinstance(it, CellError) else plain(it) for it in values]

    def displayed_rows(self, sheet: str) -> Iterator[list[str]]:
        if self._styles is None:
            return self.value_rows(sheet)
        return ([displayed(*cell) for cell in row] for row in self._formatted_rows(sheet))

    def _formatted_rows(self, sheet: str) -> Iterator[list[tuple[Any, str]]]:
        import openpyxl

        with _explained():
            with warnings.catch_warnings(action="ignore"):
                book = openpyxl.load_workbook(self._stream, read_only=True, data_only=True)
            with closing(book):
                cells: Any = book[sheet]
                cells.reset_dimensions()  # Some programs store a size that is too small.
                for row in cells.iter_rows():
                    yield [(cell.value, cell.number_format or "") for cell in row]


def _xlsx_styles(stream: BinaryIO) -> bytes | None:
    if not zipfile.is_zipfile(stream):
        return None
    with zipfile.ZipFile(stream) as package:
        if sum(part.file_size for part in package.infolist()) > MAX_UNPACKED_BYTES:
            raise ToolError(f"it unpacks to over {byte_size(MAX_UNPACKED_BYTES)}; save it as CSV")
        if not {"xl/workbook.xml", "xl/styles.xml"} <= set(package.namelist()):
            return None
        return package.read("xl/styles.xml")


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
    except ToolError:
        raise
    except Exception as error:  # The two libraries raise a dozen types for a damaged file.
        if "password" in str(error).lower():
            raise ToolError("it is protected by a password; save a copy without one") from None
        raise ToolError(f"it is damaged, or not a workbook ({error})") from None
