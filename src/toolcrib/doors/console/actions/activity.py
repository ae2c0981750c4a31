"""The log of calls."""

import re
from typing import Annotated, Any

from msgspec import Meta

from toolcrib.doors.console.action import Number
from toolcrib.doors.console.desk import Desk
from toolcrib.doors.console.diffs import step_view
from toolcrib.doors.console.views import arguments_view, readable
from toolcrib.errors import ToolError
from toolcrib.guard.audit import Filter, Only
from toolcrib.guard.call_changes import CallChanges
from toolcrib.text.display import one_line
from toolcrib.text.tokens import count_tokens

PAGE = 100
MAX_STEPS_SHOWN = 50
SPILL_CHARACTERS = 200_000

_SPILL = re.compile(r"spill[/\\]([0-9a-f]{18})\.txt")


def pulse(desk: Desk, seen: dict[str, Any] | None = None) -> dict[str, Any]:
    """Returns once something differs from `seen`, or after a while."""
    desk.wait_for(lambda: _state(desk) != seen, 0.25)
    return _state(desk)


def _state(desk: Desk) -> dict[str, Any]:
    runtime = desk.runtime
    return {
        "call": runtime.audit.latest(),
        "journal": runtime.journal.revision(),
        "approvals": [approval.id for approval in runtime.approvals.pending()],
        "asking": [name for name, chat in list(desk.chats.items()) if chat.asking is not None],
        "mode": runtime.settings.mode,
        "roots": list(runtime.settings.roots),
    }


def calls(
    desk: Desk,
    words: Annotated[str, Meta(max_length=200)] = "",
    only: Only = "",
    door: str = "",
    conversation: str = "",
    after: Number = 0,
    before: Number = 0,
) -> dict[str, Any]:
    audit, latest = desk.runtime.audit, desk.runtime.audit.latest()
    wanted = Filter(words, only, door, conversation)
    found, more = audit.search(wanted, after, before or latest + 1, PAGE)
    return {"calls": [_row(desk, call) for call in found], "before": more, "latest": latest}


def change_states(desk: Desk, calls: list[Number]) -> dict[str, str]:
    """For the rows on show, since anyone may undo them."""
    found = filter(None, map(desk.runtime.audit.get, calls))
    return {str(call["id"]): change_state(desk, call["change"]) for call in found}


def change_state(desk: Desk, change: Number | None) -> str:
    if change is None:
        return ""
    if (found := desk.runtime.journal.get(change)) is None:
        return "expired"
    if found.undone:
        return "undone"
    return "undo" if found.is_undo else "stands"


def call_detail(desk: Desk, call: Number) -> dict[str, Any]:
    runtime = desk.runtime
    if (found := runtime.audit.get(call)) is None:
        raise ToolError(f"Call {call} is no longer in the log.")
    steps = CallChanges(runtime.database, runtime.journal).steps_of(call)
    return {
        "arguments": arguments_view(found["arguments"]),
        "result": readable(runtime.redactor.text(found["result"])),
        "spills": list(dict.fromkeys(_SPILL.findall(found["result"]))),
        "steps": [step_view(step, runtime) for step in steps[:MAX_STEPS_SHOWN]],
        "more_steps": len(steps[MAX_STEPS_SHOWN:]),
    }


def spill(
    desk: Desk, name: Annotated[str, Meta(pattern=r"^[0-9a-f]{18}\Z")], start: Number = 0
) -> dict[str, Any]:
    path = desk.runtime.settings.home / "spill" / f"{name}.txt"
    if not path.is_file():
        raise ToolError("The full output is no longer kept.")
    text = desk.runtime.redactor.text(path.read_bytes().decode(errors="replace"))
    end = start + SPILL_CHARACTERS
    return {"text": readable(text[start:end]), "next": end if end < len(text) else 0}


def _row(desk: Desk, call: dict[str, Any]) -> dict[str, Any]:
    chat = desk.chats.get(call["conversation"])
    kept = ("id", "at", "conversation", "door", "tool", "milliseconds")
    values = (one_line(str(value), 80) for value in call["arguments"].values())
    return {
        **{name: call[name] for name in kept},
        "title": chat.title if chat else "",
        "brief": " · ".join(values)[:200],
        "status": _status(call),
        "tokens": count_tokens(call["result"]),
        "change": change_state(desk, call["change"]),
    }


def _status(call: dict[str, Any]) -> str:
    if call["ok"]:
        return "ok"
    if call["result"].startswith("Not done yet"):
        return "asked"
    return "refused" if call["result"].startswith("Refused") else "failed"


ACTIONS = (pulse, calls, change_state, change_states, call_detail, spill)
