"""An exchange's progress and result, in OpenAI's wire format."""

import json
import secrets
import time
from collections.abc import AsyncIterator
from typing import Any

from starlette.responses import Response

from toolcrib.agent.turn import Turn
from toolcrib.doors.chat.exchange import Exchange
from toolcrib.doors.chat.parsing import BadRequest, ChatBody
from toolcrib.doors.server.responses import error_body, json_response
from toolcrib.errors import ModelError, RequestTooLong
from toolcrib.models.client import ModelBusy
from toolcrib.text.display import one_line

_KEEP_ALIVE_SECONDS = 10


def whole_reply(exchange: Exchange, body: ChatBody) -> Response:
    exchange.delivered = True
    if exchange.error or not (turn := exchange.turn):
        status, error = _failure(exchange)
        return json_response(error, status, {"x-should-retry": json.dumps(status == 503)})
    message: dict[str, Any] = {"role": "assistant", "content": turn.answer or None, "refusal": None}
    if turn.client_calls:
        message["tool_calls"] = [call.as_openai() for call in turn.client_calls]
    choice = {
        "index": 0,
        "message": message,
        "logprobs": None,
        "finish_reason": _finish_reason(turn),
    }
    envelope = _envelope("chat.completion", body)
    return json_response({**envelope, "choices": [choice], "usage": _usage(turn)})


async def streamed_reply(exchange: Exchange, body: ChatBody) -> AsyncIterator[str]:
    envelope = _envelope("chat.completion.chunk", body)

    def chunk(delta: dict[str, Any], finish_reason: str | None = None) -> str:
        choice = {"index": 0, "delta": delta, "finish_reason": finish_reason}
        return _event({**envelope, "choices": [choice]})

    # No client retries a stream that has begun, so one that hangs up means "stop".
    with exchange.followed(grace=0):
        yield chunk({"role": "assistant", "content": ""})
        sent = 0
        while exchange.ended_at is None or sent < len(exchange.deltas):
            await exchange.wait_for_news(sent, _KEEP_ALIVE_SECONDS)
            news = exchange.deltas[sent:]
            sent += len(news)
            yield "".join(map(chunk, news)) or ": working\n\n"
    exchange.delivered = True
    if exchange.error or not (turn := exchange.turn):
        yield _event(_failure(exchange)[1])
    else:
        for index, call in enumerate(turn.client_calls):
            yield chunk({"tool_calls": [{"index": index, **call.as_openai()}]})
        yield chunk({}, _finish_reason(turn))
        if body.stream_options and body.stream_options.include_usage:
            yield _event({**envelope, "choices": [], "usage": _usage(turn)})
    yield "data: [DONE]\n\n"


def _event(value: dict[str, Any]) -> str:
    return f"data: {json.dumps(value)}\n\n"


def _envelope(kind: str, body: ChatBody) -> dict[str, Any]:
    return {
        "id": f"chatcmpl-{secrets.token_hex(12)}",
        "object": kind,
        "created": int(time.time()),
        "model": body.model or "agent",
    }


def _finish_reason(turn: Turn) -> str:
    if turn.cut_off:
        return "length"
    return "tool_calls" if turn.client_calls else "stop"


def _usage(turn: Turn) -> dict[str, int]:
    read, written = turn.usage.prompt_tokens, turn.usage.completion_tokens
    return {"prompt_tokens": read, "completion_tokens": written, "total_tokens": read + written}


def _failure(exchange: Exchange) -> tuple[int, dict[str, Any]]:
    message = str(exchange.error)
    if exchange.turn and exchange.has_acted:
        done = " ".join(one_line(step.text, 200) for step in exchange.turn.actions)
        message += f" Before that: {done} `toolcrib undo` takes changes to files back."
    elif isinstance(exchange.error, ModelBusy):
        return 503, error_body(503, message)
    if isinstance(exchange.error, RequestTooLong):
        return 400, error_body(400, message, "context_length_exceeded")
    if isinstance(exchange.error, BadRequest):
        return 400, error_body(400, message)
    status = 502 if isinstance(exchange.error, ModelError) else 500
    return status, error_body(status, message)
