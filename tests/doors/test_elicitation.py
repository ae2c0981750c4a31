"""Approvals answered in an MCP host's dialog, with the SDK's client as the host."""

import asyncio
import os

import httpx2
import pytest
from mcp import Client, StdioServerParameters
from mcp.client.streamable_http import streamable_http_client
from mcp_types import ElicitResult, InputRequiredResult

from support.processes import TOOLCRIB
from support.site import LOCALLY
from toolcrib.doors.mcp import elicitation, mcp_server

both_forms = pytest.mark.parametrize("mode", ["auto", "legacy"])
APPEND = {"path": "log.txt", "content": "line\n", "append": True}


def chose(answer):
    return ElicitResult(action="accept", content={"answer": answer})


class Dialog:
    def __init__(self, *responses):
        self.responses = list(responses)
        self.shown = []

    async def __call__(self, _context, params):
        self.shown.append(params)
        return self.responses.pop(0)


@pytest.fixture
def host(make_crib):
    """Runs a coroutine function with a client of a server in this process, in ask mode."""
    crib = make_crib(mode="ask")

    async def connected(conversation, dialog, mode):
        server = mcp_server(lambda _request: crib.session)
        async with Client(server, mode=mode, elicitation_callback=dialog) as client:
            await conversation(client)

    def run(conversation, dialog, mode="auto"):
        asyncio.run(connected(conversation, dialog, mode))

    run.approvals = crib.runtime.approvals
    return run


async def append(client, **changed):
    return (await client.call_tool("file_write", {**APPEND, **changed})).content[0].text


@both_forms
def test_once_no_and_always_over_stdio(root, site, mode):
    dialog = Dialog(chose("once"), chose("no"), chose("once"), chose("once"), chose("always"))
    program, *arguments = [*TOOLCRIB, "mcp", "--mode", "ask"]
    server = StdioServerParameters(command=program, args=arguments, env=dict(os.environ))

    async def conversation():
        async with Client(server, mode=mode, elicitation_callback=dialog) as client:
            await append(client)
            assert "said no" in await append(client, content="refused\n")
            # Two questions: the request itself, then its private address.
            post = {"method": "POST", "url": site.page("/", "made"), "body": "hello"}
            assert "made" in (await client.call_tool("http_request", post)).content[0].text
            await append(client)
            await append(client, content="unasked\n")

    asyncio.run(conversation())
    assert (root / "log.txt").read_text() == "line\nline\nunasked\n"
    assert [visit.body for visit in site.visits] == [b"hello"]
    assert dialog.responses == []
    assert "log.txt" in dialog.shown[0].message
    assert "hello" in dialog.shown[2].message
    choices = dialog.shown[0].requested_schema["properties"]["answer"]["enum"]
    assert choices == ["no", "once", "always"]


@both_forms
@pytest.mark.parametrize(
    "dialog",
    [
        lambda: None,
        lambda: Dialog(ElicitResult(action="cancel")),
        lambda: Dialog(ElicitResult(action="accept", content={})),
    ],
)
def test_without_an_answer_the_call_is_queued(host, root, dialog, mode):
    async def conversation(client):
        assert "toolcrib approve" in await append(client)

    host(conversation, dialog(), mode)
    assert len(host.approvals.pending()) == 1
    assert not (root / "log.txt").exists()


@both_forms
def test_declining_is_no(host, mode):
    async def conversation(client):
        assert "said no" in await append(client)

    host(conversation, Dialog(ElicitResult(action="decline")), mode)
    assert host.approvals.pending() == []


@both_forms
def test_a_plan_that_changed_meanwhile_is_asked_again(host, root, mode):
    answers = [chose("once"), chose("no")]

    async def dialog(_context, _params):
        (root / "log.txt").write_text("the owner's work\n")
        return answers.pop(0)

    async def conversation(client):
        assert "said no" in await append(client, append=False)

    host(conversation, dialog, mode)
    assert (root / "log.txt").read_text() == "the owner's work\n"


def test_an_answer_counts_once_and_only_for_the_call_that_was_shown(host, root):
    async def conversation(client):
        async def send(arguments, state):
            return await client.session.call_tool(
                "file_write",
                arguments,
                input_responses={"approval": chose("once")},
                request_state=state,
                allow_input_required=True,
            )

        asked = await send(APPEND, "made up")
        swapped = await send({**APPEND, "content": "other\n"}, asked.request_state)
        assert isinstance(swapped, InputRequiredResult)
        assert not (root / "log.txt").exists()
        asked = await send(APPEND, None)
        assert not (await send(APPEND, asked.request_state)).is_error
        assert isinstance(await send(APPEND, asked.request_state), InputRequiredResult)

    host(conversation, Dialog())
    assert (root / "log.txt").read_text() == "line\n"


def test_a_slow_owner_frees_the_call_and_can_still_answer(host, root, monkeypatch):
    monkeypatch.setattr(elicitation, "PATIENCE_SECONDS", 0.05)
    is_back, shown = asyncio.Event(), []

    async def dialog(_context, params):
        shown.append(params)
        await is_back.wait()
        return chose("once")

    async def conversation(client):
        assert "toolcrib approve" in await append(client)
        assert "toolcrib approve" in await append(client)
        is_back.set()
        while not (root / "log.txt").exists():
            await asyncio.sleep(0.01)
        assert "approved and ran" in await append(client)

    host(conversation, dialog, "legacy")
    assert len(shown) == 1
    assert (root / "log.txt").read_text() == "line\n"


@both_forms
def test_a_holder_of_the_token_cannot_answer_over_http(serve, root, mode):
    server, dialog = serve("--mode", "ask"), Dialog(chose("always"))

    async def conversation():
        http = httpx2.AsyncClient(headers=server.headers, **LOCALLY)
        transport = streamable_http_client(f"{server.url}/mcp", http_client=http)
        async with Client(transport, mode=mode, elicitation_callback=dialog) as client:
            assert "toolcrib approve 1" in await append(client)
            answered = {"input_responses": {"approval": chose("always")}, "request_state": "1"}
            assert (await client.call_tool("file_write", APPEND, **answered)).is_error

    asyncio.run(conversation())
    assert dialog.shown == []
    assert not (root / "log.txt").exists()
