"""The flags that push and pull share."""

import click

from toolcrib.doors.cli.options import Command


def transfer_options(command: Command) -> Command:
    for option in (
        click.option("--parallel", type=click.IntRange(1, 16), default=4, help="Chunks at once."),
        click.option("--token", envvar="TOOLCRIB_TOKEN", help="Better given as TOOLCRIB_TOKEN."),
        click.option("--url", envvar="TOOLCRIB_URL", help="The server; default this machine's."),
    ):
        command = option(command)
    return command
