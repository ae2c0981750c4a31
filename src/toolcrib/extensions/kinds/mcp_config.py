"""The servers in an `mcp.json`, as the common hosts write it."""

import os
import re
import shutil
from pathlib import Path
from typing import Any

import msgspec

from toolcrib.errors import SetupError

_KEYS = ("mcpServers", "servers")
_VARIABLE = re.compile(r"\$\{(?:env:)?([^{}]+?)(?::-([^{}]*))?\}")


class Server(msgspec.Struct, omit_defaults=True):
    command: str = ""
    args: list[str] = []
    env: dict[str, str] = {}
    cwd: str = ""
    url: str = ""
    headers: dict[str, str] = {}
    type: str = ""


def entries_in(config: Any) -> dict[str, Any] | None:
    """Those that are switched on. None if this is some other kind of file."""
    found = (config.get(key) for key in _KEYS) if isinstance(config, dict) else ()
    entries = next((each for each in found if isinstance(each, dict)), None)
    return entries and {name: entry for name, entry in entries.items() if not _is_off(entry)}


def server_from(entry: Any, folder: Path, values: dict[str, str]) -> Server:
    """`folder` holds the file. `values` and the environment fill in each ${NAME}."""
    known = {**os.environ, "userHome": str(Path.home()), **values}
    try:
        server = msgspec.convert(_filled(entry, known), Server)
    except msgspec.ValidationError as error:
        raise SetupError(f"Its entry is not valid: {error}.") from None
    if server.url:
        return server
    if not server.command:
        raise SetupError("Its entry has neither a command nor a url.")
    # Settled now, so that a program which a workspace puts on PATH later is never started.
    command = os.path.expanduser(server.command)
    server.cwd = server.cwd and str(folder / os.path.expanduser(server.cwd))
    place = str(Path(server.cwd or folder, command)) if os.path.dirname(command) else command
    if not (program := shutil.which(place, path=server.env.get("PATH"))):
        raise SetupError(f"Its program {server.command} is not installed.")
    server.command = os.path.abspath(program)
    return server


def _is_off(entry: Any) -> bool:
    return isinstance(entry, dict) and (entry.get("disabled") or entry.get("active") is False)


def _filled(value: Any, known: dict[str, str]) -> Any:
    def fill(variable: re.Match[str]) -> str:
        found = known.get(variable[1], variable[2])
        if found is None:
            raise SetupError(f"It needs {variable[0]}. Give that with --set {variable[1]}.")
        return found

    if isinstance(value, dict):
        return {key: _filled(item, known) for key, item in value.items() if item is not None}
    if isinstance(value, list):
        return [_filled(item, known) for item in value]
    text = value if isinstance(value, str) else msgspec.json.encode(value).decode()
    return _VARIABLE.sub(fill, text)
