"""Decides which tools a request needs. Only the user's words count, never a file's or a page's."""

from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.shortlist import shortlist
from toolcrib.agent.mentions import typed_part
from toolcrib.agent.request import Request
from toolcrib.agent.turn import Turn
from toolcrib.text.tokens import shorten

MAX_PLANNED = 4
_QUESTION_TOKENS = 400
_INSTRUCTION = "Name the tools that the user's request needs, in order."
_SEVERAL_STEPS = (
    "Look up the wifi password in home.md and save it to wifi.txt",
    ["file_read", "file_write"],
)
_NO_STEPS: tuple[str, list[str]] = ("Hello! What is the capital of Peru?", [])


def plan(turn: Turn, request: Request, grounding: Grounding) -> list[str]:
    question = shorten(typed_part(request.question), _QUESTION_TOKENS)
    catalogue = turn.session.runtime.catalogue
    tools = shortlist(catalogue, question, grounding) if request.tool_choice == "auto" else []
    tools = [tool for tool in tools if tool.name not in request.client_functions]
    examples = [(example, [tool.name]) for tool in tools for example in tool.examples]
    names = [tool.name for tool in tools]
    if set(_SEVERAL_STEPS[1]) <= set(names):
        examples.append(_SEVERAL_STEPS)
    for name, function in _client_functions(request).items():
        names.append(name)
        examples.append((shorten(function.get("description") or name, 40), [name]))
    needs_a_tool = bool(grounding.named or grounding.urls) or request.tool_choice != "auto"
    if not needs_a_tool:
        examples.append(_NO_STEPS)
    if needs_a_tool and len(names) == 1:
        return names
    steps = {"type": "array", "items": {"enum": names}, "maxItems": MAX_PLANNED}
    schema = {"properties": {"tools": {**steps, "minItems": int(needs_a_tool)}}}
    shown = [(example, {"tools": needed}) for example, needed in examples]
    chosen = turn.choose(_INSTRUCTION, shown, question, {**schema, "required": ["tools"]}, 100)
    return [name for name in chosen.get("tools") or [] if name in names][:MAX_PLANNED]


def _client_functions(request: Request) -> dict[str, dict[str, str]]:
    functions = request.client_functions
    if isinstance(request.tool_choice, dict):
        name = request.tool_choice["function"]["name"]
        return {name: functions[name]}
    return functions
