import json
import os
from typing import Any

import click

from toolcrib.core.profiles import listed_tools
from toolcrib.doors.cli.options import common_options, current_settings, json_option
from toolcrib.doors.cli.terminal import remark, show, show_json
from toolcrib.errors import SetupError
from toolcrib.guard.secrets import MASK
from toolcrib.settings import (
    PURPOSES,
    SECRET_SETTINGS,
    convert_setting,
    home_folder,
    require_setting,
    settings_file,
)
from toolcrib.store.disk import replacing
from toolcrib.text.urls import without_login
from toolcrib.tools import built_in_catalogue

_HERE = "the command line"


@click.group("config", invoke_without_command=True)
@json_option
@common_options
def command(as_json: bool) -> None:
    """Show or change settings. With no subcommand, show all that are in force."""
    if click.get_current_context().invoked_subcommand:
        return
    values = _values_in_force()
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
    value = _values_in_force()[name]
    show(value if isinstance(value, str) else json.dumps(value))


@command.command("set")
@click.argument("name")
@click.argument("value")
def set_setting(name: str, value: str) -> None:
    """Save a setting. A list is JSON, or values with commas between them."""
    converted = convert_setting(name, value, _HERE)
    if name == "roots":
        converted = [os.path.abspath(os.path.expanduser(root)) for root in converted]
    if name == "profile":
        listed_tools(built_in_catalogue(), converted)
    _save(name, list(converted) if isinstance(converted, tuple) else converted)


@command.command("unset")
@click.argument("name")
def unset_setting(name: str) -> None:
    """Go back to a setting's default."""
    _save(name, None)


@command.command("path")
def print_path() -> None:
    """Print where settings are saved."""
    show(str(settings_file(home_folder())))


def _values_in_force() -> dict[str, Any]:
    settings = current_settings()
    values = {name: getattr(settings, name) for name in PURPOSES}
    values["model_url"] = without_login(settings.model_url)
    return values | {name: MASK for name in SECRET_SETTINGS if values[name]}


def _save(name: str, value: Any) -> None:
    import tomlkit

    path = settings_file(home_folder())
    try:
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    except ValueError as error:
        raise SetupError(f"{path} is not valid TOML: {error}") from None
    if value is not None:
        document[name] = value
    elif document.pop(name, None) is None:
        require_setting(name, _HERE)
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, 0o600) as stream:
        stream.write(tomlkit.dumps(document).encode())
    remark(f"Saved in {path}")
