"""The ways in which numbers, dates and truth values are written, each with SQL that reads it.

A pattern must mean the same to Python and to DuckDB. In the SQL, `{v}` is the trimmed cell.
"""

import re
from dataclasses import dataclass

from toolcrib.formats.tables.kinds import literal


@dataclass(frozen=True)
class Spelling:
    type: str
    pattern: str
    sql: str
    convention: str = ""
    """The value of `dates` or `decimal` that it follows."""
    note: str = ""

    def misfits(self, values: list[str]) -> list[str]:
        matches = re.compile(self.pattern, re.ASCII).fullmatch
        return [value for value in values if not matches(value)]

    def fits(self, values: list[str]) -> bool:
        return all(map(re.compile(self.pattern, re.ASCII).fullmatch, values))


# A leading zero marks a code, such as a postcode, and so does a length that no count reaches.
_WHOLE = r"(?:0|[1-9]\d{0,14})"
_SPACES = " \u00a0\u202f"
_MINUS = "\u2212"
_UNIT = re.compile(rf"(?:US\$|R\$|[$€£¥₹%]|(?<=[\d][{_SPACES}])[A-Za-z]{{1,4}}$|^[A-Z]{{3}}(?= ))")
_TIME = r"(?:[01]?\d|2[0-3]):[0-5]\d(?::[0-5]\d(?:\.\d+)?)?"
_DAY, _MONTH = r"(?:0?[1-9]|[12]\d|3[01])", r"(?:0?[1-9]|1[0-2])"
_MONTH_NAME = (
    r"(?i:jan(?:uary)?|feb(?:ruary)?|mar(?:ch)?|apr(?:il)?|may|june?|july?|aug(?:ust)?"
    r"|sep(?:t|tember)?|oct(?:ober)?|(?:nov|dec)(?:ember)?)"
)
_ISO_DAY = rf"\d{{4}}(?:-{_MONTH}-{_DAY}|/{_MONTH}/{_DAY})"
_CLOCKS = ("%H:%M", "%H:%M:%S", "%H:%M:%S.%f", "%I:%M %p", "%I:%M:%S %p", "%I:%M%p")


def spellings_for(example: str) -> list[Spelling]:
    """All that a column with this value could follow, the plainest first."""
    unit = _UNIT.search(example)
    return _PLAIN + _numbers(unit[0] if unit else "") + _DATES


def _numbers(unit: str) -> list[Spelling]:
    gaps = _SPACES + "'\u2019"
    return [
        _number(".", "," + gaps, "point", unit, whole=True),
        _number(".", "," + gaps, "point", unit, whole=False),
        _number(",", "." + gaps, "comma", unit, whole=True),
        _number(",", "." + gaps, "comma", unit, whole=False),
    ]


def _number(mark: str, groups: str, convention: str, unit: str, *, whole: bool) -> Spelling:
    grouped = rf"[1-9]\d{{0,2}}(?:[{groups}]\d{{3}}){{1,4}}|[1-9]\d?(?:[{groups}]\d\d)+,\d{{3}}"
    digits = rf"(?:{_WHOLE}|{grouped})"
    if not whole:
        digits = rf"(?:{digits}(?:[{mark}]\d+)?|[{mark}]\d+)(?:[eE][-+]?\d{{1,3}})?"
    sign = f"[-{_MINUS}]"
    if unit:
        label = unit.replace("$", "[$]")
        # 5 beside 5% could be either, so a percentage needs its sign on every value.
        after = f"(?:[{_SPACES}]?{label})" + ("" if unit == "%" else "?")
        digits = rf"(?:{label}[{_SPACES}]?{sign}?)?{digits}{after}"
    pattern = rf"{sign}?{digits}|\({digits}\)|{digits}-" + ("" if whole else rf"|\+{digits}")
    bare = f"replace({{v}}, {literal(unit)}, '')" if unit else "{v}"
    bare = f"translate({bare}, {literal(mark + _MINUS + groups + '()')}, '.-')"
    type_ = "BIGINT" if whole and unit != "%" else "DOUBLE"
    negated = "CASE WHEN {v} LIKE '(%' OR {v} LIKE '%-' THEN -1 ELSE 1 END"
    sql = f"CAST(rtrim({bare}, '-') AS {type_}) * {negated}" + (" / 100" if unit == "%" else "")
    note = "holds fractions, so 5% is 0.05" if unit == "%" else unit and f"is in {unit}"
    return Spelling(type_, pattern, sql, convention, note)


