"""TOML. The standard library reads it, and tomlkit edits it."""

import json
import tomllib
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.formats.structured.keys import REMOVED, Change


def parse(text: str) -> Any:
    """Dates become text, as they do in the other formats."""
    return json.loads(json.dumps(tomllib.loads(text), default=str))


def edit(text: str, change: Change) -> str:
    import tomlkit
    from tomlkit.exceptions import ConvertError
    from tomlkit.items import Date, DateTime, Time

    document = tomlkit.parse(text)
    parent: Any = document
    for step in change.key[:-1]:
        parent = parent[step]
    name, value = change.key[-1], change.value
    try:
        if value is REMOVED:
            del parent[name]
        elif isinstance(parent, list) and name == len(parent):
            parent.append(value)
        elif isinstance(parent, dict) and isinstance(parent.get(name), Date | DateTime | Time):
            parent[name] = tomlkit.value(str(value))
        else:
            parent[name] = value
    except ConvertError:
        raise ToolError("TOML has no null. Remove the key instead.") from None
    return tomlkit.dumps(document)
