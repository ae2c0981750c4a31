"""Puts a waiting call to the owner in the host's own dialog.

The call is queued first, like any other, so an answer given here is tied to what was shown, counts
once, and can just as well be given with `toolcrib approve`.
"""

import asyncio
import json
import secrets
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from anyio.to_thread import run_sync
from mcp import MCPError
from mcp_types import (
    CallToolRequestParams,
    ElicitRequest,
    ElicitRequestFormParams,
    ElicitResult,
    InputRequiredResult,
)
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from toolcrib.core.call import call
from toolcrib.core.deciding import decide
from toolcrib.core.results import Outcome
from toolcrib.core.runtime import Session
from toolcrib.errors import ToolError
from toolcrib.guard.approvals import MAX_PENDING, Answer, Approval
from toolcrib.guard.policy import Need
from toolcrib.text.display import harmless

# Some hosts give up on a call at 30 s.
PATIENCE_SECONDS = 25.0
_KEY = "approval"


@dataclass(frozen=True)
class _Question:
    approval: Approval
    call: str


def can_elicit(context: Any) -> bool:
    """Never over HTTP: whoever holds the token can send any answer, and a model may hold it."""
    capabilities = context.session.client_capabilities
    offered = capabilities.elicitation if capabilities else None
    if context.request is not None or offered is None:
        return False
    # Before there were two modes, a bare capability meant forms.
    return offered.form is not None or offered.url is None


class Elicitor:
    def __init__(self) -> None:
        self._returned: dict[str, _Question] = {}
        self._dialogs: dict[int, asyncio.Task[Outcome | bool]] = {}

    async def call(
        self, context: Any, session: Session, params: CallToolRequestParams
    ) -> Outcome | InputRequiredResult:
        if context.protocol_version in MODERN_PROTOCOL_VERSIONS:
            return await run_sync(self._ask_by_returning, session, params)
        return await self._ask_during_call(context, session, params)

    def _ask_by_returning(
        self, session: Session, params: CallToolRequestParams
    ) -> Outcome | InputRequiredResult:
        """From 2026: the question is the result, and the host repeats the call with the answer."""
        this_call = json.dumps([params.name, params.arguments], sort_keys=True)
        asked = self._returned.pop(params.request_state or "", None)
        outcome, dismissed = None, False
        if asked and asked.call == this_call:
            answer = _answer_in((params.input_responses or {}).get(_KEY))
            outcome = _carry_out(session, asked.approval, answer) if answer else None
            dismissed = answer is None
        outcome = outcome or call(session, params.name, params.arguments)
        approval = _waiting(session, outcome)
        if approval is None or dismissed:
            return outcome
        state = secrets.token_urlsafe(16)
        self._returned[state] = _Question(approval, this_call)
        for oldest in list(self._returned)[:-MAX_PENDING]:
            self._returned.pop(oldest, None)
        request = ElicitRequest(params=_form(approval.request.need))
        return InputRequiredResult(input_requests={_KEY: request}, request_state=state)

    async def _ask_during_call(
        self, context: Any, session: Session, params: CallToolRequestParams
    ) -> Outcome:
        """The dialog outlives a call that can wait no longer, so a late answer still counts."""
        deadline = asyncio.get_running_loop().time() + PATIENCE_SECONDS
        outcome = await run_sync(call, session, params.name, params.arguments)
        while approval := _waiting(session, outcome):
            if approval.id not in self._dialogs:
                self._dialogs[approval.id] = asyncio.create_task(
                    self._hold_dialog(context, session, approval)
                )
            dialog = self._dialogs[approval.id]
            await asyncio.wait([dialog], timeout=deadline - asyncio.get_running_loop().time())
            if not (answered := dialog.done() and dialog.result()):
                break
            if isinstance(answered, Outcome):
                outcome = answered
            else:
                outcome = await run_sync(call, session, params.name, params.arguments)
        return outcome

    async def _hold_dialog(
        self, context: Any, session: Session, approval: Approval
    ) -> Outcome | bool:
        """Whether the owner answered; or the outcome, if the approved call then failed."""
        form = _form(approval.request.need)
        try:
            response = await context.session.elicit_form(form.message, form.requested_schema)
            if answer := _answer_in(response):
                return await run_sync(_carry_out, session, approval, answer) or True
        except (MCPError, ValueError):
            pass  # The host could not show it or has gone, so the call stays in the queue.
        finally:
            del self._dialogs[approval.id]
        return False


def _waiting(session: Session, outcome: Outcome) -> Approval | None:
    pending = session.runtime.approvals.pending() if outcome.approval else []
    return next((each for each in pending if each.id == outcome.approval), None)


def _carry_out(session: Session, approval: Approval, answer: Answer) -> Outcome | None:
    """The outcome if the approved call ran and failed. Any other is got by repeating the call."""
    with suppress(ToolError):  # It was answered elsewhere first.
        outcome = decide(session.runtime, approval, answer, None)
        return outcome if outcome and not outcome.ok else None
    return None


def _form(need: Need) -> ElicitRequestFormParams:
    # The summary comes first, so that no text in the detail can pose as the question.
    summary = harmless(need.summary).replace("\n", "\\n")
    choice = {
        "type": "string",
        "title": "Allow this?",
        "description": f"once; always, for {harmless(need.scope)}; or no",
        "enum": [Answer.NO.value, Answer.ONCE.value, Answer.ALWAYS.value],
    }
    return ElicitRequestFormParams(
        message=f"{summary}\n\n{harmless(need.detail)}".rstrip(),
        requested_schema={
            "type": "object",
            "properties": {"answer": choice},
            "required": ["answer"],
        },
    )


def _answer_in(response: object) -> Answer | None:
    """Nothing if the dialog was dismissed, or accepted by a host that chose no answer."""
    if not isinstance(response, ElicitResult) or response.action == "cancel":
        return None
    if response.action == "decline":
        return Answer.NO
    chosen = (response.content or {}).get("answer")
    return next((answer for answer in Answer if answer.value == chosen), None)
