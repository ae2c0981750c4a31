import gc

import click

from toolcrib.doors.cli.options import common_options, open_runtime


@click.command("mcp")
@common_options
def command() -> None:
    """Serve MCP over standard input and output, for a host that starts it."""
    # Imports make many objects and no garbage, so collecting meanwhile only delays the start.
    gc.disable()
    from toolcrib.doors.mcp import serve_stdio

    runtime = open_runtime()
    gc.freeze()
    gc.enable()
    serve_stdio(runtime)
