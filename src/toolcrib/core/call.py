"""The one path that every call takes, whichever door it came through.

resolve the name > coerce arguments > run > decide > journal > redact > fit > audit
"""

import logging
import sqlite3
import time
from collections.abc import Sequence
from contextlib import closing
from dataclasses import replace
from typing import Any, NamedTuple

from toolcrib.core import style
from toolcrib.core.arguments import as_object, call_meant, coerce, without_detail
from toolcrib.core.batch import run_function
from toolcrib.core.context import Context
from toolcrib.core.results import Forward, Outcome
from toolcrib.core.runtime import Session
from toolcrib.core.tool import Effect, Tool
from toolcrib.errors import ModelError, Refused, ToolcribError, Unsupported
from toolcrib.guard.approvals import Answer, Request, State, call_key
from toolcrib.guard.audit import AuditedCall
from toolcrib.guard.permit import ApprovalNeeded, DryRun
from toolcrib.guard.tool_rules import need_by_rule, refuse_if_denied, waived_for
from toolcrib.text.tokens import count_tokens, fits, leading_lines, shorten

logger = logging.getLogger(__name__)

_OWNER_SAID_NO = "Refused: the owner said no. Nothing was done; don't try another way."


class _Resolved(NamedTuple):
    tool: Tool
    arguments: dict[str, Any]
    names: list[str]
    """The tool's name, and those that it was reached by. The owner's rules hold for each."""
    room: int
    """How many times the usual budget its result may take."""


def call(
    session: Session,
    name: str,
    given: Any,
    approved: Sequence[str] = (),
    *,
    to_the_end: bool = False,
) -> Outcome:
    """Run a tool. Every failure of the call comes back as an outcome that is not `ok`.

    `approved` is for running a queued call: what the owner agreed to. With `to_the_end`, a
    command never becomes a job, and `data` has its whole `stdout`, `stderr` and `exit_code`.
    """
    started = time.perf_counter()
    arguments: dict[str, Any] = {}
    try:
        arguments = as_object(given)
        resolved = _resolve(session, name, arguments)
        name, arguments = resolved.tool.name, resolved.arguments
        session = _with_room(session, resolved.room)
        outcome = _run_with_consent(session, resolved, list(approved), to_the_end)
    except ModelError:
        raise
    except DryRun as stop:
        outcome = Outcome(name, arguments, True, str(stop), {"dry_run": True})
    except Unsupported as error:
        facts = {"tool": name, "supportedPlatforms": list(error.platforms), "message": str(error)}
        data = {"success": False, "unsupported": True, **facts}
        outcome = Outcome(name, arguments, False, str(error), data, refused=True)
    except Exception as error:
        refused = isinstance(error, Refused)
        outcome = Outcome(
            _encodable(name[:100]), arguments, False, _explain(error), refused=refused
        )
    outcome = _fit(session, _in_style(session, _redact(session, outcome)))
    _audit(session, outcome, time.perf_counter() - started)
    return outcome


def _resolve(session: Session, name: str, given: dict[str, Any]) -> _Resolved:
    names: list[str] = []
    while True:
        tool = session.runtime.catalogue.get(name)
        refuse_if_denied(tool.name, session.runtime.settings)
        names.insert(0, tool.name)
        if meant := call_meant(tool, given):
            name, given = meant
            continue
        if tool.effect is not Effect.FORWARDS:
            given, room = without_detail(tool, given)
            return _Resolved(tool, coerce(tool, given), names, room)
        arguments = coerce(tool, given)
        forward = tool.function(Context(session, ()), **arguments)
        assert isinstance(forward, Forward)
        name, given = forward.name, forward.arguments


def _with_room(session: Session, room: int) -> Session:
    """A budget that was fitted to the model's context is all the room there is."""
    if room == 1 or session.result_tokens:
        return session
    return replace(session, result_tokens=session.budget * room)


def _run_with_consent(
    session: Session, resolved: _Resolved, approved: list[str], to_the_end: bool
) -> Outcome:
    tool, arguments = resolved.tool, resolved.arguments
    runtime, settings = session.runtime, session.runtime.settings
    key = call_key(tool.name, arguments, settings.roots)
    if not approved and (earlier := runtime.approvals.collect(key)):
        if earlier.state is State.DENIED:
            raise Refused(_OWNER_SAID_NO)
        if earlier.state is not State.APPROVED:
            result = earlier.result or "It is running now."
            return Outcome(tool.name, arguments, True, f"The owner approved and ran this. {result}")
        approved = [*earlier.request.approved, earlier.request.need.fingerprint]
    while True:
        try:
            return _run(session, resolved, approved, to_the_end)
        except ApprovalNeeded as stop:
            need = stop.need
        if session.ask_owner is None:
            request = Request(
                tool.name,
                arguments,
                settings.roots,
                settings.mode,
                need,
                (*approved,),
                session.conversation.id,
            )
            return _queue(session, key, request, runs_when_approved=tool.effect is Effect.CHANGES)
        answer = session.ask_owner(need)
        if answer is Answer.NO:
            raise Refused(_OWNER_SAID_NO)
        if answer is Answer.ALWAYS:
            runtime.grants.add(need.kind, need.scope)
        approved.append(need.fingerprint)


