import asyncio
import os

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client

from support.files import make_tree
from support.processes import TOOLCRIB
from support.site import LOCALLY


@pytest.fixture(params=["stdio", "http"])
def talk(request, serve):
    """Runs a coroutine function with the SDK's client, connected to a real toolcrib process."""

    async def connected(conversation, mode):
        if request.param == "stdio":
            program, *arguments = [*TOOLCRIB, "mcp"]
            transport = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))
        else:
            server = serve()
            http = httpx2.AsyncClient(headers=server.headers, **LOCALLY)
            transport = streamable_http_client(f"{server.url}/mcp", http_client=http)
        async with Client(transport, mode=mode) as client:
            await conversation(client)

    return lambda conversation, mode="auto": asyncio.run(connected(conversation, mode))


def test_the_default_list_is_annotated(talk):
    async def conversation(client):
        tools = {tool.name: tool for tool in (await client.list_tools()).tools}
        assert tools["file_read"].annotations.read_only_hint is True
        assert tools["file_write"].annotations.read_only_hint is False

    talk(conversation)


@pytest.mark.parametrize("mode", ["auto", "legacy"])
def test_calls_errors_and_unlisted_tools(talk, root, mode):
    make_tree(root, {"a.txt": "héllo"})

    async def conversation(client):
        read = await client.call_tool("file_read", {"path": "a.txt"})
        assert (read.is_error, read.content[0].text) == (False, "héllo")
        refused = await client.call_tool("file_read", {"path": "../outside"})
        assert refused.is_error
        assert "--root" in refused.content[0].text
        await client.call_tool("tool_call", {"name": "file_delete", "arguments": {"path": "a.txt"}})
        assert not (root / "a.txt").exists()

    talk(conversation, mode)
