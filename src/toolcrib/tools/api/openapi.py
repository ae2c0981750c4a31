"""Reads OpenAPI 3 and Swagger 2 specs."""

import re
from collections.abc import Iterator
from contextlib import suppress
from itertools import islice
from urllib.parse import urljoin, urlsplit

from toolcrib.tools.api.operations import (
    BEARER,
    FORM,
    JSON,
    METHODS,
    MULTIPART,
    PLACEHOLDER,
    Api,
    KeyPlace,
    Operation,
    Parameter,
    one_line,
    path_parameters,
)
from toolcrib.tools.api.schemas import Node, Schemas, as_dict, as_list, is_set, type_of

_MAX_FIELDS = 200
_RETURNED_FIELDS = 60
_SEPARATORS = {"ssv": " ", "spaceDelimited": " ", "pipes": "|", "pipeDelimited": "|", "tsv": "\t"}
# OpenAPI says to ignore parameters of these names.
_OWN_HEADERS = ("accept", "content-type", "authorization")


def from_spec(spec: Node, url: str) -> Api:
    """`url` is where the spec came from, or empty for a file."""
    reader = _Reader(spec, url)
    title = one_line(as_dict(spec.get("info")).get("title"), 80)
    return Api(title, reader.base(), list(reader.operations()), reader.key_places)


