"""Opens CSV and its relatives as tables."""

import csv
import glob
import io
import re
import shutil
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
    left_out_notes,
    sampled_columns,
    tidy,
)
from toolcrib.guard.reading import Entry, Reader
from toolcrib.text.decoding import decode_blocks

BLOCK_BYTES = 1 << 20
_TAIL_BYTES = 8192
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


def csv_in_place(files: Reader, file: Entry, hints: Hints, spare: Path) -> Table | None:
    """None where the rows need tidying or masking. Titles and footers are cut off into `spare`."""
    if hints.encoding:
        return None
    with files.open(file) as stream:
        head = stream.read(BLOCK_BYTES).rpartition(b"\n")[0]
        size = stream.seek(-_TAIL_BYTES, io.SEEK_END) + _TAIL_BYTES
        last_lines = stream.read().splitlines(keepends=True)[1:][-LONGEST_FOOTER:]
    start = head.decode("utf-8-sig", "replace").replace("\r\n", "\n")
    separator, rows = separator_of(start[:100_000]), []
    with suppress(ToolError):  # The sample may end inside a quoted cell.
        for row in _rows([start], separator):
            rows.append(tidy(row))
    if not head or not rows or _NEEDS_TIDYING.search(start) or f'{separator} "' in start:
        return None
    layout = layout_of(rows[:LEADING_ROWS], hints.header_row)
    width, body, notes = len(layout.names), rows[layout.skipped :], layout_notes(layout, rows)
    first_lines = head.splitlines(keepends=True)[: layout.skipped]
    ending = _line_by_line(last_lines, separator)
    kept = len(ending)
    if width > 1 and not hints.every_row:
        kept -= footer_length(ending)
        if _has_totals(body, [row for row in ending[:kept] if any(row)]):
            return None
    has_line_breaks = any(line.count(b'"') % 2 for line in first_lines + last_lines[kept:])
    if has_line_breaks or layout.header in body or _needs_masking(files, file):
        return None
    path, skipped = file.path, layout.skipped
    # DuckDB would take some names for patterns.
    if skipped > 1 or kept < len(ending) or glob.has_magic(str(path)):
        end = size - sum(map(len, last_lines[kept:]))
        _copy_range(files, file, sum(map(len, first_lines)), end, spare)
        path, skipped = spare, 0
        notes += left_out_notes([row for row in ending[kept:] if any(row)])
    cells = [f"c{index}" for index in range(width)]
    # Text that needs trimming is rare, and trimming every cell would double a query's time.
    cell = "CASE WHEN c{0} LIKE ' %' OR c{0} LIKE '% ' THEN trim(c{0}) ELSE c{0} END"
    scan = csv_scan(path, width, separator, skipped)
    scan += f" WHERE coalesce({', '.join(cells)}) IS NOT NULL"
    return Table(
        scan,
        sampled_columns(layout.names, body, cell),
        usual_decimal=_usual_decimal(separator, start),
        notes=notes,
        in_place=True,
    )


def _line_by_line(lines: list[bytes], separator: str) -> list[list[str]]:
    texts = (line.decode(errors="replace").replace("\0", "") for line in lines)
    return [tidy(next(csv.reader([text], delimiter=separator), [])) for text in texts]


def _needs_masking(files: Reader, file: Entry) -> bool:
    with files.open(file) as stream:
        texts = (block.decode("latin-1") for block in iter(partial(stream.read, BLOCK_BYTES), b""))
        return any("\0" in text or files.masked(file, text) != text for text in texts)


def _copy_range(files: Reader, file: Entry, start: int, end: int, copy: Path) -> None:
    with files.open(file) as source, copy.open("wb") as target:
        source.seek(start)
        shutil.copyfileobj(source, target, BLOCK_BYTES)
        target.truncate(end - start)


def _has_totals(first_rows: list[list[str]], last_rows: list[list[str]]) -> bool:
    if not first_rows or not last_rows:
        return False
    edges = (first_rows[0], last_rows[-1])
    if any(map(may_be_total, edges)) or is_unlabelled(last_rows[-1]):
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
