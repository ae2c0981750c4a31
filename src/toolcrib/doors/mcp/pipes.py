"""Standard input and output on the event loop. The SDK's own use three threads for each call."""

import asyncio
import os
import stat
from collections.abc import AsyncIterator
from contextlib import asynccontextmanager
from typing import Any

from mcp.server.stdio import stdio_server

_LONGEST_MESSAGE_BYTES = 1 << 30


class _Lines:
    """As much of a text file as the SDK's transport uses."""

    def __init__(self, reader: asyncio.StreamReader, writer: asyncio.WriteTransport) -> None:
        self._reader, self._writer = reader, writer

    async def __aiter__(self) -> AsyncIterator[str]:
        async for line in self._reader:
            yield line.decode(errors="replace")

    async def write(self, text: str) -> None:
        self._writer.write(text.encode())

    async def flush(self) -> None:
        while self._writer.get_write_buffer_size() and not self._writer.is_closing():
            await asyncio.sleep(0.001)


@asynccontextmanager
async def stdio_streams() -> AsyncIterator[tuple[Any, Any]]:
    lines: Any = await _claim_pipes() if os.name == "posix" and _are_pipes() else None
    async with stdio_server(lines, lines) as streams:
        yield streams


def _are_pipes() -> bool:
    modes = [os.fstat(descriptor).st_mode for descriptor in (0, 1)]
    # Pipes are made non-blocking, which would also hit an error stream that shares one.
    is_shared = os.path.sameopenfile(0, 1) or os.path.sameopenfile(1, 2)
    return not is_shared and all(stat.S_ISFIFO(mode) or stat.S_ISSOCK(mode) for mode in modes)


async def _claim_pipes() -> _Lines:
    incoming, outgoing = os.fdopen(os.dup(0), "rb", 0), os.fdopen(os.dup(1), "wb", 0)
    # What a plugin prints, or a child reads, must not touch the protocol.
    with open(os.devnull, "rb") as nothing:
        os.dup2(nothing.fileno(), 0)
    os.dup2(2, 1)
    loop, reader = asyncio.get_running_loop(), asyncio.StreamReader(_LONGEST_MESSAGE_BYTES)
    await loop.connect_read_pipe(lambda: asyncio.StreamReaderProtocol(reader), incoming)
    writer, _ = await loop.connect_write_pipe(asyncio.Protocol, outgoing)
    return _Lines(reader, writer)
