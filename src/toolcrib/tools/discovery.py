"""Finding and reaching the tools that a profile does not list."""

import json
from typing import Any

from toolcrib.core.batch import selection_parameters
from toolcrib.core.context import Context
from toolcrib.core.results import Forward, Result
from toolcrib.core.tool import Effect, Parameter, tool

TOOLS_SHOWN = 5


@tool(Effect.READS, keywords="discover capabilities abilities available")
def tool_find(context: Context, goal: str) -> Result:
    """Find more tools for a goal, such as move, delete or list.

    Args:
        goal: What you want done, in plain words.
    """
    found = context.finder.tools(goal, TOOLS_SHOWN)
    heading = "Run one with tool_call:" if found else "No tool matches that. These are all of them:"
    lines = [f"{each.usage}: {each.summary}" for each in found or context.catalogue]
    return Result("\n".join([heading, *lines]), {"tools": [each.name for each in found]})


@tool(Effect.READS, keywords="usage manual documentation explain parameters options")
def tool_help(context: Context, name: str) -> Result:
    """Explain a tool and all of its arguments.

    Args:
        name: The tool.
    """
    subject = context.catalogue.get(name)
    lines = [f"{subject.usage}: {subject.summary} {subject.details}".strip()]
    lines += map(_explained, subject.parameters.values())
    for request, arguments in subject.examples.items():
        lines.append(f'Example, for "{request}": {json.dumps(arguments)}')
    if selection := selection_parameters(subject):
        lines += ["For many files at once, in place of path:", *map(_explained, selection.values())]
    return Result("\n".join(lines), {"name": subject.name, "schema": subject.schema})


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


TOOLS = (tool_find, tool_help, tool_call)
