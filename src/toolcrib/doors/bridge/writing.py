"""/file/upload, and /chunk/init, upload, status and complete."""

import re
from dataclasses import replace
from pathlib import Path, PurePath
from typing import Any, Literal

import msgspec

from toolcrib.doors.bridge.asking import Asked, Endpoint
from toolcrib.doors.bridge.fields import Count
from toolcrib.doors.bridge.placing import bridge_upload_check, place
from toolcrib.doors.bridge.replies import Failure
from toolcrib.doors.bridge.repositories import Visit
from toolcrib.doors.bridge.uploads import (
    DEFAULT_CHUNK_BYTES,
    MAX_CHUNK_BYTES,
    About,
    ChunkSize,
    Upload,
)
from toolcrib.text.wording import listed


class _Whole(msgspec.Struct):
    repository: str
    path: str
    post_cmd: str = ""
    sha256: str = ""


class _Start(msgspec.Struct):
    repository: str
    path: str
    total_size: Count
    chunk_size: ChunkSize = DEFAULT_CHUNK_BYTES
    filename: str = ""
    sha256: str = ""


class _Chunk(msgspec.Struct):
    session_id: str
    chunk_index: Count


class _Status(msgspec.Struct):
    session_id: str
    action: Literal["status", "cancel"] = "status"


class _End(msgspec.Struct):
    session_id: str
    post_cmd: str = ""
    sha256: str = ""


def _upload(asked: Asked) -> dict[str, Any]:
    wanted, file = asked.read(_Whole), asked.file
    visit, size = asked.enter(wanted.repository), file.size or 0
    start = _Start(wanted.repository, wanted.path, size, MAX_CHUNK_BYTES * 2, "", wanted.sha256)
    upload = asked.uploads.create(_checked(visit, start))
    try:
        upload.put(0, file.file, size)
        digest = place(visit, upload)
    finally:
        asked.uploads.discard(upload)
    fields = {"path": wanted.path, "repository": wanted.repository, "size": size, "sha256": digest}
    return {**fields, "original_filename": file.filename, **_afterwards(visit, wanted.post_cmd)}


def _init(asked: Asked) -> dict[str, Any]:
    wanted = asked.read(_Start)
    about = _checked(asked.enter(wanted.repository), wanted)
    upload = asked.uploads.resume(about) or asked.uploads.create(about)
    fields = {"chunk_size": about.chunk_size, "total_size": about.total_size}
    return _reply(upload, **fields, path=about.path, repository=about.repository)


def _upload_chunk(asked: Asked) -> dict[str, Any]:
    wanted, file = asked.read(_Chunk), asked.file
    upload = asked.uploads.get(wanted.session_id)
    _visit_of(asked, upload)
    with asked.uploads.receiving(upload):
        upload.put(wanted.chunk_index, file.file, file.size or 0)
        progress = _progress(upload, len(upload.received()))
    return _reply(upload, chunk_index=wanted.chunk_index, chunk_size=file.size, **progress)


def _status(asked: Asked) -> dict[str, Any]:
    wanted = asked.read(_Status)
    if wanted.action == "cancel":
        if upload := asked.uploads.find(wanted.session_id):
            _visit_of(asked, upload)
            with asked.uploads.closing(upload):
                asked.uploads.discard(upload)
        return {"session_id": wanted.session_id, "cancelled": True}
    upload = asked.uploads.get(wanted.session_id)
    _visit_of(asked, upload)
    about, missing = upload.about, upload.missing()
    return _reply(
        upload,
        filename=about.filename,
        repository=about.repository,
        total_size=about.total_size,
        missing_chunks=missing,
        complete=not missing,
        **_progress(upload, upload.total_chunks - len(missing)),
    )


def _complete(asked: Asked) -> dict[str, Any]:
    wanted = asked.read(_End)
    upload = asked.uploads.get(wanted.session_id)
    visit, about = _visit_of(asked, upload), upload.about
    if wanted.sha256:
        upload = replace(upload, about=msgspec.structs.replace(about, sha256=_hash(wanted.sha256)))
    with asked.uploads.closing(upload):
        if missing := upload.missing():
            raise Failure(f"Upload incomplete. Missing chunks: {listed(missing, 20)}.")
        digest = place(visit, upload)
        asked.uploads.discard(upload)
    fields = {"path": about.filename, "repository": about.repository, "size": about.total_size}
    return _reply(upload, **fields, sha256=digest, **_afterwards(visit, wanted.post_cmd))


def _checked(visit: Visit, wanted: _Start) -> About:
    if wanted.path.endswith(("/", "\\")):
        raise Failure(f"{wanted.path} is a folder. Name a file inside it.")
    target = str(visit.path(wanted.path))
    visit.use(bridge_upload_check, path=target, size=wanted.total_size)
    filename = wanted.filename or PurePath(wanted.path).name
    sizes = wanted.total_size, wanted.chunk_size
    return About(wanted.repository, wanted.path, target, filename, *sizes, _hash(wanted.sha256))


def _hash(given: str) -> str:
    if not re.fullmatch(r"([0-9a-f]{64})?", digest := given.strip().lower()):
        raise Failure("sha256 must be 64 hexadecimal digits.")
    return digest


def _visit_of(asked: Asked, upload: Upload) -> Visit:
    if asked.caller.runtime.settings.mode == "read-only":
        raise Failure("Refused: uploads are closed in read-only mode.", 403)
    visit = asked.enter(upload.about.repository)
    if visit.path(upload.about.path) != Path(upload.about.target):
        raise Failure("The repository has moved since this upload began. Start it again.")
    return visit


def _afterwards(visit: Visit, command: str) -> dict[str, Any]:
    if not command:
        return {}
    try:
        return {"post_cmd": visit.run(command)}
    except Failure as failure:
        return {"post_cmd": {"error": str(failure)}}


def _progress(upload: Upload, received: int) -> dict[str, Any]:
    return {"received_chunks": received, "percent": round(100 * received / upload.total_chunks, 1)}


def _reply(upload: Upload, **more: Any) -> dict[str, Any]:
    """Local Agent Server replies flat, but the loops in its own SKILL.md look under `data`."""
    fields = {"session_id": upload.id, "total_chunks": upload.total_chunks, **more}
    return {**fields, "data": fields}


ENDPOINTS = (
    Endpoint("/file/upload", _upload, most_file_bytes=MAX_CHUNK_BYTES),
    Endpoint("/chunk/init", _init),
    Endpoint("/chunk/upload", _upload_chunk, most_file_bytes=MAX_CHUNK_BYTES),
    Endpoint("/chunk/status", _status),
    Endpoint("/chunk/complete", _complete),
)
