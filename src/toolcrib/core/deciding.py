"""Carries out the owner's answer to a queued call."""

from contextlib import closing
from dataclasses import replace

from toolcrib.core.call import call
from toolcrib.core.results import Outcome
from toolcrib.core.runtime import AskOwner, Runtime, Session
from toolcrib.core.tool import Effect
from toolcrib.errors import ToolError
from toolcrib.guard.approvals import Answer, Approval, State
from toolcrib.guard.conversation import Conversation


def decide(
    runtime: Runtime, approval: Approval, answer: Answer, ask_owner: AskOwner | None
) -> Outcome | None:
    """An approved change runs now, since its caller may be gone, and its outcome is returned.

    An approved read runs when its caller repeats it, since the caller is who needs the result.
    So does a door's own tool, which the catalogue lacks.
    """
    request = approval.request
    if answer is Answer.NO:
        state = State.DENIED
    elif (tool := runtime.catalogue.lookup(request.tool)) and tool.effect is Effect.CHANGES:
        state = State.RUNNING
    else:
        state = State.APPROVED
    if not runtime.approvals.advance(approval.id, State.PENDING, state):
        raise ToolError(f"Approval {approval.id} is no longer waiting.")
    if answer is Answer.ALWAYS:
        runtime.grants.add(request.need.kind, request.need.scope)
    if state is not State.RUNNING:
        return None
    outcome = None
    try:
        settings = replace(runtime.settings, roots=request.roots, mode=request.mode)
        with closing(Runtime(settings, runtime.catalogue)) as callers_runtime:
            conversation = Conversation(request.conversation or Conversation().id)
            session = Session(callers_runtime, "approve", conversation, ask_owner)
            approved = (*request.approved, request.need.fingerprint)
            outcome = call(session, request.tool, request.arguments, approved)
    finally:
        if outcome and outcome.ok:
            runtime.approvals.advance(approval.id, State.RUNNING, State.DONE, outcome.text)
        else:
            runtime.approvals.discard(approval.id)
    return outcome
