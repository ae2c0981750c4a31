import sys
from dataclasses import replace
from pathlib import Path

import click

from toolcrib.doors.bridge.transfer.options import transfer_options
from toolcrib.doors.cli.terminal import remark, show
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size


@click.command("push")
@click.argument("file", type=click.Path(exists=True, dir_okay=False, path_type=Path))
@click.argument("place", metavar="REPOSITORY:PATH")
@click.option("--post-cmd", default="", metavar="COMMAND", help="Run this there afterwards.")
@transfer_options
def command(
    file: Path, place: str, post_cmd: str, url: str | None, token: str | None, parallel: int
) -> None:
    """Send a file to a server. Run it again to resume."""
    from toolcrib.doors.bridge.transfer.connecting import connect
    from toolcrib.doors.bridge.transfer.push import push

    if not file.is_file():
        raise ToolError(f"{file} is not a regular file.")
    remote = connect(place, url, token, parallel)
    if remote.path in ("", ".") or remote.path.endswith("/"):
        remote = replace(remote, path=remote.path.removesuffix(".") + file.name)
    reply = push(file, remote, post_cmd)
    size = byte_size(reply["size"])
    show(f"Pushed {size} to {remote.repository}:{remote.path} (SHA-256 {reply['sha256']}).")
    if afterwards := reply.get("post_cmd"):
        if "error" in afterwards:
            raise ToolError(afterwards["error"])
        show(afterwards["stdout"], end="")
        if afterwards["stderr"]:
            remark(afterwards["stderr"].rstrip())
        sys.exit(bool(afterwards["returncode"]))
