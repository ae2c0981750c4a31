"""Makes a model's arguments fit a tool, wherever what was meant is plain."""

import re
from typing import Any

from toolcrib.core.batch import is_batch, selection_parameters
from toolcrib.core.tool import Tool
from toolcrib.errors import ToolError
from toolcrib.values import check_nesting, parse_json

# What other toolkits, and so the models trained on them, call our parameters.
_SYNONYMS = {
    "path": "filepath file filename directory dir folder source src from",
    "to": "destination dest dst target newpath newname",
    "content": "contents text data body filetext",
    "old": "oldtext oldstring oldstr find search",
    "new": "newtext newstring newstr replace replacement",
    "all": "replaceall",
    "text": "query pattern search keyword",
    "pattern": "glob name query filename",
    "about": "query question prompt",
    "offset": "startline line start",
    "length": "limit lines count",
    "url": "uri link address",
    "sql": "query statement",
    "source": "path file filename table database db",
    "command": "cmd script",
    "goal": "query task description",
    "name": "tool toolname",
    "arguments": "args parameters params input",
}

ROOM_FOR_DETAIL = {"compact": 1, "full": 4, "max": 16, "maximum": 16}


def as_object(raw: Any) -> dict[str, Any]:
    """Arguments as a dictionary. Broken JSON is not repaired here: it may have been cut off."""
    try:
        value = parse_json(raw) if isinstance(raw, str) and raw.strip() else raw or {}
        check_nesting(value)
    except ValueError as error:
        is_open = isinstance(raw, str) and raw.lstrip()[:1] == "{" and raw.rstrip()[-1] != "}"
        cause = "they seem to be cut off" if is_open else error
        raise ToolError(f"The arguments are not valid JSON: {cause}. Nothing was run.") from None
    if not isinstance(value, dict):
        raise ToolError('The arguments must be a JSON object, such as {"path": "notes.txt"}.')
    return value


def without_detail(tool: Tool, given: dict[str, Any]) -> tuple[dict[str, Any], int]:
    """Every tool takes `detail`. Gives the other arguments, and the multiple of the budget."""
    if "detail" not in given or "detail" in tool.parameters:
        return given, 1
    others = dict(given)
    room = ROOM_FOR_DETAIL.get(str(others.pop("detail") or "compact").strip().lower())
    if room is None:
        raise ToolError("detail must be one of compact, full, max.")
    return ({"full": True, **others} if room > 1 and "full" in tool.parameters else others), room


def call_meant(tool: Tool, given: dict[str, Any]) -> tuple[str, dict[str, Any]] | None:
    """Small models hand web addresses to file_read. The rules for both tools then hold."""
    path = given.get("path") if tool.name == "file_read" else None
    if isinstance(path, str) and path.startswith(("http://", "https://")):
        return "web_fetch", {"url": path, "about": given.get("about")}
    return None


def coerce(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    arguments = {}
    selection = selection_parameters(tool)
    for name, value in _renamed(tool, given).items():
        parameter = tool.parameters.get(name) or selection[name]
        if value is None or (value == "" and not parameter.required):
            continue
        try:
            arguments[name] = parameter.type.convert(value)
        except ValueError as error:
            raise ToolError(f"{name} {error}. Use {tool.usage}.") from None
    missing = [name for name, each in tool.parameters.items() if each.required]
    missing = [name for name in missing if name not in arguments]
    if is_batch(tool, arguments):
        missing = [name for name in missing if name != "path"]
    elif "path" not in arguments and arguments.keys() & selection.keys():
        # An empty selection must not come to mean the default path, which is everything.
        raise ToolError("No file is selected. Give path, file_list, folder_list or file_pattern.")
    if missing:
        raise ToolError(f"{' and '.join(missing)} must be given. Use {tool.usage}.")
    return arguments


def _renamed(tool: Tool, given: dict[str, Any]) -> dict[str, Any]:
    accepted = tool.parameters.keys() | selection_parameters(tool).keys()
    known = {name: value for name, value in given.items() if name in accepted}
    strays = {}
    for name, value in given.items():
        if name in accepted or value is None:
            continue
        meant = _parameter_meant(tool, name)
        if meant and known.get(meant) in (None, "", value):
            known[meant] = value
        else:
            strays[name] = value
    if strays and "arguments" in tool.parameters:
        return {**known, "arguments": {**strays, **as_object(known.get("arguments"))}}
    if strays:
        # Ignoring a stray such as dry_run would do what the caller meant to avoid.
        raise ToolError(
            f"{tool.name} has no argument {next(iter(strays))[:60]!r}. Use {tool.usage}."
        )
    return known


def _parameter_meant(tool: Tool, name: str) -> str | None:
    plain = re.sub(r"[^a-z]", "", name.lower())
    for parameter in (*tool.parameters, *selection_parameters(tool)):
        if plain in (parameter.replace("_", ""), *_SYNONYMS.get(parameter, "").split()):
            return parameter
    return None
