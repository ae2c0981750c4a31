"""/file/read_safe, /file/download and /chunk/download."""

import base64
import hashlib
import logging
import mimetypes
import sys
from collections.abc import Callable, Iterator
from pathlib import PurePath
from typing import Any
from urllib.parse import quote

import msgspec
from starlette.responses import Response, StreamingResponse

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.doors.bridge.asking import Asked, Endpoint
from toolcrib.doors.bridge.fields import RAW, Count
from toolcrib.doors.bridge.outgoing import Part, read_lines, read_part
from toolcrib.doors.bridge.replies import Failure
from toolcrib.doors.bridge.repositories import Visit
from toolcrib.doors.bridge.rules import obey_rules_for
from toolcrib.doors.bridge.uploads import DEFAULT_CHUNK_BYTES, ChunkSize, chunk_count
from toolcrib.errors import Refused, ToolError
from toolcrib.guard.reading import Entry
from toolcrib.text.wording import byte_size

logger = logging.getLogger(__name__)

MAX_READ_BYTES = 32_000_000
_STREAMED_BYTES = 8 * 2**20
_TOO_LARGE = f"A read stops at {byte_size(MAX_READ_BYTES)}. Ask for lines, or use /chunk/download."


class _File(msgspec.Struct):
    repository: str
    path: str


class _Read(_File):
    encoding: str = "utf-8"
    line_start: Count | None = None
    line_end: Count | None = None


class _Download(_File):
    filename: str = ""


class _Chunk(_File):
    chunk_index: Count
    chunk_size: ChunkSize = DEFAULT_CHUNK_BYTES


@tool(Effect.READS)
def bridge_download(context: Context, path: str, start: int, length: int) -> Result:
    def read(file: Entry) -> Result:
        part = read_part(context.files, file, start, length)
        return Result(f"Sent {byte_size(len(part.content))}.", {"part": part})

    return _with_file(context, path, read)


@tool(Effect.READS)
def bridge_read(context: Context, path: str, encoding: str, first: int, last: int) -> Result:
    def read(file: Entry) -> Result:
        blocks, length = [], 0
        try:
            for block in read_lines(context.files, file, encoding, first, last):
                blocks.append(block)
                if (length := length + len(block)) > MAX_READ_BYTES:
                    raise Failure(_TOO_LARGE, 413)
        except UnicodeError:
            advice = 'Name its encoding, or ask for "base64".'
            raise Failure(f"{file.name} is not {encoding} text. {advice}") from None
        data = {"content": "".join(blocks), "size": file.path.stat().st_size}
        return Result(f"Sent {length:,} characters.", data)

    return _with_file(context, path, read)


def _with_file(context: Context, path: str, read: Callable[[Entry], Result]) -> Result:
    obey_rules_for("file_read", context, path)
    try:
        return read(_regular_file(context, path))
    except PermissionError:
        return Failure(f"Permission denied: {path}", 403, "PERMISSION_DENIED").as_result
    except Failure as failure:
        return failure.as_result


def _regular_file(context: Context, path: str) -> Entry:
    try:
        file = context.files.locate(path)
    except Refused:
        raise
    except ToolError as error:
        raise Failure(f"File not found: {error}", 404, "FILE_NOT_FOUND") from None
    if not file.is_regular:
        raise Failure(f"{file.name} is not a file.", kind="INVALID_FILE_TYPE")
    return file


def _part(visit: Visit, path: str, start: int, length: int) -> Part:
    data = visit.use(bridge_download, path=str(visit.path(path)), start=start, length=length)
    part: Part = data["part"]
    return part


def _read_safe(asked: Asked) -> dict[str, Any]:
    wanted = asked.read(_Read)
    visit = asked.enter(wanted.repository)
    fields = _as_base64(visit, wanted) if wanted.encoding == "base64" else _as_text(visit, wanted)
    about = {"path": wanted.path, "repository": wanted.repository, "encoding": wanted.encoding}
    return {**about, **fields, "mime_type": _mime_type(wanted.path)}


