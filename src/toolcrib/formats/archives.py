"""Reads zip, tar and single compressed files, and stops at one that unpacks without end."""

import bz2
import gzip
import io
import lzma
import stat
import tarfile
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import partial
from pathlib import PurePath
from typing import IO, Any, BinaryIO, Literal

from toolcrib.errors import Refused, ToolError
from toolcrib.text.wording import byte_size

MAX_MEMBERS = 100_000
MAX_RATIO = 200
ALWAYS_UNPACKED_BYTES = 200_000_000
_BLOCK_BYTES = 1 << 20
_DECOMPRESSORS: dict[bytes, Callable[[BinaryIO], Any]] = {
    b"\x1f\x8b": gzip.open,
    b"BZh": bz2.open,
    b"\xfd7zXZ": lzma.open,
}
_DAMAGE = (zipfile.BadZipFile, tarfile.TarError, zlib.error, lzma.LZMAError, EOFError, OSError)


@dataclass(frozen=True)
class Member:
    name: str
    kind: Literal["file", "folder", "link"]
    """Devices and pipes count as links: neither has content."""
    size: int | None
    blocks: Callable[[], Iterator[bytes]]
    is_executable: bool = False


class Archive:
    def __init__(self, stream: BinaryIO, name: str) -> None:
        self._stream = stream
        self._name = name
        self._limit = max(ALWAYS_UNPACKED_BYTES, stream.seek(0, io.SEEK_END) * MAX_RATIO)
        self._unpacked = 0

    def members(self) -> Iterator[Member]:
        """In one pass: a member's blocks can be read until the next member is taken."""
        with self._explained():
            for count, member in enumerate(self._members(), 1):
                if count > MAX_MEMBERS:
                    raise ToolError(f"{self._name} has more than {MAX_MEMBERS:,} entries.")
                yield member

    def check_size(self, size: int) -> None:
        if size > self._limit:
            raise Refused(
                f"Refused: {self._name} unpacks to over {byte_size(self._limit)}, more than "
                f"{MAX_RATIO} times its size, which is the mark of an archive bomb."
            )

    def _members(self) -> Iterator[Member]:
        self._stream.seek(0)
        start = self._stream.read(512)
        self._stream.seek(0)
        for magic, decompress in _DECOMPRESSORS.items():
            if start.startswith(magic) and not _is_tar(start):
                with decompress(self._stream) as content:
                    start = content.read(512)
                    content.seek(0)
                    yield from self._tar(content) if _is_tar(start) else [self._single(content)]
                return
        if _is_tar(start):
            yield from self._tar(self._stream)
        elif start.startswith(b"PK") or zipfile.is_zipfile(self._stream):
            yield from self._zip()
        else:
            raise ToolError(f"{self._name} is not a zip, tar, gz, bz2 or xz archive.")

    def _single(self, content: IO[bytes]) -> Member:
        blocks = partial(self._blocks, lambda: content)
        return Member(PurePath(self._name).stem, "file", None, blocks)

    def _tar(self, content: IO[bytes]) -> Iterator[Member]:
        bounded: Any = _Bounded(content, self.check_size)
        with tarfile.open(fileobj=bounded, mode="r:") as tar:
            for each in tar:
                kind = _kind(is_folder=each.isdir(), is_file=each.isreg())
                blocks = partial(self._blocks, partial(tar.extractfile, each))
                yield Member(each.name, kind, each.size, blocks, bool(each.mode & 0o100))
        # The checksum of a compressed stream comes at its very end.
        while bounded.read(_BLOCK_BYTES):
            pass

    def _zip(self) -> Iterator[Member]:
        with zipfile.ZipFile(self._stream) as archive:
            for each in archive.infolist():
                mode, name = each.external_attr >> 16, _zip_name(each)
                kind = _kind(is_folder=name.endswith("/"), is_file=not stat.S_ISLNK(mode))
                blocks = partial(self._blocks, partial(self._open_zipped, archive, each))
                yield Member(name, kind, each.file_size, blocks, bool(mode & 0o100))

    def _open_zipped(self, archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> IO[bytes]:
        if member.flag_bits & 1:
            raise ToolError(f"{self._name} is protected by a password, so it can only be listed.")
        # For its other methods, zipfile puts no bound on what one read unpacks.
        if member.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ToolError(f"{self._name} is not compressed with Deflate. Zip it again with that.")
        return archive.open(member)

    def _blocks(self, open_: Callable[[], Any]) -> Iterator[bytes]:
        with self._explained():
            for block in iter(partial(open_().read, _BLOCK_BYTES), b""):
                self._unpacked += len(block)
                self.check_size(self._unpacked)
                yield block

    @contextmanager
    def _explained(self) -> Iterator[None]:
        try:
            yield
        except _DAMAGE as error:
            raise ToolError(f"{self._name} is damaged or incomplete ({error}).") from None


@dataclass
class _Bounded:
    """tarfile trusts a header about how much to skip, and how long a name is."""

    stream: IO[bytes]
    check_size: Callable[[int], None]

    def read(self, size: int) -> bytes:
        if size > 4 * _BLOCK_BYTES:
            raise tarfile.TarError("a header is far too long")
        self.check_size(self.stream.tell())
        return self.stream.read(size)

    def seek(self, position: int) -> int:
        self.check_size(position)
        return self.stream.seek(position)

    def tell(self) -> int:
        return self.stream.tell()


def _kind(*, is_folder: bool, is_file: bool) -> Literal["file", "folder", "link"]:
    if is_folder:
        return "folder"
    return "file" if is_file else "link"


def _is_tar(start: bytes) -> bool:
    try:
        tarfile.TarInfo.frombuf(start, "utf-8", "replace")
    except tarfile.HeaderError:
        return False
    return True


def _zip_name(member: zipfile.ZipInfo) -> str:
    """macOS writes UTF-8 names without saying so, and some Windows programs write backslashes."""
    name = member.filename.replace("\\", "/")
    try:
        return name if member.flag_bits & 0x800 else name.encode("cp437").decode()
    except UnicodeError:
        return name