def _run(session: Session, resolved: _Resolved, approved: list[str], to_the_end: bool) -> Outcome:
    tool, arguments = resolved.tool, resolved.arguments
    change = None
    settings = session.runtime.settings
    waived = waived_for(tool.name, settings)
    with closing(Context(session, approved, waived, to_the_end=to_the_end)) as context:
        needs = (need_by_rule(name, arguments, settings) for name in resolved.names)
        if need := next(filter(None, needs), None):
            context.require(need)
        if tool.effect is Effect.CHANGES:
            with session.runtime.journal.locked():
                result = run_function(tool, context, arguments)
                change = context.changes.commit()
        else:
            result = run_function(tool, context, arguments)
        change = change or context.command_change
    return Outcome(
        tool.name, arguments, result.ok, result.text, result.data, change, images=result.images
    )


def _queue(session: Session, key: str, request: Request, *, runs_when_approved: bool) -> Outcome:
    kept = request
    if not runs_when_approved:
        kept = replace(request, arguments=session.runtime.redactor.data_for_log(request.arguments))
    number = session.runtime.approvals.submit(key, kept)
    text = (
        f"Not done yet: this waits for the owner's approval. {shorten(request.need.summary, 150)}. "
        f"The owner allows it in the console or by running `toolcrib approve {number}`; "
        "then repeat this call."
    )
    return Outcome(request.tool, request.arguments, False, text, approval=number, refused=True)


def _explain(error: Exception) -> str:
    if isinstance(error, ToolcribError):
        return str(error)
    if isinstance(error, OSError):
        return f"{error.strerror or error}: {error.filename or 'nothing was changed'}."
    if isinstance(error, UnicodeEncodeError):
        return "The arguments hold half of a surrogate pair, which is not a character."
    logger.debug("A tool failed unexpectedly", exc_info=error)
    return f"The tool failed ({type(error).__name__}: {error})."


def _encodable(text: str) -> str:
    """File names that are not valid Unicode would otherwise break every door."""
    return text.encode(errors="replace").decode()


def _redact(session: Session, outcome: Outcome) -> Outcome:
    redactor = session.runtime.redactor
    text = redactor.text(_encodable(outcome.text))
    return replace(outcome, text=text, data=redactor.data(outcome.data))


def _in_style(session: Session, outcome: Outcome) -> Outcome:
    preferences = session.conversation.preferences
    if session.style == "normal" or style.is_discovery(outcome.tool):
        return outcome
    if preferences.spare_next_result:
        preferences.spare_next_result = False
        return outcome
    if session.runtime.settings.style_results and style.is_prose(outcome):
        outcome = replace(outcome, text=style.shortened(outcome.text, session.style))
    return replace(outcome, reminder=style.REMINDER)


def _fit(session: Session, outcome: Outcome) -> Outcome:
    if fits(outcome.text, session.budget):
        return outcome
    path = session.runtime.spills.keep(outcome.text)
    session.conversation.own_spills.add(path)
    lines = outcome.text.count("\n") + 1
    note = f"\n[Cut. All {lines:,} lines: file_read or file_search {path}"
    start = leading_lines(outcome.text, session.budget - count_tokens(note) - 20)
    next_line = start.count("\n") + 1
    text = f"{start.rstrip()}{note} (continue at offset={next_line})]"
    return replace(outcome, text=text, data={**outcome.data, "spill": str(path)})


def _audit(session: Session, outcome: Outcome, seconds: float) -> None:
    record = AuditedCall(
        conversation=session.conversation.id,
        door=session.door,
        tool=outcome.tool,
        arguments=outcome.arguments,
        ok=outcome.ok,
        result=outcome.text,
        milliseconds=seconds * 1000,
        change=outcome.change,
    )
    try:
        session.runtime.audit.record(record)
    except sqlite3.Error as error:
        # The call has happened, and the caller must hear that rather than try it again.
        logger.error("Could not write the audit log: %s", error)
