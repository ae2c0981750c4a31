"""Plan, fill in and run each step, then answer from what the steps gave."""

import json
from typing import Any

from toolcrib.agent.guided.answering import answer_from, converse
from toolcrib.agent.guided.editing import edit_arguments, part_to_read
from toolcrib.agent.guided.filling import Filler
from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.guided.planning import plan
from toolcrib.agent.mentions import typed_part
from toolcrib.agent.request import Request, text_of
from toolcrib.agent.schemas import portable
from toolcrib.agent.turn import LONGEST_REPLY, GiveUp, Turn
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
        try:
            outcome = _step(filler, tool, [outcome for _, outcome in done])
        except GiveUp as reason:
            outcome = Outcome(name, {}, False, str(reason))
        if outcome:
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
    if "old" in tool.parameters:
        return _edit(filler, tool)
    turn = filler.turn
    background = "\n\n".join(outcome.text for outcome in earlier if not outcome.change)
    arguments = filler.arguments(tool, background)
    if any(_is_same(outcome, tool, arguments) for outcome in earlier):
        return None
    outcome = turn.run_tool(tool.name, arguments)
    # After a failed change, another guess would be a change that nobody asked for.
    if outcome.ok or outcome.refused or tool.effect is Effect.CHANGES:
        return outcome
    second = filler.arguments(tool, background, f"{json.dumps(arguments)} failed: {outcome.text}")
    is_same_subject = second.get("path") == arguments.get("path")
    return turn.run_tool(tool.name, second) if second != arguments and is_same_subject else outcome


def _edit(filler: Filler, tool: Tool) -> Outcome:
    turn, question = filler.turn, filler.grounding.without_names(filler.question)
    reading = {"path": filler.file_for(tool), **part_to_read(question)}
    just_read = [step for step in turn.steps[-1:] if step.arguments == reading]
    shown = just_read[0] if just_read else turn.run_tool("file_read", reading)
    if not shown.ok:
        return shown
    change = edit_arguments(turn, question, shown.text)
    return turn.run_tool(tool.name, {"path": reading["path"], **change})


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
    is_excerpt = "offset" in last.arguments or "length" in last.arguments
    if tool.verbatim or is_excerpt or last.data.get("matches") == []:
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
    arguments = turn.choose(instruction, [], question, schema, LONGEST_REPLY // 8)
    turn.client_calls = [ToolCall(new_call_id(), function["name"], json.dumps(arguments))]
