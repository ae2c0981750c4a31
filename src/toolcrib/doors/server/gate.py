"""Lets a request in only with a known Host, no foreign Origin, and the token.

A tunnel connects from loopback, so the peer's address proves nothing and is never looked at.
"""

import hmac
from ipaddress import ip_address
from urllib.parse import urlsplit

from starlette.datastructures import Headers
from starlette.responses import Response
from starlette.types import ASGIApp, Receive, Scope, Send

from toolcrib.doors.server.responses import error_response

_OPEN_PATHS = ("/health",)
# Docker's name for this machine, by which Open WebUI in a container reaches it.
_LOCAL_NAMES = ("localhost", "host.docker.internal")


class Gate:
    def __init__(self, app: ASGIApp, token: str, bound_host: str) -> None:
        self._app = app
        self._token = token.encode()
        self._names = (*_LOCAL_NAMES, bound_host.lower())

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        refusal = self._refusal(scope) if scope["type"] == "http" else None
        await (refusal or self._app)(scope, receive, send)

    def _refusal(self, scope: Scope) -> Response | None:
        headers = Headers(scope=scope)
        host = headers.get("host", "")
        if not self._is_ours(host):
            return error_response(421, f"This server does not answer to the name {host[:100]!r}.")
        if headers.get("origin", f"http://{host}").partition("://")[2] != host:
            return error_response(403, "Web pages from other sites may not use this server.")
        scheme, _, token = headers.get("authorization", "").partition(" ")
        is_known = scheme.lower() == "bearer" and hmac.compare_digest(
            token.strip().encode("latin-1"), self._token
        )
        if is_known or scope["path"] in _OPEN_PATHS:
            return None
        message = "The API key is missing or wrong. `toolcrib token show` prints it."
        return error_response(401, message, "invalid_api_key", {"WWW-Authenticate": "Bearer"})

    def _is_ours(self, host: str) -> bool:
        """A hostile page can point its own name at this machine, but not an IP address."""
        try:
            name = urlsplit(f"//{host}").hostname or ""
            return name in self._names or bool(ip_address(name))
        except ValueError:
            return False
