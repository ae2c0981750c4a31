"""The part of the journal that a tool may see and take back: what lies wholly in its roots."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.guard import steps
from toolcrib.guard.journal import Change, Journal
from toolcrib.guard.plan import Intent, Plan
from toolcrib.guard.policy import Kind
from toolcrib.guard.reading import Entry, Reader
from toolcrib.guard.undo import undo
from toolcrib.store import disk


@dataclass(frozen=True)
class Trashed:
    entry: Entry
    """Where it was."""
    change: Change
    step: steps.Discard
    stored_at: Path


@dataclass(frozen=True)
class History:
    reader: Reader
    journal: Journal

    def changes(self) -> Iterator[Change]:
        """Newest first."""
        self.reader.conversation.read_private_data = True
        return filter(self._is_inside, self.journal.history())

    def choose(self, change_id: int | None) -> Change:
        """The named change, or the last one that still stands."""
        for change in self.changes():
            if change.id == change_id and change.undone:
                raise ToolError(f"Change {change_id} was already undone.")
            if change.id == change_id or not (change_id or change.undone or change.is_undo):
                return change
        if change_id:
            raise ToolError(f"There is no change {change_id} here. file_history lists them.")
        raise ToolError("There is nothing to undo in this folder.")

    def trash(self) -> Iterator[Trashed]:
        """Newest first."""
        seen = set()
        for change in self.changes():
            for step in reversed(self.journal.steps_of(change)):
                if type(step) is steps.Discard and step.slot not in seen:
                    seen.add(step.slot)
                    if os.path.lexists(stored_at := self.journal.blobs.path(step.slot)):
                        yield Trashed(self.reader.entry(Path(step.path)), change, step, stored_at)

    def plan_undo(self, change: Change, plan: Plan) -> None:
        """State the undo in `plan`, so that it is asked about as any change would be."""
        for step in reversed(self.journal.steps_of(change)):
            self._plan_step(step.reverse(self.journal.blobs), plan)

    def run_undo(self, change: Change) -> int:
        """Call with the journal locked. Returns the number of the change that takes it back."""
        return undo(_LockedJournal(self.journal), change.id).undo_id

    def _plan_step(self, step: steps.Step, plan: Plan) -> None:
        entries = tuple(map(self.reader.entry, _paths_of(step)))
        entry = entries[0]
        plan.add(Intent("", entries, lambda: step))
        if isinstance(step, steps.SetItems) and step.shared:
            plan.warn(Kind.OUTSIDE, entry, "shares it with every workspace")
        elif isinstance(step, steps.Move):
            plan.note_new_name(entry, entries[1])
        elif isinstance(step, steps.Restore):
            plan.note_new_name(entry, entry, self.journal.blobs.path(step.slot))
        elif type(step) is steps.Link and step.hard:
            plan.note_new_name(entries[1], entry)
        elif isinstance(step, steps.Discard):
            plan.note_removal(entry, sum(1 for _ in disk.files_under(entry.path)), 0)
        elif isinstance(step, steps.Replace) and step.after is None:
            plan.note_removal(entry, 1, 0)
        elif isinstance(step, steps.Replace) and self.reader.is_credential(entry):
            plan.warn(Kind.CREDENTIAL, entry, "holds credentials")

    def _is_inside(self, change: Change) -> bool:
        workspace = self.reader.workspace
        paths = (path for step in self.journal.steps_of(change) for path in _paths_of(step))
        return all(workspace.root_of(path) and not workspace.is_state(path) for path in paths)


def _paths_of(step: steps.Step) -> list[Path]:
    if isinstance(step, steps.Move) or (isinstance(step, steps.Link) and step.hard):
        return [Path(step.path), Path(step.target)]
    return [Path(step.path)]


class _LockedJournal(Journal):
    """The same journal, for a caller that already holds its lock."""

    def __init__(self, journal: Journal) -> None:
        vars(self).update(vars(journal))

    @contextmanager
    def locked(self) -> Iterator[None]:
        yield
