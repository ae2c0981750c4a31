"""The flags that commands share. Each sets the setting of its name."""

from collections.abc import Callable
from contextlib import closing
from typing import Any, TypeVar, get_args

import click

from toolcrib.core.runtime import Runtime
from toolcrib.extensions.catalogue import full_catalogue
from toolcrib.settings import PURPOSES, Mode, Settings, load_settings

Command = TypeVar("Command", bound=Callable[..., Any])
_FLAGS = "toolcrib.flags"


def setting_option(flag: str, setting: str, **how: Any) -> Callable[[Command], Command]:
    def remember(context: click.Context, _option: click.Parameter, value: Any) -> None:
        flags = context.meta.setdefault(_FLAGS, {})
        if how.get("multiple"):
            flags[setting] = (*flags.get(setting, ()), *value)
        elif value is not None:
            flags[setting] = value

    how.setdefault("help", PURPOSES[setting])
    return click.option(flag, setting, callback=remember, expose_value=False, **how)


def common_options(command: Command) -> Command:
    for option in (
        setting_option("--allow-host", "allow_hosts", multiple=True, metavar="HOST[:PORT]"),
        setting_option("--profile", "profile", metavar="NAME"),
        setting_option("--mode", "mode", type=click.Choice(get_args(Mode), case_sensitive=False)),
        setting_option("--root", "roots", multiple=True, metavar="DIR"),
    ):
        command = option(command)
    return command


def model_options(command: Command) -> Command:
    command = setting_option("--model", "model", metavar="NAME")(command)
    return setting_option("--model-url", "model_url", metavar="URL")(command)


json_option = click.option("--json", "as_json", is_flag=True, help="Print JSON, for programs.")


def given_flags() -> dict[str, Any]:
    return dict(click.get_current_context().meta.get(_FLAGS, {}))


def current_settings() -> Settings:
    return load_settings(**given_flags())


def open_runtime() -> Runtime:
    """Closed when the command ends."""
    settings = current_settings()
    runtime = Runtime(settings, full_catalogue(settings))
    return click.get_current_context().with_resource(closing(runtime))
