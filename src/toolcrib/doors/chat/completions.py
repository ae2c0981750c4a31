"""POST /v1/chat/completions."""

import logging
import time
from dataclasses import replace
from functools import partial

from starlette.requests import Request as HttpRequest
from starlette.responses import Response, StreamingResponse

from toolcrib.agent.loop import answer
from toolcrib.agent.triggers import run_triggers
from toolcrib.agent.turn import Turn
from toolcrib.core.runtime import Runtime
from toolcrib.doors.chat.exchange import RETRY_GRACE_SECONDS, Exchange
from toolcrib.doors.chat.histories import HiddenSteps, chat_session, is_housekeeping
from toolcrib.doors.chat.parsing import BadRequest, ChatBody, as_request, parse_body
from toolcrib.doors.chat.replies import streamed_reply, whole_reply
from toolcrib.doors.chat.retries import MAX_RUNNING, Attempts
from toolcrib.doors.server.callers import caller_of
from toolcrib.doors.server.responses import error_response, json_response
from toolcrib.models.keeper import ModelKeeper
from toolcrib.text.display import one_line

logger = logging.getLogger(__name__)

# A stream waits this long for its first news, so that an early failure gets a real status code.
_STREAM_DELAY_SECONDS = 5
_DISCONNECT_CHECK_SECONDS = 0.2


class ChatDoor:
    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._models = ModelKeeper(runtime.settings, logger.info)
        self._attempts = Attempts()
        self._hidden_steps = HiddenSteps()
        self._stopped: list[Exchange] = []

    def stop_all(self) -> None:
        self._stopped = list(self._attempts.running)
        for exchange in self._stopped:
            exchange.stop()

    def close(self) -> None:
        for exchange in self._stopped:
            exchange.join(seconds=3)
        self._models.close()

    async def respond(self, http: HttpRequest) -> Response:
        raw = await http.body()
        try:
            body = parse_body(raw)
        except BadRequest as error:
            return error_response(400, str(error))
        if not body.messages:
            return json_response({"error": "No messages provided"}, 400)
        exchange = self._attempts.earlier(raw, http.headers)
        if exchange:
            logger.info("chat: a retry, answered from the first attempt")
        elif len(self._attempts.running) >= MAX_RUNNING:
            return error_response(429, f"{MAX_RUNNING} chats are running already. Try again soon.")
        else:
            exchange = Exchange(self._runtime.redactor)
            self._attempts.add(raw, http.headers, exchange)
            task_header = http.headers.get("x-openwebui-task", "")
            exchange.start(partial(self._work, caller_of(http).runtime, body, task_header))
        return await _follow(exchange, body, http)

    def _work(self, runtime: Runtime, body: ChatBody, task_header: str, exchange: Exchange) -> None:
        request = as_request(body)
        request = replace(request, messages=list(self._hidden_steps.restored(request.messages)))
        logger.info(
            "chat: %s", one_line(self._runtime.redactor.for_log(request.question[:4000]), 200)
        )
        if is_housekeeping(request.question, task_header):
            request = replace(request, tool_choice="none")
        with self._models.lease() as model:
            turn = Turn(chat_session(runtime, request.messages), model, exchange)
            exchange.turn = turn
            if not run_triggers(turn, request):
                answer(turn, request)
        if body.parallel_tool_calls is False:
            del turn.client_calls[1:]
        self._hidden_steps.keep(turn)


async def _follow(exchange: Exchange, body: ChatBody, http: HttpRequest) -> Response:
    stream_at = time.monotonic() + _STREAM_DELAY_SECONDS
    with exchange.followed(RETRY_GRACE_SECONDS):
        while exchange.ended_at is None:
            if body.stream and (exchange.deltas or time.monotonic() > stream_at):
                break
            await exchange.wait_for_news(len(exchange.deltas), _DISCONNECT_CHECK_SECONDS)
            if await http.is_disconnected():
                return Response(status_code=499)
    if not body.stream or (exchange.error and not exchange.deltas):
        return whole_reply(exchange, body)
    headers = {"Cache-Control": "no-cache", "X-Accel-Buffering": "no"}
    return StreamingResponse(streamed_reply(exchange, body), 200, headers, "text/event-stream")
