"""Follows a spec's references, and cuts its schemas down to small, finite ones."""

from typing import Any
from urllib.parse import unquote

_MAX_HOPS = 20
_MAX_PARTS = 20
_MAX_CHOICES = 300
_NESTED_FIELDS = 20
_TYPES = ("string", "integer", "number", "boolean", "array", "object")
_MISSPELT_TYPES = {"int": "integer", "float": "number", "bool": "boolean"}

Node = dict[str, Any]


def as_dict(value: Any) -> Node:
    return value if isinstance(value, dict) else {}


def as_list(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def is_set(value: Any) -> bool:
    """Real specs write "false" in quotes."""
    return value is True or value == "true"


class Schemas:
    """Each node is worked out once, so the time is linear however the references loop."""

    def __init__(self, spec: Node) -> None:
        self._spec = spec
        self._targets: dict[str, Node] = {}
        self._merged: dict[int, tuple[Node, Node]] = {}
        self._simple: dict[tuple[int, int], Node] = {}

    def resolved(self, value: Any) -> Node:
        """A reference to another file, or to nothing, gives an empty node."""
        node = as_dict(value)
        for _ in range(_MAX_HOPS):
            reference = node.get("$ref")
            if not isinstance(reference, str):
                return node
            if reference not in self._targets:
                self._targets[reference] = self._target(reference)
            node = self._targets[reference]
        return {}

    def merged(self, value: Any, depth: int = 0) -> Node:
        """With the fields of `allOf`, `oneOf` and `anyOf` as its own."""
        node = self.resolved(value)
        if depth > _MAX_HOPS or not ("allOf" in node or "oneOf" in node or "anyOf" in node):
            return node
        if id(node) not in self._merged:
            self._merged[id(node)] = (node, node)  # What a loop back to it finds.
            self._merged[id(node)] = (node, self._merge(node, depth + 1))
        return self._merged[id(node)][1]

    def simple(self, value: Any, depth: int = 2) -> Node:
        """Types and choices only, down to `depth` levels."""
        if not (node := self.merged(value)):
            return {"type": "string"}
        if (key := (id(node), depth)) not in self._simple:
            self._simple[key] = self._simplify(node, depth)
        return self._simple[key]

    def _target(self, reference: str) -> Node:
        file, *steps = reference.split("/")
        node: Any = self._spec if file == "#" else {}
        for step in steps:
            members = {str(at): each for at, each in enumerate(as_list(node))} or as_dict(node)
            node = members.get(unquote(step).replace("~1", "/").replace("~0", "~"))
        return as_dict(node)

    def _merge(self, node: Node, depth: int) -> Node:
        def parts(keyword: str) -> list[Node]:
            return [self.merged(part, depth) for part in as_list(node.get(keyword))[:_MAX_PARTS]]

        options = [part for part in parts("oneOf") + parts("anyOf") if part.get("type") != "null"]
        musts = [*parts("allOf"), node]
        whole: Node = {}
        fields: Node = {}
        for part in (*options[:1], *musts):
            whole |= part
        for part in (*options, *musts):
            fields |= as_dict(part.get("properties"))
        binding = musts + options * (len(options) == 1)
        names = (name for part in binding for name in as_list(part.get("required")))
        required = list({name for name in names if isinstance(name, str)})
        return whole | {"properties": fields, "required": required}

    def _simplify(self, node: Node, depth: int) -> Node:
        simple: Node = {"type": type_of(node)}
        choices = as_list(node.get("enum"))[: _MAX_CHOICES + 1]
        choices = [each for each in choices if isinstance(each, str | int | float)]
        if 0 < len(choices) <= _MAX_CHOICES:
            simple["enum"] = choices
        if isinstance(node.get("default"), str | int | float):
            simple["default"] = node["default"]
        if simple["type"] == "array" and depth:
            simple["items"] = self.simple(node.get("items"), depth - 1)
        fields = as_dict(node.get("properties"))
        if 0 < len(fields) <= _NESTED_FIELDS and depth:
            simple["properties"] = {name: self.simple(each, 0) for name, each in fields.items()}
        return simple


def type_of(node: Node) -> str:
    declared = node.get("type")
    for name in declared if isinstance(declared, list) else [declared]:
        if isinstance(name, str) and (name := _MISSPELT_TYPES.get(name, name)) in _TYPES:
            return name
    if node.get("properties"):
        return "object"
    return "array" if "items" in node else "string"
