"""Which files hold tables, what SQL calls them, and what a caller can say about reading them."""

import re
import unicodedata
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

Kind = Literal["delimited", "workbook", "parquet", "document", "lines"]
DateOrder = Literal["day-first", "month-first"]
DecimalMark = Literal["point", "comma"]

_KINDS: dict[str, Kind] = {
    **dict.fromkeys((".csv", ".tsv", ".tab", ".psv"), "delimited"),
    **dict.fromkeys((".xlsx", ".xlsm", ".xlsb", ".xls", ".ods"), "workbook"),
    **dict.fromkeys((".jsonl", ".ndjson"), "lines"),
    **dict.fromkeys((".json", ".yaml", ".yml", ".toml"), "document"),
    ".parquet": "parquet",
}


@dataclass(frozen=True)
class Hints:
    """Settles what a file leaves open. Empty values are worked out from the file."""

    dates: DateOrder | None = None
    decimal: DecimalMark | None = None
    header_row: int | None = None
    encoding: str = ""
    every_row: bool = False
    """Keep totals and footnotes as rows."""


def kind_of(path: Path) -> Kind | None:
    return _KINDS.get(path.suffix.lower())


def table_name(name: str) -> str:
    """A file's stem or a sheet's name, as a word that SQL takes without quotes."""
    word = re.sub(r"\W+", "_", unicodedata.normalize("NFC", name)).strip("_") or "data"
    return f"_{word}" if word[0].isdigit() else word


def same_name(one: str, other: str) -> bool:
    return table_name(one).casefold() == table_name(other).casefold()


def identifier(name: str) -> str:
    return '"' + name.replace('"', '""') + '"'


def literal(text: object) -> str:
    return "'" + str(text).replace("'", "''") + "'"
