"""Converts loosely typed input (a model's arguments, environment variables) to declared types."""

import json
from dataclasses import dataclass
from functools import cached_property
from types import NoneType, UnionType
from typing import Any, Union, get_args, get_origin

import msgspec

MAX_NESTING = 64

_BOOLEAN_WORDS = {"yes": True, "on": True, "no": False, "off": False}
_TYPE_WORDS = {
    "string": "text",
    "integer": "a whole number",
    "number": "a number",
    "boolean": "true or false",
    "array": "a list",
    "object": "a JSON object",
}


def parse_json(text: str | bytes) -> Any:
    """Parse JSON from outside. Raises ValueError, also for nesting past the limit."""
    try:
        value = json.loads(text, strict=False)
    except RecursionError:
        raise ValueError(f"it is nested more than {MAX_NESTING} levels deep") from None
    check_nesting(value)
    return value


def check_nesting(value: Any) -> None:
    level = [value]
    for _ in range(MAX_NESTING + 1):
        containers = [item for item in level if isinstance(item, dict | list)]
        if not containers:
            return
        level = []
        for container in containers:
            level.extend(container.values() if isinstance(container, dict) else container)
    raise ValueError(f"it is nested more than {MAX_NESTING} levels deep")


@dataclass(frozen=True)
class ValueType:
    """A flat type: text, number, boolean, enum, a list of those, or a free-form object."""

    annotation: Any

    @classmethod
    def of(cls, annotation: Any) -> "ValueType":
        """`X | None` is X: whether a value may be left out is the caller's business."""
        if get_origin(annotation) in (Union, UnionType):
            [annotation] = [member for member in get_args(annotation) if member is not NoneType]
        return cls(annotation)

    @cached_property
    def schema(self) -> dict[str, Any]:
        schema = msgspec.json.schema(self.annotation)
        return {"type": "string", **schema} if "enum" in schema else schema

    @property
    def description(self) -> str:
        if "enum" in self.schema:
            return "one of " + ", ".join(self.schema["enum"])
        words = _TYPE_WORDS.get(self.schema.get("type", ""), "any JSON value")
        if "minimum" in self.schema:
            words += f" from {self.schema['minimum']}"
        if "maximum" in self.schema:
            words += f" to {self.schema['maximum']}"
        return words

    def convert(self, value: Any) -> Any:
        """Return `value` as this type. Raises ValueError, saying what was expected."""
        try:
            return msgspec.convert(self._loosen(value), self.annotation, strict=False)
        except ValueError:
            raise ValueError(f"must be {self.description}, not {value!r:.60}") from None

    def _loosen(self, value: Any) -> Any:
        kind = self.schema.get("type")
        if kind is None:
            return value
        if kind == "array":
            return self._as_list(value)
        if not isinstance(value, str):
            return json.dumps(value, ensure_ascii=False) if kind == "string" else value
        if kind == "object":
            return parse_json(value)
        if kind == "string" and "enum" not in self.schema:
            return value
        word = value.strip().lower()
        if kind == "boolean":
            return _BOOLEAN_WORDS.get(word, word)
        choices = self.schema.get("enum", ())
        spelled = {choice.lower(): choice for choice in choices if isinstance(choice, str)}
        return value if value in choices else spelled.get(word, word)

    def _as_list(self, value: Any) -> list[Any]:
        if isinstance(value, str) and value.lstrip().startswith("[") and value.endswith("]"):
            value = parse_json(value)
        item_type = ValueType(get_args(self.annotation)[0])
        items = value if isinstance(value, list | tuple) else [value]
        return [item_type.convert(item) for item in items]
