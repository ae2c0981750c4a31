"""One call's own part of a change, which all the calls of a request share."""

import json
import time
from dataclasses import dataclass

import msgspec

from toolcrib.errors import ToolError
from toolcrib.guard.journal import Journal
from toolcrib.guard.steps import Step
from toolcrib.guard.undo import Undone, take_back
from toolcrib.store.database import Database

# The steps after those of the call before it, up to its own last.
_OWN_STEPS = """
    SELECT steps.id FROM calls AS own JOIN steps ON steps.change = own.change
    WHERE own.id = ?1 AND steps.id <= own.last_step AND steps.id > (
        SELECT coalesce(max(last_step), 0) FROM calls WHERE change = own.change AND id < own.id
    )
"""


@dataclass(frozen=True)
class CallChanges:
    database: Database
    journal: Journal

    def steps_of(self, call: int) -> list[Step]:
        sql = f"SELECT step FROM steps WHERE id IN ({_OWN_STEPS}) ORDER BY id"
        rows = self.database.run(sql, (call,))
        return [msgspec.convert(json.loads(row["step"]), Step) for row in rows]

    def undo(self, call: int, summary: str, *, force: bool) -> Undone:
        """If the change has other steps, the call's own first become a change named `summary`."""
        with self.journal.locked():
            shared = self.database.value("SELECT change FROM calls WHERE id = ?", (call,))
            change = self.journal.get(shared)
            own_steps = len(self.database.run(_OWN_STEPS, (call,)))
            if change is None or not own_steps:
                raise ToolError("The journal holds nothing of this call, so it can't be undone.")
            if change.undone or own_steps == len(self.journal.steps_of(change)):
                return take_back(self.journal, shared, force=force)
            own = self._split_off(call, shared, summary)
            try:
                return take_back(self.journal, own, force=force)
            except BaseException:
                self._rejoin(own, shared)
                raise

    def _split_off(self, call: int, shared: int, summary: str) -> int:
        with self.database.transaction():
            own: int = self.database.value(
                "INSERT INTO changes (at, roots, summary) "
                "SELECT ?, roots, ? FROM changes WHERE id = ? RETURNING id",
                (time.time(), summary, shared),
            )
            sql = f"UPDATE steps SET change = ?2 WHERE id IN ({_OWN_STEPS})"
            self.database.run(sql, (call, own))
            self.database.run("UPDATE calls SET change = ? WHERE id = ?", (own, call))
        return own

    def _rejoin(self, own: int, shared: int) -> None:
        with self.database.transaction():
            for table in ("steps", "calls"):
                self.database.run(f"UPDATE {table} SET change = ? WHERE change = ?", (shared, own))
            self.database.run("DELETE FROM changes WHERE id = ?", (own,))
