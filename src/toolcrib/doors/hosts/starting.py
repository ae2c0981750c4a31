"""Starts an entry as its host would, to see that it answers."""

import tempfile
from pathlib import Path
from typing import Any, TextIO, cast

import anyio
from mcp import Client, StdioServerParameters
from mcp.client.stdio import stdio_client

from toolcrib.errors import SetupError

START_SECONDS = 20


def tools_listed_by(entry: Any, seconds: float = START_SECONDS) -> int:
    """How many tools it lists. Raises `SetupError`, with the cause, if it doesn't."""
    try:
        # The SDK passes on only a few variables, as hosts do.
        given = {name: entry[name] for name in ("command", "args", "env", "cwd") if name in entry}
        server = StdioServerParameters(**{"cwd": Path.home(), **given})
    except (TypeError, ValueError):
        raise SetupError("its entry needs a command, and args as a list of text") from None
    with tempfile.TemporaryFile("w+", encoding="utf-8", errors="replace") as errors:

        async def list_tools() -> int:
            transport = stdio_client(server, cast(TextIO, errors))
            with anyio.move_on_after(seconds):
                async with Client(transport, mode="legacy") as client:
                    return len((await client.list_tools()).tools)
            raise SetupError(f"{server.command} gave no answer in {seconds:g} s")

        try:
            return anyio.run(list_tools)
        except SetupError:
            raise
        except OSError as error:
            raise SetupError(f"{server.command} can't be started: {error.strerror}") from None
        except Exception:
            errors.seek(0)
            last_words = errors.read().strip().rpartition("\n")[2][:300] or "it gave no reason"
            raise SetupError(f"{server.command} stopped. {last_words}") from None
