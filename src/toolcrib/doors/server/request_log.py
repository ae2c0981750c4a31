"""One readable line per request. Headers and query strings, where keys travel, are left out."""

import logging
import time
from collections.abc import Callable

from starlette.types import ASGIApp, Message, Receive, Scope, Send

from toolcrib.guard.secrets import Redactor
from toolcrib.text.display import one_line

logger = logging.getLogger(__name__)


class RequestLog:
    def __init__(self, app: ASGIApp, redactor: Redactor, is_routine: Callable[[str], bool]) -> None:
        """A routine path is logged only when its request fails."""
        self._is_routine = is_routine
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
            if status >= 400 or not self._is_routine(scope["path"]):
                path = one_line(self._redactor.for_log(scope["path"]), 100)
                milliseconds = (time.perf_counter() - started) * 1000
                logger.info("%s %s %d (%.0f ms)", scope["method"], path, status, milliseconds)
