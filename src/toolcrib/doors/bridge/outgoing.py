"""A file's exact bytes or lines, less its secrets: masked in small text, refused elsewhere."""

import codecs
import hashlib
import io
import os
import time
from collections.abc import Iterator
from dataclasses import dataclass
from functools import partial
from typing import BinaryIO

from toolcrib.doors.bridge.text_runs import text_within
from toolcrib.errors import Refused, ToolError
from toolcrib.formats.raw_bytes import read_bytes, refuse_disguising_encoding, refuse_hidden_secrets
from toolcrib.guard.policy import Kind
from toolcrib.guard.reading import Entry, Reader
from toolcrib.text.blocks import SECRET_REACH, whole_blocks

LARGEST_MASKED_BYTES = 5 * 2**20
_BLOCK_BYTES = 2**20
_MARGIN_BYTES = 4 * SECRET_REACH
_UNPACKED_SECONDS = 600
_MOST_UNPACKED = 1000

_unpacked_at: dict[tuple[int, str], float] = {}
"""When an archive or document was last looked into, which is too slow to do for each chunk."""


@dataclass(frozen=True)
class Part:
    content: bytes | memoryview
    total_size: int
    version: str
    masked: bool = False


def read_part(files: Reader, file: Entry, start: int, length: int) -> Part:
    with files.open(file) as stream:
        size, version = os.fstat(stream.fileno()).st_size, _version(stream)
        is_small_text = size <= LARGEST_MASKED_BYTES and b"\0" not in (whole := stream.read(size))
        _refuse_packed_secrets(files, file, version, is_text=is_small_text)
        if is_small_text:
            text = files.masked(file, whole.decode(errors="surrogateescape"))
            shown = text.encode(errors="surrogateescape")
            return Part(shown[start : start + length], len(shown), version, shown != whole)
        before = min(start, _MARGIN_BYTES)
        stream.seek(min(start - before, size))
        around = stream.read(before + length + _MARGIN_BYTES)
        if _version(stream) != version:
            raise ToolError(f"{file.name} changed while it was read. Try again.")
    plain = text_within(around)
    if files.hides(file) or files.masked(file, plain) != plain:
        raise _refusal(file)
    return Part(memoryview(around)[before : before + length], size, version)


def read_lines(files: Reader, file: Entry, encoding: str, first: int, last: int) -> Iterator[str]:
    """Blocks of those lines, with their endings as they are. Raises UnicodeError."""
    try:
        refuse_disguising_encoding(files, file, encoding)
    except Refused:
        raise _refusal(file) from None
    with files.open(file) as stream:
        # An encoding such as Latin-1 would carry an archive's bytes.
        is_text = b"\0" not in stream.read(_BLOCK_BYTES)
        _refuse_packed_secrets(files, file, _version(stream), is_text=is_text)
        stream.seek(0)
        decoded = codecs.iterdecode(iter(partial(stream.read, _BLOCK_BYTES), b""), encoding)
        line = 1
        for block in map(partial(files.masked, file), whole_blocks(decoded)):
            endings = block.count("\n")
            if first <= line and line + endings <= last:
                yield block
            elif first <= line + endings:
                lines = io.StringIO(block, newline="\n").readlines()
                yield "".join(lines[max(first - line, 0) : last - line + 1])
            if (line := line + endings) > last:
                return


def _version(stream: BinaryIO) -> str:
    status = os.fstat(stream.fileno())
    facts = status.st_dev, status.st_ino, status.st_size, status.st_mtime_ns, status.st_ctime_ns
    return hashlib.sha256(repr(facts).encode()).hexdigest()[:16]


def _refuse_packed_secrets(files: Reader, file: Entry, version: str, *, is_text: bool) -> None:
    key = id(files.redactor), f"{version} {file.path}"
    if _unpacked_at.get(key, 0) > time.time() - _UNPACKED_SECONDS or files.hides(file):
        return
    if files.permit.grants.cover(Kind.CREDENTIAL, str(file.path)):
        return
    try:
        if is_text:
            refuse_hidden_secrets(files, file)
        else:
            read_bytes(files, file, 0, 0)  # This also looks into archives.
    except Refused:
        raise _refusal(file) from None
    if len(_unpacked_at) > _MOST_UNPACKED:
        _unpacked_at.clear()
    _unpacked_at[key] = time.time()


def _refusal(file: Entry) -> Refused:
    return Refused(
        f"Refused: {file.name} holds a secret that can't be masked in this form. For a key or a "
        "credential file, the owner can allow it with `toolcrib approve --reveal FILE`."
    )
