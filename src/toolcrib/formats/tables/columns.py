"""Gives columns of text their types, from a sample of their values.

The SQL checks every value as it reads it, so one that the sample did not foresee stops the query
instead of being misread. The table then learns from it, and the query runs again.
"""

import re
from collections.abc import Iterable
from dataclasses import dataclass, field

from toolcrib.formats.tables.kinds import Hints, literal
from toolcrib.formats.tables.spellings import Spelling, spellings_for
from toolcrib.text.display import one_line

MISFIT = "toolcrib misfit "
# These mean "no value" among numbers or dates. In a column of text, NA may be Namibia.
_BLANKS = ("", "-", "NA", "N/A", "n/a", "NaN", "nan", "null", "NULL", "None", "\\N", "#N/A")
_DASHES = ("--", "\u2013", "\u2014")
_MISSING = (*_BLANKS, *_DASHES, "#DIV/0!", "#VALUE!", "#REF!", "#NAME?", "#NUM!", "#NULL!")
_PHONE_NUMBER = re.compile(r"\+\d{7,}")
_DAY_NUMBER = re.compile(r"[2-5]\d{4}([.,]\d+)?")
_RIVALS = {
    "point": "comma",
    "comma": "point",
    "day-first": "month-first",
    "month-first": "day-first",
}


@dataclass
class Column:
    name: str
    cell: str
    """SQL for its text."""
    samples: list[str] = field(default_factory=list)
    readings: list[Spelling] = field(default_factory=list)
    """None for text, and two where the values can be read both ways."""
    is_typed: bool = False
    """It is not text but a struct or a list, and is left as it is."""

    @property
    def values(self) -> list[str]:
        return [value for value in self.samples if value not in _MISSING]

    @property
    def is_ambiguous(self) -> bool:
        return len(self.readings) > 1

    @property
    def fits_sql(self) -> str:
        tests = (f"regexp_full_match({self.cell}, {literal(way.pattern)})" for way in self.readings)
        return " AND ".join(tests)

    @property
    def missing_sql(self) -> str:
        return f"({self.cell} IS NULL OR {self.cell} IN ({', '.join(map(literal, _MISSING))}))"

    def sql(self, key: str) -> str:
        """Its typed value. `key` names the column in the error that a misfit raises."""
        if self.is_typed:
            return self.cell
        if not self.readings:
            return f"nullif({self.cell}, '')"
        way, stop = self.readings[0], f"error({literal(MISFIT + key + ';')})"
        read = "" if self.is_ambiguous else f"WHEN {self.fits_sql} THEN {way.sql}"
        case = f"CASE {read.replace('{v}', self.cell)} WHEN {self.missing_sql} THEN NULL"
        return f"CAST({case} ELSE {stop} END AS {way.type})"

    @property
    def note(self) -> str:
        """What a reader of results must know about how the column was read."""
        if self.is_ambiguous:
            return self._question()
        if self.readings and self._has_day_numbers():
            return f"{self.name} may hold spreadsheet day numbers: add them to DATE '1899-12-30'."
        if self.readings:
            errors = sorted({value for value in self.samples if value in _MISSING[1:]})
            notes = [self.readings[0].note, errors and f"has {', '.join(errors)}, read as NULL"]
            told = " and ".join(str(note) for note in notes if note)
            return told and f"{self.name} {told}."
        return self._why_text()

    def _has_day_numbers(self) -> bool:
        is_named_so = re.search(r"(?i)date|datum|(\b|_)(day|at|on|time)$", self.name)
        return bool(is_named_so) and all(map(_DAY_NUMBER.fullmatch, self.values))

    def _question(self) -> str:
        if self.readings[0].convention in ("point", "comma"):
            value = next(value for value in self.values if "," in value or "." in value)
            return (
                f"In column {self.name}, {value} could have a decimal mark or a thousands "
                "separator. Say which mark is the decimal one: decimal=point or decimal=comma."
            )
        return (
            f"In column {self.name}, {self.values[0]} could have the day or the month first. "
            "Say which: dates=day-first or dates=month-first."
        )

    def _why_text(self) -> str:
        values = self.values[:300] + self.values[300:][-300:]
        if not values or any(value[:1] == "0" and value.isdigit() for value in values):
            return ""
        odd = min((way.misfits(values) for way in spellings_for(values[0])), key=len)
        if not odd or len(odd) * 2 > len(values):
            return ""
        return (
            f"{self.name} is text because of {one_line(odd[0], 40)!r}, so it sorts as text. "
            "TRY_CAST reads its other values."
        )


def settle(columns: Iterable[Column], hints: Hints, usual_decimal: str) -> None:
    """Choose each column's reading. Where it has two, the file's other columns may tell."""
    columns = list(columns)
    for column in columns:
        column.readings = [] if column.is_typed else _readings(column.values)
    certain = {each.readings[0].convention for each in columns if len(each.readings) == 1}
    in_file = {each for each in certain if _RIVALS.get(each) not in certain}
    for column in columns:
        # Where dates are written with dots, the day comes first.
        is_dotted = column.is_ambiguous and all(value.count(".") == 2 for value in column.values)
        usual = {usual_decimal, "day-first" if is_dotted else ""}
        for preferred in ({str(hints.dates), str(hints.decimal)}, in_file, usual):
            chosen = [way for way in column.readings if way.convention in preferred - {""}]
            if column.is_ambiguous and chosen:
                column.readings = chosen[:1]


def _readings(values: list[str]) -> list[Spelling]:
    if not values or all(map(_PHONE_NUMBER.fullmatch, values)):
        return []
    spellings = spellings_for(max(values[:50], key=lambda value: not value[-1].isdigit()))
    first = next((way for way in spellings if way.fits(values)), None)
    if first is None:
        return []
    rivals = (way for way in spellings if way.convention == _RIVALS.get(first.convention))
    rival = next((way for way in rivals if way.fits(values)), None)
    if rival is None:
        return [first]
    if first.convention in ("point", "comma") and not any("," in v or "." in v for v in values):
        return [Spelling(first.type, _without_marks(first), first.sql, note=first.note)]
    return [first, rival]


def _without_marks(way: Spelling) -> str:
    """A value with a point or a comma would reopen the question, so it must count as a misfit."""
    return way.pattern.replace("[,", "[").replace("[.]", r"[^\s\S]").replace(r"\.", r"[^\s\S]")
