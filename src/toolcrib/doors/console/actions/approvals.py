"""Calls that wait, and approvals that are remembered."""

from typing import Any

from toolcrib.core.deciding import decide
from toolcrib.doors.console.action import Number
from toolcrib.doors.console.desk import Desk
from toolcrib.doors.console.views import arguments_view, need_view, outcome_view, readable
from toolcrib.errors import ToolError
from toolcrib.guard.approvals import Answer


def approvals(desk: Desk) -> dict[str, Any]:
    runtime = desk.runtime
    pending = [
        {
            "id": each.id,
            "tool": each.request.tool,
            "arguments": arguments_view(runtime.redactor.data_for_log(each.request.arguments)),
            "roots": each.request.roots,
            **need_view(each.request.need, runtime.redactor),
        }
        for each in runtime.approvals.pending()
    ]
    grants = [
        {"id": grant.id, "kind": grant.kind, "scope": readable(grant.scope)}
        for grant in runtime.grants.all()
    ]
    return {"pending": pending, "grants": grants}


def answer_approval(desk: Desk, approval: Number, answer: Answer) -> dict[str, Any] | None:
    """The outcome, if the call was run now."""
    outcome = decide(desk.runtime, desk.runtime.approvals.waiting(approval), answer, None)
    return outcome_view(outcome) if outcome else None


def revoke_grant(desk: Desk, grant: Number) -> None:
    if not desk.runtime.grants.revoke(grant):
        raise ToolError("That approval is no longer remembered.")


ACTIONS = (approvals, answer_approval, revoke_grant)
