"""A request's fields, whether they came as JSON, as a form or in the query."""

import tempfile
from collections.abc import Mapping
from functools import cache
from typing import Annotated, Any, TypeVar

import msgspec
from starlette.datastructures import UploadFile
from starlette.exceptions import HTTPException
from starlette.requests import Request
from starlette.types import Message

from toolcrib.doors.bridge.replies import Failure
from toolcrib.text.wording import byte_size
from toolcrib.values import ValueType, parse_json

RAW = "application/octet-stream"
MAX_JSON_BYTES = 1_000_000
_BYTES_KEPT_IN_MEMORY = 9_000_000
_MOST_FORM_FIELDS = 20

Count = Annotated[int, msgspec.Meta(ge=0, le=2**62)]
Shape = TypeVar("Shape", bound=msgspec.Struct)


async def read_fields(request: Request, most_file_bytes: int) -> dict[str, Any]:
    """A raw body counts as the field `file`."""
    kind = request.headers.get("content-type", "").partition(";")[0].strip().lower()
    has_file = bool(most_file_bytes) and kind in (RAW, "multipart/form-data")
    request = _capped(request, MAX_JSON_BYTES + (most_file_bytes if has_file else 0))
    if has_file and kind == RAW:
        return {**request.query_params, "file": await _raw_file(request)}
    if has_file:
        try:
            form = await request.form(max_files=1, max_fields=_MOST_FORM_FIELDS)
        except HTTPException as error:
            raise Failure(f"The form can't be read: {error.detail}") from None
        return {**request.query_params, **form}
    try:
        fields = parse_json(await request.body() or b"{}")
    except ValueError as error:
        wanted = "a multipart form" if most_file_bytes else f"valid JSON: {error}"
        raise Failure(f"The body is not {wanted}.") from None
    if not isinstance(fields, dict):
        raise Failure("The body must be a JSON object.")
    return {**request.query_params, **fields}


def _capped(request: Request, most: int) -> Request:
    announced, received = int(request.headers.get("content-length", 0)), 0

    def check(size: int) -> None:
        if size > most:
            advice = "Send large files in chunks: see /chunk/init in /SKILL.md."
            raise Failure(f"This route takes bodies of up to {byte_size(most)}. {advice}", 413)

    async def receive() -> Message:
        nonlocal received
        message = await request.receive()
        received += len(message.get("body", b""))
        check(received)
        return message

    check(announced)
    return Request(request.scope, receive)


async def _raw_file(request: Request) -> UploadFile:
    spool: Any = tempfile.SpooledTemporaryFile(_BYTES_KEPT_IN_MEMORY)  # noqa: SIM115
    file = UploadFile(spool, size=0)
    try:
        async for block in request.stream():
            await file.write(block)
    except BaseException:
        spool.close()
        raise
    spool.seek(0)
    return file


def shaped(fields: Mapping[str, Any], shape: type[Shape]) -> Shape:
    """Fields that `shape` lacks are ignored, and an empty one counts as left out."""
    values = {}
    for name, value_type, is_required in _declared(shape):
        if (value := fields.get(name)) in (None, ""):
            if is_required:
                raise missing(name)
        elif isinstance(value, UploadFile | list | dict):
            raise Failure(f"{name} must be {value_type.description}.")
        else:
            try:
                values[name] = value_type.convert(value)
                str(value).encode()  # Half of a surrogate pair is no character.
            except ValueError as error:
                raise Failure(f"{name} {error}.") from None
    return shape(**values)


def missing(name: str) -> Failure:
    return Failure(f"Missing required field: {name}", kind="MISSING_REQUIRED_FIELD")


@cache
def _declared(shape: type[msgspec.Struct]) -> list[tuple[str, ValueType, bool]]:
    fields = msgspec.structs.fields(shape)
    return [(field.name, ValueType.of(field.type), field.required) for field in fields]
