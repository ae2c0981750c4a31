"""Showing and saving settings."""

import os
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from toolcrib.core.profiles import listed_tools
from toolcrib.errors import SetupError
from toolcrib.extensions.catalogue import full_catalogue
from toolcrib.guard.secrets import MASK
from toolcrib.settings import (
    PURPOSES,
    SECRET_SETTINGS,
    Settings,
    convert_setting,
    home_folder,
    load_settings,
    require_setting,
    settings_file,
)
from toolcrib.store.disk import replacing
from toolcrib.text.urls import without_login


def shown_settings(settings: Settings) -> dict[str, Any]:
    values = {name: getattr(settings, name) for name in PURPOSES}
    values["model_url"] = without_login(settings.model_url)
    return values | {name: MASK for name in SECRET_SETTINGS if values[name]}


def checked_setting(name: str, value: Any, source: str) -> Any:
    converted = convert_setting(name, value, source)
    if name == "roots":
        return tuple(map(_folder, converted))
    if name == "profile":
        settings = load_settings()
        listed_tools(full_catalogue(settings), converted, settings.profiles)
    return converted


def _folder(typed: str) -> str:
    """Windows' "Copy as path" adds quotes. A blank must not stand for the current folder."""
    name = typed if os.path.isdir(typed) else typed.strip().strip("\"'")
    if not name or "\0" in name:
        raise SetupError("A folder's name can't be blank, or hold a NUL.")
    return os.path.abspath(os.path.expanduser(name))


def save_settings(values: Mapping[str, Any]) -> Path:
    """None takes a setting out. The file's comments stay."""
    import tomlkit

    path = settings_file(home_folder())
    try:
        document = tomlkit.parse(path.read_text(encoding="utf-8-sig") if path.exists() else "")
    except ValueError as error:
        raise SetupError(f"{path} is not valid TOML: {error}") from None
    for name, value in values.items():
        if value is not None:
            document[name] = list(value) if isinstance(value, tuple) else value
        elif document.pop(name, None) is None:
            require_setting(name, str(path))
    path.parent.mkdir(mode=0o700, parents=True, exist_ok=True)
    with replacing(path, 0o600) as stream:
        stream.write(tomlkit.dumps(document).encode())
    return path
