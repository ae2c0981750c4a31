import click

from toolcrib.doors.cli.options import open_runtime, setting_option
from toolcrib.doors.cli.terminal import remark, show
from toolcrib.doors.console.links import LINK_MINUTES, console_link, open_in_browser
from toolcrib.doors.server.address import as_origin


@click.command("console")
@setting_option("--port", "port", metavar="PORT")
@click.option("--url", metavar="URL", help="Where the server is, if not on this machine's port.")
@click.option("--open", "opens", is_flag=True, help="Open it in your browser.")
def command(url: str | None, opens: bool) -> None:
    """Print a new link that signs you in to the console of a running `toolcrib serve`."""
    runtime = open_runtime()
    server = as_origin(url, "--url") if url else f"http://127.0.0.1:{runtime.settings.port}"
    link = console_link(runtime.database, server)
    show(link)
    remark(f"It works once, within {LINK_MINUTES} minutes.")
    if opens:
        open_in_browser(link)
