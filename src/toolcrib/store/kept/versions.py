"""Kept items exactly as they are stored, so that undo can put an earlier version back."""

import json
from collections.abc import Iterable
from typing import NamedTuple

from toolcrib.store.database import Database


class Version(NamedTuple):
    kind: str
    root: str
    at: float
    text: str
    fields: str
    removed_at: float | None


Versions = dict[int, Version]
"""By item number. An item that isn't there is left out."""

_COLUMNS = ", ".join(("id", *Version._fields))
_LARGEST_NUMBER = 2**63 - 1


def last_number(database: Database) -> int:
    return int(database.value("SELECT max(id) FROM kept") or 0)


def versions_of(
    database: Database, numbers: Iterable[int], and_after: int = _LARGEST_NUMBER
) -> Versions:
    sql = f"SELECT {_COLUMNS} FROM kept WHERE id IN (SELECT value FROM json_each(?)) OR id > ?"
    rows = database.run(sql, [json.dumps(list(numbers)), and_after])
    return {number: Version(*values) for number, *values in rows}


def swap(database: Database, before: Versions, after: Versions) -> bool:
    """Returns False, and changes nothing, if an item is in some third version by now."""
    with database.transaction():
        now = versions_of(database, {*before, *after})
        if any(each not in (before.get(n), after.get(n)) for n, each in now.items()):
            return False
        for number in before.keys() - after.keys():
            database.run("DELETE FROM kept WHERE id = ?", [number])
        for number, version in after.items():
            sql = f"INSERT OR REPLACE INTO kept ({_COLUMNS}) VALUES (?, ?, ?, ?, ?, ?, ?)"
            database.run(sql, [number, *version])
    return True
