"""A tool is one typed function. Its signature and docstring give its schema and its help."""

import inspect
import re
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from enum import StrEnum, auto
from functools import cached_property
from typing import Any, get_type_hints

from toolcrib.core.results import Forward, Result
from toolcrib.values import ValueType

ToolFunction = Callable[..., Result | Forward | str]

SELECTED = "selected"
"""A function with this parameter gets a batch's paths all at once, and is called only once."""


class Effect(StrEnum):
    READS = auto()
    FETCHES = auto()
    CHANGES = auto()
    RUNS = auto()
    """Runs a program, which the sandbox confines and the journal follows."""
    ACTS = auto()
    """Changes the outside world, which can't be undone."""
    FORWARDS = auto()
    """Stands for another tool, so it may have any effect."""


@dataclass(frozen=True)
class Parameter:
    name: str
    type: ValueType
    description: str
    required: bool
    default: Any
    listed: bool
    """Keyword-only parameters show in help but not in tool lists, which stay small."""


@dataclass(frozen=True)
class Tool:
    function: ToolFunction
    effect: Effect
    keywords: str = ""
    examples: Mapping[str, dict[str, Any]] = field(default_factory=dict)
    """Requests as people word them, each with the arguments that meet it."""
    verbatim: bool = False
    """Its result is an answer as it stands, which a small model could only garble."""

    @property
    def name(self) -> str:
        return self.function.__name__

    @cached_property
    def summary(self) -> str:
        return " ".join(self._docstring.split("\n\n")[0].split())

    @cached_property
    def details(self) -> str:
        paragraphs = self._docstring.partition("\nArgs:\n")[0].split("\n\n")[1:]
        return " ".join(" ".join(paragraphs).split())

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        hints = get_type_hints(self.function, include_extras=True)
        section = self._docstring.partition("\nArgs:\n")[2]
        descriptions = dict(re.findall(r"^ {4}(\w+): (.*(?:\n {8}.*)*)", section, re.MULTILINE))
        _context, *declared = inspect.signature(self.function).parameters.values()
        return {
            parameter.name: Parameter(
                name=parameter.name,
                type=ValueType.of(hints[parameter.name]),
                description=" ".join(descriptions.get(parameter.name, "").split()),
                required=parameter.default is parameter.empty,
                default=parameter.default,
                listed=parameter.kind is not parameter.KEYWORD_ONLY,
            )
            for parameter in declared
            if parameter.name != SELECTED
        }

    @property
    def takes_selection(self) -> bool:
        """Whether batch selection can stand in for its path."""
        return "path" in self.parameters

    @property
    def takes_whole_selection(self) -> bool:
        return SELECTED in inspect.signature(self.function).parameters

    @cached_property
    def schema(self) -> dict[str, Any]:
        listed = [parameter for parameter in self.parameters.values() if parameter.listed]
        schema = {"type": "object", "properties": {each.name: each.type.schema for each in listed}}
        required = [parameter.name for parameter in listed if parameter.required]
        return {**schema, "required": required} if required else schema

    @property
    def usage(self) -> str:
        """One line, such as `file_read(path, about?)`."""
        listed = [parameter for parameter in self.parameters.values() if parameter.listed]
        names = [parameter.name + ("" if parameter.required else "?") for parameter in listed]
        return f"{self.name}({', '.join(names)})"

    @property
    def _docstring(self) -> str:
        return inspect.getdoc(self.function) or ""


def tool(
    effect: Effect,
    *,
    keywords: str = "",
    examples: Sequence[tuple[str, dict[str, Any]]] = (),
    verbatim: bool = False,
) -> Callable[[ToolFunction], Tool]:
    """Make a tool of a function whose first parameter is the `Context`.

    `keywords` are other words by which people would look for it.
    """
    return lambda function: Tool(function, effect, keywords, dict(examples), verbatim)
