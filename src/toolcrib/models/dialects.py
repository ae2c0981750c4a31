"""Where OpenAI-compatible servers differ in the requests that they take."""

import re
from dataclasses import dataclass, field
from typing import Any

from toolcrib.models.info import LM_STUDIO

_SAMPLING = ("temperature", "top_p", "stop", "presence_penalty", "frequency_penalty", "seed")
_UNSUPPORTED = re.compile(r"unsupported|(not|n't) support", re.IGNORECASE)
_LONGEST_REPLY = re.compile(r"at most (\d+) completion tokens")
_ANY_OBJECT = {"type": "json_schema", "json_schema": {"name": "json", "schema": {"type": "object"}}}


@dataclass
class Dialect:
    """No list of models says which options each one takes, so that is learnt from refusals."""

    server: str
    limit_name: str = "max_tokens"
    longest_reply: int | None = None
    refused: set[str] = field(default_factory=set)

    def worded(self, request: dict[str, Any]) -> dict[str, Any]:
        body = {name: value for name, value in request.items() if name not in self.refused}
        limit = body.pop("max_tokens")
        body[self.limit_name] = min(limit, self.longest_reply or limit)
        if tools := body.get("tools"):
            body["tools"] = [_with_parameters(tool) for tool in tools]
        # LM Studio and llama-server take only a word here, and Ollama ignores the choice.
        if isinstance(choice := body.get("tool_choice"), dict):
            name = choice["function"]["name"]
            body["tools"] = [tool for tool in body["tools"] if tool["function"]["name"] == name]
            body["tool_choice"] = "required"
        if self.server == LM_STUDIO and body.get("response_format") == {"type": "json_object"}:
            body["response_format"] = _ANY_OBJECT
        return body

    def learn(self, complaint: str) -> None:
        """OpenAI's reasoning models refuse max_tokens and most sampling options, one at a time."""
        if longest := _LONGEST_REPLY.search(complaint):
            self.longest_reply = min(int(longest[1]), self.longest_reply or int(longest[1]))
        elif _UNSUPPORTED.search(complaint):
            words = set(re.findall(r"\w+", complaint))
            self.refused |= words.intersection(_SAMPLING)
            if "max_completion_tokens" in words:
                self.limit_name = "max_completion_tokens"


def _with_parameters(tool: dict[str, Any]) -> dict[str, Any]:
    """OpenAI lets a function go without a schema. LM Studio wants an object's."""
    schema = tool["function"].get("parameters") or {}
    if "type" in schema and "properties" in schema:
        return tool
    schema = {"type": "object", "properties": {}, **schema}
    return {**tool, "function": {**tool["function"], "parameters": schema}}
