import click

from toolcrib.doors.cli.options import common_options, open_runtime


@click.command("mcp")
@common_options
def command() -> None:
    """Serve MCP over standard input and output, for a host that starts it."""
    from toolcrib.doors.mcp import serve_stdio

    serve_stdio(open_runtime())
