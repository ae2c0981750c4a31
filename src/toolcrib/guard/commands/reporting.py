"""Puts what a command did, and what held it back, into words."""

import os
import re
from collections.abc import Iterator, Sequence
from pathlib import Path

from toolcrib.guard.commands.command import Changed, Completed
from toolcrib.guard.commands.plan import Plan
from toolcrib.guard.snapshots.differences import Difference
from toolcrib.guard.snapshots.listing import Sort
from toolcrib.guard.snapshots.snapshot import Aftermath
from toolcrib.guard.workspace import Workspace
from toolcrib.text.wording import listed

_HELD_BACK = re.compile(
    r"Read-only file system|Permission denied|Operation not permitted|resource busy"
    r"|Connection refused|ECONNREFUSED|Network is unreachable|(?<![\w.])/\S+: No such file"
)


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


def notes_on(
    plan: Plan, done: Completed, after: Aftermath, workspace: Workspace
) -> tuple[str, ...]:
    def notes() -> Iterator[str]:
        if after.planted:
            names = listed([workspace.shown(path) for path in after.planted])
            yield f"Put back {names}: other programs would run that. file_write can ask the owner."
        if lost := [workspace.shown(Path(each.path)) for each in after.kept if each.is_lost]:
            yield f"Undo can't bring back {listed(lost)}: no copy was kept."
        if named := [path for path in plan.hidden if path.name in plan.command.line + done.stderr]:
            yield f"Hidden from commands: {listed([workspace.shown(path) for path in named])}."
        elif plan.access == "sandbox" and not done.ok and _HELD_BACK.search(done.stderr[-20_000:]):
            yield (
                "The sandbox has only the workspace and $TMPDIR, and no network. "
                'shell_run with access="network" or "machine" asks the owner for more.'
            )

    return tuple(notes())