def _dates(pattern: str, order: str, convention: str = "") -> list[Spelling]:
    """`order` is the format for the text once its separators have become single spaces."""
    text = r"regexp_replace({v}, '^(\w+)[-/. ]+(\w+)[-/., ]+(\d+)[T, ]*', '\1 \2 \3 ')"
    text = rf"regexp_replace({text}, '([A-Z]{{3}})[A-Z]+', '\1', 'i')" if "%b" in order else text
    # A two-digit year is tried first, as %Y would take 26 for the year 26.
    days = [order.replace("%Y", year) for year in ("%y", "%Y")]
    moments = days + [f"{day} {clock}" for day in days for clock in _CLOCKS]
    clock = rf"(?:(?:T|,? ){_TIME}(?: ?[AaPp][Mm])?)?"
    return [
        Spelling("DATE", pattern, f"CAST(strptime(trim({text}), {days}) AS DATE)", convention),
        Spelling("TIMESTAMP", pattern + clock, f"strptime(trim({text}), {moments})", convention),
    ]


def _numeric_date(first: str, second: str) -> str:
    # 1.2.10 is far more often a version than a date.
    return rf"(?:{first}[-/.]{second}[-/.]\d{{4}}|{first}[-/]{second}[-/]\d\d)"


_PLAIN = [
    Spelling("BIGINT", r"-?(?:0|[1-9]\d{0,17})", "CAST({v} AS BIGINT)"),
    Spelling(
        "DOUBLE",
        rf"-?(?:{_WHOLE}(?:\.\d+)?|\.\d+)(?:[eE][-+]?\d{{1,3}})?|-?(?i:inf|infinity)",
        "CAST({v} AS DOUBLE)",
        "point",
    ),
    Spelling("BOOLEAN", "(?i:true|false)", "CAST({v} AS BOOLEAN)"),
]
_DATES = [
    Spelling("DATE", _ISO_DAY, "CAST({v} AS DATE)"),
    Spelling("TIMESTAMP", rf"{_ISO_DAY}(?:[T ]{_TIME})?", "CAST({v} AS TIMESTAMP)"),
    Spelling(
        "TIMESTAMP",
        rf"{_ISO_DAY}[T ]{_TIME}(?:Z|[-+]\d\d(?::?\d\d)?)",
        "timezone('UTC', CAST({v} AS TIMESTAMPTZ))",
        note="is in UTC",
    ),
    Spelling(
        "DATE",
        rf"\d{{4}}(?:年{_MONTH}月{_DAY}日|[.](?:0[1-9]|1[0-2])[.](?:0[1-9]|[12]\d|3[01]))",
        "CAST(translate({v}, '.年月日', '---') AS DATE)",
    ),
    *_dates(r"(?:0[1-9]|[12]\d|3[01])[.](?:0[1-9]|1[0-2])[.]\d\d", "%d %m %Y"),
    *_dates(_numeric_date(_DAY, _MONTH), "%d %m %Y", "day-first"),
    *_dates(_numeric_date(_MONTH, _DAY), "%m %d %Y", "month-first"),
    *_dates(rf"{_DAY}[- ]{_MONTH_NAME}[- ]\d\d(?:\d\d)?", "%d %b %Y"),
    *_dates(rf"{_MONTH_NAME} {_DAY},? \d{{4}}", "%b %d %Y"),
]
