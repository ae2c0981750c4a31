"""The owner's own BaseAgent agents, as shortcuts. Each runs as a tool, on the one call path."""

import logging
from copy import deepcopy
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakKeyDictionary

from toolcrib.agent.request import Request, text_of
from toolcrib.agent.triggers.base import Action, Agent
from toolcrib.agent.turn import Turn
from toolcrib.errors import ToolError
from toolcrib.extensions.kinds.base_agent import BaseAgent
from toolcrib.extensions.records import Extension, Offer
from toolcrib.extensions.shelf import Shelf

logger = logging.getLogger(__name__)

_contexts: WeakKeyDictionary[Turn, dict[str, Any]] = WeakKeyDictionary()
"""The steps of a chain share one."""


def added_agents(home: Path) -> list[Agent]:
    """From their saved descriptions. No code is loaded until a message has to be routed."""
    return [
        Agent(
            offer.name,
            offer.description,
            next(iter(offer.examples)),
            offer.triggers,
            partial(_match, extension, offer),
        )
        for extension in Shelf(home).read()[0]
        for offer in extension.offers
        if offer.triggers is not None
    ]


def _match(
    extension: Extension, offer: Offer, turn: Turn, request: Request, text: str
) -> Action | None:
    from toolcrib.extensions.kinds import python

    try:
        agent = python.members(extension, turn.session.runtime.settings)[offer.target]
        if not (isinstance(agent, BaseAgent) and agent.can_handle(text)):
            return None
    except (Exception, SystemExit) as error:
        logger.warning("The agent %s was skipped: %s", offer.name, error)
        return None

    def process(previous: str) -> str:
        messages = [{**each, "content": text_of(each)} for each in request.messages]
        body = deepcopy({**request.options, "model": "toolcrib", "messages": messages})
        context = _contexts.setdefault(turn, body)
        if previous:
            context["_last_api_result"] = previous
        restore = python.chat.set(context)
        try:
            outcome = turn.run_tool(offer.name, {"message": text})
        finally:
            python.chat.reset(restore)
        if not outcome.ok:
            raise ToolError(outcome.text)
        # It goes to the user, not to a model, so it is not cut to the budget.
        return str(outcome.data.get("reply", outcome.text))

    return process
