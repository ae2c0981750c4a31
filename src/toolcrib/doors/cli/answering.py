"""Answering queued approvals at the terminal."""

import threading

import click

from toolcrib.core.deciding import decide
from toolcrib.core.runtime import AskOwner, Runtime
from toolcrib.doors.cli.terminal import complain, owner_if_present, show
from toolcrib.errors import ToolcribError
from toolcrib.guard.approvals import Answer, Approval

_POLL_SECONDS = 0.3


def answer_approval(runtime: Runtime, approval: Approval, answer: Answer) -> bool:
    """Returns False if the call was run and did not succeed."""
    outcome = decide(runtime, approval, answer, owner_if_present())
    if outcome:
        show(outcome.text)
    else:
        show("Denied." if answer is Answer.NO else "Approved. It runs when the call is repeated.")
    return outcome is None or outcome.ok


def watch_approvals(runtime: Runtime, ask: AskOwner, stop: threading.Event) -> None:
    """Put each new approval to the owner. Its caller has its reply already, so nothing blocks."""
    while not stop.wait(_POLL_SECONDS):
        if pending := runtime.approvals.pending():
            try:
                answer_approval(runtime, pending[0], ask(pending[0].request.need))
            except ToolcribError as error:
                complain(str(error))
            except click.Abort:
                return
