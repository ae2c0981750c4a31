"""What differs between two states of a tree, and the journal's steps for it."""

import os
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from toolcrib.guard import steps
from toolcrib.guard.snapshots.listing import CACHES, Item, Sort
from toolcrib.guard.snapshots.tree import State
from toolcrib.store.blobs import Blobs

_OPEN_FOLDER = 0o700


class Difference(NamedTuple):
    path: str
    before: Item | None
    after: Item | None

    @property
    def is_cache(self) -> bool:
        is_new = self.before is None and self.after is not None and self.after.sort is Sort.LEFT_OUT
        return is_new and os.path.basename(self.path) in CACHES

    @property
    def is_lost(self) -> bool:
        """What was there is gone, and there is no copy of it."""
        before, after = self.before, self.after
        if before and before.sort is Sort.LEFT_OUT:
            return not (after and after.sort is Sort.FOLDER)
        return before is not None and before.sort is Sort.FILE and not before.content


def differences(before: State, after: State) -> list[Difference]:
    """Sorted, so that a folder comes before what is in it."""
    folders = {folder for folder, listing in after.items() if before.get(folder) is not listing}
    found = []
    for folder in folders | (before.keys() - after.keys()):
        old, new = before.get(folder, {}), after.get(folder, {})
        for name in old.keys() | new.keys():
            if not _same(old.get(name), new.get(name)):
                found.append(Difference(os.path.join(folder, name), old.get(name), new.get(name)))
    return sorted(found, key=lambda each: each.path)


def _same(old: Item | None, new: Item | None) -> bool:
    if old is None or new is None:
        return (old or new or Item(Sort.OTHER, 0)).sort is Sort.OTHER
    if (old.sort, old.mode) != (new.sort, new.mode):
        return False
    if old.sort is Sort.FILE and not (old.content and new.content):
        return (old.size, old.stamp) == (new.size, new.stamp)
    return old.content == new.content


def without(found: list[Difference], recorded: Sequence[steps.Step]) -> list[Difference]:
    """Leave out what other calls did while the command ran, which the journal has already."""
    if not recorded:
        return found
    latest: dict[str, steps.Step] = {}
    for step in recorded:
        for path in (step.path, step.target) if isinstance(step, steps.Move) else (step.path,):
            if not isinstance(step, steps.SetMode | steps.SetTimes) or path not in latest:
                latest[path] = step
    trees = (steps.Move, steps.Discard)
    moved = tuple(path + os.sep for path, step in latest.items() if isinstance(step, trees))
    own = []
    for path, before, after in found:
        other = latest.get(path)
        if isinstance(other, steps.Replace):
            mode = other.mode or (after.mode if after else 0o644)
            before = Item(Sort.FILE, mode, content=other.after) if other.after else None
        elif other or path.startswith(moved):
            continue
        if not _same(before, after):
            own.append(Difference(path, before, after))
    return own


def steps_for(found: Sequence[Difference], blobs: Blobs) -> list[steps.Step]:
    """In an order that would work, so that the reverse order works too."""
    opening: list[steps.Step] = []
    removing: list[steps.Step] = []
    making: list[steps.Step] = []
    closing: list[steps.Step] = []
    for difference in found:
        path, before, after = difference
        if difference.is_lost:
            continue
        if before and after and before.sort is after.sort is Sort.FOLDER:
            closing.append(steps.SetMode(path, before.mode, after.mode))
        elif before and after and before.sort is after.sort is Sort.FILE and after.content:
            making += _rewriting(path, before, after)
        else:
            if before and before.sort is Sort.FOLDER:
                opening.append(steps.SetMode(path, before.mode, _OPEN_FOLDER))
            if after and after.sort is Sort.FOLDER:
                closing.append(steps.SetMode(path, after.mode | _OPEN_FOLDER, after.mode))
            removing += _removal(path, before)
            making += _creation(path, after, blobs)
    return [*opening, *reversed(removing), *making, *reversed(closing)]


def _rewriting(path: str, before: Item, after: Item) -> Iterator[steps.Step]:
    if before.content != after.content:
        yield steps.Replace(path, before.content, after.content, before.mode)
    if before.mode != after.mode:
        yield steps.SetMode(path, before.mode, after.mode)


def _removal(path: str, item: Item | None) -> Iterator[steps.Step]:
    if item and item.sort is Sort.FILE:
        yield steps.Replace(path, item.content, None, item.mode)
    elif item and item.sort is Sort.LINK:
        yield steps.Unlink(path, item.content)
    elif item and item.sort is Sort.FOLDER:
        yield steps.RemoveFolder(path)


def _creation(path: str, item: Item | None, blobs: Blobs) -> Iterator[steps.Step]:
    if item is None or item.sort is Sort.OTHER:
        return
    if item.sort is Sort.LINK:
        yield steps.Link(path, item.content)
    elif item.sort is Sort.FOLDER:
        yield steps.MakeFolder(path)
    elif item.content:
        yield steps.Replace(path, None, item.content, item.mode)
    else:
        # There is no copy of it, so undo moves it whole into the trash.
        yield steps.Restore(path, blobs.new_slot())
