"""What an API answered, and the list of records in it."""

from collections.abc import Mapping
from contextlib import suppress
from dataclasses import dataclass
from typing import Any

from toolcrib.errors import ToolError
from toolcrib.formats.pages import body_kind, body_text
from toolcrib.guard.transport import Page
from toolcrib.text.decoding import NotText
from toolcrib.tools.api.operations import KeyPlace
from toolcrib.tools.api.requests import Request
from toolcrib.values import parse_json

_ENVELOPES = ("data", "items", "results", "result", "records", "rows", "value", "hits", "entries")
_OWN_NAMES = ("id", "name", "title")


@dataclass
class Reply:
    request: Request
    key_place: KeyPlace | None
    status: int
    headers: Mapping[str, str]
    value: Any
    """Parsed JSON, or else text."""
    note: str = ""

    @classmethod
    def of(cls, request: Request, key_place: KeyPlace | None, page: Page) -> "Reply":
        return cls(request, key_place, page.status, page.headers, _value(page))

    @property
    def ok(self) -> bool:
        return self.status < 400


def records_in(value: Any, depth: int = 2) -> list[Any]:
    """The list that a reply is, or wraps. A record's own lists, such as its tags, don't count."""
    if isinstance(value, list):
        return value
    if not isinstance(value, dict) or not depth or any(name in value for name in _OWN_NAMES):
        return []
    wrapped = [value[name] for name in _ENVELOPES if isinstance(value.get(name), list | dict)]
    lists = [records_in(each, depth - 1) for each in wrapped or value.values()]
    return max(lists, key=len, default=[])


def _value(page: Page) -> Any:
    if not page.body:
        return ""
    with suppress(ValueError):
        return parse_json(page.body)
    # The request has been carried out, so a reply that can't be read is not a failure.
    with suppress(NotText, ToolError):
        return body_text(page)
    return f"[Not text: {body_kind(page)}]"
