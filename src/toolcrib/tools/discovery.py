"""Finding and reaching the tools that a profile does not list."""

import json
from typing import Any, Literal

from toolcrib.core.batch import selection_parameters
from toolcrib.core.context import Context
from toolcrib.core.profiles import EVERYTHING, inventory, listed_tools
from toolcrib.core.results import Forward, Result
from toolcrib.core.tool import Effect, Parameter, Tool, tool

TOOLS_SHOWN = 5


@tool(Effect.READS, keywords="discover capabilities abilities available")
def tool_find(context: Context, goal: str) -> Result:
    """Find more tools for a goal, such as git, memory or system.

    Args:
        goal: What you want done, in plain words.
    """
    found = context.finder.tools(goal, TOOLS_SHOWN)
    if not found:
        names = inventory(context.catalogue, context.catalogue)
        return Result(f"No tool matches that. These are all of them:\n{names}", {"tools": []})
    lines = ["Run one with tool_call:", *map(described, found)]
    return Result("\n".join(lines), {"tools": [each.name for each in found]})


def described(subject: Tool) -> str:
    return f"{subject.usage}: {subject.summary}"


@tool(
    Effect.READS,
    keywords="inventory catalogue every tool",
    examples=[("List all of your tools", {})],
    verbatim=True,
)
def tool_list(
    context: Context,
    profile: str = EVERYTHING,
    *,
    name: str = "",
    scope: Literal["all", "listed", "unlisted"] = "all",
    full: bool = False,
) -> Result:
    """Name every tool, under the smallest profile that lists it.

    Args:
        profile: Only this profile's tools.
        name: Only tools with this in their name.
        scope: Only those that this conversation's list has, or lacks.
        full: Give each one's arguments and purpose.
    """
    listed = {each.name for each in context.listed}
    tools = [
        each
        for each in listed_tools(context.catalogue, profile, context.settings.profiles)
        if name.lower() in each.name and scope in ("all", _scope_of(each, listed))
    ]
    text = "\n".join(map(described, tools)) if full else inventory(context.catalogue, tools)
    return Result(text or "No tool matches that.", {"tools": [each.name for each in tools]})


def _scope_of(subject: Tool, listed: set[str]) -> str:
    return "listed" if subject.name in listed else "unlisted"


@tool(Effect.READS, keywords="usage manual documentation explain parameters options")
def tool_help(context: Context, name: str) -> Result:
    """Explain a tool and all of its arguments.

    Args:
        name: The tool, or several with commas between them.
    """
    subjects = [context.catalogue.get(each.strip()) for each in name.strip(", ").split(",")]
    text = "\n\n".join(map(_manual, subjects))
    return Result(text, {"name": subjects[0].name, "schema": subjects[0].schema})


def _manual(subject: Tool) -> str:
    lines = [f"{described(subject)} {subject.details}".strip()]
    explained = [each for each in subject.parameters.values() if each.description]
    lines += map(_explained, explained)
    for request, arguments in subject.examples.items():
        lines.append(f'Example, for "{request}": {json.dumps(arguments)}')
    if selection := selection_parameters(subject):
        lines += ["For many files at once, in place of path:", *map(_explained, selection.values())]
    return "\n".join(lines)


def _explained(parameter: Parameter) -> str:
    kind = parameter.type.description + ("" if parameter.required else ", optional")
    return f"- {parameter.name} ({kind}): {parameter.description}"


@tool(Effect.FORWARDS, keywords="invoke")
def tool_call(context: Context, name: str, arguments: dict[str, Any] | None = None) -> Forward:
    """Run any tool by name.

    Args:
        name: The tool, as tool_find gives it.
        arguments: Its arguments, as an object or as JSON text.
    """
    return Forward(name, arguments or {})


TOOLS = (tool_find, tool_list, tool_help, tool_call)
