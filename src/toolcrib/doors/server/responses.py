"""JSON replies, and errors in OpenAI's shape."""

import json
from collections.abc import Callable, Mapping
from typing import Any

from starlette.responses import Response

ErrorShape = Callable[..., Response]
"""Takes what `error_response` takes."""


def json_response(
    value: Any, status: int = 200, headers: Mapping[str, str] | None = None
) -> Response:
    return Response(json.dumps(value), status, headers, "application/json")


def error_body(status: int, message: str, code: str | None = None) -> dict[str, Any]:
    kind = "server_error" if status >= 500 else "invalid_request_error"
    return {"error": {"message": message, "type": kind, "param": None, "code": code}}


def error_response(
    status: int, message: str, code: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    return json_response(error_body(status, message, code), status, headers)
