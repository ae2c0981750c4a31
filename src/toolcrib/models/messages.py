"""What goes to a model and what comes back, in OpenAI's terms."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from typing import Any, Protocol

Message = dict[str, Any]


@dataclass
class ToolCall:
    id: str = ""
    name: str = ""
    arguments: str = ""
    """JSON text, as the model wrote it."""

    def as_openai(self) -> dict[str, Any]:
        function = {"name": self.name, "arguments": self.arguments}
        return {"id": self.id, "type": "function", "function": function}


@dataclass
class Usage:
    prompt_tokens: int = 0
    completion_tokens: int = 0

    def add(self, other: "Usage") -> None:
        self.prompt_tokens += other.prompt_tokens
        self.completion_tokens += other.completion_tokens


@dataclass
class Reply:
    text: str = ""
    tool_calls: list[ToolCall] = field(default_factory=list)
    cut_off: bool = False
    """The token limit ended it."""
    usage: Usage = field(default_factory=Usage)


class Asks(Protocol):
    """The model, as a tool sees it."""

    @property
    def context_tokens(self) -> int: ...

    def write(
        self, instruction: str, request: str, *, max_tokens: int, temperature: float
    ) -> str: ...

    def choose(
        self,
        instruction: str,
        examples: Iterable[tuple[str, dict[str, Any]]],
        question: str,
        schema: dict[str, Any],
        max_tokens: int,
    ) -> dict[str, Any]:
        """One JSON object under `schema`, after a few worked examples."""

    def report(self, progress: str) -> None: ...
