"""One readable line per request. Headers and query strings, where keys travel, are left out."""

import logging
import time

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from toolcrib.guard.secrets import Redactor
from toolcrib.text.display import one_line

logger = logging.getLogger(__name__)


class RequestLog:
    def __init__(self, app: ASGIApp, redactor: Redactor) -> None:
        self._app = app
        self._redactor = redactor

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        if scope["type"] != "http":
            await self._app(scope, receive, send)
            return
        started, status = time.perf_counter(), 500

        async def note_status(message: Message) -> None:
            nonlocal status
            status = message.get("status", status)
            await send(message)

        try:
            await self._app(scope, receive, note_status)
        finally:
            path = one_line(self._redactor.for_log(scope["path"]), 100)
            milliseconds = (time.perf_counter() - started) * 1000
            logger.info("%s %s %d (%.0f ms)", scope["method"], path, status, milliseconds)
