"""Tools that a JSON schema describes, for code that has no Python signature."""

from dataclasses import dataclass, field
from functools import cached_property
from typing import Any, Literal

from toolcrib.core.tool import Parameter, Tool
from toolcrib.values import ValueType

_PYTHON_TYPES = {
    "string": str,
    "integer": int,
    "number": float,
    "boolean": bool,
    "object": dict[str, Any],
}
_LONGEST_SUMMARY = 200
_LONGEST_DETAILS = 2000
_LONGEST_EXPLANATION = 400
_LONGEST_CHOICES = 1000
_MOST_LISTED = 20
_DEEPEST = 8


@dataclass(frozen=True, kw_only=True)
class DescribedTool(Tool):
    """Its function is called as `function(context, **arguments)`, so make `context` positional."""

    title: str
    description: str
    input_schema: dict[str, Any] = field(default_factory=dict)

    @property
    def name(self) -> str:
        return self.title

    @cached_property
    def summary(self) -> str:
        return _cut(self.description.strip().split("\n\n")[0], _LONGEST_SUMMARY)

    @cached_property
    def details(self) -> str:
        rest = " ".join(self.description.split())[len(self.summary.removesuffix("…")) :]
        return _cut(rest, _LONGEST_DETAILS)

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        """Only names, flat types and choices are kept: the tool itself checks the rest."""
        whole = self.input_schema
        required = _part(whole, "required", list)
        parameters = {}
        for place, (name, given) in enumerate(_part(whole, "properties", dict).items()):
            schema = _plain(given, whole)
            parameters[name] = Parameter(
                name=name,
                type=ValueType(_annotation(schema, whole)),
                description=_cut(_explanation(schema, whole), _LONGEST_EXPLANATION),
                required=name in required,
                default=schema.get("default"),
                listed=name in required or place < _MOST_LISTED,
            )
        return parameters

    @property
    def takes_selection(self) -> bool:
        return False


def _cut(text: str, longest: int) -> str:
    text = " ".join(text.split())
    return text if len(text) <= longest else f"{text[:longest]}…"


def _part(schema: dict[str, Any], key: str, kind: type) -> Any:
    """A foreign schema may hold anything anywhere."""
    return schema[key] if isinstance(schema.get(key), kind) else kind()


def _plain(schema: Any, whole: dict[str, Any]) -> dict[str, Any]:
    """With a reference followed, and "or null" left out."""
    for _ in range(_DEEPEST):
        if not isinstance(schema, dict):
            break
        outer = {key: schema[key] for key in ("description", "default") if key in schema}
        kinds = [kind for key in ("anyOf", "oneOf", "allOf") for kind in _part(schema, key, list)]
        kinds += [{**schema, "type": kind} for kind in _part(schema, "type", list)]
        kinds = [kind for kind in kinds if isinstance(kind, dict) and kind.get("type") != "null"]
        if name := _part(schema, "$ref", str).rpartition("/")[2]:
            known = _part(whole, "$defs", dict) | _part(whole, "definitions", dict)
            kinds = [_part(known, name, dict)]
        if len(kinds) != 1:
            return outer if kinds else schema
        schema = kinds[0] | outer
    return {}


def _annotation(schema: dict[str, Any], whole: dict[str, Any], depth: int = 0) -> Any:
    """What can't be said as one flat type is passed on as it comes."""
    choices = _part(schema, "enum", list)
    is_short = len(str(choices)) <= _LONGEST_CHOICES
    if choices and is_short and all(isinstance(choice, str) for choice in choices):
        return Literal[tuple(choices)]
    if schema.get("type") == "array" and depth < _DEEPEST:
        item = _annotation(_plain(schema.get("items"), whole), whole, depth + 1)
        return list[item]  # type: ignore[valid-type]
    return _PYTHON_TYPES.get(str(schema.get("type")), Any)


def _explanation(schema: dict[str, Any], whole: dict[str, Any]) -> str:
    """An object is free-form here, so its fields are named in words."""
    fields = _part(_plain(schema.get("items", schema), whole), "properties", dict)
    words: str = _part(schema, "description", str)
    return f"{words} Fields: {', '.join(fields)}." if fields else words
