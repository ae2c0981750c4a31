"""Opens CSV and its relatives as tables."""

import csv
import glob
import io
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from itertools import chain
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.formats.tables.kinds import Hints
from toolcrib.formats.tables.layout import LEADING_ROWS, layout_of, separator_of
from toolcrib.formats.tables.summaries import (
    LONGEST_FOOTER,
    footer_length,
    is_unlabelled,
    may_be_total,
    totals_among,
)
from toolcrib.formats.tables.table import (
    MAX_ROW_BYTES,
    Table,
    copied_table,
    csv_scan,
    layout_notes,
    sampled_columns,
    tidy,
)
from toolcrib.guard.reading import Entry, Reader
from toolcrib.text.decoding import decode_blocks

BLOCK_BYTES = 1 << 20
_NEEDS_TIDYING = re.compile(r'[\uff10-\uff19]|="')
csv.field_size_limit(max(csv.field_size_limit(), MAX_ROW_BYTES))


def masked_blocks(files: Reader, file: Entry, encoding: str) -> Iterator[str]:
    with files.open(file) as stream:
        for block in decode_blocks(iter(partial(stream.read, BLOCK_BYTES), b""), encoding or None):
            yield files.masked(file, block)


def lines_of(blocks: Iterable[str]) -> Iterator[str]:
    rest = ""
    for block in blocks:
        *whole, rest = (rest + block.replace("\0", "")).split("\n")
        yield from (line + "\n" for line in whole)
        if len(rest) > MAX_ROW_BYTES:
            raise ToolError(f"a line is longer than {MAX_ROW_BYTES:,} characters")
    yield rest + "\n"


def copied_csv(blocks: Iterator[str], copy: Path, hints: Hints) -> Table:
    start = next(blocks, "")
    separator = separator_of(start[:100_000])
    rows = _rows(chain([start], blocks), separator)
    table = copied_table(rows, copy, hints, is_sheet=False)
    table.usual_decimal = _usual_decimal(separator, start)
    return table


def csv_in_place(files: Reader, file: Entry, hints: Hints) -> Table | None:
    """None where the file needs tidying or masking, which takes a copy."""
    if hints.encoding or glob.has_magic(str(file.path)):
        return None
    with files.open(file) as stream:
        head = stream.read(BLOCK_BYTES).rpartition(b"\n")[0]
        stream.seek(-4096, io.SEEK_END)
        last_lines = stream.read().decode(errors="replace").strip().splitlines()[1:]
        stream.seek(0)
        for block in iter(partial(stream.read, BLOCK_BYTES), b""):
            text = block.decode("latin-1")
            if "\0" in text or files.masked(file, text) != text:
                return None
    start = head.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    separator, rows = separator_of(start[:100_000]), []
    with suppress(ToolError):  # The sample may end inside a quoted cell.
        for row in _rows([start], separator):
            rows.append(tidy(row))
    if not rows or _NEEDS_TIDYING.search(start):
        return None
    layout = layout_of(rows[:LEADING_ROWS], hints.header_row)
    if layout.skipped > 1 or f'{separator} "' in start:
        return None
    ending = [tidy(row) for row in csv.reader(last_lines[-LONGEST_FOOTER:], delimiter=separator)]
    if not hints.every_row and _has_summaries(rows[layout.skipped :], ending, len(layout.names)):
        return None
    width = len(layout.names)
    cells = [f"c{index}" for index in range(width)]
    # Text that needs trimming is rare, and trimming every cell would double a query's time.
    cell = "CASE WHEN c{0} LIKE ' %' OR c{0} LIKE '% ' THEN trim(c{0}) ELSE c{0} END"
    scan = csv_scan(file.path, width, separator, layout.skipped)
    scan += f" WHERE coalesce({', '.join(cells)}) IS NOT NULL"
    return Table(
        scan,
        sampled_columns(layout.names, rows[layout.skipped :], cell),
        usual_decimal=_usual_decimal(separator, start),
        notes=layout_notes(layout, rows),
        in_place=True,
    )


def _has_summaries(first_rows: list[list[str]], last_rows: list[list[str]], width: int) -> bool:
    if width == 1 or not first_rows or not last_rows:
        return False
    edges = (first_rows[0], last_rows[-1])
    if footer_length(last_rows) or any(map(may_be_total, edges)) or is_unlabelled(last_rows[-1]):
        return True
    return any(map(may_be_total, first_rows)) and bool(totals_among(filter(any, first_rows)))


def _usual_decimal(separator: str, start: str) -> str:
    """Where commas are decimal marks, programs separate with something else."""
    return "point" if separator == "," or (separator != ";" and "," not in start) else ""


def _rows(blocks: Iterable[str], separator: str) -> Iterator[list[str]]:
    ended = False

    def lines() -> Iterator[str]:
        nonlocal ended
        yield from lines_of(blocks)
        ended = True

    reader = csv.reader(lines(), delimiter=separator, skipinitialspace=True)
    line = 1
    try:
        for row in reader:
            if ended:
                raise csv.Error("a quote opens and never closes")
            yield row
            line = reader.line_num + 1
    except csv.Error as error:
        raise ToolError(f"at line {line}, {error}") from None
