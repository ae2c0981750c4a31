"""Lists the tools to an MCP host, and runs its calls."""

import asyncio
import os
from base64 import b64encode
from collections.abc import Callable
from importlib.metadata import version
from typing import Any

import anyio
from mcp.extensions.skills.server import Skills
from mcp.server import apply_extensions
from mcp.server.lowlevel import NotificationOptions, Server
from mcp_types import (
    CallToolRequestParams,
    CallToolResult,
    ImageContent,
    InputRequiredResult,
    ListToolsResult,
    TextContent,
    ToolAnnotations,
)
from mcp_types import Tool as McpTool
from mcp_types.version import MODERN_PROTOCOL_VERSIONS

from toolcrib.core.call import call
from toolcrib.core.runtime import Runtime, Session
from toolcrib.core.tool import Effect, Tool
from toolcrib.doors.mcp.elicitation import Elicitor, can_elicit
from toolcrib.doors.mcp.pipes import stdio_streams
from toolcrib.doors.mcp.skills import SkillOffer
from toolcrib.doors.threads import in_thread, make_room_for_calls

# Only what differs from the protocol's defaults, since some hosts show these to the model.
_ANNOTATIONS = {
    Effect.READS: ToolAnnotations(read_only_hint=True, open_world_hint=False),
    Effect.FETCHES: ToolAnnotations(read_only_hint=True),
    Effect.CHANGES: ToolAnnotations(read_only_hint=False, open_world_hint=False),
    Effect.RUNS: ToolAnnotations(read_only_hint=False),
    Effect.ACTS: ToolAnnotations(read_only_hint=False),
    Effect.FORWARDS: ToolAnnotations(read_only_hint=False),
}


def mcp_server(session_for: Callable[[Any], Session], briefing: str = "") -> Server[Any]:
    """`session_for` is given the HTTP request, or None over stdio."""
    elicitor = Elicitor()

    async def list_tools(context: Any, _params: Any) -> ListToolsResult:
        session = session_for(context.request)
        listed = session.listed if _list_may_change(context) else session.runtime.listed
        return ListToolsResult(tools=[_described(tool) for tool in listed])

    async def call_tool(
        context: Any, params: CallToolRequestParams
    ) -> CallToolResult | InputRequiredResult:
        session = session_for(context.request)
        chosen = session.conversation.preferences
        before = chosen.profile, chosen.requested_tools
        if can_elicit(context):
            outcome = await elicitor.call(context, session, params)
        else:
            # In a thread, because some hosts drop a server that is slow to list its tools.
            run = asyncio.to_thread if context.request is None else in_thread
            # A call that has begun is finished and logged, even if the host has gone.
            with anyio.CancelScope(shield=True):
                outcome = await run(call, session, params.name, params.arguments)
        if isinstance(outcome, InputRequiredResult):
            return outcome
        if (chosen.profile, chosen.requested_tools) != before and _list_may_change(context):
            await context.session.send_tool_list_changed()
        parts = [outcome.text, outcome.reminder] if outcome.reminder else [outcome.text]
        texts = [TextContent(type="text", text=part) for part in parts]
        images = [
            ImageContent(data=b64encode(image.content).decode(), mime_type=image.media_type)
            for image in outcome.images
        ]
        return CallToolResult(content=[*texts, *images], is_error=not outcome.ok)

    skills = SkillOffer(session_for)
    server: Server[Any] = Server(
        "toolcrib",
        version=version("toolcrib"),
        instructions=briefing or None,
        on_list_tools=list_tools,
        on_call_tool=call_tool,
        on_list_prompts=skills.list_prompts,
        on_get_prompt=skills.get_prompt,
    )
    server.middleware.clear()  # The SDK's way to opt out of OpenTelemetry.
    apply_extensions(server, [Skills(get_catalog=skills.catalog)])
    return server


def serve_stdio(runtime: Runtime) -> None:
    session = Session(runtime, "mcp")
    server = mcp_server(lambda _request: session, session.briefing)
    options = server.create_initialization_options(NotificationOptions(tools_changed=True))

    async def serve() -> None:
        make_room_for_calls()
        async with stdio_streams() as (reader, writer):
            await server.run(reader, writer, options)

    anyio.run(serve, backend_options={"use_uvloop": os.name == "posix"})


def _list_may_change(context: Any) -> bool:
    """From 2026 a call must not change the list, and over HTTP no change can be announced."""
    return context.request is None and context.protocol_version not in MODERN_PROTOCOL_VERSIONS


def _described(tool: Tool) -> McpTool:
    return McpTool(
        name=tool.name,
        description=tool.summary,
        input_schema=tool.schema,
        annotations=_ANNOTATIONS[tool.effect],
    )
