"""Finds the calls that a model wrote as text, because its server did not recognise them."""

import json
import re
from collections.abc import Callable, Iterator
from typing import Any

from toolcrib.models.client import new_call_id
from toolcrib.models.messages import ToolCall
from toolcrib.values import parse_json

_FUNCTION = re.compile(r"<function=([\w.-]+)>(.*?)(?:</function>|\Z)", re.DOTALL)
_PARAMETER = re.compile(r"<parameter=([\w.-]+)>\n?(.*?)\n?</parameter>", re.DOTALL)
_TAGGED = re.compile(r"(?:<tool_call>|\[TOOL_CALLS\])(.*?)(?:</tool_call>|\Z)", re.DOTALL)
_OPENING_TAG = re.compile(r"<tool_call>|<function=|\[TOOL_CALLS\]")
_CLOSING_TAG = re.compile(r"</tool_call>|</function>")
_FENCED = re.compile(r"```\w*\n(.*)```", re.DOTALL)
_OPEN_CALL = re.compile(r"""\W*(?:json)?\W*(?:name|tool)["']\s*:\s*["']([\w.-]+)["']""")


def written_calls(text: str, is_offered: Callable[[str], bool]) -> list[ToolCall]:
    """A call ends its reply. In a code block amid prose, or with prose after it, it is a quote."""
    if _is_quoted(text):
        return []
    found = [_function_call(name, body) for name, body in _FUNCTION.findall(text)]
    if not found:
        fenced = _FENCED.fullmatch(text)
        for source in _TAGGED.findall(text) or [fenced[1] if fenced else text]:
            found += _json_calls(source.strip())
    return [ToolCall(new_call_id(), name, given) for name, given in found if is_offered(name)]


def _is_quoted(text: str) -> bool:
    if (opening := _OPENING_TAG.search(text)) is None:
        return False
    lead = text[: opening.start()]
    is_in_code = lead.count("`") % 2 == 1 and not re.fullmatch(r"```\w*\s*", lead)
    *closed, after = _CLOSING_TAG.split(text)
    return is_in_code or bool(closed and after.strip("` \n") and not _OPENING_TAG.search(after))


def repaired(arguments: str) -> str:
    """Mend quotes and commas. Text that stops short stays broken, so that it is never run."""
    try:
        parse_json(arguments)
    except ValueError as error:
        is_closed = arguments.rstrip().endswith("}") and "Unterminated" not in str(error)
        if isinstance(error, json.JSONDecodeError) and is_closed and _is_plain(arguments):
            from json_repair import repair_json

            return repair_json(arguments, ensure_ascii=False)
    return arguments


def _is_plain(arguments: str) -> bool:
    """Whether only punctuation is amiss. With stray quotes, a repair guesses where text ends."""
    quoted = r""" "(?:[^"\\]|\\.)*" | '(?:[^'\\]|\\.)*' """
    outline = re.sub(quoted, "0", arguments, flags=re.VERBOSE | re.DOTALL)
    scalar = r"(?:-?[\d.]+|[Tt]rue|[Ff]alse|null|None)"
    return bool(
        re.fullmatch(rf"\s*\{{(?:\s*\w+\s*:\s*{scalar}\s*(?:,|(?=\}})))*\s*\}}\s*", outline)
    )


def _function_call(name: str, body: str) -> tuple[str, str]:
    parameters = _PARAMETER.findall(body)
    is_whole = len(parameters) == body.count("<parameter=")
    return name, json.dumps(dict(parameters)) if parameters and is_whole else body.strip()


def _json_calls(source: str) -> Iterator[tuple[str, str]]:
    try:
        value = parse_json(source)
    except ValueError:
        # The call path tells the model what is wrong with it.
        if opening := _OPEN_CALL.match(source):
            yield opening[1], source
        return
    for item in value if isinstance(value, list) else [value]:
        if call := _as_call(item):
            yield call


def _as_call(item: Any) -> tuple[str, str] | None:
    if not isinstance(item, dict):
        return None
    if isinstance(item.get("function"), dict):
        item = item["function"]
    name = item.get("name") or item.get("tool")
    given = next((item[key] for key in ("arguments", "parameters", "args") if key in item), None)
    if not isinstance(name, str) or given is None:
        return None
    return name, given if isinstance(given, str) else json.dumps(given)
