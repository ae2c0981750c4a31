"""Gives requests that are still at work when the server stops a reply of their own."""

import asyncio
from collections.abc import Awaitable

from anyio import CancelScope
from starlette.responses import Response

from toolcrib.doors.bridge.replies import Envelope

_GRACE_SECONDS = 1.5


class Stopping:
    def __init__(self) -> None:
        self._waiting: set[CancelScope] = set()

    async def unless_stopped(self, work: Awaitable[Response], envelope: Envelope) -> Response:
        with CancelScope() as scope:
            self._waiting.add(scope)
            try:
                return await work
            finally:
                self._waiting.discard(scope)
        return envelope.error("The server was stopped before this had finished.", 503)

    def begin(self) -> None:
        for scope in self._waiting:
            scope.deadline = asyncio.get_running_loop().time() + _GRACE_SECONDS
