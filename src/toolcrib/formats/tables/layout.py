"""Finds the table among a file's rows: its separator, its header, and rows that are not data."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass
from itertools import islice

from toolcrib.errors import ToolError

LEADING_ROWS = 200
MAX_COLUMNS = 2000
_LONGEST_PREAMBLE = 30
_SEPARATORS = ",;\t|"
_FIGURE = re.compile(r"[-+]?\d[\d.,:/ T-]*")
_YEAR_OR_MONTH = re.compile(r"\d{4}([-/]\d\d)?")
_UNIT = re.compile(
    r"(?!(?i:n/?a|nan|null|none|tb[acd]|unknown|missing|pending|\?+)$|#)\D{1,12}[23]?[)\]]?"
)
_SURE_UNIT = re.compile(
    r"[(\[].+[)\]]|[%$€£¥]|°.|EUR|USD|GBP|[kMmcµ]?(g|m|s|l|L|W|Wh|V|A|Pa|Hz)(/[a-z]+)?[23²³]?"
)

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    names: list[str]
    skipped: int
    """How many rows come before the data, the header included."""
    header: Row = ()
    units: Row = ()


def separator_of(start: str) -> str:
    """The separator that splits most of the first rows into the same number of cells."""
    if declared := re.match(r'"?sep=(.)"?\n', start):
        return declared[1]

    def regularity(separator: str) -> tuple[int, bool, int]:
        rows: list[list[str]] = []
        with suppress(csv.Error):
            reader = csv.reader(io.StringIO(start), delimiter=separator, skipinitialspace=True)
            rows.extend(islice(filter(None, reader), LEADING_ROWS))
        widths = Counter(len(row) for row in rows if len(row) > 1)
        if not widths:
            return 0, False, 0
        width, count = max(widths.items(), key=lambda item: item[::-1])
        first = next(row for row in rows if len(row) == width)
        # One column of decimal commas splits evenly too, but its header does not.
        if first is not rows[0] and all(_FIGURE.fullmatch(cell) for cell in first):
            return 0, False, 0
        stray = count < 2 < len(rows) or (count * 3 < len(rows) and first is not rows[0])
        return (0 if stray else count), separator != ",", width

    best = max(_SEPARATORS, key=regularity)
    if regularity(best)[0]:
        return best
    # With one column, a comma can only be part of a value.
    return next((each for each in ",\t;|" if each not in start), ",")


def layout_of(rows: Sequence[Row], header_row: int | None) -> Layout:
    """`rows` are the first of a file, their cells trimmed."""
    filled = [index for index, row in enumerate(rows) if any(row)]
    if not filled:
        raise ToolError("it is empty")
    if header_row is not None and not 0 <= header_row <= len(rows):
        raise ToolError(f"header_row must be from 0 (no header) to {len(rows)}")
    at = _first_full_row(rows, filled) if header_row is None else max(header_row - 1, 0)
    if header_row == 0 or (header_row is None and _is_data(rows[at])):
        return Layout(column_names([""] * max(map(extent, rows))), at)
    names = column_names(rows[at][: extent(rows[at])])
    if header_row is None and _starts_with_units(rows[at + 1 :]):
        return Layout(names, at + 2, rows[at], rows[at + 1])
    return Layout(names, at + 1, rows[at])


def extent(row: Row) -> int:
    """How many cells there are up to the last one with a value."""
    return next((index for index in range(len(row), 0, -1) if row[index - 1]), 0)


def column_names(header: Row) -> list[str]:
    if len(header) > MAX_COLUMNS:
        raise ToolError(f"it has {len(header):,} columns, and the limit is {MAX_COLUMNS:,}")
    names: dict[str, str] = {}
    for number, cell in enumerate(header, 1):
        name = " ".join(unicodedata.normalize("NFC", cell).split()) or f"column{number}"
        while name.casefold() in names:
            name += f"_{number}"
        names[name.casefold()] = name
    return list(names.values())


def has_figures_as_names(header: Row) -> bool:
    """Other than years and months, which often name columns."""
    return any(re.fullmatch(r"-?\d+", cell) and len(cell) != 4 for cell in header)


def _first_full_row(rows: Sequence[Row], filled: list[int]) -> int:
    """Titles, export details and group names are narrower or emptier than the table below."""
    extents = Counter(extent(rows[index]) for index in filled if extent(rows[index]) > 1)
    usual = max(extents, key=lambda width: (extents[width], width), default=1)
    fullest = max(_count(rows[index]) for index in filled if extent(rows[index]) <= usual)
    for index in filled[:_LONGEST_PREAMBLE]:
        row, below = rows[index], rows[index + 1 : index + 2]
        is_detail = row[0].endswith(":") or row[0].startswith(("# ", "```", "sep="))
        if is_detail or _count(row) * 2 <= fullest or _count(row) < min(fullest, 2):
            continue
        names_follow = any(_count(each) > _count(row) and _all_words(each) for each in below)
        if extent(row) >= usual and not (names_follow and not all(row[1:usual])):
            return index
        if below and any(below[0]) and not _all_words(below[0]) and _all_words(row):
            return index
    return filled[0]


def _starts_with_units(rows: Sequence[Row]) -> bool:
    """Whether the first row has only short labels such as kg, each above a column of figures."""
    if len(rows) < 2:
        return False
    labels = {at: cell for at, cell in enumerate(rows[0]) if cell.strip("-")}
    units = [cell for at, cell in labels.items() if _holds_figures(rows[1:], at)]
    if len(units) < len(labels):  # It has a label of its own, as a row of data would.
        return bool(units) and all(map(_SURE_UNIT.fullmatch, units))
    return bool(units) and all(map(_UNIT.fullmatch, units))


def _holds_figures(rows: Sequence[Row], column: int) -> bool:
    cells = [row[column] for row in rows if column < len(row) and row[column]]
    figures = sum(bool(_FIGURE.fullmatch(cell)) for cell in cells)
    return figures * 3 > len(cells) * 2


def _count(row: Row) -> int:
    return sum(map(bool, row))


def _all_words(row: Row) -> bool:
    return not any(_FIGURE.fullmatch(cell) for cell in row)


def _is_data(row: Row) -> bool:
    """Columns are often named for years, months or days, but then the first one is a label."""
    figures = [cell for cell in row if _FIGURE.fullmatch(cell)]
    if row[0] in figures:
        return not all(map(_YEAR_OR_MONTH.fullmatch, figures))
    if len(figures) == 1 and has_figures_as_names(figures):
        return True
    return any(re.fullmatch(r"-?\d+[.,]\d+", cell) for cell in figures)
