import click

from toolcrib.doors.cli.options import current_settings
from toolcrib.doors.cli.terminal import show
from toolcrib.guard.server_token import server_token


@click.group("token")
def command() -> None:
    """The keys that the server's clients present."""


@command.command("show")
def show_token() -> None:
    """Print the server's API key."""
    show(server_token(current_settings()))
