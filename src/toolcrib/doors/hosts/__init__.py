"""Putting toolcrib into the programs that host MCP servers, and checking that it starts there."""
