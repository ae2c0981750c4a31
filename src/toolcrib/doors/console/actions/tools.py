"""The catalogue, what each profile costs, and calls made by hand."""

import json
import time
from typing import Annotated, Any

from msgspec import Meta

from toolcrib.core.call import call
from toolcrib.core.profiles import PROFILES, listed_tools
from toolcrib.core.tool import Parameter, Tool
from toolcrib.doors.console.desk import Desk
from toolcrib.doors.console.views import outcome_view
from toolcrib.text.tokens import count_tokens

_FOUND_SHOWN = 12


def profiles(desk: Desk) -> list[str]:
    own = (line.partition("=")[0].strip() for line in desk.runtime.settings.profiles)
    return [*PROFILES, *own]


def tools(desk: Desk) -> dict[str, Any]:
    catalogue, settings = desk.runtime.catalogue, desk.runtime.settings
    costs = {tool.name: _tokens(tool) for tool in catalogue}
    lists = []
    for name in profiles(desk):
        names = [tool.name for tool in listed_tools(catalogue, name, settings.profiles)]
        lists.append({"name": name, "tools": names, "tokens": sum(map(costs.__getitem__, names))})
    return {
        "tools": [_described(tool, costs[tool.name]) for tool in catalogue],
        "profiles": sorted(lists, key=lambda profile: profile["tokens"]),
        "profile": settings.profile,
    }


def find_tools(desk: Desk, goal: Annotated[str, Meta(max_length=500)]) -> list[str]:
    return [tool.name for tool in desk.runtime.finder.tools(goal, _FOUND_SHOWN)]


def try_tool(desk: Desk, tool: str, arguments: dict[str, Any]) -> dict[str, Any]:
    """By the same rules as a model's call."""
    started = time.perf_counter()
    outcome = call(desk.session, tool, arguments)
    return {**outcome_view(outcome), "milliseconds": (time.perf_counter() - started) * 1000}


def _tokens(tool: Tool) -> int:
    listing = {"name": tool.name, "description": tool.summary, "parameters": tool.schema}
    return count_tokens(json.dumps(listing, separators=(",", ":")))


def _described(tool: Tool, tokens: int) -> dict[str, Any]:
    return {
        "name": tool.name,
        "summary": tool.summary,
        "details": tool.details,
        "effect": tool.effect,
        "tokens": tokens,
        "examples": list(tool.examples.items()),
        "parameters": [_field(parameter) for parameter in tool.parameters.values()],
    }


def _field(parameter: Parameter) -> dict[str, Any]:
    return {
        "name": parameter.name,
        "description": parameter.description,
        "schema": parameter.type.schema,
        "required": parameter.required,
        "default": None if parameter.required else parameter.default,
        "listed": parameter.listed,
    }


ACTIONS = (profiles, tools, find_tools, try_tool)
