"""Binds the port and runs the server."""

import gc
import logging
import socket
from collections.abc import Callable
from dataclasses import dataclass
from typing import TYPE_CHECKING

from starlette.types import ASGIApp

from toolcrib.errors import SetupError
from toolcrib.settings import Settings

if TYPE_CHECKING:
    import uvicorn

_SHUTDOWN_SECONDS = 3


@dataclass(frozen=True)
class Service:
    app: ASGIApp
    end_requests: Callable[[], None]
    """Called as shutdown begins, so that long requests get a reply instead of being cut."""
    console_link: str


def listen(settings: Settings) -> socket.socket:
    family = socket.AF_INET6 if ":" in settings.host else socket.AF_INET
    try:
        listener = socket.create_server((settings.host, settings.port), family=family, backlog=2048)
    except OSError as error:
        cause = (error.strerror or str(error)).partition(" (while")[0]
        raise SetupError(
            f"Can't listen on {settings.host}:{settings.port}: {cause}. Choose another with --port."
        ) from None
    # Otherwise a reply's body waits 40 ms for the client to acknowledge its headers.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def url_of(listener: socket.socket) -> str:
    host, port = listener.getsockname()[:2]
    return f"http://[{host}]:{port}" if ":" in host else f"http://{host}:{port}"


def run_server(service: Service, listener: socket.socket) -> None:
    logging.basicConfig(format="%(asctime)s %(message)s", datefmt="%H:%M:%S")
    logging.getLogger("toolcrib").setLevel(logging.INFO)
    server = http_server(service)
    gc.freeze()  # What has been loaded stays, so later collections need not go through it.
    server.run(sockets=[listener])


def http_server(service: Service) -> "uvicorn.Server":
    import uvicorn

    class Server(uvicorn.Server):
        async def shutdown(self, sockets: list[socket.socket] | None = None) -> None:
            service.end_requests()
            await super().shutdown(sockets)

    config = uvicorn.Config(
        service.app,
        log_config=None,
        access_log=False,
        proxy_headers=False,
        server_header=False,
        ws="none",
        timeout_graceful_shutdown=_SHUTDOWN_SECONDS,
    )
    return Server(config)
