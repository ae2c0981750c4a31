"""The MCP door, on the official SDK."""

from toolcrib.doors.mcp.server import mcp_server, serve_stdio

__all__ = ["mcp_server", "serve_stdio"]
