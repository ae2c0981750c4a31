"""A file's own bytes. They can't be masked, so those that hold a secret are refused."""

import tarfile
import zipfile
from collections.abc import Iterable, Iterator
from contextlib import suppress
from functools import partial
from pathlib import Path
from typing import BinaryIO

from toolcrib.errors import Refused, ToolError
from toolcrib.formats.documents import BLOCK_BYTES, file_kind, unmasked_text
from toolcrib.formats.kinds import Kind
from toolcrib.guard.credentials import is_credential_path
from toolcrib.guard.reading import Entry, Reader
from toolcrib.guard.secrets import MASK
from toolcrib.text.blocks import SECRET_REACH, whole_blocks

# UTF-32 takes four bytes a character.
_MARGIN_BYTES = 4 * SECRET_REACH
_PRINTABLE = bytes(range(32, 127))


def read_bytes(files: Reader, file: Entry, start: int, length: int) -> bytes:
    refuse_hidden_secrets(files, file)
    with files.open(file) as stream:
        if not files.is_credential(file) and _packs_credentials(stream):
            raise _refusal(file)
        before = min(start, _MARGIN_BYTES)
        stream.seek(start - before)
        around = stream.read(before + length + _MARGIN_BYTES)
    _refuse_secrets(files, file, [_as_ascii(around)])
    return around[before : before + length]


def refuse_hidden_secrets(files: Reader, file: Entry) -> None:
    """For secrets that a document's source holds compressed or encoded, where no mask sees them."""
    if files.is_credential(file):
        # One line can't tell that the file is masked: `[default]` is shown as it is.
        _refuse_secrets(files, file, ["name=value"])
    try:
        kind = file_kind(files, file)
        if kind not in (Kind.TEXT, Kind.HTML):
            _refuse_secrets(files, file, unmasked_text(files, file, kind, None))
    except Refused:
        raise
    except ToolError:
        return


def refuse_disguising_encoding(files: Reader, file: Entry, encoding: str) -> None:
    """The wrong encoding turns a secret into something that no mask knows, yet can be undone."""
    with files.open(file) as stream:
        keeps_ascii = _PRINTABLE.decode(encoding, "replace") == _PRINTABLE.decode()
        if keeps_ascii and b"\0" not in stream.read(BLOCK_BYTES):
            return
        stream.seek(0)
        blocks = map(_as_ascii, iter(partial(stream.read, BLOCK_BYTES), b""))
        _refuse_secrets(files, file, whole_blocks(blocks))


def _as_ascii(data: bytes) -> str:
    """Secrets are ASCII, which reads alike in every usual encoding once the zeros are out."""
    return data.replace(b"\0", b"").decode("latin-1")


def _refuse_secrets(files: Reader, file: Entry, blocks: Iterable[str]) -> None:
    for block in blocks:
        # The mask of an attached credential file is already in the text.
        if files.masked(file, block) != block or ("[attachment " in block and MASK in block):
            raise _refusal(file)


def _refusal(file: Entry) -> Refused:
    return Refused(
        f"Refused: {file.name} holds a secret that can't be masked when read this way. "
        "Read it without view, encoding or a byte range."
    )


def _packs_credentials(stream: BinaryIO) -> bool:
    # What is not an archive, or a damaged one, fails with errors of every type.
    with suppress(Exception):
        return any(is_credential_path(Path(name)) for name in _member_names(stream))
    return False


def _member_names(stream: BinaryIO) -> Iterator[str]:
    if zipfile.is_zipfile(stream):
        with zipfile.ZipFile(stream) as archive:
            yield from archive.namelist()
        return
    stream.seek(0)
    with tarfile.open(fileobj=stream) as tar:
        yield from (member.name for member in tar)
