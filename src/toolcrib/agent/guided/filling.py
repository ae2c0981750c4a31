"""Fills in one tool's arguments. What can be worked out, or chosen from a list, is never typed."""

import re
from dataclasses import dataclass
from typing import Any

from toolcrib.agent.guided.grounding import Grounding
from toolcrib.agent.turn import GiveUp, Turn
from toolcrib.core.tool import Effect, Parameter, Tool

_LONGEST_ARGUMENTS = 1500
_NUMBER_WORDS = "one two three four five six seven eight nine ten".split()  # noqa: SIM905


@dataclass(frozen=True)
class Filler:
    turn: Turn
    question: str
    grounding: Grounding

    def arguments(self, tool: Tool, background: str, complaint: str = "") -> dict[str, Any]:
        """`background` is text that the arguments may draw on."""
        known, schemas = {}, {}
        for name, parameter in tool.parameters.items():
            if not parameter.listed:
                continue
            choices = self._choices(tool, parameter)
            if choices is None:
                schemas[name] = parameter.type.schema
            elif len(choices) > 1:
                schemas[name] = {"enum": choices}
            elif choices:
                known[name] = choices[0]
        if not schemas:
            return known
        return known | self._ask(tool, schemas, background, complaint)

    def file_for(self, tool: Tool) -> str:
        choices = self._paths(tool, tool.parameters["path"])
        if choices and len(choices) == 1:
            return choices[0]
        schema = {"enum": choices} if choices else {"type": "string"}
        return str(self._ask(tool, {"path": schema}, "", "").get("path", ""))

    def _ask(
        self, tool: Tool, schemas: dict[str, Any], background: str, complaint: str
    ) -> dict[str, Any]:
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
        question = "\n\n".join(filter(None, [background, self.question, complaint]))
        schema = {"properties": schemas, "required": required}
        instruction = f"{tool.summary} Give the arguments as JSON."
        return self.turn.choose(instruction, examples, question, schema, _LONGEST_ARGUMENTS)

    def _choices(self, tool: Tool, parameter: Parameter) -> list[Any] | None:
        """The values worth offering: none leaves the argument out, and None leaves it free."""
        if parameter.name in ("about", "focus"):
            return [self.grounding.without_names(self.question)]
        if parameter.name in ("path", "source"):
            return self._paths(tool, parameter)
        if parameter.name == "url":
            return self._untried(tool, "url", self.grounding.urls) or None
        if parameter.name == "to":
            return self.grounding.destinations or None
        if parameter.required:
            return None
        if not any(parameter.name in given for given in tool.examples.values()):
            return []
        if parameter.type.schema["type"] == "integer":
            return [value for number in self._numbers() for value in (number, -number)]
        return None

    def _paths(self, tool: Tool, parameter: Parameter) -> list[str] | None:
        grounding = self.grounding
        if not parameter.required:
            named_files = [name for name in grounding.files if name in grounding.named]
            return (grounding.folders or named_files * ("text" in tool.parameters))[:1]
        if "content" in tool.parameters:
            named = [name for name in grounding.named if name not in grounding.folders]
            read = [step.arguments.get("path") for step in self.turn.steps]
            choices = [name for name in named if name not in read] or named or grounding.files
        elif "old" in tool.parameters:
            choices = grounding.files or grounding.missing
        elif tool.effect is Effect.CHANGES:
            if not (choices := grounding.objects):
                raise GiveUp("Nothing was changed: say which file or folder you mean, by its name.")
        else:
            urls = grounding.urls if parameter.name == "source" else []
            choices = [*urls, *grounding.files] or grounding.missing or grounding.folders
        return self._untried(tool, parameter.name, choices) or None

    def _untried(self, tool: Tool, name: str, choices: list[str]) -> list[str]:
        done = [step for step in self.turn.steps if step.tool == tool.name and step.ok]
        tried = [step.arguments.get(name) for step in done]
        return [choice for choice in choices if choice not in tried] or choices

    def _numbers(self) -> list[int]:
        said = re.findall(r"\w+", self.grounding.without_names(self.question).lower())
        numbers = [int(word) for word in said if word.isdecimal() and len(word) < 10]
        return numbers + [_NUMBER_WORDS.index(word) + 1 for word in said if word in _NUMBER_WORDS]
