"""Plan, fill in and run each step, then answer from what the steps gave."""

import json
from typing import Any

from toolcrib.agent.guided.answering import answer_from, converse
from toolcrib.agent.guided.choosing import choose
from toolcrib.agent.guided.filling import Filler
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.planning import plan
from toolcrib.agent.mentions import typed_part
from toolcrib.agent.request import Request, text_of
from toolcrib.agent.schemas import portable
from toolcrib.agent.turn import LONGEST_REPLY, Turn
from toolcrib.core.results import Outcome
from toolcrib.core.tool import Effect, Tool
from toolcrib.models.client import new_call_id
from toolcrib.models.messages import ToolCall
from toolcrib.text.wording import listed


def run_guided(turn: Turn, request: Request) -> None:
    since = request.messages[request.question_at :]
    if client_results := [text_of(message) for message in since if message["role"] == "tool"]:
        answer_from(turn, request, client_results)
        return
    runtime = turn.session.runtime
    grounding = Grounding.of(request, runtime.workspace)
    filler = Filler(turn, typed_part(request.question), grounding)
    done: list[tuple[Tool, Outcome]] = []
    for name in plan(turn, request, grounding):
        if name in request.client_functions:
            _hand_to_client(turn, request.question, request.client_functions[name])
            break
        tool = runtime.catalogue.get(name)
        if outcome := _step(filler, tool, [outcome for _, outcome in done]):
            done.append((tool, outcome))
            grounding.learn(outcome)
            if not outcome.ok:
                break
    if done:
        _conclude(turn, request, done)
    elif not turn.client_calls:
        converse(turn, request)


def _step(filler: Filler, tool: Tool, earlier: list[Outcome]) -> Outcome | None:
    """Run one planned tool, with a second try if the first went wrong. None if it is a repeat."""
    turn, known = filler.turn, {}
    background = "\n\n".join(outcome.text for outcome in earlier if not outcome.change)
    if "old" in tool.parameters:
        known["path"] = filler.file_for(tool)
        reading = {**known, "about": filler.question}
        seen = [each for each in earlier[-1:] if each.tool == "file_read"]
        seen = [each for each in seen if each.arguments["path"] == known["path"]]
        shown = seen[0] if seen else turn.run_tool("file_read", reading)
        if not shown.ok:
            return shown
        background = f"{known['path']} has:\n{shown.text}"
    arguments = filler.arguments(tool, known, background)
    if any(_is_same(outcome, tool, arguments) for outcome in earlier):
        return None
    outcome = turn.run_tool(tool.name, arguments)
    if outcome.ok or outcome.refused:
        return outcome
    complaint = f"{json.dumps(arguments)} failed: {outcome.text}"
    second = filler.arguments(tool, known, background, complaint)
    # Another file than the one that was meant must never stand in for it.
    is_same_subject = second.get("path") == arguments.get("path")
    return turn.run_tool(tool.name, second) if second != arguments and is_same_subject else outcome


def _is_same(outcome: Outcome, tool: Tool, arguments: dict[str, Any]) -> bool:
    return outcome.tool == tool.name and outcome.arguments == arguments


def _conclude(turn: Turn, request: Request, done: list[tuple[Tool, Outcome]]) -> None:
    """Changes and failures are told in the tools' own words, so "done" is never the model's."""
    for tool, outcome in done:
        if tool.effect is Effect.CHANGES or not outcome.ok:
            turn.say_paragraph(outcome.text)
    tool, last = done[-1]
    if tool.effect is Effect.CHANGES or not last.ok or turn.client_calls:
        return
    if tool.verbatim or last.data.get("matches") == []:
        turn.say_paragraph(last.text)
        return
    if turn.answer:
        turn.say("\n\n")
    answer_from(turn, request, [each.text for tool, each in done if not each.change])
    sources = dict.fromkeys(match["path"] for match in last.data.get("matches", []))
    if sources and not any(source in turn.answer for source in sources):
        turn.say_paragraph(f"Found in {listed(list(sources))}.")


def _hand_to_client(turn: Turn, question: str, function: dict[str, Any]) -> None:
    schema = portable(function.get("parameters") or {"properties": {}})
    purpose = function.get("description") or function["name"]
    instruction = f"{purpose}\nGive the arguments as JSON: {json.dumps(schema.get('properties'))}"
    arguments = choose(turn, instruction, [], question, schema, LONGEST_REPLY // 8)
    turn.client_calls = [ToolCall(new_call_id(), function["name"], json.dumps(arguments))]
