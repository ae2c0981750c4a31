"""Puts the HTTP doors together behind one gate."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, closing

from mcp.server.streamable_http_manager import StreamableHTTPASGIApp, StreamableHTTPSessionManager
from starlette.applications import Starlette
from starlette.exceptions import HTTPException
from starlette.middleware.cors import CORSMiddleware
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route
from starlette.types import ASGIApp

from toolcrib.core.runtime import Runtime, Session
from toolcrib.doors.bridge.door import Bridge
from toolcrib.doors.bridge.install import LINK_PATH
from toolcrib.doors.bridge.replies import gate_refusal
from toolcrib.doors.chat.about import about_routes
from toolcrib.doors.chat.completions import ChatDoor
from toolcrib.doors.console.door import Console
from toolcrib.doors.mcp import mcp_server
from toolcrib.doors.oauth.routes import oauth_routes
from toolcrib.doors.rest.routes import rest_routes
from toolcrib.doors.server.address import Address
from toolcrib.doors.server.callers import Callers, caller_of
from toolcrib.doors.server.gate import Gate
from toolcrib.doors.server.request_log import RequestLog
from toolcrib.doors.server.responses import ErrorShape, error_response
from toolcrib.doors.server.running import Service
from toolcrib.doors.threads import make_room_for_calls
from toolcrib.guard.server_token import server_token
from toolcrib.guard.unfinished import stop_running

MAX_BODY_BYTES = 32_000_000


def build_app(runtime: Runtime, address: Address, bridge: Bridge) -> Service:
    callers = Callers(runtime, server_token(runtime.settings))
    sign_in_routes = oauth_routes(runtime.database, address.url)
    briefing = Session(runtime, "mcp").briefing
    # Plain JSON replies and no sessions: these pass through any tunnel. The gate checks Host.
    mcp = StreamableHTTPSessionManager(
        mcp_server(lambda request: caller_of(request).session("mcp"), briefing),
        json_response=True,
        stateless=True,
        max_request_body_size=MAX_BODY_BYTES,
    )
    chat = ChatDoor(runtime)
    console = Console(callers, address)

    @asynccontextmanager
    async def lifespan(_app: Starlette) -> AsyncIterator[None]:
        make_room_for_calls()
        with closing(callers), closing(chat), closing(console):
            async with mcp.run(), bridge.sweeping():
                yield

    def error_shape_for(path: str) -> ErrorShape:
        return gate_refusal if bridge.owns(path) else error_response

    def http_error(request: Request, error: Exception) -> Response:
        assert isinstance(error, HTTPException)
        shape = error_shape_for(request.scope["path"])
        return shape(error.status_code, error.detail, None, error.headers)

    def client_gone(_request: Request, _error: Exception) -> Response:
        return Response(status_code=499)

    def end_requests() -> None:
        chat.stop_all()
        console.stop()
        bridge.stopping.begin()
        stop_running()  # While their callers can still be answered, and the calls logged.

    app = Starlette(
        routes=[
            *rest_routes(address),
            Route("/mcp", StreamableHTTPASGIApp(mcp), methods=["POST"]),
            Route("/v1/chat/completions", chat.respond, methods=["POST"]),
            Route("/", chat.respond, methods=["POST"]),
            *about_routes(repositories_count=len(bridge.repositories.enabled)),
            *bridge.routes(),
            *sign_in_routes,
            *console.routes(),
            bridge.drop_ins,
        ],
        exception_handlers={HTTPException: http_error, ClientDisconnect: client_gone},
        lifespan=lifespan,
        max_body_size=MAX_BODY_BYTES,
    )
    open_paths = {"/health", LINK_PATH, *(route.path for route in sign_in_routes)}

    def needs_no_token(path: str) -> bool:
        return path in open_paths or console.owns(path)

    gated: ASGIApp = Gate(app, callers, address, needs_no_token, error_shape_for)
    if origins := address.other_origins:
        gated = CORSMiddleware(gated, origins, allow_methods=["*"], allow_headers=["*"])
    return Service(
        RequestLog(gated, runtime.redactor, console.owns), end_requests, console.new_link()
    )
