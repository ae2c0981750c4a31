"""The `toolcrib` command. Each subcommand's module loads only when it is used."""

import io
import sys
from importlib import import_module
from pkgutil import iter_modules

import click

from toolcrib.doors.cli import commands
from toolcrib.doors.cli.options import common_options
from toolcrib.doors.cli.terminal import complain
from toolcrib.errors import ToolcribError
from toolcrib.guard.unfinished import stop_running_on_signals


class _Commands(click.Group):
    def list_commands(self, ctx: click.Context) -> list[str]:
        return [module.name for module in iter_modules(commands.__path__)]

    def get_command(self, ctx: click.Context, cmd_name: str) -> click.Command | None:
        if cmd_name not in self.list_commands(ctx):
            return None
        command: click.Command = import_module(f"{commands.__name__}.{cmd_name}").command
        return command


@click.group(cls=_Commands, context_settings={"help_option_names": ["-h", "--help"]})
@click.version_option(package_name="toolcrib")
@common_options
def toolcrib() -> None:
    """Safe, undoable hands on your computer for any language model."""


def main() -> None:
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            # A pipe on Windows defaults to a code page that lacks most characters.
            stream.reconfigure(encoding="utf-8", errors="replace")
    stop_running_on_signals()
    try:
        toolcrib(prog_name="toolcrib")
    except (ToolcribError, OSError) as error:
        complain(str(error))
        sys.exit(1)
