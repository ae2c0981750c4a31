"""Functions that a chat client supplies, and runs itself."""

import json
from typing import Any

from toolcrib.agent.mentions import typed_part
from toolcrib.agent.request import Request
from toolcrib.agent.schemas import portable
from toolcrib.agent.turn import LONGEST_REPLY, Turn
from toolcrib.models.client import new_call_id
from toolcrib.models.messages import ToolCall
from toolcrib.text.tokens import shorten

_NONE = "none"
_INSTRUCTION = "Name the tool that the user's request needs, or none."
_OTHER_REQUESTS = ("Hello! What is the capital of Peru?", "Delete old.log")


def hand_to_client(turn: Turn, request: Request) -> bool:
    """Whether one of the client's functions fits the request. Its call is then in `turn`."""
    function = _function_meant(turn, request)
    if function is None:
        return False
    schema = portable(function.get("parameters") or {"properties": {}})
    purpose = function.get("description") or function["name"]
    instruction = f"{purpose}\nGive the arguments as JSON: {json.dumps(schema.get('properties'))}"
    arguments = turn.choose(instruction, [], request.question, schema, LONGEST_REPLY // 8)
    turn.client_calls = [ToolCall(new_call_id(), function["name"], json.dumps(arguments))]
    return True


def _function_meant(turn: Turn, request: Request) -> dict[str, Any] | None:
    functions = request.client_functions
    if isinstance(request.tool_choice, dict):
        return functions[request.tool_choice["function"]["name"]]
    examples = [
        (shorten(each.get("description") or name, 40), name) for name, each in functions.items()
    ]
    if request.tool_choice == "auto":
        examples += [(other, _NONE) for other in _OTHER_REQUESTS]
    names = list(dict.fromkeys(name for _, name in examples))
    if len(names) == 1:
        return functions.get(names[0])
    schema = {"properties": {"tool": {"enum": names}}, "required": ["tool"]}
    shown = [(example, {"tool": name}) for example, name in examples]
    question = shorten(typed_part(request.question), 400)
    return functions.get(str(turn.choose(_INSTRUCTION, shown, question, schema, 100).get("tool")))
