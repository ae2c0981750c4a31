"""The log of every call, allowed or not."""

import json
import time
from dataclasses import dataclass
from typing import Any

from toolcrib.guard.secrets import Redactor
from toolcrib.store.database import Database

MAX_CALLS = 200_000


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


class Audit:
    def __init__(self, database: Database, redactor: Redactor) -> None:
        self._database = database
        self._redactor = redactor

    def record(self, call: AuditedCall) -> None:
        row = self._database.value(
            "INSERT INTO calls (at, conversation, door, tool, arguments, ok, result, milliseconds,"
            " change) VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?) RETURNING id",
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
        return [
            {**row, "arguments": json.loads(row["arguments"]), "ok": bool(row["ok"])}
            for row in reversed(rows)
        ]
