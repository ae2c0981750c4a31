"""An API as the tools see it, whether it came from a spec or from prose."""

import re
from typing import Any, Literal
from urllib.parse import unquote

from msgspec import Struct

METHODS = ("GET", "POST", "PUT", "PATCH", "DELETE", "HEAD")
PLACEHOLDER = re.compile(r"\{([^{}/]+)\}")
JSON = "application/json"
FORM = "application/x-www-form-urlencoded"
MULTIPART = "multipart/form-data"

Place = Literal["path", "query", "header", "field", "body"]
"""A field is one member of the body. A body that has no named members is one parameter."""


class Parameter(Struct, frozen=True, array_like=True):
    name: str
    place: Place
    schema: dict[str, Any]
    required: bool = False
    description: str = ""
    separator: str = ""
    """Joins a list's items. Without one, the name is repeated for each."""

    @property
    def type(self) -> str:
        return str(self.schema.get("type", "string"))


class Operation(Struct, frozen=True, array_like=True):
    method: str
    path: str
    summary: str = ""
    description: str = ""
    parameters: tuple[Parameter, ...] = ()
    identifier: str = ""
    returns: str = ""
    """The names of the fields in its reply."""
    media_type: str = JSON
    base: str = ""
    """Set where it differs from the API's."""
    is_open: bool = False
    """The spec says that it takes no key."""
    is_deprecated: bool = False

    def __str__(self) -> str:
        return f"{self.method} {self.path}"

    @property
    def only_reads(self) -> bool:
        return self.method in ("GET", "HEAD")

    @property
    def named(self) -> dict[str, Parameter]:
        """By the name that a caller gives. The second `name` of an operation is `field_name`."""
        named: dict[str, Parameter] = {}
        for each in self.parameters:
            named[f"{each.place}_{each.name}" if each.name in named else each.name] = each
        return named

    @property
    def in_path(self) -> list[Parameter]:
        return [parameter for parameter in self.parameters if parameter.place == "path"]


class KeyPlace(Struct, frozen=True, array_like=True):
    kind: Literal["header", "query", "basic"]
    name: str = ""
    prefix: str = ""


BEARER = KeyPlace("header", "Authorization", "Bearer ")


class Api(Struct, frozen=True, array_like=True):
    title: str
    base: str
    """A URL; or, where the docs name no host, a path."""
    operations: list[Operation]
    key_places: list[KeyPlace]
    """The likeliest first."""


def path_parameters(path: str, declared: list[Parameter]) -> list[Parameter]:
    """One for each placeholder, in order, whatever the docs forgot or added."""
    known = {each.name: each for each in declared if each.place == "path"}
    names = dict.fromkeys(PLACEHOLDER.findall(path))
    return [known.get(name) or Parameter(name, "path", {"type": "string"}, True) for name in names]


def one_line(text: object, length: int) -> str:
    """The start of a description, without its markup."""
    if not isinstance(text, str) or not text:
        return ""
    plain = re.sub(r"\]\([^)]*\)|</?(?:a|p|br|b|i|code|li|ul)\b[^>]*>|[\[`*¶]", "", text[:1000])
    plain = " ".join(plain.split())
    return plain if len(plain) <= length else plain[:length].rsplit(" ", 1)[0]


def path_values(operation: Operation, path: str) -> dict[str, str] | None:
    """What `path` has in place of the operation's placeholders. None if it is another path."""
    templates, segments = operation.path.rstrip("/").split("/"), path.rstrip("/").split("/")
    if len(templates) != len(segments):
        return None
    values: dict[str, str] = {}
    for template, segment in zip(templates, segments, strict=True):
        if segment == template:
            continue
        pieces = PLACEHOLDER.split(template)
        # Matching several placeholders against a long segment could take for ever.
        if len(pieces) > 3 and (len(pieces) > 7 or len(segment) > 200):
            return None
        match = re.fullmatch("(.+?)".join(map(re.escape, pieces[::2])), segment)
        if match is None:
            return None
        values |= dict(zip(pieces[1::2], map(unquote, match.groups()), strict=True))
    return values
