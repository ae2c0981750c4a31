"""One MCP server, started at its first use and kept until this process ends."""

import asyncio
import atexit
import threading
from collections.abc import Awaitable, Callable
from concurrent.futures import Future
from contextlib import AsyncExitStack
from pathlib import Path
from typing import Any, TextIO, TypeVar

import httpx2
from mcp import Client, StdioServerParameters
from mcp.client.sse import sse_client
from mcp.client.stdio import stdio_client
from mcp.client.streamable_http import streamable_http_client
from mcp.shared.exceptions import MCPError
from mcp_types import CONNECTION_CLOSED

from toolcrib.errors import ToolError
from toolcrib.extensions.kinds.mcp_config import Server

T = TypeVar("T")
_STARTING_SECONDS = 30
_CLOSING_SECONDS = 10
_LOG_TAIL = 600


class Connection:
    def __init__(self, server: Server, folder: Path, timeout: float) -> None:
        """`folder` is for its log, and is its current folder, which a workspace must never be."""
        self._server, self._folder, self._timeout = server, folder, timeout
        self._log = folder / "server.log"
        self._starting_seconds = max(timeout, _STARTING_SECONDS)
        self._status = 0
        self._client: Future[Client] = Future()
        self._loop = asyncio.new_event_loop()
        self._holding = self._loop.create_task(self._hold())
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()
        atexit.register(self.close)

    @property
    def is_open(self) -> bool:
        return not self._holding.done()

    def use(self, work: Callable[[Client], Awaitable[T]]) -> T:
        """Nothing is tried twice, since the server may have acted already."""

        async def in_time(client: Client) -> T:
            return await asyncio.wait_for(work(client), self._timeout)

        try:
            client = self._client.result(self._starting_seconds)
            return asyncio.run_coroutine_threadsafe(in_time(client), self._loop).result()
        except Exception as error:
            is_healthy = self.is_open and self._status < 300
            if isinstance(error, MCPError) and error.code != CONNECTION_CLOSED and is_healthy:
                raise ToolError(f"The server refused: {error}") from None
            self.close()
            raise ToolError(self._told(error)) from None

    def close(self) -> None:
        atexit.unregister(self.close)
        if self.is_open:
            self._loop.call_soon_threadsafe(self._holding.cancel)
        self._thread.join(_CLOSING_SECONDS)

    def _serve(self) -> None:
        # Closing the runner cancels the calls that are still waiting.
        with asyncio.Runner(loop_factory=lambda: self._loop) as runner:
            runner.run(asyncio.wait([self._holding]))

    async def _hold(self) -> None:
        try:
            async with AsyncExitStack() as stack:
                log = stack.enter_context(self._log.open("w", encoding="utf-8"))
                client = Client(await self._transport(stack, log), validate_tool_results=False)
                self._client.set_result(await stack.enter_async_context(client))
                await asyncio.Event().wait()
        except Exception as error:
            if not self._client.done():
                self._client.set_exception(error)

    async def _transport(self, stack: AsyncExitStack, log: TextIO) -> Any:
        server = self._server
        if not server.url:
            how = StdioServerParameters(
                command=server.command,
                args=server.args,
                env=server.env,
                cwd=server.cwd or self._folder,
            )
            return stdio_client(how, log)
        if server.type == "sse" or server.url.rstrip("/").endswith("/sse"):
            return sse_client(server.url, server.headers)
        http = httpx2.AsyncClient(headers=server.headers, timeout=None)
        http.event_hooks["response"].append(self._note_status)
        return streamable_http_client(server.url, http_client=await stack.enter_async_context(http))

    async def _note_status(self, response: httpx2.Response) -> None:
        if response.request.method == "POST":
            self._status = response.status_code

    def _told(self, error: BaseException) -> str:
        while isinstance(error, BaseExceptionGroup):
            error = error.exceptions[0]
        if isinstance(error, TimeoutError) and not self._client.done():
            return f"The server did not start in {self._starting_seconds:g} s."
        if isinstance(error, TimeoutError):
            return f"The server gave no answer in {self._timeout:g} s. It may have acted even so."
        if self._status in (401, 403):
            return f"The server answered {self._status}. It wants a valid Authorization header."
        if self._status >= 300:
            return f"The server answered {self._status}. Check its address."
        lines = self._log.read_text("utf-8", "replace")[-_LOG_TAIL:].splitlines()
        # The first of them may be cut, and half of a key would not be masked.
        said = "\n".join(lines[1:] if self._log.stat().st_size > _LOG_TAIL else lines)
        cause = f"The server failed: {str(error).rstrip('.') or type(error).__name__}."
        return f"{cause} It said:\n{said}" if said else cause
