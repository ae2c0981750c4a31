"""Finds the rows that are about a table rather than in it: totals, subtotals and footnotes."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence

Row = Sequence[str]

_TOTAL_WORDS = (
    r"(?:grand |sub-?)?totals?|sum|(?:zwischen)?summe|gesamt|totale|totaal|итого|[合小总総][计計]"
)
_PLAIN_TOTAL = re.compile(rf"(?i)(?:{_TOTAL_WORDS}):?")
_AVERAGE = re.compile(r"(?i)(?:average|mean|median):?")
_TOTAL_LABEL = re.compile(rf"(?i)\b(?:{_TOTAL_WORDS})\b")
_FOOTNOTE = re.compile(
    r"(?i)(?:sources?|notes?|quelle):|(?:exported|generated|printed)\b.|[*#©] ?\w|\(?\d+ rows?\b"
)
_AMOUNT = re.compile(r"[^\w(]{0,3}\(?\W?\d[\d.,' \u2019\u202f]*\)?\W{0,2}")
LONGEST_FOOTER = 12


def footer_length(rows: Sequence[Row]) -> int:
    """How many of a table's last rows, the empty ones included, are its summary or its notes."""
    start = len(rows)
    labels: list[str] = []
    for at in range(len(rows) - 1, 0, -1):
        cells = [cell for cell in rows[at] if cell]
        if not cells:
            continue
        if _is_labelled(cells, _PLAIN_TOTAL):
            if cells[0] in labels:  # Total is a category here, as Male and Female may be.
                return 0
            labels.append(cells[0])
            start = at
        elif cells[0].endswith(":") or (len(cells) == 1 and not _AMOUNT.fullmatch(cells[0])):
            is_set_apart = at > 2 and not any(rows[at - 1]) and any(rows[at - 3])
            start = at if is_set_apart or _FOOTNOTE.match(cells[0]) else start
        elif not _is_labelled(cells, _AVERAGE):
            break
    return len(rows) - start


def _is_labelled(row: Row, label: re.Pattern[str]) -> bool:
    """Whether the row has the label, and after it only figures."""
    first, *rest = [cell for cell in row if cell.strip("-")] or [""]
    return bool(label.fullmatch(first)) and all(re.search(r"\d", cell) for cell in rest)


def asks_for_totals(sql: str) -> bool:
    """As WHERE item = 'Total revenue' does."""
    texts = re.findall(r"(?i)(?:(?<![!<>])=|(?<!not) i?like)\s*'([^']*)'", sql)
    return any(map(_TOTAL_LABEL.search, texts))


def may_be_total(row: Row) -> bool:
    return bool(_TOTAL_LABEL.search(" ".join(row[:4])))


def is_unlabelled(row: Row) -> bool:
    return not row[0] and all(_AMOUNT.fullmatch(cell) for cell in row if cell)


def totals_among(rows: Iterable[Row]) -> dict[int, Row]:
    """By index, the rows that are called a total and do add up other rows.

    A last row with figures alone counts too, if no other row lacks its first cell.
    """
    totals: dict[int, Row] = {}
    whole, group = _Sums(), _Sums()
    first: Row = ()
    unlabelled: dict[int, Row] = {}
    at = gaps = 0
    for at, row in enumerate(rows):
        if at == 0 and _is_labelled(row, _PLAIN_TOTAL):
            first = row
        elif may_be_total(row) and (group.gives(row) or whole.gives(row)):
            totals[at], group = row, _Sums()
        else:
            if is_unlabelled(row) and not gaps and whole.rows > 1 and whole.gives(row):
                unlabelled[at] = row
            gaps += not row[0]
            whole.add(row)
            group.add(row)
    if first and whole.gives(first):
        totals[0] = first
    return totals | ({at: unlabelled[at]} if at in unlabelled else {})


class _Sums:
    """Each column's sum, with a point as the decimal mark and with a comma."""

    def __init__(self) -> None:
        self.rows = 0
        self._sums: dict[tuple[int, str], float] = defaultdict(float)

    def add(self, row: Row) -> None:
        self.rows += 1
        for key, amount in _amounts(row).items():
            self._sums[key] += amount

    def gives(self, row: Row) -> bool:
        """Whether half of the row's figures are these sums. The rest may be rates or years."""
        amounts = _amounts(row)
        equal = {
            column
            for (column, mark), amount in amounts.items()
            if amount and abs(amount - self._sums[column, mark]) < 0.0051
        }
        figures = {column for column, _ in amounts}
        # One row agrees with the next by chance too easily, unless the label leaves no doubt.
        is_enough = self.rows > 1 or not all(row) or _is_labelled(row, _PLAIN_TOTAL)
        return is_enough and bool(equal) and len(equal) * 2 >= len(figures)


def _amounts(row: Row) -> dict[tuple[int, str], float]:
    amounts = {}
    for column, cell in enumerate(row):
        if _AMOUNT.fullmatch(cell):
            sign = -1 if re.search("[-(\u2212]", cell) else 1
            for mark in ".,":
                if cell.count(mark) < 2:
                    digits = re.sub(rf"[^\d{mark}]", "", cell).replace(mark, ".")
                    amounts[column, mark] = sign * float(digits)
    return amounts
