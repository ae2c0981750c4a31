"""What the loop is asked to do."""

from dataclasses import dataclass, field
from typing import Any

from toolcrib.models.messages import Message


@dataclass(frozen=True)
class Request:
    messages: list[Message]
    """The conversation so far. It holds at least one message from the user."""
    client_tools: list[dict[str, Any]] = field(default_factory=list)
    """Functions, in OpenAI's form, that the client runs itself."""
    tool_choice: str | dict[str, Any] = "auto"
    options: dict[str, Any] = field(default_factory=dict)
    """Sampling options for the answer, passed on to the model."""

    @property
    def question_at(self) -> int:
        return last_question_at(self.messages)

    @property
    def question(self) -> str:
        return text_of(self.messages[self.question_at])

    @property
    def client_functions(self) -> dict[str, dict[str, Any]]:
        return {tool["function"]["name"]: tool["function"] for tool in self.client_tools}


def last_question_at(messages: list[Message]) -> int:
    return max(at for at, message in enumerate(messages) if message["role"] == "user")


def text_of(message: Message) -> str:
    content = message.get("content") or ""
    if isinstance(content, str):
        return content
    return "\n".join(part["text"] for part in content if part["type"] == "text")


def without_media(message: Message) -> Message:
    if not isinstance(message.get("content"), list):
        return message
    note = "[An attachment was left out: this model reads only text.]"
    return {**message, "content": f"{text_of(message)}\n{note}"}


def system(text: str) -> Message:
    return {"role": "system", "content": text}


def user(text: str) -> Message:
    return {"role": "user", "content": text}


def assistant(text: str) -> Message:
    return {"role": "assistant", "content": text}
