"""The least that an MCP server on the official Python SDK can be: the floor for our figures."""

from pathlib import Path

from mcp.server import MCPServer

server = MCPServer("bare")


@server.tool()
def read(path: str) -> str:
    return Path(path).read_text()


server.run()
