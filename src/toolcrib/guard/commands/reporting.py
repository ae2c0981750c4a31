"""Puts what a command did, and what held it back, into words."""

import os
import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path

from toolcrib.guard.commands.command import Changed, Completed
from toolcrib.guard.commands.plan import Plan
from toolcrib.guard.secrets import MASK
from toolcrib.guard.snapshots.differences import Difference
from toolcrib.guard.snapshots.listing import Item, Sort
from toolcrib.guard.snapshots.snapshot import Aftermath
from toolcrib.guard.workspace import Workspace
from toolcrib.text.wording import listed

_HELD_BACK = re.compile(
    r"Read-only file system|Permission denied|Operation not permitted|resource busy"
    r"|Connection refused|ECONNREFUSED|Network is unreachable|(?<![\w.])/\S+: No such file"
)
_PACKED = (".zip", ".gz", ".tgz", ".bz2", ".xz", ".zst", ".7z")
_BYTES_SEARCHED = 20_000_000
_FILES_SEARCHED = 2000


def changed_in(changes: Sequence[Difference], workspace: Workspace) -> Changed:
    created: list[str] = []
    modified: dict[str, None] = {}
    deleted: list[str] = []
    whole_folders = set()
    for path, before, after in changes:
        is_folder = any(
            item and item.sort in (Sort.FOLDER, Sort.LEFT_OUT) for item in (before, after)
        )
        is_covered = os.path.dirname(path) in whole_folders
        if is_folder and not (before and after):
            whole_folders.add(path)
        if is_covered:
            continue
        name = workspace.shown(Path(path)) + "/" * is_folder
        if inside_git := re.match(r"((?:.*/)?\.git/).", name):
            modified[inside_git[1]] = None
        elif before and after:
            modified[name] = None
        else:
            (created if after else deleted).append(name)
    return Changed(tuple(created), tuple(modified), tuple(deleted))


def rollback_in(after: Aftermath, workspace: Workspace) -> str:
    """What the owner saved while the command ran can't be told from what the command wrote."""
    changed = changed_in(after.put_back, workspace)
    return f"Rolled back as a command's work, though some may be yours: {changed}."


def notes_on(
    plan: Plan, done: Completed, after: Aftermath, workspace: Workspace
) -> tuple[str, ...]:
    def notes() -> Iterator[str]:
        if after.planted:
            names = listed([workspace.shown(path) for path in after.planted])
            yield f"Put back {names}: other programs would run that. file_write can ask the owner."
        if after.planted and after.rollback:
            yield f"If the owner wrote it, `toolcrib undo {after.rollback}` restores it."
        if plan.stand_ins:
            yield from _masked_copies(plan, after.kept, workspace)
        if lost := [workspace.shown(Path(each.path)) for each in after.kept if each.is_lost]:
            yield f"Undo can't bring back {listed(lost)}: no copy was kept."
        if named := [path for path in plan.hidden if path.name in plan.command.line + done.stderr]:
            yield f"Hidden from commands: {listed([workspace.shown(path) for path in named])}."
        elif frozen := plan.frozen_in(done.stderr[-20_000:]):
            names = listed([workspace.shown(path) for path in frozen])
            yield f"{names} is read-only, as other programs run it. file_write can ask the owner."
        elif plan.access == "sandbox" and not done.ok and _HELD_BACK.search(done.stderr[-20_000:]):
            yield (
                "The sandbox has only the workspace and $TMPDIR, and no network. "
                'shell_run with access="network" or "machine" asks the owner for more.'
            )

    return tuple(notes())


def _masked_copies(plan: Plan, kept: Sequence[Difference], workspace: Workspace) -> Iterator[str]:
    """A copy of a credential file was made from its stand-in, and would pass for a backup."""
    masked, unknown, room = [], [], _BYTES_SEARCHED
    for number, (path, before, after) in enumerate(kept):
        if not (after and after.sort is Sort.FILE):
            continue
        is_packed = path.lower().endswith(_PACKED)
        if not is_packed and after.size <= room and number < _FILES_SEARCHED:
            room -= after.size
            if (masks := _masks_in(after, plan)) and masks > _masks_in(before, plan):
                masked.append(workspace.shown(Path(path)))
        elif is_packed or path.lower().endswith(".tar"):
            unknown.append(workspace.shown(Path(path)))
    sources = listed([workspace.shown(path) for path in plan.stand_ins], 3)
    if masked:
        yield f"{listed(masked)} holds masks, not the values: commands see {sources} masked."
    if unknown:
        yield f"Any copy of {sources} in {listed(unknown)} holds masks, not the values."


def _masks_in(item: Item | None, plan: Plan) -> int:
    if item and item.sort is Sort.FILE and item.content:
        for tree in plan.trees:
            with suppress(OSError):
                return tree.copies.path(item.content).read_bytes().count(MASK.encode())
    return 0
