"""The parts of a chat completion that we read, whether streamed or whole."""

from contextlib import suppress
from typing import Any

import msgspec


class Function(msgspec.Struct):
    name: str | None = None
    arguments: str | dict[str, Any] | None = None


class CallPiece(msgspec.Struct):
    index: int | None = None
    id: str | None = None
    function: Function | None = None


class Delta(msgspec.Struct):
    content: str | None = None
    refusal: str | None = None
    tool_calls: list[CallPiece] | None = None


class Choice(msgspec.Struct):
    delta: Delta | None = None
    message: Delta | None = None
    finish_reason: str | None = None


class Counts(msgspec.Struct):
    prompt_tokens: int | None = None
    completion_tokens: int | None = None


class Chunk(msgspec.Struct):
    choices: list[Choice] | None = None
    usage: Counts | None = None
    error: Any = None
    done: bool = False


def error_text(body: bytes) -> str:
    """A server's complaint on one short line."""
    complaint: Any = body.decode(errors="replace")
    with suppress(msgspec.MsgspecError, ValueError, RecursionError):
        complaint = msgspec.json.decode(body, type=Chunk).error or complaint
    if isinstance(complaint, dict):
        complaint = complaint.get("message", complaint)
    return " ".join(str(complaint).split())[:300]