class _Reader:
    def __init__(self, spec: Node, url: str) -> None:
        self._spec = spec
        self._url = url
        self._schemas = Schemas(spec)
        self._fields: dict[int, list[Parameter]] = {}
        self._returned: dict[int, str] = {}
        self.key_places = self._key_places()

    def base(self) -> str:
        spec = self._spec
        if "swagger" not in spec:
            return self._server(spec) or self._absolute("/")
        path = "/" + str(spec.get("basePath") or "").lstrip("/")
        if not spec.get("host"):
            return self._absolute(path)
        schemes = as_list(spec.get("schemes"))
        own = urlsplit(self._url)
        is_own_host = own.netloc == spec["host"] and own.scheme in (schemes or [own.scheme])
        declared = "http" if schemes == ["http"] else "https"
        scheme = own.scheme if is_own_host else declared
        return f"{scheme}://{spec['host']}{path}".rstrip("/")

    def operations(self) -> Iterator[Operation]:
        for path, item in as_dict(self._spec.get("paths")).items():
            item = self._schemas.resolved(item)
            for method in METHODS:
                if path.startswith("/") and isinstance(node := item.get(method.lower()), dict):
                    yield self._operation(method, path, item, node)

    def _operation(self, method: str, path: str, item: Node, node: Node) -> Operation:
        listed = (*as_list(item.get("parameters")), *as_list(node.get("parameters")))
        declared = {
            (str(each.get("in")), each["name"]): each
            for each in map(self._schemas.resolved, listed)
            if isinstance(each.get("name"), str)
        }
        plain = [found for each in declared.values() if (found := self._parameter(each))]
        media_type, fields = self._body(node, list(declared.values()))
        others = [each for each in plain if each.place != "path"]
        description = one_line(node.get("description"), 300)
        return Operation(
            method,
            path,
            one_line(node.get("summary"), 120) or one_line(description.split(". ")[0], 120),
            description,
            (*path_parameters(path, plain), *others, *fields),
            one_line(node.get("operationId"), 100),
            self._returns(node),
            media_type,
            self._server(node) or self._server(item),
            is_open=node.get("security") == [],
            is_deprecated=is_set(node.get("deprecated")),
        )

    def _parameter(self, node: Node) -> Parameter | None:
        name, place = node["name"], node.get("in")
        is_key = any((each.kind, each.name) == (place, name) for each in self.key_places)
        is_ours = is_key or (place == "header" and name.lower() in _OWN_HEADERS)
        if is_ours or place not in ("path", "query", "header", "formData"):
            return None
        schema = node.get("schema", node)
        style = node.get("collectionFormat", "csv" if "swagger" in self._spec else "multi")
        is_repeated = style == "multi" and is_set(node.get("explode", True))
        description = node.get("description") or self._schemas.resolved(schema).get("description")
        return Parameter(
            name,
            "field" if place == "formData" else place,
            self._schemas.simple(schema),
            place == "path" or is_set(node.get("required")),
            one_line(description, 160),
            _SEPARATORS.get(str(node.get("style", style)), "" if is_repeated else ","),
        )

    def _body(self, node: Node, declared: list[Node]) -> tuple[str, list[Parameter]]:
        if content := as_dict(self._schemas.resolved(node.get("requestBody")).get("content")):
            media_type = _preferred(list(content))
            return media_type, self._fields_of(as_dict(content[media_type]).get("schema"))
        consumed = as_list(node.get("consumes", self._spec.get("consumes")))
        consumed = [each for each in consumed if isinstance(each, str)]
        for each in declared:
            if each.get("in") == "body":
                return _preferred(consumed or [JSON]), self._fields_of(each.get("schema"))
            if each.get("in") == "formData":
                return MULTIPART if consumed == [MULTIPART] else FORM, []
        return JSON, []

    def _fields_of(self, schema: object) -> list[Parameter]:
        if not (node := self._schemas.merged(schema)):
            return []
        if id(node) not in self._fields:
            required = as_list(node.get("required"))
            members = islice(as_dict(node.get("properties")).items(), _MAX_FIELDS)
            fields = [
                Parameter(
                    name,
                    "field",
                    self._schemas.simple(member),
                    name in required,
                    one_line(as_dict(member).get("description"), 160),
                )
                for name, member in members
                if not is_set(as_dict(member).get("readOnly"))
            ]
            is_needed = type_of(node) != "object"
            whole = Parameter("body", "body", self._schemas.simple(node), is_needed)
            self._fields[id(node)] = fields or [whole]
        return self._fields[id(node)]

    def _returns(self, node: Node) -> str:
        responses = as_dict(node.get("responses"))
        response = self._schemas.resolved(responses.get("200") or responses.get("201"))
        holder = next(iter(as_dict(response.get("content")).values()), response)
        if not (schema := self._schemas.merged(as_dict(holder).get("schema"))):
            return ""
        if id(schema) not in self._returned:
            members = self._members(schema)
            inner = (name for each in members.values() for name in self._members(each))
            self._returned[id(schema)] = " ".join([*members, *islice(inner, _RETURNED_FIELDS)])
        return self._returned[id(schema)]

    def _members(self, schema: object) -> Node:
        node = self._schemas.merged(schema)
        fields = as_dict(self._schemas.merged(node.get("items", node)).get("properties"))
        return dict(islice(fields.items(), _RETURNED_FIELDS))

    def _server(self, node: Node) -> str:
        urls = [self._server_url(as_dict(server)) for server in as_list(node.get("servers"))]
        # A spec that lists production and localhost means the one that it was fetched from.
        own = [url for url in urls if self._url.startswith("/".join(url.split("/")[:3]) + "/")]
        return next(iter(own or urls), "")

    def _server_url(self, server: Node) -> str:
        variables = as_dict(server.get("variables"))

        def default(match: re.Match[str]) -> str:
            return str(as_dict(variables.get(match[1])).get("default", match[0]))

        return self._absolute(PLACEHOLDER.sub(default, str(server.get("url", ""))))

    def _absolute(self, url: str) -> str:
        with suppress(ValueError):
            url = urljoin(self._url, url)
        return url.rstrip("/")

    def _key_places(self) -> list[KeyPlace]:
        spec = self._spec
        schemes = as_dict(spec.get("components")).get("securitySchemes")
        nodes = as_dict(schemes or spec.get("securityDefinitions")).values()
        places = [place for node in nodes if (place := _key_place(self._schemas.resolved(node)))]
        kinds = ["header", "query", "basic"]
        places.sort(key=lambda place: (place.name != "Authorization", kinds.index(place.kind)))
        return list(dict.fromkeys(places))


def _key_place(scheme: Node) -> KeyPlace | None:
    kind, name, place = scheme.get("type"), str(scheme.get("name", "")), scheme.get("in")
    if kind == "basic" or str(scheme.get("scheme")).lower() == "basic":
        return KeyPlace("basic")
    if kind in ("http", "oauth2", "openIdConnect"):
        return BEARER
    if kind != "apiKey" or not name:
        return None
    if place == "cookie":
        return KeyPlace("header", "Cookie", f"{name}=")
    if name.lower() != "authorization":
        return KeyPlace("query" if place == "query" else "header", name)
    # Swagger 2 has no field for the word before the key, so specs give it in the description.
    said = str(scheme.get("description", ""))[:1000]
    word = re.search(r"""["'`](\w+)(?: ?["'`]| [<{\[])|\b(Bearer)\b""", said)
    prefix = f"{word[1] or word[2]} " if word and word[1] != "Authorization" else ""
    return KeyPlace("header", "Authorization", prefix)


def _preferred(media_types: list[str]) -> str:
    ranked = sorted(media_types, key=lambda each: (each != JSON, "json" not in each, each != FORM))
    return ranked[0]
