import signal
import threading
from contextlib import ExitStack, suppress

import click

from toolcrib.core.runtime import Runtime
from toolcrib.doors.cli.answering import watch_approvals
from toolcrib.doors.cli.options import common_options, model_options, open_runtime, setting_option
from toolcrib.doors.cli.terminal import owner_if_present, show
from toolcrib.doors.server.address import Address, as_origin
from toolcrib.doors.server.tunnel import KINDS, tunnel
from toolcrib.guard.server_token import server_token
from toolcrib.guard.tokens import Limits, Tokens
from toolcrib.text.wording import listed

TUNNEL_TOKEN_HOURS = 12


@click.command("serve")
@setting_option("--host", "host", metavar="ADDRESS")
@setting_option("--port", "port", metavar="PORT")
@click.option("--tunnel", "tunnel_kind", type=click.Choice(list(KINDS)), help="Start a tunnel too.")
@click.option("--public-url", metavar="URL", help="The URL of a tunnel that you started yourself.")
@click.option(
    "--allow-origin", "origins", multiple=True, metavar="URL", help="A web page that may call it."
)
@model_options
@common_options
def command(tunnel_kind: str | None, public_url: str | None, origins: tuple[str, ...]) -> None:
    """Serve MCP, REST and an OpenAI-compatible chat API over HTTP."""
    from toolcrib.doors.server.app import build_app
    from toolcrib.doors.server.running import listen, run_server, url_of

    if tunnel_kind and public_url:
        raise click.UsageError("Give --tunnel or --public-url, not both.")
    runtime = open_runtime()
    server_token(runtime.settings)  # A weak one is refused before anything is exposed.
    # Being told to end must also end the tunnel.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(listen(runtime.settings))
        if tunnel_kind:
            public_url = stack.enter_context(tunnel(tunnel_kind, url_of(listener)))
        address = Address(
            url_of(listener),
            as_origin(public_url, "--public-url") if public_url else "",
            tuple(as_origin(origin, "--allow-origin") for origin in origins),
        )
        service = build_app(runtime, address)
        show(_greeting(runtime, address))
        stop = threading.Event()
        stack.callback(stop.set)
        if ask := owner_if_present():
            threading.Thread(target=watch_approvals, args=(runtime, ask, stop), daemon=True).start()
        run_server(service, listener)


def _greeting(runtime: Runtime, address: Address) -> str:
    lines = [
        f"toolcrib is serving {address.local_url}",
        f"  Chat API  {address.url}/v1",
        f"  MCP       {address.url}/mcp",
        f"  OpenAPI   {address.url}/openapi.json",
        f"  Folders   {listed(runtime.settings.roots)} ({runtime.settings.mode} mode)",
        "  API key   run `toolcrib token show`",
    ]
    if address.public_url:
        limits = Limits(runtime.settings.roots)
        _, secret = Tokens(runtime.database).create("tunnel", limits, TUNNEL_TOKEN_HOURS * 3600)
        lines += [
            "",
            f"Paste this into your chat. The token lasts {TUNNEL_TOKEN_HOURS} hours.",
            "",
            f"Base URL: {address.public_url}",
            f"Token: {secret}",
        ]
    return "\n".join(lines)
