"""The log of changes, undo, and the trash."""

import os
from itertools import islice
from typing import Annotated

from msgspec import Meta

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.guard.history import Trashed
from toolcrib.guard.reading import Entry
from toolcrib.text.display import one_line
from toolcrib.tools.files.times import shown_time


@tool(
    Effect.READS,
    keywords="operations journal recent recycle",
    examples=[("What have you changed so far?", {})],
    verbatim=True,
)
def file_history(
    context: Context, trash: bool = False, *, limit: Annotated[int, Meta(ge=1, le=10_000)] = 20
) -> Result:
    """Give the history of what was done to files.

    Args:
        trash: List what file_restore can bring back.
        limit: How many, newest first.
    """
    history = context.changes.history
    if trash:
        items = list(islice(history.trash(), limit))
        lines = [f"{each.entry.name} (deleted {shown_time(each.change.at)})" for each in items]
        found = [{"path": each.entry.name, "at": each.change.at} for each in items]
        return Result("\n".join(lines) or "The trash is empty.", {"trash": found})
    changes = list(islice(history.changes(), limit))
    lines = [
        f"{each.id}. {shown_time(each.at)} {one_line(each.summary, 120)}{' (undone)' * each.undone}"
        for each in changes
    ]
    fields = ("id", "at", "summary", "undone")
    data = {"changes": [{name: getattr(each, name) for name in fields} for each in changes]}
    return Result("\n".join(lines) or "Nothing has been changed in this folder.", data)


@tool(Effect.CHANGES, keywords="revert rollback redo", examples=[("Undo that", {})])
def file_undo(context: Context, *, change: Annotated[int, Meta(ge=0)] = 0) -> Result:
    """Undo what was just done to files.

    Refused if a file has changed since. Undoing an undo, by its number, redoes the change.

    Args:
        change: Its number in file_history. By default, the last one that still stands.
    """
    chosen = context.changes.history.choose(change or None)
    context.changes.undo(chosen)
    text = f"Undid change {chosen.id}: {one_line(chosen.summary, 300)}"
    return Result(text, {"undone": chosen.id})


@tool(
    Effect.CHANGES,
    keywords="undelete recover",
    examples=[("Recover old.log, which was deleted", {"path": "old.log"})],
)
def file_restore(context: Context, path: str, *, to: str = "") -> Result:
    """Restore something that is gone.

    Args:
        path: Where it was, even inside a deleted folder. The latest version comes back.
        to: Where to put it, if not there.
    """
    source = context.changes.vacancy(path)
    trashed = next((each for each in context.changes.history.trash() if _holds(each, source)), None)
    if trashed is None:
        raise ToolError(f"{source.name} is not in the trash. file_history with trash lists it.")
    if to.endswith(("/", "\\")):
        to += source.path.name
    target = context.changes.vacancy(to) if to else source
    context.changes.restore(trashed, source, target)
    return Result(f"Restored {target.name}.", {"path": target.name})


def _holds(trashed: Trashed, wanted: Entry) -> bool:
    if not wanted.path.is_relative_to(trashed.entry.path):
        return False
    inner = wanted.path.relative_to(trashed.entry.path)
    # A link in the trash may lead anywhere, so nothing is looked up through one.
    through_link = any((trashed.stored_at / folder).is_symlink() for folder in inner.parents)
    return not through_link and os.path.lexists(trashed.stored_at / inner)