def _as_base64(visit: Visit, wanted: _Read) -> dict[str, Any]:
    part = _part(visit, wanted.path, 0, MAX_READ_BYTES)
    if part.total_size > MAX_READ_BYTES:
        raise Failure(_TOO_LARGE, 413)
    content = base64.b64encode(part.content).decode()
    return {"content": content, "size": part.total_size, "binary": True}


def _as_text(visit: Visit, wanted: _Read) -> dict[str, Any]:
    try:
        "".encode(wanted.encoding)
    except (LookupError, ValueError):
        raise Failure(f"There is no text encoding {wanted.encoding[:40]!r}.") from None
    first = wanted.line_start or 1
    last = sys.maxsize if wanted.line_end is None else wanted.line_end
    if last < first:
        raise Failure("line_end is before line_start. Lines count from 1.")
    path = str(visit.path(wanted.path))
    fields = visit.use(bridge_read, path=path, encoding=wanted.encoding, first=first, last=last)
    content = fields["content"]
    if wanted.line_start is None and wanted.line_end is None:
        return {**fields, "lines": content.count("\n") + 1 if content else 0}
    lines = content.removesuffix("\n").count("\n") + 1 if content else 0
    end = wanted.line_end or first + lines - 1
    return {**fields, "line_range": {"start": first, "end": end, "actual_lines": lines}}


def _download(asked: Asked) -> Response:
    wanted = asked.read(_Download)
    visit = asked.enter(wanted.repository)
    first = _part(visit, wanted.path, 0, _STREAMED_BYTES)

    def content() -> Iterator[bytes | memoryview]:
        yield first.content
        for start in range(_STREAMED_BYTES, first.total_size, _STREAMED_BYTES):
            part = _part(visit, wanted.path, start, _STREAMED_BYTES)
            if part.version != first.version:
                raise Failure(f"{wanted.path} changed while it was sent.")
            yield part.content

    name = quote(wanted.filename or PurePath(wanted.path).name, safe="")
    headers = _headers(first) | {
        "Content-Length": str(first.total_size),
        "Content-Disposition": f"attachment; filename=\"{name}\"; filename*=UTF-8''{name}",
        "X-Content-Type-Options": "nosniff",
    }
    return _CutOnFailure(content(), 200, headers, _mime_type(wanted.path))


class _CutOnFailure(StreamingResponse):
    """The body ends short of its stated length, which every client takes as an error."""

    async def stream_response(self, send: Any) -> None:
        try:
            await super().stream_response(send)
        except Failure as failure:
            logger.warning("A download was cut off. %s", failure)


def _download_chunk(asked: Asked) -> dict[str, Any] | Response:
    wanted = asked.read(_Chunk)
    index, size = wanted.chunk_index, wanted.chunk_size
    part = _part(asked.enter(wanted.repository), wanted.path, index * size, size)
    if index >= (total := chunk_count(part.total_size, size)):
        raise Failure(f"Invalid chunk_index {index}: the last is {total - 1}.")
    digest = hashlib.sha256(part.content).hexdigest()
    if asked.wants_raw:
        return Response(part.content, 200, {**_headers(part), "X-SHA256": digest}, RAW)
    fields = {
        "path": wanted.path,
        "repository": wanted.repository,
        "content": base64.b64encode(part.content).decode(),
        "encoding": "base64",
        "chunk_index": index,
        "chunk_size": len(part.content),
        "total_size": part.total_size,
        "total_chunks": total,
        "is_last": index == total - 1,
        "sha256": digest,
        "version": part.version,
        "masked": part.masked,
    }
    return {**fields, "data": fields}


def _headers(part: Part) -> dict[str, str]:
    masked = str(part.masked).lower()
    return {"X-Total-Size": str(part.total_size), "X-Version": part.version, "X-Masked": masked}


def _mime_type(path: str) -> str:
    return mimetypes.guess_type(PurePath(path).name)[0] or RAW


ENDPOINTS = (
    Endpoint("/file/read_safe", _read_safe, has_error_objects=True),
    Endpoint("/file/download", _download, methods=("GET", "POST"), is_raw=True),
    Endpoint("/chunk/download", _download_chunk),
)
