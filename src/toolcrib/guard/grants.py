"""Approvals that the owner asked to have remembered."""

import time
from dataclasses import dataclass
from pathlib import PurePath

from toolcrib.guard.policy import Kind
from toolcrib.store.database import Database

_PATH_KINDS = (Kind.CHANGE, Kind.LARGE_DELETE, Kind.RUNS_LATER, Kind.CREDENTIAL, Kind.READ_OUTSIDE)


@dataclass(frozen=True)
class Grant:
    id: int
    kind: Kind
    scope: str


class Grants:
    def __init__(self, database: Database) -> None:
        self._database = database

    def add(self, kind: Kind, scope: str) -> None:
        self._database.run(
            "INSERT OR IGNORE INTO grants (at, kind, scope) VALUES (?, ?, ?)",
            (time.time(), kind, scope),
        )

    def revoke(self, grant_id: int) -> bool:
        return bool(self._database.run("DELETE FROM grants WHERE id = ? RETURNING id", (grant_id,)))

    def all(self) -> list[Grant]:
        rows = self._database.run("SELECT id, kind, scope FROM grants ORDER BY id")
        return [Grant(row["id"], Kind(row["kind"]), row["scope"]) for row in rows]

    def cover(self, kind: Kind, scope: str) -> bool:
        """A grant covers its own host or command prefix, or its own path and all below it."""
        rows = self._database.run("SELECT scope FROM grants WHERE kind = ?", (kind,))
        if kind not in _PATH_KINDS:
            return any(scope == row["scope"] for row in rows)
        return any(PurePath(scope).is_relative_to(row["scope"]) for row in rows)
