"""Sends a file. The server knows an unfinished upload by its hash, so no state is kept here."""

from pathlib import Path
from typing import Any

from toolcrib.doors.bridge.transfer.remote import CHUNK_BYTES, Remote
from toolcrib.errors import ToolError
from toolcrib.store.blobs import digest_of


def push(source: Path, remote: Remote, post_cmd: str) -> dict[str, Any]:
    """Returns the server's last reply."""
    size, digest = source.stat().st_size, digest_of(source)
    about = {"total_size": size, "chunk_size": CHUNK_BYTES, "sha256": digest}
    session = {"session_id": remote.ask("/chunk/init", **remote.place, **about)["session_id"]}

    def send(index: int) -> int:
        with source.open("rb") as stream:
            stream.seek(index * CHUNK_BYTES)
            chunk = stream.read(CHUNK_BYTES)
        fields, raw = {**session, "chunk_index": index}, "application/octet-stream"
        remote.post("/chunk/upload", params=fields, content=chunk, headers={"Content-Type": raw})
        return len(chunk)

    remote.each(send, remote.ask("/chunk/status", **session)["missing_chunks"], size)
    try:
        return remote.ask("/chunk/complete", **session, post_cmd=post_cmd)
    except ToolError as error:
        if "SHA-256" not in str(error):
            raise
        remote.ask("/chunk/status", **session, action="cancel")
        raise ToolError(f"{source} changed or was damaged on the way. Push it again.") from None
