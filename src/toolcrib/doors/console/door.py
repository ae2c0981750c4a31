"""Serves the console's files, and its actions to a browser that has signed in.

The key travels in a header, never in a cookie. So another site can't forge a request, and another
port of this machine, to which a browser would send our cookies, never sees it.
"""

import asyncio
from pathlib import Path

import msgspec
from starlette.requests import Request
from starlette.responses import FileResponse, Response
from starlette.routing import Route
from starlette.types import Receive, Scope, Send

from toolcrib.doors.console.actions import ACTIONS
from toolcrib.doors.console.desk import Desk
from toolcrib.doors.console.links import PATH, console_link, redeem
from toolcrib.doors.server.address import Address
from toolcrib.doors.server.callers import Callers
from toolcrib.doors.server.responses import error_response, json_response
from toolcrib.errors import ToolcribError
from toolcrib.guard.addresses import VIA
from toolcrib.guard.tokens import hash_of, new_secret

KEY_HEADER = "x-console-key"
_STATIC = Path(__file__).with_name("static")
# Named here because Windows lets any installed program redefine them.
_MEDIA_TYPES = {
    ".html": "text/html",
    ".js": "text/javascript",
    ".css": "text/css",
    ".svg": "image/svg+xml",
}
_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; "
    "connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; "
    "require-trusted-types-for 'script'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "Cross-Origin-Opener-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "X-Content-Type-Options": "nosniff",
    "X-DNS-Prefetch-Control": "off",
    "Referrer-Policy": "same-origin",
    "Cache-Control": "no-store",
}
_FORWARDING_HEADERS = ("forwarded", "via", "x-forwarded-for", "x-forwarded-host", "x-real-ip")


class Console:
    def __init__(self, callers: Callers, address: Address) -> None:
        self._desk = Desk(callers, address)
        self._key_hashes: set[str] = set()
        self._files = {
            file.relative_to(_STATIC).as_posix(): file
            for file in _STATIC.rglob("*")
            if file.suffix in _MEDIA_TYPES
        }

    def owns(self, path: str) -> bool:
        return path == PATH or path.startswith(f"{PATH}/")

    def routes(self) -> list[Route]:
        # Every method and path is taken, so that none reaches a later route without a token.
        return [Route(path, _AnyMethod(self)) for path in (PATH, PATH + "/{name:path}")]

    def new_link(self) -> str:
        address = self._desk.address
        url = address.url if address.has_remote_console else address.local_url
        link = console_link(self._desk.runtime.database, url)
        # The server's output may be going to a file that a model can read.
        self._desk.callers.keep_secret(link.partition("=")[2])
        return link

    def stop(self) -> None:
        self._desk.stop()

    def close(self) -> None:
        self._desk.close()

    async def respond(self, request: Request) -> Response:
        name = request.path_params.get("name") or "index.html"
        if refusal := self._refusal(request):
            response = error_response(403, refusal)
        elif request.method == "POST" and name == "api/sign_in":
            response = self._sign_in(request)
        elif name.startswith("api/"):
            response = await self._act(name.removeprefix("api/"), request)
        elif request.method in ("GET", "HEAD") and (file := self._files.get(name)):
            response = FileResponse(file, media_type=_MEDIA_TYPES[file.suffix])
        else:
            response = error_response(404, "The console has no such page.")
        response.headers.update(_HEADERS)
        return response

    def _refusal(self, request: Request) -> str:
        headers, address = request.headers, self._desk.address
        if any(VIA in each for each in headers.getlist("via")):
            return "The console is the owner's. toolcrib's own tools may not use it."
        is_forwarded = any(name in headers for name in _FORWARDING_HEADERS)
        is_remote = is_forwarded or not address.is_this_machine(headers["host"])
        if is_remote and not address.has_remote_console:
            return "The console is served only on its own machine: see --remote-console."
        origin = headers.get("origin")
        if origin not in (None, address.url) and origin.partition("://")[2] != headers["host"]:
            return "Another web page may not use the console."
        return ""

    def _sign_in(self, request: Request) -> Response:
        if not redeem(self._desk.runtime.database, request.headers.get(KEY_HEADER, "")):
            return error_response(401, "That link has been used, or is too old.")
        key = new_secret()
        self._desk.callers.keep_secret(key)
        self._key_hashes.add(hash_of(key))
        return json_response(key)

    async def _act(self, name: str, request: Request) -> Response:
        key_hash = hash_of(request.headers.get(KEY_HEADER, ""))
        if key_hash not in self._key_hashes:
            return error_response(401, "Sign in with the link that `toolcrib console` prints.")
        if request.method == "POST" and name == "sign_out":
            self._key_hashes.discard(key_hash)
            return json_response(None)
        if request.method != "POST" or name not in ACTIONS:
            return error_response(404, "The console has no such action.")
        try:
            run = ACTIONS[name].bound(self._desk, await request.body())
        except (msgspec.DecodeError, UnicodeError, RecursionError) as error:
            return error_response(400, f"The request can't be used: {error}.")
        try:
            return json_response(msgspec.to_builtins(await asyncio.to_thread(run), enc_hook=str))
        except (ToolcribError, OSError) as error:
            return error_response(400, self._desk.runtime.redactor.text(str(error)))


class _AnyMethod:
    """Starlette limits a function's route to named methods, but not an application's."""

    def __init__(self, console: Console) -> None:
        self._console = console

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        response = await self._console.respond(Request(scope, receive))
        await response(scope, receive, send)
