"""One streamed request to an OpenAI-compatible server."""

import json
import re
import secrets
from collections.abc import Callable, Iterator
from typing import Any

import httpx2
import msgspec

from toolcrib.errors import ModelError
from toolcrib.models.dialects import Dialect
from toolcrib.models.http import server_client
from toolcrib.models.info import ASSUMED_CONTEXT_TOKENS, ModelInfo
from toolcrib.models.messages import Reply, ToolCall, Usage
from toolcrib.models.wire import Chunk, Delta, Function, error_text
from toolcrib.text.tokens import count_tokens
from toolcrib.text.urls import without_login

_CONNECT_SECONDS = 10
_SHORTEST_REAL_KEY = 8
# No token is this long, so a reply past max_tokens times this comes from a server gone wrong.
_CHARACTERS_PER_TOKEN_AT_MOST = 40
_OVERFLOW = re.compile(r"context[ _]?(size|length|window)|n_ctx", re.IGNORECASE)


class ContextOverflow(ModelError):
    """The server says that the prompt is too long."""


class ModelBusy(ModelError):
    """The server asks for the request to be sent again later."""


class ToolsRejected(ModelError):
    """The server or its model has no native tool calling."""


class ModelClient:
    def __init__(self, info: ModelInfo, silence_seconds: float) -> None:
        self.info = info
        self.context_tokens = info.context_tokens or ASSUMED_CONTEXT_TOKENS
        self.native_tools = info.native_tools is not False
        """Where the server doesn't say, this holds until it rejects a request with tools."""
        self._dialect = Dialect(info.server)
        self._silence_seconds = silence_seconds
        timeout = httpx2.Timeout(silence_seconds, connect=_CONNECT_SECONDS)
        self._http = server_client(info.url, info.api_key, timeout)

    def close(self) -> None:
        self._http.close()

    def complete(self, request: dict[str, Any], on_text: Callable[[str], None]) -> Reply:
        """`on_text` is called for every chunk, with or without text, and may raise to stop."""
        try:
            return self._complete(request, on_text)
        except ModelError as error:
            # Some servers quote the key that they turn down.
            if len(key := self.info.api_key) >= _SHORTEST_REAL_KEY:
                error.args = (str(error).replace(key, "[the API key]"),)
            raise

    def _complete(self, request: dict[str, Any], on_text: Callable[[str], None]) -> Reply:
        worded = self._dialect.worded(request)
        body = {
            **worded,
            "model": self.info.name,
            "stream": True,
            "stream_options": {"include_usage": True},
        }
        where = f"The model server at {without_login(self.info.url)}"
        try:
            with self._http.stream(
                "POST",
                "chat/completions",
                content=json.dumps(body),
                headers={"Content-Type": "application/json"},
            ) as response:
                if response.status_code == 200:
                    return _assemble(_chunks(response, where), request, on_text, where)
                complaint = error_text(next(response.iter_bytes(), b""))
        except (httpx2.ConnectError, httpx2.ConnectTimeout):
            raise ModelError(f"{where} can't be reached. Is it running?") from None
        except httpx2.TimeoutException:
            raise ModelError(
                f"{where} sent nothing for {self._silence_seconds:g} s. "
                "If it is only slow, raise the setting model_timeout."
            ) from None
        except httpx2.HTTPError as error:
            raise ModelError(f"{where} broke off its reply: {error}") from None
        except (msgspec.MsgspecError, UnicodeError, RecursionError):
            raise ModelError(f"{where} sent something that is not a chat completion.") from None
        if response.status_code == 400:
            self._dialect.learn(complaint)
        if self._dialect.worded(request) != worded:
            return self._complete(request, on_text)
        raise _refusal(where, response.status_code, complaint, "tools" in body)


def _refusal(where: str, status: int, text: str, had_tools: bool) -> ModelError:
    if status == 401:
        return ModelError(f"{where} wants a valid API key. Set TOOLCRIB_MODEL_API_KEY.")
    failure = _failure(f"{where} answered {status}", text)
    if status in (429, 503):
        return ModelBusy(str(failure))
    if had_tools and "tool" in text.lower() and not isinstance(failure, ContextOverflow):
        return ToolsRejected(str(failure))
    return failure


def _failure(lead: str, text: str) -> ModelError:
    return (ContextOverflow if _OVERFLOW.search(text) else ModelError)(f"{lead}: {text}")


def _chunks(response: httpx2.Response, where: str) -> Iterator[Chunk]:
    if "text/event-stream" in response.headers.get("content-type", ""):
        payloads: Iterator[str] = (event.data for event in httpx2.EventSource(response))
    else:
        payloads = iter([response.read().decode()])  # Some proxies ignore "stream".
    for payload in filter(None, payloads):
        if payload == "[DONE]":
            yield Chunk(done=True)
            return
        chunk = msgspec.json.decode(payload, type=Chunk)
        if chunk.error:
            raise _failure(f"{where} failed", error_text(payload.encode()))
        yield chunk


def _assemble(
    chunks: Iterator[Chunk], body: dict[str, Any], on_text: Callable[[str], None], where: str
) -> Reply:
    reply, calls = Reply(), list[tuple[int, ToolCall]]()
    room = body["max_tokens"] * _CHARACTERS_PER_TOKEN_AT_MOST
    answered = finished = False
    for chunk in chunks:
        choice = chunk.choices[0] if chunk.choices else None
        delta = (choice and (choice.delta or choice.message)) or Delta()
        if choice and choice.finish_reason == "content_filter":
            raise ModelError(f"{where} stopped the reply with its content filter.")
        text = delta.content or delta.refusal or ""
        reply.text += text
        room -= max(len(text) + _add_calls(delta, calls), 1)
        if room < 0:
            raise ModelError(f"{where} kept sending past its token limit, so it was stopped.")
        on_text(text)
        answered |= choice is not None
        finished |= chunk.done or bool(choice and (choice.finish_reason or choice.message))
        reply.cut_off |= bool(choice and choice.finish_reason == "length")
        if used := chunk.usage:
            reply.usage = Usage(used.prompt_tokens or 0, used.completion_tokens or 0)
    if not answered:
        raise msgspec.DecodeError
    if not finished:
        raise ModelError(f"{where} broke off its reply before the end.")
    reply.tool_calls = [call for _, call in calls]
    if not reply.usage.prompt_tokens:
        written = reply.text + "".join(call.arguments for call in reply.tool_calls)
        prompt = json.dumps([body["messages"], body.get("tools")], ensure_ascii=False)
        reply.usage = Usage(count_tokens(prompt), count_tokens(written))
    return reply


def _add_calls(delta: Delta, calls: list[tuple[int, ToolCall]]) -> int:
    """Merge the pieces of tool calls into `calls`. Returns how many characters came."""
    size = 0
    for position, piece in enumerate(delta.tool_calls or []):
        function = piece.function or Function()
        index = position if piece.index is None else piece.index
        call = next((call for at, call in reversed(calls) if at == index), None)
        # Some servers give every call the same index.
        if call is None or (function.name and piece.id and piece.id != call.id):
            call = ToolCall(piece.id or new_call_id())
            calls.append((index, call))
        arguments = function.arguments or ""
        arguments = arguments if isinstance(arguments, str) else json.dumps(arguments)
        call.name = call.name or function.name or ""
        call.arguments += arguments
        size += len(arguments)
    return size


def new_call_id() -> str:
    return f"call_{secrets.token_hex(8)}"
