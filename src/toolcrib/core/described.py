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
        first = " ".join(self.description.strip().split("\n\n")[0].split())
        return first if len(first) <= _LONGEST_SUMMARY else f"{first[:_LONGEST_SUMMARY]}…"

    @cached_property
    def details(self) -> str:
        return " ".join(self.description.split())[len(self.summary.removesuffix("…")) :].strip()

    @cached_property
    def parameters(self) -> dict[str, Parameter]:
        required = self.input_schema.get("required") or ()
        return {
            name: Parameter(
                name=name,
                type=ValueType(_annotation(schema)),
                description=str(schema.get("description", "")),
                required=name in required,
                default=schema.get("default"),
                listed=True,
            )
            for name, schema in (self.input_schema.get("properties") or {}).items()
            if isinstance(schema, dict)
        }

    @property
    def takes_selection(self) -> bool:
        return False


def _annotation(schema: Any) -> Any:
    """What can't be said as one flat type is passed on as it comes."""
    if not isinstance(schema, dict):
        return Any
    kinds = schema.get("anyOf") or schema.get("oneOf") or [schema]
    kinds = [kind for kind in kinds if kind != {"type": "null"}]
    if kinds != [schema]:
        return _annotation(kinds[0]) if len(kinds) == 1 else Any
    choices = schema.get("enum")
    if choices and all(isinstance(choice, str) for choice in choices):
        return Literal[tuple(choices)]
    if schema.get("type") == "array":
        return list[_annotation(schema.get("items"))]  # type: ignore[misc]
    return _PYTHON_TYPES.get(str(schema.get("type")), Any)
