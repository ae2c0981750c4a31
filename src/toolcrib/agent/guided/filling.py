"""Any tool's step. Arguments that can be worked out, or chosen from a list, are never typed."""

import json
from dataclasses import replace
from typing import Any

from toolcrib.agent.guided.copying import spans
from toolcrib.agent.guided.numbers import numbers_in
from toolcrib.agent.guided.possible import LOOKS
from toolcrib.agent.guided.step import Finding, Step
from toolcrib.core.results import Outcome
from toolcrib.core.tool import Parameter, Tool
from toolcrib.text.ranking import words
from toolcrib.text.tokens import shorten

_LONGEST_ARGUMENTS = 1500
_WHOLE_REQUEST = ("about", "focus", "goal", "request", "question")


def fill_and_run(step: Step, tool: Tool) -> Outcome:
    """With a second try if the first went wrong."""
    arguments = _arguments(step, tool, "")
    outcome = step.turn.run_tool(tool.name, arguments)
    # After a failed change, another guess would be a change that nobody asked for.
    if outcome.ok or outcome.refused or tool.effect not in LOOKS:
        return outcome
    second = _arguments(step, tool, f"{json.dumps(arguments)} failed: {shorten(outcome.text, 80)}")
    is_same_subject = second.get("path") == arguments.get("path")
    return (
        step.turn.run_tool(tool.name, second)
        if second != arguments and is_same_subject
        else outcome
    )


def use_tool(step: Step, tool: Tool) -> Finding:
    outcome = fill_and_run(step, tool)
    finding = Finding.of(outcome)
    return replace(finding, value=_part_named(outcome.data, step.text) or finding.value)


def _part_named(data: dict[str, Any], request: str) -> str:
    """Of a result with many fields, the one that the request names, such as the branch."""
    named = [value for key, value in data.items() if key in words(request)]
    return next((value for value in named if isinstance(value, str)), "")


def _arguments(step: Step, tool: Tool, complaint: str) -> dict[str, Any]:
    known, schemas = {}, {}
    for name, parameter in tool.parameters.items():
        choices = _choices(step, tool, parameter) if parameter.listed else []
        if choices is None:
            schemas[name] = parameter.type.schema
        elif len(choices) > 1 or (
            choices and not parameter.required and parameter.type.schema.get("type") == "integer"
        ):
            schemas[name] = {"enum": choices}
        elif choices:
            known[name] = choices[0]
    return known | _ask(step, tool, schemas, complaint) if schemas else known


def _ask(step: Step, tool: Tool, schemas: dict[str, Any], complaint: str) -> dict[str, Any]:
    # An argument that the model may skip, it mostly does, so it must decide on each switch.
    required = [
        name
        for name in schemas
        if tool.parameters[name].required or isinstance(tool.parameters[name].default, bool)
    ]
    examples = []
    for request, given in tool.examples.items():
        shown = [name for name in schemas if name in given or name in required]
        values = {name: given.get(name, tool.parameters[name].default) for name in shown}
        examples.append((request, values))
    background = shorten(step.before.value, 150)
    question = "\n\n".join(filter(None, [background, step.text, complaint]))
    schema = {"properties": schemas, "required": required}
    instruction = f"{tool.summary} Give the arguments as JSON."
    return step.turn.choose(instruction, examples, question, schema, _LONGEST_ARGUMENTS)


def _choices(step: Step, tool: Tool, parameter: Parameter) -> list[Any] | None:
    """The values worth offering: none leaves the argument out, and None leaves it free."""
    ground, name = step.grounding, parameter.name
    if name in _WHOLE_REQUEST:
        return [ground.wish]
    if named := _named(step, tool, parameter):
        return named
    examples = {request: given[name] for request, given in tool.examples.items() if name in given}
    if not parameter.required and (
        name in ("path", "source", "to") or (tool.examples and not examples)
    ):
        return []
    kind = parameter.type.schema.get("type")
    if kind == "integer":
        return list(dict.fromkeys(numbers_in(ground.without_names()))) or (
            None if parameter.required else []
        )
    is_copied = all(str(value).lower() in request.lower() for request, value in examples.items())
    if kind == "string" and examples and is_copied and "enum" not in parameter.type.schema:
        return ground.quotes or spans([step.text, shorten(step.before.value, 40)]) or None
    return None


def _named(step: Step, tool: Tool, parameter: Parameter) -> list[Any]:
    ground, name = step.grounding, parameter.name
    subjects = ground.certain or (
        ground.subjects if parameter.required and tool.effect in LOOKS else []
    )
    if not parameter.required:
        subjects = [each for each in subjects if each.typed]
    has_target = "to" in tool.parameters and len(subjects) > 1
    sources = [each.name for each in (subjects[:-1] if has_target else subjects)]
    if name == "to":
        return [subjects[-1].name] if has_target else []
    if name == "paths":
        return [sources] * bool(sources)
    if name in ("url", "source", "docs") and ground.urls:
        return list(ground.urls[:1] if name == "docs" else ground.urls)
    return sources if name in ("path", "source", "docs") else []
