"""Routes a message to a shortcut, or each of its steps to one."""

import re
from dataclasses import dataclass

from toolcrib.agent.mentions import typed_part
from toolcrib.agent.request import Request, text_of
from toolcrib.agent.triggers.added import added_agents
from toolcrib.agent.triggers.api import API_CALLER, hide_keys
from toolcrib.agent.triggers.base import Action
from toolcrib.agent.triggers.files import FILE_AGENT
from toolcrib.agent.triggers.markdown import MARKDOWN_FORMATTER
from toolcrib.agent.triggers.summaries import URL_FETCHER
from toolcrib.agent.turn import GiveUp, Turn
from toolcrib.errors import ToolError

AGENTS = (API_CALLER, MARKDOWN_FORMATTER, FILE_AGENT, URL_FETCHER)
"""In the order in which they are tried."""

MAX_STEPS = 10
_BETWEEN_STEPS = re.compile(
    r"[,;.]?\s(?:and\s)?then,?\s|,?\sand\s(?=(?:save|write|format|convert)\s)|^ *\d{1,2}[.)] ",
    re.IGNORECASE | re.MULTILINE,
)


@dataclass(frozen=True)
class _Step:
    agent: str
    action: Action


def run_triggers(turn: Turn, request: Request) -> bool:
    """Answer the request if it is a shortcut. Returns False, having done nothing, if it isn't."""
    hide_keys(turn, request)
    if request.tool_choice != "auto" or request.messages[-1]["role"] != "user":
        return False
    if typed_part(request.question) != request.question:
        return False
    steps = _chain(turn, request)
    answers = [text_of(each) for each in request.messages if each["role"] == "assistant"]
    previous = answers[-1] if answers else ""
    for number, step in enumerate(steps, 1):
        heading = f"Step {number}/{len(steps)} ({step.agent}):\n" if len(steps) > 1 else ""
        changes = len([each for each in turn.steps if each.change])
        try:
            reply = step.action(previous)
        except (ToolError, GiveUp) as error:
            turn.say_paragraph(f"{heading}Error in {step.agent}: {error}")
            break
        turn.say_paragraph(heading + reply)
        # "Saved" is no result for the next step to work on.
        if changes == len([each for each in turn.steps if each.change]):
            previous = reply
    return bool(steps)


def run_api_trigger(turn: Turn, request: Request) -> bool:
    """Like `run_triggers`, for a message that starts with an API call only."""
    hide_keys(turn, request)
    steps = _chain(turn, request)
    return bool(steps) and steps[0].agent == API_CALLER.name and run_triggers(turn, request)


def _chain(turn: Turn, request: Request) -> list[_Step]:
    """A message is split only if every part is a shortcut, since "then" is an ordinary word."""
    message = request.question.strip()
    parts = [part.strip() for part in _BETWEEN_STEPS.split(message, MAX_STEPS) if part.strip()]
    for texts in (parts, [message]):
        steps = [_route(turn, request, text) for text in texts]
        if all(steps):
            return [step for step in steps if step]
    return []


def _route(turn: Turn, request: Request, text: str) -> _Step | None:
    # A message for the API caller may hold a key, so it comes even before the owner's agents.
    for agent in (API_CALLER, *added_agents(turn.session.runtime.settings.home), *AGENTS[1:]):
        if action := agent.match(turn, request, text):
            return _Step(agent.name, action)
    return None
