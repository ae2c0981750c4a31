from pathlib import Path, PurePosixPath

import click

from toolcrib.doors.bridge.transfer.options import transfer_options
from toolcrib.doors.cli.terminal import show
from toolcrib.errors import ToolError
from toolcrib.text.wording import byte_size


@click.command("pull")
@click.argument("place", metavar="REPOSITORY:PATH")
@click.argument("to", default=".")
@click.option("--overwrite", is_flag=True, help="Replace a file that is already here.")
@transfer_options
def command(
    place: str, to: str, overwrite: bool, url: str | None, token: str | None, parallel: int
) -> None:
    """Fetch a file from a server. Run it again to resume."""
    from toolcrib.doors.bridge.transfer.connecting import connect
    from toolcrib.doors.bridge.transfer.pull import pull

    remote, target = connect(place, url, token, parallel), Path(to)
    if target.is_dir() or to.endswith(("/", "\\")):
        target /= PurePosixPath(remote.path).name
    if target.exists() and not (overwrite and target.is_file()):
        raise ToolError(f"{target} already exists. Name another file, or add --overwrite.")
    target.parent.mkdir(parents=True, exist_ok=True)
    show(f"Pulled {byte_size(pull(remote, target))} to {target}.")
