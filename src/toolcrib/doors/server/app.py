"""Puts the HTTP doors together behind one gate."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from toolcrib.core.runtime import Runtime
from toolcrib.doors.chat.about import about_routes
from toolcrib.doors.chat.completions import ChatDoor
from toolcrib.doors.mcp import mcp_server
from toolcrib.doors.server.callers import TokenSession
from toolcrib.doors.server.gate import Gate
from toolcrib.doors.server.request_log import RequestLog
from toolcrib.doors.server.responses import error_response
from toolcrib.doors.server.running import Service
from toolcrib.guard.server_token import server_token

MAX_BODY_BYTES = 32_000_000


def build_app(runtime: Runtime) -> Service:
    token = server_token(runtime.settings)
    runtime.redactor.add(token)
    mcp_session = TokenSession(runtime, "mcp")
    # Plain JSON replies and no sessions: these pass through any tunnel. The gate checks Host.
    mcp = StreamableHTTPSessionManager(
        mcp_server(lambda _request: mcp_session.current()),
        json_response=True,
        stateless=True,
        max_request_body_size=MAX_BODY_BYTES,
    )
    chat = ChatDoor(runtime)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        with closing(chat):
            async with mcp.run():
                yield

    app = Starlette(
        routes=[
            Route("/mcp", StreamableHTTPASGIApp(mcp), methods=["POST"]),
            Route("/v1/chat/completions", chat.respond, methods=["POST"]),
            Route("/", chat.respond, methods=["POST"]),
            *about_routes(),
        ],
        exception_handlers={HTTPException: _http_error},
        lifespan=lifespan,
        max_body_size=MAX_BODY_BYTES,
    )
    gate = Gate(app, token, runtime.settings.host)
    return Service(RequestLog(gate, runtime.redactor), chat.stop_all)


def _http_error(_request: Request, error: Exception) -> Response:
    assert isinstance(error, HTTPException)
    return error_response(error.status_code, error.detail, headers=error.headers)
