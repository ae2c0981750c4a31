"""One change while it is being made: each step goes on record before it runs."""

import json
import os
import sqlite3
from collections.abc import Sequence
from contextlib import suppress

import msgspec

from toolcrib.guard.steps import Conflict, Step
from toolcrib.store import disk
from toolcrib.store.blobs import Blobs
from toolcrib.store.database import Database


class Recording:
    def __init__(
        self,
        change: int,
        database: Database,
        blobs: Blobs,
        recorded: Sequence[tuple[int, Step]] = (),
    ) -> None:
        self.change = change
        self._database = database
        self._blobs = blobs
        self._recorded = list(recorded)

    def run(self, steps: Sequence[Step]) -> None:
        for step in steps:
            self._run(step)

    def note(self, steps: Sequence[Step]) -> None:
        """Record what has happened already, as a command's changes have."""
        with self._database.transaction():
            for step in steps:
                self._insert(step, self._held(step))

    def _insert(self, step: Step, held: int) -> int:
        sql = "INSERT INTO steps (change, step, bytes) VALUES (?, ?, ?) RETURNING id"
        encoded = json.dumps(msgspec.to_builtins(step))
        return int(self._database.value(sql, (self.change, encoded, held)))

    def _run(self, step: Step) -> None:
        with self._database.transaction():
            row = self._insert(step, 0)
        self._recorded.append((row, step))
        try:
            step.run(self._blobs)
        except Conflict:
            self._forget_last()
            raise
        self._database.run("UPDATE steps SET bytes = ? WHERE id = ?", (self._held(step), row))

    def _held(self, step: Step) -> int:
        kept = filter(os.path.lexists, map(self._blobs.path, step.holds()))
        return sum(file.lstat().st_size for top in kept for file in disk.files_under(top))

    def roll_back(self) -> None:
        """Reverse what ran. A step that can't be reversed now stays on record, for undo."""
        with suppress(OSError, Conflict):
            while self._recorded:
                self._recorded[-1][1].reverse(self._blobs).run(self._blobs)
                self._forget_last()
        self._database.run(
            "DELETE FROM changes WHERE id = ?1 "
            "AND NOT EXISTS (SELECT 1 FROM steps WHERE change = ?1)",
            (self.change,),
        )

    def _forget_last(self) -> None:
        row, _ = self._recorded.pop()
        self._database.run("DELETE FROM steps WHERE id = ?", (row,))


def step_in(row: sqlite3.Row) -> Step:
    step: Step = msgspec.convert(json.loads(row["step"]), Step)
    return step
