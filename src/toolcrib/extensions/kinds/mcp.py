"""Another MCP server's tools, behind our approvals, budget and audit."""

import json
import threading
from base64 import b64decode
from contextlib import closing
from pathlib import Path
from typing import Any

import msgspec
from mcp import Client
from mcp_types import CallToolResult, ImageContent
from mcp_types import Tool as McpTool

from toolcrib.core.context import Context
from toolcrib.core.results import Image, Result
from toolcrib.core.tool import Effect
from toolcrib.extensions.kinds.exposure import CODE_ENDINGS, exposed, refuse_if_changed
from toolcrib.extensions.kinds.leave import mask_keys, require_leave
from toolcrib.extensions.kinds.mcp_config import Server
from toolcrib.extensions.kinds.mcp_connection import Connection
from toolcrib.extensions.kinds.replies import with_whole_numbers
from toolcrib.extensions.records import MAX_TOOLS, Extension, Offer, plain_name

_connections: dict[Path, tuple[str, Connection]] = {}
"""By the extension's folder, with the edition that each is for."""
_connecting = threading.Lock()


def describe(context: Context, extension: Extension) -> list[Offer]:
    with closing(_connect(context, extension)) as connection:
        return [_offer(extension, tool) for tool in connection.use(_all_tools)]


def run(context: Context, extension: Extension, offer: Offer, arguments: dict[str, Any]) -> Result:
    require_leave(context, extension, offer, arguments)
    key = extension.storage(context.settings.home)
    _mask(context, extension)
    with _connecting:
        edition, connection = _connections.get(key, ("", None))
        if connection and edition != extension.edition:
            connection.close()
        if not (connection and connection.is_open):
            connection = _connect(context, extension)
            _connections[key] = (extension.edition, connection)
    given = with_whole_numbers(arguments)
    return _result(connection.use(lambda client: client.call_tool(offer.target, given)))


def _connect(context: Context, extension: Extension) -> Connection:
    _mask(context, extension)
    server = msgspec.convert(extension.setup, Server)
    places = exposed(_places(server), context.settings)
    refuse_if_changed(extension, places, context.settings)
    if places:  # Or else the server's own caches would count as changed code.
        server.env = {**server.env, "PYTHONDONTWRITEBYTECODE": "1"}
    return Connection(server, extension.storage(context.settings.home), extension.timeout)


def _places(server: Server) -> list[Path]:
    """Where its code is, as far as its entry shows."""
    if server.url:
        return []
    program, named = Path(server.command), [Path(server.cwd, each) for each in server.args]
    places = [each.parent for each in named if each.is_absolute() and each.suffix in CODE_ENDINGS]
    # A virtual environment's libraries are beside its folder of programs.
    is_installed = program.parent.name in ("bin", ".bin", "Scripts")
    places += [program, program.parent.parent if is_installed else program.parent]
    return [*places, Path(server.cwd)] if server.cwd else places


def _mask(context: Context, extension: Extension) -> None:
    server = msgspec.convert(extension.setup, Server)
    # In "--api-key VALUE", the argument before is the name.
    arguments = dict(zip(["", *server.args], server.args, strict=False))
    mask_keys(
        context.files.redactor, {**server.env, **server.headers, **arguments, "url": server.url}
    )


async def _all_tools(client: Client) -> list[McpTool]:
    page = await client.list_tools()
    tools = list(page.tools)
    while page.next_cursor and len(tools) <= MAX_TOOLS:
        page = await client.list_tools(cursor=page.next_cursor)
        tools += page.tools
    return tools


def _offer(extension: Extension, tool: McpTool) -> Offer:
    """A server's word that a tool only reads counts only if the owner trusts the server."""
    effect = Effect.ACTS
    if extension.trusted:
        only_reads = tool.annotations and tool.annotations.read_only_hint
        effect = Effect.FETCHES if only_reads else Effect.RUNS
    name = plain_name(f"{extension.name}_{tool.name}")
    return Offer(name, tool.name, tool.description or tool.name, tool.input_schema, effect)


def _result(reply: CallToolResult) -> Result:
    texts, images = [], []
    for part in reply.content:
        inner = getattr(part, "resource", part)
        if isinstance(part, ImageContent):
            images.append(Image(b64decode(part.data), part.mime_type))
        label = " ".join([part.type, str(getattr(inner, "uri", ""))]).strip()
        texts.append(getattr(inner, "text", f"[{label}]"))
    value = reply.structured_content
    text = "\n".join(texts) or (json.dumps(value, ensure_ascii=False) if value else "No output.")
    return Result(text, {"value": value} if value else {}, not reply.is_error, tuple(images))
