"""Parses a spec's JSON or YAML."""

import json
import re
from typing import Any

import msgspec
import yaml

from toolcrib.errors import ToolError

_MAX_NESTING = 200
_MARK = re.compile(r"""(?:^|[{,]\s*)["']?(?:openapi|swagger)["']?\s*:\s*["']?[23]""", re.MULTILINE)
_NUMBER = re.compile(r"-?(?:0|[1-9]\d{0,17})(?:\.\d+)?")
_WORDS = {"true": True, "True": True, "false": False, "False": False, "null": None, "~": None}


def parse_spec(text: str) -> dict[str, Any] | None:
    """None if the text is something else, such as a page that quotes a spec."""
    start, found = text.lstrip()[:1], _MARK.search(text)
    if start == "<" or not found or (start != "{" and "\n```" in text[: found.start()]):
        return None
    try:
        spec = msgspec.json.decode(text) if start == "{" else _from_yaml(text)
    except (msgspec.DecodeError, yaml.YAMLError, RecursionError) as error:
        mark = getattr(error, "problem_mark", None)
        cause = f"line {mark.line + 1} is not valid YAML" if mark else error
        raise ToolError(f"The spec can't be read: {cause}.") from None
    return spec if isinstance(spec, dict) and {"openapi", "swagger"} & spec.keys() else None


def _from_yaml(text: str) -> Any:
    """Built from libyaml's events: several times quicker than a loader, and `no` stays a word."""
    anchors: dict[str, Any] = {}
    open_items: list[list[Any]] = [[]]
    open_anchors: list[str | None] = []
    for event in yaml.parse(text, yaml.CSafeLoader):
        anchor = getattr(event, "anchor", None)
        if isinstance(event, yaml.ScalarEvent):
            value = event.value if event.style else _plain_scalar(event.value)
        elif isinstance(event, yaml.CollectionStartEvent):
            if len(open_items) > _MAX_NESTING:
                raise RecursionError(f"it is nested more than {_MAX_NESTING} levels deep")
            open_items.append([])
            open_anchors.append(anchor)
            continue
        elif isinstance(event, yaml.CollectionEndEvent):
            items, anchor = open_items.pop(), open_anchors.pop()
            value = _mapping(items) if isinstance(event, yaml.MappingEndEvent) else items
        elif isinstance(event, yaml.AliasEvent):
            value = anchors.get(anchor or "")
        else:
            continue
        if anchor:
            anchors[anchor] = value
        open_items[-1].append(value)
    return next(iter(open_items[0]), None)


def _plain_scalar(text: str) -> Any:
    return json.loads(text) if _NUMBER.fullmatch(text) else _WORDS.get(text, text)


def _mapping(items: list[Any]) -> dict[str, Any]:
    pairs = zip(items[::2], items[1::2], strict=True)
    mapping = {str(key): value for key, value in pairs if not isinstance(key, list | dict)}
    merged = mapping.pop("<<", [])
    for parent in merged if isinstance(merged, list) else [merged]:
        if isinstance(parent, dict):
            mapping = parent | mapping
    return mapping
