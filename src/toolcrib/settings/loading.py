"""Settings: defaults, then the owner's file, then the environment, then flags.

Nothing is read from the current folder, because a workspace's files must not change settings.
"""

import os
import tomllib
from collections.abc import Iterable, Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, get_type_hints
from urllib.parse import urlsplit

import platformdirs

from toolcrib.errors import SetupError
from toolcrib.settings import studio, toolkit
from toolcrib.settings.fields import PURPOSES, Settings
from toolcrib.text.lists import split_list
from toolcrib.text.wording import did_you_mean
from toolcrib.values import ValueType


def home_folder() -> Path:
    named = os.environ.get("TOOLCRIB_HOME")
    home = Path(named).expanduser() if named else platformdirs.user_data_path("toolcrib", False)
    return home.resolve()


def settings_file(home: Path) -> Path:
    return home / "settings.toml"


def load_settings(**flags: Any) -> Settings:
    """The settings in force. Flags that are None or empty were not given."""
    home = home_folder()
    saved = _from_file(settings_file(home))
    given = _from_environment(os.environ)
    for name, value in flags.items():
        if value not in (None, ()):
            given[name] = convert_setting(name, value, "the command line")
    servers = {urlsplit(each["model_url"])[:2] for each in (saved, given) if "model_url" in each}
    if len(servers) > 1:
        saved.pop("model_api_key", None)  # It was saved for another server.
    roots = given.get("roots") or _default_roots(saved.get("roots", ()))
    absolute_roots = tuple(os.path.realpath(os.path.expanduser(root)) for root in roots)
    return Settings(home=home, **{**saved, **given, "roots": absolute_roots})


def require_setting(name: str, source: str) -> None:
    if name not in PURPOSES:
        hint = studio.advice(name) or did_you_mean(name, PURPOSES)
        raise SetupError(f"There is no setting {name!r} (in {source}).{hint}")


def convert_setting(name: str, value: Any, source: str) -> Any:
    if name in studio.COUNTERPARTS:
        _from_studio({name: value}, source)
        return value
    require_setting(name, source)
    value_type = ValueType.of(get_type_hints(Settings, include_extras=True)[name])
    if isinstance(value, str) and value_type.schema["type"] == "array":
        if name != "roots":
            value = split_list(value)
        elif value[:2] != '["':
            value = [item.strip() for item in value.split(os.pathsep) if item.strip()]
    try:
        return value_type.convert(value)
    except ValueError as error:
        raise SetupError(f"The setting {name} (in {source}) {error}.") from None


def _default_roots(saved: tuple[str, ...]) -> tuple[str, ...]:
    """Hosts often start a server in / or the home folder, which is far too much to hand over."""
    here, home = Path.cwd().resolve(), Path.home().resolve()
    if not home.is_relative_to(here) and here != here.parent:
        return (str(here),)
    if saved:
        return saved
    (home / "toolcrib").mkdir(exist_ok=True)
    return (str(home / "toolcrib"),)


def _from_file(path: Path) -> dict[str, Any]:
    try:
        saved = tomllib.loads(path.read_text(encoding="utf-8-sig"))
    except FileNotFoundError:
        return {}
    except ValueError as error:
        raise SetupError(f"{path} is not valid TOML: {error}") from None
    theirs = {name: saved.pop(name) for name in studio.COUNTERPARTS if name in saved}
    ours = {name: convert_setting(name, value, str(path)) for name, value in saved.items()}
    return _merged([_from_studio(theirs, str(path)), ours])


def _from_studio(theirs: dict[str, Any], source: str) -> dict[str, Any]:
    return _merged(
        {name: convert_setting(name, value, f"{source}, as {their_name}")}
        for their_name, name, value in studio.translated(theirs, source)
    )


def _merged(parts: Iterable[dict[str, Any]]) -> dict[str, Any]:
    """A later value wins, but lists add up, so that no rule is lost."""
    merged: dict[str, Any] = {}
    for part in parts:
        for name, value in part.items():
            merged[name] = merged.get(name, ()) + value if isinstance(value, tuple) else value
    return merged


def _from_environment(environment: Mapping[str, str]) -> dict[str, Any]:
    values = toolkit.model_settings(environment)
    for variable, name in toolkit.VARIABLES.items():
        # These names are common, so a value of another form is another program's.
        with suppress(SetupError):
            if environment.get(variable):
                values[name] = convert_setting(name, environment[variable], variable)
    for name in PURPOSES:
        if environment.get(variable := f"TOOLCRIB_{name.upper()}"):
            values[name] = convert_setting(name, environment[variable], variable)
    return values
