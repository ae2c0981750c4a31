"""The roots as they were before a command, and the record of what it did to them."""

import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import product
from pathlib import Path

from toolcrib.guard.journal import Journal
from toolcrib.guard.snapshots.differences import Difference, differences, steps_for, without
from toolcrib.guard.snapshots.planted import is_planted
from toolcrib.guard.snapshots.tree import MAX_COPIED_ENTRIES, State, Tree
from toolcrib.guard.undo import take_back


class Keep(Enum):
    ALL = auto()
    UNPLANTED = auto()
    NOTHING = auto()


@dataclass
class Aftermath:
    kept: list[Difference] = field(default_factory=list)
    planted: list[Path] = field(default_factory=list)
    """Files that would have run later, and so were put back as they were."""
    change: int | None = None


def can_snapshot(trees: Sequence[Tree], room: int) -> bool:
    return all(tree.bytes <= room and tree.entries <= MAX_COPIED_ENTRIES for tree in trees)


class Snapshot:
    """The trees must be fresh. Close it when the command's changes have been recorded."""

    def __init__(self, trees: Sequence[Tree], journal: Journal, room: int) -> None:
        self._journal = journal
        self._rooms = {tree: room if can_snapshot([tree], room) else -1 for tree in trees}
        self._position = journal.position()
        self._before: dict[Tree, State] = {}
        with ExitStack() as marks:
            for tree in trees:
                with tree.lock:
                    marks.enter_context(tree.copies.in_use())
                    tree.copy(self._rooms[tree])
                    self._before[tree] = dict(tree.state)
            self._marks = marks.pop_all()

    def settle(
        self, summary: str, run: str | None, decide: Callable[[list[Path]], Keep]
    ) -> Aftermath:
        """Record the changes. `decide` is told which of them would run later."""
        found = {tree: self._differences(tree) for tree in self._before}
        # A test run that leaves only caches must not become the change that undo takes back.
        if all(change.is_cache for changes in found.values() for change in changes):
            return Aftermath()
        with self._journal.locked():
            recorded = self._journal.steps_since(self._position)
            changes: dict[str, Difference] = {}
            planted = set()
            for tree, in_tree in found.items():
                own = without(in_tree, recorded)
                changes |= {change.path: change for change in own}
                with tree.lock:
                    planted |= {change.path for change in own if is_planted(change, tree)}
            keep = decide(sorted(map(Path, planted)))
            refused = [] if keep is Keep.ALL else sorted(planted)
            unwanted = set(changes if keep is Keep.NOTHING else refused)
            below = tuple(path + os.sep for path in refused)
            unwanted |= {path for path in changes if path.startswith(below)}
            kept = [change for path, change in changes.items() if path not in unwanted]
            number = self._record(kept, summary, run)
            # Recorded and then undone, so that nothing is lost if part of it was the user's work.
            unwanted_changes = [change for path, change in changes.items() if path in unwanted]
            if mistake := self._record(unwanted_changes, summary, None):
                take_back(self._journal, mistake, force=True)
        return Aftermath(kept, list(map(Path, refused)), number)

    def close(self) -> None:
        self._marks.close()
        for tree in self._before:
            with tree.lock:
                tree.tidy()

    def _differences(self, tree: Tree) -> list[Difference]:
        with tree.lock:
            tree.refresh()
            tree.copy(self._rooms[tree])
            return differences(self._before[tree], tree.state)

    def _record(self, changes: list[Difference], summary: str, run: str | None) -> int | None:
        if not (steps := steps_for(changes, self._journal.blobs)):
            return None
        for name, tree in product({name for step in steps for name in step.holds()}, self._before):
            if (copy := tree.copies.path(name)).exists():
                self._journal.blobs.adopt(copy)
        with self._journal.recording(summary, run=run) as recording:
            recording.note(steps)
        return recording.change
