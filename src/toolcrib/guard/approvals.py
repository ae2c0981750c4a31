"""Calls that wait for the owner, in a queue that every process shares."""

import hashlib
import json
import sqlite3
import time
from dataclasses import asdict, dataclass, replace
from enum import StrEnum, auto
from typing import Any

import msgspec

from toolcrib.errors import ToolError
from toolcrib.guard.policy import Need
from toolcrib.settings import Mode
from toolcrib.store.database import Database

PENDING_SECONDS = 24 * 3600
ANSWER_SECONDS = 10 * 60
MAX_PENDING = 200


class Answer(StrEnum):
    ONCE = auto()
    ALWAYS = auto()
    NO = auto()


class State(StrEnum):
    PENDING = auto()
    APPROVED = auto()
    DENIED = auto()
    RUNNING = auto()
    DONE = auto()


@dataclass(frozen=True)
class Request:
    """A call, with all that it takes to run it later just as it was shown."""

    tool: str
    arguments: dict[str, Any]
    """Only as a log would have them, where it is the caller who repeats the call."""
    roots: tuple[str, ...]
    mode: Mode
    need: Need
    approved: tuple[str, ...]
    conversation: str = ""
    """Where it was first asked. What it changes is logged, and undone, with the rest of that."""


@dataclass(frozen=True)
class Approval:
    id: int
    state: State
    request: Request
    result: str


def call_key(tool: str, arguments: dict[str, Any], roots: tuple[str, ...]) -> str:
    return hashlib.sha256(json.dumps([tool, arguments, roots], sort_keys=True).encode()).hexdigest()


class Approvals:
    def __init__(self, database: Database) -> None:
        self._database = database

    def submit(self, key: str, request: Request) -> int:
        """Queue a call. A repeat keeps its number only while it would do the very same thing."""
        with self._database.transaction():
            self._expire()
            same_call = "SELECT * FROM approvals WHERE call_key = ? AND state = ?"
            for row in self._database.run(same_call, (key, State.PENDING)):
                first_asked_in = _approval(row).request.conversation
                if row["request"] == _encoded(replace(request, conversation=first_asked_in)):
                    return int(row["id"])
            return int(
                self._database.value(
                    "REPLACE INTO approvals (at, call_key, state, request) VALUES (?, ?, ?, ?) "
                    "RETURNING id",
                    (time.time(), key, State.PENDING, _encoded(request)),
                )
            )

    def pending(self) -> list[Approval]:
        rows = self._database.run(
            "SELECT * FROM approvals WHERE state = ? AND at > ? ORDER BY id",
            (State.PENDING, time.time() - PENDING_SECONDS),
        )
        return [_approval(row) for row in rows]

    def waiting(self, approval_id: int) -> Approval:
        for approval in self.pending():
            if approval.id == approval_id:
                return approval
        raise ToolError(f"Approval {approval_id} is not waiting. `toolcrib approve` lists them.")

    def advance(self, approval_id: int, old: State, new: State, result: str = "") -> bool:
        """Move an approval on. False if someone else got there first."""
        return bool(
            self._database.run(
                "UPDATE approvals SET state = ?, result = ?, at = ? WHERE id = ? AND state = ? "
                "RETURNING id",
                (new, result, time.time(), approval_id, old),
            )
        )

    def collect(self, key: str) -> Approval | None:
        """The owner's recent answer to this call, if any. A yes is handed out only once."""
        rows = self._database.run(
            "SELECT * FROM approvals WHERE call_key = ? AND state != ? AND at > ?",
            (key, State.PENDING, time.time() - ANSWER_SECONDS),
        )
        if not rows:
            return None
        approval = _approval(rows[0])
        if approval.state in (State.APPROVED, State.DONE) and not self.discard(approval.id):
            return None
        return approval

    def discard(self, approval_id: int) -> bool:
        sql = "DELETE FROM approvals WHERE id = ? RETURNING id"
        return bool(self._database.run(sql, (approval_id,)))

    def _expire(self) -> None:
        self._database.run(
            "DELETE FROM approvals WHERE at < ? OR id <= (SELECT max(id) FROM approvals) - ?",
            (time.time() - PENDING_SECONDS, MAX_PENDING),
        )


def _encoded(request: Request) -> str:
    return json.dumps(asdict(request), sort_keys=True)


def _approval(row: sqlite3.Row) -> Approval:
    request = msgspec.convert(json.loads(row["request"]), Request)
    return Approval(row["id"], State(row["state"]), request, row["result"])
