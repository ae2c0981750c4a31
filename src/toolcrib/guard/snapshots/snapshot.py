"""The roots as they were before a command, and the record of what it did to them."""

import logging
import os
from collections.abc import Callable, Sequence
from contextlib import ExitStack, closing
from dataclasses import dataclass, field
from enum import Enum, auto
from itertools import product
from pathlib import Path

from toolcrib.guard.journal import Journal
from toolcrib.guard.sandbox.confinement import is_within
from toolcrib.guard.snapshots.differences import Difference, differences, steps_for, without
from toolcrib.guard.snapshots.listing import Sort
from toolcrib.guard.snapshots.pins import Pins
from toolcrib.guard.snapshots.planted import is_planted
from toolcrib.guard.snapshots.running import Start, abandoned, note_private_folder, noted
from toolcrib.guard.snapshots.tree import MAX_COPIED_ENTRIES, State, Tree
from toolcrib.guard.undo import take_back
from toolcrib.settings import Settings
from toolcrib.text.display import harmless
from toolcrib.text.wording import listed

logger = logging.getLogger(__name__)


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
    put_back: list[Difference] = field(default_factory=list)
    rollback: int | None = None
    """The change that put those back. Undoing it restores them."""


def can_snapshot(trees: Sequence[Tree], room: int) -> bool:
    return all(tree.bytes <= room and tree.entries <= MAX_COPIED_ENTRIES for tree in trees)


class Snapshot:
    """The trees must be fresh. Close it when the command's changes have been recorded."""

    def __init__(
        self,
        trees: Sequence[Tree],
        journal: Journal,
        room: int,
        summary: str,
        untouchable: Sequence[Path],
    ) -> None:
        self._journal = journal
        self._summary = summary
        self._rooms = {tree: room if can_snapshot([tree], room) else -1 for tree in trees}
        self._position = journal.position()
        self._before: dict[Tree, State] = {}
        states = []
        with ExitStack() as marks:
            self._pins = marks.enter_context(closing(Pins(untouchable)))
            for tree in trees:
                with tree.lock:
                    marks.enter_context(tree.copies.in_use())
                    tree.copy(self._rooms[tree])
                    self._before[tree] = dict(tree.state)
                    states.append(tree.as_json())
            start = Start(summary, self._position, [str(tree.root) for tree in trees])
            self._note = marks.enter_context(noted(journal.running, start, states))
            self._marks = marks.pop_all()

    def note_private_folder(self, private: Path) -> None:
        note_private_folder(self._note, private)

    def settle(self, run: str | None, decide: Callable[[list[Path]], Keep]) -> Aftermath:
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
            number = self._record(kept, run)
            # Recorded and then undone, so that nothing is lost if part of it was the user's work.
            unwanted_changes = [change for path, change in changes.items() if path in unwanted]
            mistake = self._record(unwanted_changes, None)
            rollback = take_back(self._journal, mistake, force=True).undo_id if mistake else None
        return Aftermath(kept, list(map(Path, refused)), number, unwanted_changes, rollback)

    def close(self) -> None:
        self._marks.close()
        for tree in self._before:
            with tree.lock:
                tree.tidy()

    def _differences(self, tree: Tree) -> list[Difference]:
        with tree.lock:
            tree.refresh()
            tree.copy(self._rooms[tree])
            found = differences(self._before[tree], tree.state)
        others = self._pins.intact() if found else []
        return [change for change in found if not is_within(change.path, others)]

    def _record(self, changes: list[Difference], run: str | None) -> int | None:
        return _record(self._journal, list(self._before), changes, self._summary, run)


def record_interrupted(journal: Journal, settings: Settings) -> None:
    """Put on record what commands did whose toolcrib was killed. Hold the journal's lock."""
    for start, states in abandoned(journal.running, settings.roots):
        trees, found = [], []
        for root, before in zip(map(Path, start.roots), states, strict=True):
            if not root.is_dir():
                continue
            with closing(Tree(root, settings.home)) as tree:
                tree.refresh()
                tree.copy(settings.snapshot_megabytes * 1_000_000)
            held = tree.copies.held()
            found += [each for each in differences(before, tree.state) if _is_held(each, held)]
            trees.append(tree)
        own = without(found, journal.steps_since(start.position))
        if not all(change.is_cache for change in own):
            summary = f"{start.summary} (cut off; includes what else changed until the restart)"
            _warn_of_planted(own, trees, _record(journal, trees, own, summary, None))


def _warn_of_planted(changes: list[Difference], trees: list[Tree], number: int | None) -> None:
    """They stay, since by now they are as likely the owner's."""
    planted = [
        change.path
        for tree, change in product(trees, changes)
        if is_within(change.path, [tree.root]) and is_planted(change, tree)
    ]
    if planted and number:
        logger.warning(
            "A command that was cut off may have written %s, which other programs run. "
            "`toolcrib undo %d` takes back all its changes.",
            harmless(listed(planted)),
            number,
        )


def _is_held(change: Difference, held: set[str]) -> bool:
    """Copies are swept in time, and undo can't bring back a file whose copy is gone."""
    before = change.before
    return before is None or before.sort is not Sort.FILE or before.content in held


def _record(
    journal: Journal, trees: list[Tree], changes: list[Difference], summary: str, run: str | None
) -> int | None:
    if not (steps := steps_for(changes, journal.blobs)):
        return None
    for name, tree in product({name for step in steps for name in step.holds()}, trees):
        if (copy := tree.copies.path(name)).exists():
            journal.blobs.adopt(copy)
    with journal.recording(summary, run=run) as recording:
        recording.note(steps)
    return recording.change
