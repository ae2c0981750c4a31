"""Lets a request in only with a known Host, no foreign Origin, and a token.

A tunnel connects from loopback, so the peer's address proves nothing and is never looked at.
"""

import time
from collections import deque
from collections.abc import Callable

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from toolcrib.doors.server.address import Address
from toolcrib.doors.server.callers import SCOPE_KEY, Callers
from toolcrib.doors.server.responses import ErrorShape
from toolcrib.errors import ToolcribError

FAILURES_A_MINUTE = 30
_FOREIGN_ORIGIN = "That web page may not use this server: see --allow-origin."


class Gate:
    def __init__(
        self,
        app: ASGIApp,
        callers: Callers,
        address: Address,
        needs_no_token: Callable[[str], bool],
        error_shape_for: Callable[[str], ErrorShape],
    ) -> None:
        self._error_shape_for = error_shape_for
        self._app = app
        self._callers = callers
        self._address = address
        self._needs_no_token = needs_no_token
        self._failures: deque[float] = deque(maxlen=FAILURES_A_MINUTE)

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        path, headers = scope["path"], Headers(scope=scope)
        host, origin = headers.get("host", ""), headers.get("origin")
        if not self._address.answers_to(host):
            return self._error_shape_for(path)(
                421,
                f"This server does not answer to the name {host[:100]!r}. "
                "Behind a tunnel or proxy, start it with --public-url.",
            )
        if origin is not None and not self._address.accepts_origin(origin, host):
            return self._error_shape_for(path)(403, _FOREIGN_ORIGIN)
        if self._needs_no_token(path):
            return None
        scheme, _, secret = headers.get("authorization", "").partition(" ")
        try:
            caller = self._callers.identify(secret.strip()) if scheme.lower() == "bearer" else None
        except ToolcribError as error:
            return self._error_shape_for(path)(403, str(error))
        scope[SCOPE_KEY] = caller
        return None if caller else self._unauthorized(path, is_guess=bool(secret))

    def _unauthorized(self, path: str, is_guess: bool) -> Response:
        # Only wrong tokens are counted and limited, so a stranger can't lock the owner out.
        if is_guess:
            is_full = len(self._failures) == FAILURES_A_MINUTE
            if is_full and self._failures[0] > time.monotonic() - 60:
                message = "Too many wrong API keys. Try again in a minute."
                return self._error_shape_for(path)(429, message, None, {"Retry-After": "60"})
            self._failures.append(time.monotonic())
        metadata = f"{self._address.url}/.well-known/oauth-protected-resource/mcp"
        return self._error_shape_for(path)(
            401,
            "The API key is missing, wrong or expired. `toolcrib token show` prints it.",
            "invalid_api_key",
            {"WWW-Authenticate": f'Bearer resource_metadata="{metadata}"'},
        )
