"""What a route's function is given, and how it becomes a route."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from anyio import CapacityLimiter, to_thread
from starlette.datastructures import UploadFile
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response
from starlette.routing import Route

from toolcrib.doors.bridge.fields import RAW, Shape, missing, read_fields, shaped
from toolcrib.doors.bridge.patience import kept_alive
from toolcrib.doors.bridge.replies import Envelope, Failure
from toolcrib.doors.bridge.repositories import Repositories, Visit
from toolcrib.doors.bridge.stopping import Stopping
from toolcrib.doors.bridge.uploads import Uploads
from toolcrib.doors.server.callers import Caller, caller_of
from toolcrib.errors import ToolcribError

_AT_ONCE_ON_A_ROUTE = 32
_OUR_OWN_CAP = 2**62
"""`read_fields` has the cap, so that a refusal comes in the bridge's shape."""


@dataclass(frozen=True)
class Asked:
    caller: Caller
    fields: Mapping[str, Any]
    wants_raw: bool
    repositories: Repositories
    uploads: Uploads

    def read(self, shape: type[Shape]) -> Shape:
        return shaped(self.fields, shape)

    def enter(self, repository: str) -> Visit:
        return self.repositories.enter(self.caller, repository)

    @property
    def file(self) -> UploadFile:
        if not isinstance(file := self.fields.get("file"), UploadFile):
            raise missing("file")
        return file


@dataclass(frozen=True)
class Endpoint:
    path: str
    answer: Callable[[Asked], Mapping[str, Any] | Response]
    """Runs in a thread. Returns the fields of a success, or else raw bytes."""
    methods: Sequence[str] = ("POST",)
    most_file_bytes: int = 0
    is_raw: bool = False
    has_error_objects: bool = False

    def route(self, repositories: Repositories, uploads: Uploads, stopping: Stopping) -> Route:
        # Each route has threads of its own, so that long commands can't hold up reads.
        threads = CapacityLimiter(_AT_ONCE_ON_A_ROUTE)

        async def respond(request: Request) -> Response:
            envelope = Envelope()
            try:
                fields = await read_fields(request, self.most_file_bytes)
            except (Failure, OSError) as error:
                return self._error(envelope, error)
            except ClientDisconnect:
                return envelope.error("The request was cut off.", 400)
            wants_raw = request.headers.get("accept") == RAW
            asked = Asked(caller_of(request), fields, wants_raw, repositories, uploads)
            work = to_thread.run_sync(
                self._reply, asked, envelope, abandon_on_cancel=True, limiter=threads
            )
            work = stopping.unless_stopped(work, envelope)
            return await (work if self.is_raw or wants_raw else kept_alive(work, envelope.headers))

        return Route(self.path, respond, methods=list(self.methods), max_body_size=_OUR_OWN_CAP)

    def _reply(self, asked: Asked, envelope: Envelope) -> Response:
        try:
            answer = self.answer(asked)
        except (ToolcribError, OSError) as error:
            return self._error(envelope, error)
        finally:
            if isinstance(file := asked.fields.get("file"), UploadFile):
                file.file.close()
        if isinstance(answer, Response):
            answer.headers.update(envelope.headers)
            return answer
        return envelope.success(answer)

    def _error(self, envelope: Envelope, error: ToolcribError | OSError) -> Response:
        failure = Failure.of(error)
        shown = failure.as_object if self.has_error_objects else str(failure)
        return envelope.error(shown, failure.status)
