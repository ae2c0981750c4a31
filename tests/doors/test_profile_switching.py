"""Agentic Studio's names, and a conversation's own list, through the doors."""

import asyncio
import os
import subprocess

import httpx2
import pytest
from mcp import Client, StdioServerParameters

from support.processes import TOOLCRIB
from support.site import LOCALLY


def over_stdio(conversation, mode, **settings):
    async def connected():
        program, *arguments = [*TOOLCRIB, "mcp"]
        variables = {f"TOOLCRIB_{name.upper()}": value for name, value in settings.items()}
        server = StdioServerParameters(command=program, args=arguments, env=os.environ | variables)
        heard = []

        async def hear(message):
            heard.append(getattr(message, "method", None))

        async with Client(server, mode=mode, message_handler=hear) as client:
            await conversation(client, heard)

    asyncio.run(connected())


@pytest.mark.parametrize(("mode", "may_change"), [("legacy", True), ("auto", False)])
def test_the_list_changes_only_where_the_protocol_allows(mode, may_change):
    async def conversation(client, heard):
        assert not client.instructions
        switched = await client.call_tool("as_set_tool_profile", {"profile": "data"})
        assert "archive_list(path)" in switched.content[0].text
        listed = [tool.name for tool in (await client.list_tools()).tools]
        assert ("archive_list" in listed) == may_change
        assert ("notifications/tools/list_changed" in heard) == may_change
        result = await client.call_tool("tool_call", {"name": "as_math", "expression": "6*7"})
        assert [part.text[-2:] for part in result.content] == ["42"]

    over_stdio(conversation, mode)


@pytest.mark.parametrize("mode", ["legacy", "auto"])
def test_the_inventory_and_the_style_reach_a_host(root, mode):
    (root / "a.txt").write_text("Feed the cat.")

    async def conversation(client, _heard):
        assert "tersely" in client.instructions
        assert "git_{" in client.instructions
        content, reminder = (await client.call_tool("file_read", {"path": "a.txt"})).content
        assert (content.text, reminder.text[:10]) == ("Feed the cat.", "Stay terse")

    over_stdio(conversation, mode, tool_inventory="true", style="caveman", style_results="true")


def test_the_names_work_over_rest_and_on_the_command_line(serve, root):
    server = serve()
    with httpx2.Client(base_url=server.url, headers=server.headers, **LOCALLY) as http:
        assert http.post("/tools/as_file_write", json={"path": "a", "text": "x"}).json()["ok"]
        assert http.post("/tools/as_file_read", json={"path": "gone"}).status_code == 400
        assert http.post("/tools/as_nothing", json={}).status_code == 404
    words = [*TOOLCRIB, "call", "as_file_read", "path=a"]
    assert subprocess.run(words, capture_output=True, text=True, check=True).stdout.strip() == "x"
