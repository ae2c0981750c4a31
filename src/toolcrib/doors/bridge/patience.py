"""Keeps a slow reply alive: tunnels hang up after 100 s of silence, and JSON may start blank."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Mapping

from starlette.responses import Response, StreamingResponse

FIRST_SILENCE_SECONDS = 25.0
LATER_SILENCE_SECONDS = 10.0
_UNBUFFERED = {"Cache-Control": "no-cache, no-transform", "X-Accel-Buffering": "no"}


async def kept_alive(work: Awaitable[Response], headers: Mapping[str, str]) -> Response:
    """A late reply has status 200, since that is sent before the outcome is known."""
    reply = asyncio.ensure_future(work)
    await asyncio.wait([reply], timeout=FIRST_SILENCE_SECONDS)
    if reply.done():
        return reply.result()

    async def body() -> AsyncIterator[bytes]:
        while not reply.done():
            yield b" "
            await asyncio.wait([reply], timeout=LATER_SILENCE_SECONDS)
        yield bytes(reply.result().body)

    return StreamingResponse(body(), 200, {**headers, **_UNBUFFERED}, "application/json")
