"""Fetches a file. Beside it, until it is whole, lie its content so far and each chunk's hash."""

import hashlib
import os
from pathlib import Path

import httpx2

from toolcrib.doors.bridge.transfer.remote import CHUNK_BYTES, Remote
from toolcrib.errors import ToolError


def pull(remote: Remote, target: Path) -> int:
    """Returns the file's size."""
    about = _fetch(remote, 0, 1).headers
    size, version = int(about["X-Total-Size"]), about["X-Version"]
    if about["X-Masked"] == "true":
        raise ToolError(
            f"{remote.path} holds secrets, which the server masks, so a copy would differ. "
            "Its owner can allow a credential file with `toolcrib approve --reveal FILE`."
        )
    partial = target.with_name(f".{target.name}.part")
    receipts = target.with_name(f".{target.name}.receipts")
    partial.touch()
    os.truncate(partial, size)
    missing = set(range(-(-size // CHUNK_BYTES))) - _intact(partial, receipts, version)

    def receive(index: int) -> int:
        response = _fetch(remote, index, CHUNK_BYTES)
        if response.headers["X-Version"] != version:
            raise ToolError(f"{remote.path} changed on the server meanwhile. Pull it again.")
        with partial.open("r+b") as stream:
            stream.seek(index * CHUNK_BYTES)
            stream.write(response.content)
        with receipts.open("a") as lines:
            lines.write(f"{version} {index} {response.headers['X-SHA256']}\n")
        return len(response.content)

    remote.each(receive, sorted(missing), size)
    with partial.open("r+b") as stream:
        os.fsync(stream.fileno())
    partial.replace(target)
    receipts.unlink(missing_ok=True)
    return size


def _fetch(remote: Remote, index: int, size: int) -> httpx2.Response:
    fields = {**remote.place, "chunk_index": index, "chunk_size": size}
    raw = {"Accept": "application/octet-stream"}
    response = remote.post("/chunk/download", json=fields, headers=raw)
    if hashlib.sha256(response.content).hexdigest() != response.headers.get("X-SHA256"):
        raise ToolError(f"Chunk {index} is damaged, or not from toolcrib. Pull again to resume.")
    return response


def _intact(partial: Path, receipts: Path, version: str) -> set[int]:
    """A receipt is checked against the content, since either may have been lost in a crash."""
    lines = receipts.read_text(errors="replace").splitlines() if receipts.exists() else []
    intact = set()
    with partial.open("rb") as stream:
        for words in map(str.split, lines):
            if len(words) == 3 and words[0] == version and words[1].isdecimal():
                stream.seek(int(words[1]) * CHUNK_BYTES)
                if hashlib.sha256(stream.read(CHUNK_BYTES)).hexdigest() == words[2]:
                    intact.add(int(words[1]))
    return intact
