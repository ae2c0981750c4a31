"""Turns an operation and its arguments into an HTTP request."""

import hashlib
import json
import shlex
from dataclasses import dataclass, field, replace
from typing import Any
from urllib.parse import quote, urlencode

from toolcrib.errors import ToolError
from toolcrib.guard.secrets import MASK
from toolcrib.text.wording import did_you_mean, listed
from toolcrib.tools.api.listing import details
from toolcrib.tools.api.operations import FORM, JSON, MULTIPART, KeyPlace, Operation, Parameter
from toolcrib.tools.api.schemas import as_dict
from toolcrib.values import ValueType

_PYTHON_TYPES = {"integer": int, "number": float, "boolean": bool, "object": dict[str, Any]}


@dataclass(frozen=True)
class Request:
    method: str
    address: str
    query: list[tuple[str, str]] = field(default_factory=list)
    headers: dict[str, str] = field(default_factory=dict)
    body: str = ""

    @property
    def url(self) -> str:
        return f"{self.address}?{urlencode(self.query, quote_via=quote)}".removesuffix("?")

    def with_key(self, key: str, place: KeyPlace) -> "Request":
        if place.kind == "query":
            others = [pair for pair in self.query if pair[0] != place.name]
            return replace(self, query=[*others, (place.name, key)])
        if place.kind == "basic":
            login = quote(key, safe=":")
            return replace(self, address=self.address.replace("://", f"://{login}@", 1))
        value = key if key.startswith(place.prefix) else place.prefix + key
        return replace(self, headers={**self.headers, place.name: value})

    def curl(self, place: KeyPlace | None) -> str:
        shown = self.with_key(MASK, place) if place else self
        headers = [part for n, v in shown.headers.items() for part in ("-H", f"{n}: {v}")]
        body = ["--data-raw", self.body] if self.body else []
        return shlex.join(["curl", "-X", self.method, shown.url, *headers, *body])


def build(base: str, operation: Operation, arguments: dict[str, Any]) -> Request:
    path = operation.path.partition("#")[0]
    query: list[tuple[str, str]] = []
    headers = {"Accept": f"{JSON}, */*;q=0.8"}
    fields: dict[str, Any] = {}
    whole = None
    for parameter, value in _checked(operation, arguments):
        if parameter.place == "path":
            path = path.replace(f"{{{parameter.name}}}", _segment(parameter, value))
        elif parameter.place == "query":
            query += _pairs(parameter.name, value, parameter.separator)
        elif parameter.place == "header":
            headers[parameter.name] = _text(value)
        elif parameter.place == "field":
            fields[parameter.name] = value
        else:
            whole = value
    body = ""
    takes_fields = any(each.place == "field" for each in operation.parameters)
    if whole is not None or fields or (takes_fields and not operation.only_reads):
        whole = {} if whole is None else whole
        content = whole | fields if isinstance(whole, dict) else whole
        headers["Content-Type"], body = _encoded(operation.media_type, content)
    path, _, fixed = path.partition("?")
    query[:0] = [
        (name, value) for name, _, value in (p.partition("=") for p in fixed.split("&") if p)
    ]
    return Request(operation.method, base + path, query, headers, body)


def _checked(operation: Operation, arguments: dict[str, Any]) -> list[tuple[Parameter, Any]]:
    named = operation.named
    # In a change of a record, null is how a field is cleared.
    clears = operation.method in ("PATCH", "PUT") and "json" in operation.media_type
    clearable = {name for name, each in named.items() if clears and each.place == "field"}
    given = {n: value for n, value in arguments.items() if value is not None or n in clearable}
    if "body" not in named and isinstance(given.get("body"), dict):
        fields = {each.name: name for name, each in named.items() if each.place == "field"}
        given |= {fields.get(name, name): value for name, value in given.pop("body").items()}
    for name, each in named.items():
        if each.required and "default" in each.schema:
            given.setdefault(name, each.schema["default"])
    if missing := [name for name, each in named.items() if each.required and name not in given]:
        raise ToolError(f"{listed(missing)} must be given in arguments.\n{details(operation)}")
    return [
        (named[name], _converted(name, named[name], value))
        if name in named
        else (_undocumented(operation, name), value)
        for name, value in given.items()
    ]


def _undocumented(operation: Operation, name: str) -> Parameter:
    """Docs leave parameters out, but a server would ignore a misspelt one without a word."""
    if hint := did_you_mean(name, operation.named):
        raise ToolError(
            f"{operation} has no parameter {name[:60]!r}.{hint} "
            "To send it as it is, put it in the request's query."
        )
    has_body = operation.method in ("POST", "PUT", "PATCH")
    return Parameter(name, "field" if has_body else "query", {})


def _converted(name: str, parameter: Parameter, value: Any) -> Any:
    """A JSON body has types. Everywhere else a value is text, which the server judges."""
    if parameter.place not in ("field", "body") or value is None:
        return value
    try:
        if parameter.type != "array":
            return _as_type(parameter.type, value)
        if isinstance(value, str) and value.lstrip().startswith("["):
            value = json.loads(value)
        kind = str(as_dict(parameter.schema.get("items")).get("type"))
        return [_as_type(kind, each) for each in (value if isinstance(value, list) else [value])]
    except ValueError as error:
        raise ToolError(f"{name}: {error}.") from None


def _as_type(kind: str, value: Any) -> Any:
    if isinstance(value, str) and kind in _PYTHON_TYPES:
        return ValueType(_PYTHON_TYPES[kind]).convert(value)
    return value


def _segment(parameter: Parameter, value: Any) -> str:
    text = ",".join(map(_text, value)) if isinstance(value, list) else _text(value)
    if {"", ".", ".."} & set(text.split("/")) and "://" not in text:
        raise ToolError(f"{parameter.name} can't be {text[:60]!r}, which would change the path.")
    return quote(text, safe=",:@=")


def _pairs(name: str, value: Any, separator: str = "") -> list[tuple[str, str]]:
    if isinstance(value, dict):
        return [pair for key, each in value.items() for pair in _pairs(f"{name}[{key}]", each)]
    texts = list(map(_text, value if isinstance(value, list) else [value]))
    return [(name, text) for text in ([separator.join(texts)] if separator else texts)]


def _text(value: Any) -> str:
    return value if isinstance(value, str) else json.dumps(value, ensure_ascii=False)


def _encoded(media_type: str, content: Any) -> tuple[str, str]:
    if media_type not in (FORM, MULTIPART) or not isinstance(content, dict):
        if "json" in media_type or not isinstance(content, str):
            kind = media_type if "json" in media_type and "*" not in media_type else JSON
            return kind, json.dumps(content, ensure_ascii=False)
        return media_type, content
    pairs = [pair for name, value in content.items() for pair in _pairs(name, value)]
    if media_type == FORM:
        return FORM, urlencode(pairs)
    # No value can hold it, and it is the same when an approved call starts anew.
    boundary = hashlib.sha256(repr(pairs).encode()).hexdigest()[:32]
    start = f"--{boundary}\r\nContent-Disposition: form-data; name="
    parts = (f'{start}"{quote(name, "[]")}"\r\n\r\n{text}\r\n' for name, text in pairs)
    return f"{MULTIPART}; boundary={boundary}", f"{''.join(parts)}--{boundary}--\r\n"
