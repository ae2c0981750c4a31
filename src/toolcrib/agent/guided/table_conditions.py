"""The SQL conditions that a question sets, found by the cells that it names."""

import calendar
import re
from typing import Any

from toolcrib.formats.tables.kinds import literal
from toolcrib.text.closest import WEEKDAYS
from toolcrib.text.ranking import FILLER, words

Columns = dict[str, list[Any]]

EXCLUDING = re.compile(
    r"\b(?:not(?: counting| including)?|except(?: for)?|other than|excluding|ignoring|without"
    r"|apart from|leaving out|outside(?: of)?|non)\b",
    re.IGNORECASE,
)
_DENIED = re.compile(
    rf"{EXCLUDING.pattern}[ -]((?:(?:yet|been|i|we|the|in|on|for|from) )*\w+)", re.I
)
_YES, _NO = ("yes", "y", "true"), ("no", "n", "false")
_MOST_VALUES = 20
_LONGEST_NAME_WORDS = 3


def conditions_in(text: str, columns: Columns) -> list[str]:
    """None at all where something is left out and it is unclear what."""
    denied = [
        _conditions(words_after, columns, denied=True) for words_after in _DENIED.findall(text)
    ]
    if not all(denied):
        return []
    rest = _conditions(_DENIED.sub("", text), columns, denied=False)
    return [*(condition for found in denied for condition in found), *rest]


def kind_of(values: list[Any]) -> str:
    first = next((value for value in values if value is not None), "")
    if isinstance(first, str):
        return "date" if re.match(r"\d{4}-\d\d-\d\d", first) else "text"
    return "text" if isinstance(first, bool) else "number"


def _conditions(text: str, columns: Columns, *, denied: bool) -> list[str]:
    found, sign = [], "<>" if denied else "="
    for name, values in columns.items():
        if flag := _flag(name, values, text.lower(), denied=denied):
            found.append(flag)
        elif kind_of(values) == "date":
            found += [f"month({name}) {sign} {month}" for month in _month(text.lower())]
            found += [f"strftime({name}, '%m-%d') {sign} '{day}'" for day in _day(text.lower())]
        elif len(said := _cells_said(values, text)) > 1:
            listed = ", ".join(map(literal, said[:_MOST_VALUES]))
            found.append(f"{name} {'NOT IN' if denied else 'IN'} ({listed})")
        else:
            found += [f"{name} {sign} {literal(cell)}" for cell in said]
    return found


def _flag(name: str, values: list[Any], said: str, *, denied: bool) -> str:
    """For a yes-or-no column whose name is said."""
    filled = [value for value in values if value is not None]
    spelled = {str(value).lower() in _YES: value for value in filled}
    is_flag = len(spelled) == 2 and all(str(value).lower() in _YES + _NO for value in filled)
    if not (is_flag and words(name)[-1] in said):
        return ""
    is_opposite = re.search(rf"\b(?:un|in){words(name)[-1]}", said) is not None
    value = spelled[denied == is_opposite]
    return f"{name} = {str(value).lower() if isinstance(value, bool) else literal(value)}"


def _month(said: str) -> list[int]:
    months = enumerate((month.lower() for month in calendar.month_name[1:]), 1)
    named = [number for number, month in months if re.search(rf"\b{month}\b(?! i\b)", said)]
    return named if len(named) == 1 and not re.search(r"\d", said) else []


def _day(said: str) -> list[str]:
    """As in "on 7 May", where a model would make up the year."""
    months = [month.lower() for month in calendar.month_name]
    found = re.search(
        rf"\bon (?:the )?(\d\d?)(?:st|nd|rd|th)? (?:of )?({'|'.join(months[1:])})\b(?! \d)", said
    )
    return [f"{months.index(found[2]):02}-{int(found[1]):02}"] if found else []


def _cells_said(values: list[Any], text: str) -> list[str]:
    cells = [each for each in dict.fromkeys(values) if isinstance(each, str) and len(each) > 1]
    found = [cell for cell in cells if _is_said(cell, text)]
    # "Desk lamp" does not mean Desk and Lamp as well.
    whole = [
        cell for cell in found if not any(set(words(cell)) < set(words(other)) for other in found)
    ]
    # People are often called by one of their names.
    proper = set(re.findall(r"(?<=\s)[A-Z]\w+", text))
    return whole or [
        cell
        for cell in cells
        if proper & set(cell.split()) and len(cell.split()) <= _LONGEST_NAME_WORDS
    ]


def _is_said(cell: str, text: str) -> bool:
    if cell.lower() in FILLER:
        return cell.isupper() and cell in re.findall(r"\w+", text)
    said, day = text.lower(), WEEKDAYS.get(cell.lower(), "")
    singular = cell.lower().removesuffix("s") if len(cell) > 3 else cell.lower()
    if singular not in said:
        return False
    return (
        re.search(rf"(?<!\w)(?:{re.escape(singular)}|{day or '$^'})(?:e?s)?(?!\w)", said)
        is not None
    )
