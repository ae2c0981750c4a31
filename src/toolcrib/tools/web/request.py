"""Sending any HTTP request."""

import re
from contextlib import suppress
from typing import Any

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import ToolError
from toolcrib.formats.pages import body_kind, body_text
from toolcrib.guard.secrets import MASK, reference_to
from toolcrib.text.decoding import NotText
from toolcrib.text.wording import listed
from toolcrib.values import parse_json

# What a caller acts on. The rest would crowd a small context.
_USEFUL_HEADERS = ("location", "link", "retry-after", "www-authenticate", "allow")
_FORM = re.compile(r"[\w.%\[\]-]+=[^\s&]*(&[\w.%\[\]-]+=[^\s&]*)*")


@tool(
    Effect.ACTS,
    keywords="api rest endpoint post put patch delete curl webhook send json submit token key",
    examples=[
        (
            'Post {"text": "Done"} to https://example.org/hook',
            {"method": "POST", "url": "https://example.org/hook", "body": '{"text": "Done"}'},
        ),
        (
            "Get https://api.example.org/me with my example_key",
            {
                "method": "GET",
                "url": "https://api.example.org/me",
                "headers": {"Authorization": "Bearer {{secret:example_key}}"},
            },
        ),
    ],
)
def http_request(
    context: Context,
    url: str,
    method: str = "GET",
    headers: dict[str, Any] | None = None,
    body: str = "",
    *,
    all_headers: bool = False,
) -> Result:
    """Send an HTTP request to an API. Write {{secret:NAME}} in a header or query for a saved key.

    Anything but GET and HEAD waits for the owner's approval, and its redirect is not followed.

    Args:
        url: An http or https address.
        method: GET, POST, PUT, PATCH, DELETE, HEAD or any other.
        headers: Names and values. Content-Type is worked out from the body if it is left out.
        body: JSON, a form (a=1&b=2) or any text.
        all_headers: Show every header of the response.
    """
    sent = {name: str(value) for name, value in (headers or {}).items() if value is not None}
    if body and "content-type" not in map(str.lower, sent):
        sent["Content-Type"] = _content_type(body)
    page = context.web.request(method, url, sent, body.encode())
    received = {name: MASK if name == "set-cookie" else v for name, v in page.headers.items()}
    shows_all = all_headers or method.strip().upper() in ("HEAD", "OPTIONS")
    lines = [f"HTTP {page.status}"]
    lines += [f"{n}: {v}" for n, v in received.items() if shows_all or n in _USEFUL_HEADERS]
    if page.status in (401, 403) and (names := context.web.secrets_for(url)):
        lines.append(f"Keys for this host: {listed([reference_to(name) for name in names])}")
    try:
        text = body_text(page) if page.body else ""
    except NotText:
        text = f"[Not text: {body_kind(page)}]"
    except ToolError as error:
        # The request has been carried out, so a reply that can't be read is not a failure.
        text = f"[{body_kind(page)}: {error}]"
    reply = "\n".join([*lines, text]).rstrip()
    context.web.note_links(reply)
    data = {"status": page.status, "url": page.url, "headers": received}
    return Result(reply, data, ok=page.status < 400)


def _content_type(body: str) -> str:
    with suppress(ValueError):
        parse_json(body)
        return "application/json"
    is_form = _FORM.fullmatch(body)
    return "application/x-www-form-urlencoded" if is_form else "text/plain; charset=utf-8"
