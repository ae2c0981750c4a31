"""Taking back one call, one request or a whole conversation."""

import time
from collections.abc import Callable
from functools import partial

from toolcrib.doors.console.action import Number
from toolcrib.doors.console.desk import Desk
from toolcrib.errors import ToolError
from toolcrib.guard.audit import AuditedCall
from toolcrib.guard.call_changes import CallChanges
from toolcrib.guard.undo import Undone, undo
from toolcrib.text.display import call_line, one_line
from toolcrib.text.wording import counted


def undo_call(desk: Desk, call: Number, force: bool = False) -> str:
    runtime = desk.runtime
    if (found := runtime.audit.get(call)) is None:
        raise ToolError(f"Call {call} is no longer in the log.")
    summary = one_line(call_line(found["tool"], found["arguments"]), 100)
    changes = CallChanges(runtime.database, runtime.journal)
    return _logged(desk, partial(changes.undo, call, summary, force=force))


def undo_change(desk: Desk, change: Number, force: bool = False) -> str:
    return _logged(desk, partial(undo, desk.runtime.journal, change, force=force))


def undo_conversation(desk: Desk, conversation: str, force: bool = False) -> str:
    """Newest first, up to the first that can't be undone."""
    changes = desk.runtime.audit.changes_in(conversation)
    if not changes:
        raise ToolError("Nothing that this conversation changed still stands.")
    for done, change in enumerate(changes):
        try:
            undo_change(desk, change, force)
        except ToolError as error:
            if not done:
                raise
            cause = str(error).removeprefix("Nothing was undone: ")
            raise ToolError(
                f"Undid {done} of {len(changes)} changes, then stopped: {cause}"
            ) from None
    kept = " Your own versions are kept, with .yours in their names." * force
    return f"Undid {counted(len(changes), 'change')}.{kept}"


def _logged(desk: Desk, take_back: Callable[[], Undone]) -> str:
    """It goes on the timeline like a call, from where it can be taken back in turn."""
    started, session = time.perf_counter(), desk.session
    undone = take_back()
    summary = one_line(undone.change.summary.removeprefix("undo of: "), 200)
    verb, done = ("redo", "Redid") if undone.change.is_undo else ("undo", "Undid")
    kept = (
        f"Your version is kept as {desk.runtime.workspace.shown(path)}."
        for path in undone.set_aside
    )
    text = " ".join([f"{done}: {summary}.", *kept])
    record = AuditedCall(
        conversation=session.conversation.id,
        door=session.door,
        tool=verb,
        arguments={"change": summary},
        ok=True,
        result=text,
        milliseconds=(time.perf_counter() - started) * 1000,
        change=undone.undo_id,
    )
    desk.runtime.audit.record(record)
    return text


ACTIONS = (undo_call, undo_change, undo_conversation)
