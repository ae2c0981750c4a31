import click

from toolcrib.doors.cli.options import common_options, given_flags, open_runtime
from toolcrib.doors.cli.terminal import remark, show, show_json
from toolcrib.doors.hosts.config_file import ConfigFile
from toolcrib.doors.hosts.entries import ENTRY_NAME, entry_for, steps_by_hand
from toolcrib.doors.hosts.known import HOSTS, Host, host_named
from toolcrib.text.wording import listed


@click.command("connect", epilog=f"\b\nHosts: {', '.join(host.name for host in HOSTS)}")
@click.argument("name", metavar="HOST", nargs=-1, required=True)
@click.option("--print", "only_print", is_flag=True, help="Print the entry, and write nothing.")
@click.option("--remove", is_flag=True, help="Take toolcrib's entry out.")
@common_options
def command(name: tuple[str, ...], only_print: bool, remove: bool) -> None:
    """Add toolcrib to a host's MCP servers, with this folder as its root."""
    host = host_named(" ".join(name))
    if only_print and remove:
        raise click.UsageError("Give --print or --remove, not both.")
    if remove:
        _remove(host)
        return
    settings = open_runtime().settings  # A wrong root or profile fails here, not in the host.
    if host.file is None:
        show(steps_by_hand(host, settings, given_flags()))
        return
    entry = entry_for(host, settings, given_flags())
    if only_print:
        remark(f"For {host.file()}:")
        show_json({host.section: {ENTRY_NAME: entry}})
        return
    edit = ConfigFile(host).connect(entry)
    state = "is connected" if edit.changed else "was already connected"
    show(f"{host.title} {state} to {listed(settings.roots)}, in {edit.path}")
    if edit.backup:
        show(f"The file as it was: {edit.backup}")
    if edit.changed:
        show(host.next_step)


def _remove(host: Host) -> None:
    edit = ConfigFile(host).remove()
    if edit.changed:
        show(f"Removed toolcrib from {edit.path}\nThe file as it was: {edit.backup}")
    else:
        show(f"{edit.path} has no toolcrib entry.")
