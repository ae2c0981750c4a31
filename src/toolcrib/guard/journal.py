"""The record of every change, from which it can be taken back."""

import json
import os
import sqlite3
import threading
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.guard.interrupts import uninterrupted
from toolcrib.guard.nesting import overlap
from toolcrib.guard.recording import Recording, step_in
from toolcrib.guard.steps import SetItems, Step
from toolcrib.settings import Settings
from toolcrib.store.blobs import Blobs
from toolcrib.store.database import Database

MAX_CHANGES = 10_000
_LOCK_SECONDS = 20


@dataclass(frozen=True)
class Change:
    """Everything that one call, or one request to the loop, did."""

    id: int
    at: float
    roots: tuple[Path, ...]
    summary: str
    is_undo: bool
    undone: bool


class Journal:
    def __init__(self, database: Database, settings: Settings) -> None:
        self.blobs = Blobs(settings.home)
        self.capacity = settings.journal_megabytes * 1_000_000
        self._database = database
        self._settings = settings
        self._thread_lock = threading.Lock()
        self._own = threading.local()
        self.running = settings.home / "running"
        """Holds a note for each command whose changes are not on record yet."""
        self.running.mkdir(mode=0o700, exist_ok=True)
        if os.listdir(self.running):
            with suppress(ToolError, OSError), self.locked():
                pass

    @contextmanager
    def locked(self) -> Iterator[None]:
        """Changes take turns across processes, so that two edits of one file both land."""
        self._lock()
        try:
            yield
        finally:
            self._unlock()

    @contextmanager
    def unlocked(self) -> Iterator[None]:
        """Inside `locked`: others take their turns meanwhile. An error must end `locked` too."""
        self._unlock()
        yield
        self._lock()

    def _lock(self) -> None:
        from filelock import FileLock, Timeout

        with ExitStack() as turn:
            turn.enter_context(self._thread_lock)
            try:
                turn.enter_context(FileLock(self._settings.home / "journal.lock", _LOCK_SECONDS))
            except Timeout:
                raise ToolError(
                    "Another toolcrib process is busy changing files. Try again."
                ) from None
            if os.listdir(self.running):
                from toolcrib.guard.snapshots.snapshot import record_interrupted

                record_interrupted(self, self._settings)
            self._own.turn = turn.pop_all()

    def _unlock(self) -> None:
        if turn := vars(self._own).pop("turn", None):
            turn.close()

    @contextmanager
    def recording(
        self, summary: str, *, run: str | None = None, undoes: Change | None = None
    ) -> Iterator[Recording]:
        """Steps run inside all happen, or none does. The same `run` continues the same change."""
        with uninterrupted():
            roots = [str(root) for root in undoes.roots] if undoes else self._settings.roots
            is_undo = undoes is not None and not undoes.is_undo
            change = self._database.value(
                "INSERT INTO changes (at, run, roots, summary, is_undo) VALUES (?, ?, ?, ?, ?) "
                "ON CONFLICT (run) DO UPDATE SET run = run RETURNING id",
                (time.time(), run, json.dumps(roots), summary, is_undo),
            )
            recording = Recording(change, self._database, self.blobs)
            try:
                yield recording
            except BaseException:
                recording.roll_back()
                raise
            self._finish(recording, summary, undoes)

    def roll_back_run(self, run: str) -> None:
        """Reverse and forget what a killed process left of this run."""
        if change := self.of_run(run):
            sql = "SELECT id, step FROM steps WHERE change = ? ORDER BY id"
            recorded = [(row["id"], step_in(row)) for row in self._database.run(sql, (change.id,))]
            Recording(change.id, self._database, self.blobs, recorded).roll_back()

    def _finish(self, recording: Recording, summary: str, undoes: Change | None) -> None:
        self._database.run(
            "UPDATE changes SET summary = summary || '; ' || ?1 WHERE id = ?2 AND summary != ?1",
            (summary, recording.change),
        )
        if undoes:
            sql = "UPDATE changes SET undone = 1, run = NULL WHERE id = ?"
            self._database.run(sql, (undoes.id,))
        self._prune(recording.change)

    def get(self, change_id: int) -> Change | None:
        rows = self._database.run("SELECT * FROM changes WHERE id = ?", (change_id,))
        return _change(rows[0]) if rows else None

    def of_run(self, run: str | None) -> Change | None:
        rows = self._database.run("SELECT * FROM changes WHERE run = ?", (run,))
        return _change(rows[0]) if rows else None

    def history(self) -> Iterator[Change]:
        """The changes that touch the current roots, newest first."""
        roots = [Path(root) for root in self._settings.roots]
        for row in self._database.run("SELECT * FROM changes ORDER BY id DESC"):
            change = _change(row)
            if any(self._touches(change, root) for root in roots):
                yield change

    def _touches(self, change: Change, root: Path) -> bool:
        if not any(overlap(root, own) for own in change.roots):
            return False
        return any(Path(step.path).is_relative_to(root) for step in self.steps_of(change))

    def steps_of(self, change: Change) -> list[Step]:
        sql = "SELECT step FROM steps WHERE change = ? ORDER BY id"
        return [step_in(row) for row in self._database.run(sql, (change.id,))]

    def position(self) -> int:
        return int(self._database.value("SELECT max(id) FROM steps") or 0)

    def revision(self) -> str:
        """Changes as each step is recorded, which precedes its effect, and as an undo ends."""
        undone = self._database.value("SELECT sum(id) FROM changes WHERE undone")
        return f"{self.position()}-{undone}"

    def steps_since(self, position: int) -> list[Step]:
        sql = "SELECT step FROM steps WHERE id > ? ORDER BY id"
        return [step_in(row) for row in self._database.run(sql, (position,))]

    def _prune(self, newest: int) -> None:
        """Keep within the stated bounds. The newest change always stays."""
        too_old = time.time() - self._settings.journal_days * 86_400
        dropped = self._database.run(
            "DELETE FROM changes WHERE id IN (SELECT id FROM changes ORDER BY id LIMIT 100) "
            "AND id != ?1 AND (at < ?2 OR id <= ?1 - ?3) RETURNING id",
            (newest, too_old, MAX_CHANGES),
        )
        if self._database.value("SELECT total(bytes) FROM steps") > self.capacity:
            dropped += self._database.run(
                "DELETE FROM changes WHERE id != ? AND id IN (SELECT change FROM "
                "(SELECT change, sum(sum(bytes)) OVER (ORDER BY change DESC) AS held "
                "FROM steps GROUP BY change) WHERE held > ?) RETURNING id",
                (newest, self.capacity),
            )
        # A sweep reads every step, so a full journal is not swept for each small change.
        if len(dropped) > 1 or (dropped and (newest <= MAX_CHANGES or newest % 100 == 0)):
            self._sweep()

    def forget_items(self) -> None:
        """Erase the versions of memories, todos and tasks that these roots see."""
        with self.locked():
            for row in self._database.run("SELECT id, step FROM steps"):
                step = step_in(row)
                if type(step) is SetItems and (step.shared or step.path in self._settings.roots):
                    self._database.run("DELETE FROM steps WHERE id = ?", (row["id"],))
            self._sweep()

    def _sweep(self) -> None:
        steps = map(step_in, self._database.run("SELECT step FROM steps"))
        with suppress(OSError):
            self.blobs.sweep({name for step in steps for name in step.holds()})


def _change(row: sqlite3.Row) -> Change:
    roots = tuple(Path(root) for root in json.loads(row["roots"]))
    flags = bool(row["is_undo"]), bool(row["undone"])
    return Change(row["id"], row["at"], roots, row["summary"], *flags)
