import threading

import click

from toolcrib.doors.cli.answering import watch_approvals
from toolcrib.doors.cli.options import common_options, model_options, open_runtime, setting_option
from toolcrib.doors.cli.terminal import owner_if_present, show
from toolcrib.text.wording import listed


@click.command("serve")
@setting_option("--host", "host", metavar="ADDRESS")
@setting_option("--port", "port", metavar="PORT")
@model_options
@common_options
def command() -> None:
    """Serve MCP and an OpenAI-compatible chat API over HTTP."""
    from toolcrib.doors.server.app import build_app
    from toolcrib.doors.server.running import listen, run_server, url_of

    runtime = open_runtime()
    service = build_app(runtime)
    with listen(runtime.settings) as listener:
        url = url_of(listener)
        show(f"toolcrib is serving {url}")
        show(f"  Chat API  {url}/v1")
        show(f"  MCP       {url}/mcp")
        show(f"  Folders   {listed(runtime.settings.roots)} ({runtime.settings.mode} mode)")
        show("  API key   run `toolcrib token show`")
        stop = threading.Event()
        if ask := owner_if_present():
            threading.Thread(target=watch_approvals, args=(runtime, ask, stop), daemon=True).start()
        try:
            run_server(service, listener)
        finally:
            stop.set()
