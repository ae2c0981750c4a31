import signal
import threading
from contextlib import ExitStack, closing, suppress
from pathlib import Path
from typing import TYPE_CHECKING

import click

from toolcrib.core.runtime import Runtime
from toolcrib.doors.bridge.config import Config, load_config, refuse_tampering
from toolcrib.doors.cli.answering import watch_approvals
from toolcrib.doors.cli.options import common_options, given_flags, model_options, setting_option
from toolcrib.doors.cli.terminal import owner_if_present, remark, show
from toolcrib.doors.console.links import open_in_browser
from toolcrib.doors.server.address import Address, as_origin
from toolcrib.doors.server.tunnel import KINDS, tunnel
from toolcrib.extensions.catalogue import full_catalogue
from toolcrib.guard.server_token import server_token
from toolcrib.guard.tokens import Limits, Tokens
from toolcrib.settings import load_settings
from toolcrib.text.wording import listed

if TYPE_CHECKING:
    from toolcrib.doors.bridge.door import Bridge

TUNNEL_TOKEN_HOURS = 12
WAIT_AT_A_TERMINAL = 300
WAIT_UNATTENDED = 20


@click.command("serve")
@setting_option("--host", "host", metavar="ADDRESS")
@setting_option("--port", "port", metavar="PORT")
@click.option("--tunnel", "tunnel_kind", type=click.Choice(list(KINDS)), help="Start a tunnel too.")
@click.option("--public-url", metavar="URL", help="The URL of a tunnel that you started yourself.")
@click.option(
    "--allow-origin", "origins", multiple=True, metavar="URL", help="A web page that may call it."
)
@click.option(
    "--config",
    "config_file",
    type=click.Path(exists=True, dir_okay=False, path_type=Path),
    help="A config.json that names repositories.",
)
@click.option(
    "--approval-wait",
    type=click.IntRange(0, 3600),
    metavar="SECONDS",
    help=f"How long a bridge request waits for you: {WAIT_AT_A_TERMINAL} in a terminal, "
    f"else {WAIT_UNATTENDED}.",
)
@click.option("--open", "opens_console", is_flag=True, help="Open the console in your browser.")
@click.option(
    "--remote-console", is_flag=True, help="Serve the console through a tunnel or proxy too."
)
@model_options
@common_options
def command(
    tunnel_kind: str | None,
    public_url: str | None,
    origins: tuple[str, ...],
    config_file: Path | None,
    approval_wait: int | None,
    opens_console: bool,
    remote_console: bool,
) -> None:
    """Serve MCP, REST, the bridge, an OpenAI-compatible chat API and the console over HTTP."""
    from toolcrib.doors.bridge.door import Bridge
    from toolcrib.doors.bridge.repositories import Repositories
    from toolcrib.doors.server.app import build_app
    from toolcrib.doors.server.running import listen, run_server, url_of

    if tunnel_kind and public_url:
        raise click.UsageError("Give --tunnel or --public-url, not both.")
    config = load_config(config_file) if config_file else Config()
    runtime, ask = _open_runtime(config), owner_if_present()
    settings = runtime.settings
    server_token(settings)  # A weak one is refused before anything is exposed.
    if config.file:
        refuse_tampering(config.file, settings)
    if approval_wait is None:
        approval_wait = WAIT_AT_A_TERMINAL if ask else WAIT_UNATTENDED
    repositories = Repositories(config.named(settings.roots), approval_wait)
    owners_folders = [settings.home, *([config.file.parent] if config.file else [])]
    # Being told to end must also end the tunnel.
    signal.signal(signal.SIGTERM, signal.default_int_handler)
    with suppress(KeyboardInterrupt), ExitStack() as stack:
        listener = stack.enter_context(listen(settings))
        if tunnel_kind:
            public_url = stack.enter_context(tunnel(tunnel_kind, url_of(listener)))
        address = Address(
            url_of(listener),
            as_origin(public_url, "--public-url") if public_url else "",
            tuple(as_origin(origin, "--allow-origin") for origin in origins),
            remote_console,
        )
        bridge = Bridge(settings, address, repositories, list(dict.fromkeys(owners_folders)))
        service = build_app(runtime, address, bridge)
        for text in (*config.remarks, *bridge.drop_ins.remarks):
            remark(text)
        show(_greeting(runtime, address, bridge, service.console_link))
        if opens_console:
            open_in_browser(service.console_link)
        stop = threading.Event()
        stack.callback(stop.set)
        if ask:
            threading.Thread(target=watch_approvals, args=(runtime, ask, stop), daemon=True).start()
        run_server(service, listener)


def _open_runtime(config: Config) -> Runtime:
    """Flags win over the config, and --root adds to its repositories."""
    flags = {**config.settings, **given_flags()}
    flags["roots"] = (*config.roots, *flags.get("roots", ()))
    settings = load_settings(**flags)
    runtime = Runtime(settings, full_catalogue(settings))
    return click.get_current_context().with_resource(closing(runtime))


def _greeting(runtime: Runtime, address: Address, bridge: "Bridge", link: str) -> str:
    names = ", ".join(bridge.repositories.enabled)
    lines = [
        f"toolcrib is serving {address.local_url}",
        f"  Console   {link}",
        f"  Chat API  {address.url}/v1",
        f"  MCP       {address.url}/mcp",
        f"  OpenAPI   {address.url}/openapi.json",
        f"  Bridge    {address.url}/SKILL.md ({names})",
        f"  Folders   {listed(runtime.settings.roots)} ({runtime.settings.mode} mode)",
        "  API key   run `toolcrib token show`",
    ]
    if address.public_url:
        limits = Limits(runtime.settings.roots)
        _, secret = Tokens(runtime.database).create("tunnel", limits, TUNNEL_TOKEN_HOURS * 3600)
        lines += [
            f"  Install   {bridge.installer.one_liner(address.public_url)}",
            "",
            f"Paste this into your chat. The token lasts {TUNNEL_TOKEN_HOURS} hours.",
            "",
            f"Base URL: {address.public_url}",
            f"Token: {secret}",
            f"Repository: {names}",
            "You can read, write and run commands on my computer through this server. Learn how:",
            f'curl -H "Authorization: Bearer $TOKEN" {address.public_url}/SKILL.md',
        ]
    return "\n".join(lines)
