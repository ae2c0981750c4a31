"""What a shortcut is."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

from toolcrib.agent.request import Request
from toolcrib.agent.turn import Turn
from toolcrib.errors import ToolError

Action = Callable[[str], str]
"""Given the result of the step before, if any, returns its reply. May raise ToolError."""


@dataclass(frozen=True)
class Agent:
    name: str
    description: str
    example: str
    triggers: tuple[str, ...]
    """For display."""
    match: Callable[[Turn, Request, str], Action | None]
    """Looks at one step of a message, without any effect."""


def tool_text(turn: Turn, name: str, **arguments: Any) -> str:
    outcome = turn.run_tool(name, arguments)
    if not outcome.ok:
        raise ToolError(outcome.text)
    return outcome.text
