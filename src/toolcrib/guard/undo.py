"""Takes a change back, without ever destroying what the user has done since."""

import os
from dataclasses import dataclass
from itertools import count
from pathlib import Path

from toolcrib.errors import ToolError
from toolcrib.guard.journal import Change, Journal
from toolcrib.guard.recording import Recording
from toolcrib.guard.steps import Conflict, KeptConflict, Move, Step
from toolcrib.store.blobs import Blobs


@dataclass(frozen=True)
class Undone:
    change: Change
    undo_id: int
    """The change that takes this undo back."""
    set_aside: list[Path]


def undo(journal: Journal, change_id: int | None = None, *, force: bool = False) -> Undone:
    """Reverse the named change, or the last one in the roots.

    With `force`, a file that has changed since is first renamed, and so kept.
    """
    with journal.locked():
        return take_back(journal, change_id, force=force)


def take_back(journal: Journal, change_id: int | None, *, force: bool) -> Undone:
    """`undo`, for a caller that holds the journal's lock."""
    change = _choose(journal, change_id)
    verb = "redo" if change.is_undo else "undo"
    summary = f"{verb} of: {change.summary.split('of: ', change.is_undo)[-1]}"
    set_aside: list[Path] = []
    # An undo that was cut off leaves files that its first steps no longer fit.
    run = f"undo {change.id}"
    journal.roll_back_run(run)
    try:
        with journal.recording(summary, run=run, undoes=change) as recording:
            for step in reversed(journal.steps_of(change)):
                set_aside += _reverse(step, recording, journal.blobs, force)
    except KeptConflict:
        raise ToolError(
            f"Nothing was undone: what change {change.id} kept has been changed again since. "
            "`toolcrib undo --list` shows the other changes."
        ) from None
    except Conflict as conflict:
        raise ToolError(_conflict_message(conflict.path, change, force)) from None
    return Undone(change, recording.change, set_aside)


def _choose(journal: Journal, change_id: int | None) -> Change:
    if change_id is None:
        live = (change for change in journal.history() if not change.undone and not change.is_undo)
        if (change := next(live, None)) is None:
            raise ToolError("There is nothing to undo in this folder.")
        return change
    if (change := journal.get(change_id)) is None:
        raise ToolError(f"There is no change {change_id}. `toolcrib undo --list` shows them.")
    if change.undone:
        raise ToolError(f"Change {change_id} was already undone.")
    return change


def _reverse(step: Step, recording: Recording, blobs: Blobs, force: bool) -> list[Path]:
    reverse = step.reverse(blobs)
    _check_folders(reverse)
    try:
        recording.run([reverse])
    except Conflict as conflict:
        if not force or isinstance(conflict, KeptConflict) or not os.path.lexists(conflict.path):
            raise
        aside = _free_name(conflict.path)
        recording.run([Move(str(conflict.path), str(aside)), reverse])
        return [aside]
    return []


def _check_folders(step: Step) -> None:
    """A folder that has become a link would lead the undo somewhere else."""
    for path in (step.path, step.target) if isinstance(step, Move) else (step.path,):
        folder = os.path.dirname(path)
        if os.path.realpath(folder) != folder:
            raise Conflict(folder)


def _free_name(path: Path) -> Path:
    marks = (".yours" if number == 1 else f".yours{number}" for number in count(1))
    names = (path.with_name(path.stem + mark + path.suffix) for mark in marks)
    return next(name for name in names if not os.path.lexists(name))


def _conflict_message(path: Path, change: Change, force: bool) -> str:
    if not os.path.lexists(path):
        return f"Nothing was undone: {path} has been moved or removed since. Put it back first."
    message = f"Nothing was undone: {path} has changed since, and that work would be lost."
    if force:
        return message
    return f"{message} `toolcrib undo {change.id} --force` keeps your version under another name."
