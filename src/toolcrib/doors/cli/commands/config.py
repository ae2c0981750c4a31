import json
from typing import Any

import click

from toolcrib.doors.cli.options import common_options, current_settings, json_option
from toolcrib.doors.cli.terminal import remark, show, show_json
from toolcrib.doors.owner.settings import checked_setting, save_settings, shown_settings
from toolcrib.settings import PURPOSES, home_folder, require_setting, settings_file

_HERE = "the command line"


@click.group("config", invoke_without_command=True)
@json_option
@common_options
def command(as_json: bool) -> None:
    """Show or change settings. With no subcommand, show all that are in force."""
    if click.get_current_context().invoked_subcommand:
        return
    values = shown_settings(current_settings())
    if as_json:
        show_json(values)
        return
    remark(f"Saved in {settings_file(home_folder())}")
    for name, value in values.items():
        show(f"{name} = {json.dumps(value, ensure_ascii=False)}  # {PURPOSES[name]}")


@command.command("get")
@click.argument("name")
def get_setting(name: str) -> None:
    """Print one setting."""
    require_setting(name, _HERE)
    value = shown_settings(current_settings())[name]
    show(value if isinstance(value, str) else json.dumps(value))


@command.command("set")
@click.argument("name")
@click.argument("value")
def set_setting(name: str, value: str) -> None:
    """Save a setting. A list is JSON, or values with commas between them."""
    _save(name, checked_setting(name, value, _HERE))


@command.command("unset")
@click.argument("name")
def unset_setting(name: str) -> None:
    """Go back to a setting's default."""
    _save(name, None)


@command.command("path")
def print_path() -> None:
    """Print where settings are saved."""
    show(str(settings_file(home_folder())))


def _save(name: str, value: Any) -> None:
    remark(f"Saved in {save_settings({name: value})}")
