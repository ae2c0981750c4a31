"""Reads a chat completion request."""

import base64
import io
from typing import Annotated, Any, Literal

import msgspec
from msgspec import Meta, Struct, field

from toolcrib.agent.mentions import as_attachment
from toolcrib.agent.request import Request
from toolcrib.errors import ToolcribError, ToolError
from toolcrib.formats.documents import stream_text
from toolcrib.models.messages import Message
from toolcrib.values import parse_json

_Limit = Annotated[int, Meta(ge=-1)] | None
_SAMPLING = ("temperature", "top_p", "seed", "stop", "presence_penalty", "frequency_penalty")


class BadRequest(ToolcribError):
    """The client has to fix its request."""


class _File(Struct):
    file_data: str
    filename: str = "attachment"


class _Part(Struct, omit_defaults=True):
    type: Literal["text", "image_url", "input_audio", "file", "refusal"]
    text: str = ""
    refusal: str = ""
    image_url: dict[str, Any] | str | None = None
    input_audio: dict[str, Any] | None = None
    file: _File | None = None


class _Called(Struct):
    name: str
    arguments: str = "{}"


class _Call(Struct):
    id: str
    function: _Called
    type: str = "function"


class _Message(Struct):
    role: Literal["system", "developer", "user", "assistant", "tool"] = "user"
    content: str | list[_Part] | None = None
    tool_calls: list[_Call] | None = None
    tool_call_id: str | None = None


class _Function(Struct, omit_defaults=True):
    name: Annotated[str, Meta(pattern=r"^[\w.-]{1,64}$")]
    description: str | None = None
    parameters: dict[str, Any] | None = None


class _Tool(Struct):
    function: _Function
    type: Literal["function"] = "function"


class _Allowed(Struct):
    mode: Literal["auto", "required"]
    tools: list[_Tool]


class _Choice(Struct):
    function: _Function | None = None
    allowed_tools: _Allowed | None = None


class _StreamOptions(Struct):
    include_usage: bool = False


class ChatBody(Struct):
    messages: list[_Message] | None = None
    model: str | None = None
    stream: bool | None = None
    stream_options: _StreamOptions | None = field(default_factory=_StreamOptions)
    tools: list[_Tool] | None = None
    tool_choice: Literal["auto", "none", "required"] | _Choice | None = None
    parallel_tool_calls: bool | None = None
    n: Literal[1] | None = None
    max_tokens: _Limit = None
    max_completion_tokens: _Limit = None
    temperature: float | None = None
    top_p: float | None = None
    seed: int | None = None
    stop: str | list[str] | None = None
    presence_penalty: float | None = None
    frequency_penalty: float | None = None
    response_format: dict[str, Any] | None = None


def parse_body(raw: bytes) -> ChatBody:
    try:
        return msgspec.convert(parse_json(raw), ChatBody)
    except msgspec.ValidationError as error:
        raise BadRequest(f"The request is not a chat completion: {error}.") from None
    except ValueError as error:
        raise BadRequest(f"The request is not valid JSON: {error}.") from None


def as_request(body: ChatBody) -> Request:
    messages = [_message(message) for message in body.messages or []]
    if not any(message["role"] == "user" for message in messages):
        raise BadRequest("The messages need at least one with the role user.")
    tools, choice = _tools_and_choice(body)
    options = {name: getattr(body, name) for name in (*_SAMPLING, "response_format")}
    # LM Studio's clients send -1 for no limit.
    options["max_tokens"] = max(body.max_completion_tokens or body.max_tokens or 0, 0) or None
    options = {name: value for name, value in options.items() if value is not None}
    return Request(messages, msgspec.to_builtins(tools), choice, options)


def _tools_and_choice(body: ChatBody) -> tuple[list[_Tool], str | dict[str, Any]]:
    tools, given = body.tools or [], body.tool_choice or "auto"
    choice: str | dict[str, Any]
    if isinstance(given, str):
        choice, names = given, {tool.function.name for tool in tools}
    elif allowed := given.allowed_tools:
        choice, names = allowed.mode, {tool.function.name for tool in allowed.tools}
    elif given.function:
        choice = {"type": "function", "function": {"name": given.function.name}}
        names = {given.function.name}
    else:
        raise BadRequest("tool_choice needs a function, or allowed_tools.")
    tools = [tool for tool in tools if tool.function.name in names]
    if choice not in ("auto", "none") and not tools:
        raise BadRequest("tool_choice asks for a tool that is not among tools.")
    return tools, choice


def _message(given: _Message) -> Message:
    role = "system" if given.role == "developer" else given.role
    message: Message = {"role": role, "content": _content(given.content or "")}
    if given.tool_calls:
        message["tool_calls"] = msgspec.to_builtins(given.tool_calls)
    if given.tool_call_id:
        message["tool_call_id"] = given.tool_call_id
    return message


def _content(content: str | list[_Part]) -> str | list[dict[str, Any]]:
    if isinstance(content, str):
        return content
    texts = (_attachment(part.file) if part.file else part.text or part.refusal for part in content)
    text = "\n".join(filter(None, texts))
    media = [_media(part) for part in content if part.image_url or part.input_audio]
    return [{"type": "text", "text": text}, *media] if media else text


def _media(part: _Part) -> dict[str, Any]:
    if not part.image_url:
        return {"type": "input_audio", "input_audio": part.input_audio}
    image = {"url": part.image_url} if isinstance(part.image_url, str) else part.image_url
    # The model's server would fetch any other address itself, past the network guard.
    if not str(image.get("url")).startswith("data:"):
        raise BadRequest("Send an image as a data: URL. Links to images are not fetched.")
    return {"type": "image_url", "image_url": image}


def _attachment(file: _File) -> str:
    try:
        data = base64.b64decode(file.file_data.rpartition(",")[2])
        text = "".join(stream_text(io.BytesIO(data), None))
    except (ValueError, ToolError) as error:
        raise BadRequest(f"The file {file.filename} can't be read: {error}") from None
    return as_attachment(file.filename, text)
