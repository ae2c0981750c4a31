"""The log of every call, allowed or not."""

import json
import re
import sqlite3
import time
from dataclasses import dataclass
from typing import Any, Literal

from toolcrib.guard.secrets import Redactor
from toolcrib.store.database import Database

MAX_CALLS = 200_000
_CALLS_SEARCHED_AT_ONCE = 10_000

Only = Literal["", "changes", "failures"]


@dataclass(frozen=True)
class AuditedCall:
    conversation: str
    door: str
    tool: str
    arguments: dict[str, Any]
    ok: bool
    result: str
    milliseconds: float
    change: int | None


@dataclass(frozen=True)
class Filter:
    words: str = ""
    """Each must be in the tool's name, the arguments or the result."""
    only: Only = ""
    door: str = ""
    conversation: str = ""

    def as_sql(self) -> tuple[str, list[str]]:
        conditions = {"": [], "changes": ["change IS NOT NULL"], "failures": ["NOT ok"]}[self.only]
        values = []
        for column, value in (("door", self.door), ("conversation", self.conversation)):
            if value:
                conditions.append(f"{column} = ?")
                values.append(value)
        for word in self.words.split():
            likes = (rf"{column} LIKE ? ESCAPE '\'" for column in ("tool", "result", "arguments"))
            conditions.append(f"({' OR '.join(likes)})")
            values += map(_containing, (word, word, json.dumps(word)[1:-1]))
        return " AND ".join(conditions) or "TRUE", values


class Audit:
    def __init__(self, database: Database, redactor: Redactor) -> None:
        self._database = database
        self._redactor = redactor

    def record(self, call: AuditedCall) -> None:
        row = self._database.insert(
            "INSERT INTO calls (at, conversation, door, tool, arguments, ok, result, milliseconds,"
            " change, last_step) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?9,"
            " (SELECT max(id) FROM steps WHERE change = ?9))",
            (
                time.time(),
                call.conversation,
                call.door,
                call.tool,
                json.dumps(self._redactor.data_for_log(call.arguments)),
                call.ok,
                call.result,
                call.milliseconds,
                call.change,
            ),
        )
        if row % 1000 == 0:
            self._database.run("DELETE FROM calls WHERE id <= ?", (row - MAX_CALLS,))

    def recent(self, limit: int) -> list[dict[str, Any]]:
        rows = self._database.run("SELECT * FROM calls ORDER BY id DESC LIMIT ?", (limit,))
        return [_call(row) for row in reversed(rows)]

    def get(self, call_id: int) -> dict[str, Any] | None:
        rows = self._database.run("SELECT * FROM calls WHERE id = ?", (call_id,))
        return _call(rows[0]) if rows else None

    def latest(self) -> int:
        return int(self._database.value("SELECT max(id) FROM calls") or 0)

    def search(
        self, wanted: Filter, after: int, before: int, limit: int
    ) -> tuple[list[dict[str, Any]], int]:
        """Calls between two numbers, newest first, and the next `before`: 0 if none is left.

        Only a stretch of the log is read, so that a rare word doesn't hold up other calls.
        """
        oldest = max(after + 1, self._database.value("SELECT min(id) FROM calls") or 1)
        start = max(oldest, before - _CALLS_SEARCHED_AT_ONCE)
        condition, values = wanted.as_sql()
        rows = self._database.run(
            f"SELECT * FROM calls WHERE id >= ? AND id < ? AND {condition} "
            "ORDER BY id DESC LIMIT ?",
            (start, before, *values, limit),
        )
        reached = rows[-1]["id"] if len(rows) == limit else start
        return [_call(row) for row in rows], reached if reached > oldest else 0

    def changes_in(self, conversation: str) -> list[int]:
        """Those that still stand, newest first."""
        rows = self._database.run(
            "SELECT id FROM changes WHERE NOT undone AND NOT is_undo AND id IN "
            "(SELECT change FROM calls WHERE conversation = ?) ORDER BY id DESC",
            (conversation,),
        )
        return [row["id"] for row in rows]


def _containing(word: str) -> str:
    return "%" + re.sub(r"[%_\\]", r"\\\g<0>", word) + "%"


def _call(row: sqlite3.Row) -> dict[str, Any]:
    return {**row, "arguments": json.loads(row["arguments"]), "ok": bool(row["ok"])}
