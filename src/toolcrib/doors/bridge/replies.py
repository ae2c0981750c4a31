"""The shapes of the bridge's replies."""

import errno
import json
import secrets
import time
from collections.abc import Mapping
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Any

from starlette.responses import Response

from toolcrib.core.results import Result
from toolcrib.errors import ToolcribError, ToolError

DISK_IS_FULL = "The server's disk is full. Nothing was lost: repeat this later."
_ERROR_CODES = {
    "FILE_NOT_FOUND": 1001,
    "PERMISSION_DENIED": 1005,
    "FILE_READ_ERROR": 1006,
    "INVALID_FILE_TYPE": 1008,
    "MISSING_REQUIRED_FIELD": 4004,
}


class Failure(ToolError):
    """`kind` is for /file/read_safe, whose errors are objects."""

    def __init__(self, message: str, status: int = 400, kind: str = "FILE_READ_ERROR") -> None:
        super().__init__(message)
        self.status = status
        self.kind = kind

    @classmethod
    def of(cls, error: ToolcribError | OSError) -> "Failure":
        if isinstance(error, ToolcribError):
            return error if isinstance(error, Failure) else cls(str(error))
        if error.errno == errno.ENOSPC:
            return cls(DISK_IS_FULL, 507)
        return cls(f"The server could not use its disk: {error.strerror or error}.", 500)

    @property
    def as_result(self) -> Result:
        """For a tool to return, since the call path would keep only the words of an exception."""
        return Result(str(self), {"failure": self}, ok=False)

    @property
    def as_object(self) -> dict[str, Any]:
        return {"code": _ERROR_CODES[self.kind], "type": self.kind, "message": str(self)}


@dataclass(frozen=True)
class Envelope:
    request_id: str = field(default_factory=lambda: secrets.token_hex(4))
    started: float = field(default_factory=time.perf_counter)

    @property
    def headers(self) -> dict[str, str]:
        milliseconds = (time.perf_counter() - self.started) * 1000
        return {"X-Request-ID": self.request_id, "X-Execution-Time-Ms": f"{milliseconds:.2f}"}

    def success(self, fields: Mapping[str, Any]) -> Response:
        return self._reply({"success": True, **fields}, 200)

    def error(self, error: object, status: int) -> Response:
        return self._reply({"success": False, "error": error}, status)

    def _reply(self, body: dict[str, Any], status: int) -> Response:
        timestamp = datetime.now(UTC).isoformat().replace("+00:00", "Z")
        body["metadata"] = {"request_id": self.request_id, "timestamp": timestamp}
        return Response(json.dumps(body), status, self.headers, "application/json")


def gate_refusal(
    status: int, message: str, _code: str | None = None, headers: Mapping[str, str] | None = None
) -> Response:
    response = Envelope().error("Unauthorized" if status == 401 else message, status)
    response.headers.update(headers or {})
    return response
