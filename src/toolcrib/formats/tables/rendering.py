"""Rows as compact text."""

import csv
import io
import json
from collections.abc import Iterable, Sequence

from toolcrib.formats.tables.number_formats import plain


def cell_text(value: object) -> str:
    if isinstance(value, dict | list | tuple):
        return json.dumps(value, ensure_ascii=False, default=str)
    if isinstance(value, bytes | bytearray | memoryview):
        return "0x" + value.hex()
    return plain(value)


def csv_line(row: Iterable[object]) -> str:
    """One line whatever the cells hold, so that lines and rows can be counted alike."""
    line = io.StringIO()
    cells = [cell_text(value).replace("\r", "\\r").replace("\n", "\\n") for value in row]
    csv.writer(line, lineterminator="").writerow(cells)
    return "NULL" if cells == [""] else line.getvalue()


def column_list(columns: Sequence[tuple[str, str]]) -> str:
    """Names as SQL needs them written, with their types."""
    return ", ".join(
        f"{name if name.isidentifier() else json.dumps(name, ensure_ascii=False)} {type_}".strip()
        for name, type_ in columns
    )
