"""Uploads under way. All of their state is on disk, so they outlive the process.

Each is a folder: `about.json`, the content with every chunk at its own offset, and an empty file
for each chunk that has safely arrived.
"""

import os
import re
import secrets
import shutil
import threading
import time
from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass
from pathlib import Path
from typing import Annotated, BinaryIO

import msgspec

from toolcrib.doors.bridge.replies import Failure
from toolcrib.store import disk
from toolcrib.text.wording import byte_size, counted

DEFAULT_CHUNK_BYTES = 5 * 2**20
MAX_CHUNK_BYTES = 100 * 2**20
MAX_CHUNKS = 100_000
MAX_UPLOADS = 500
ABANDONED_HOURS = 24
_COPIED_BYTES = 2**20

ChunkSize = Annotated[int, msgspec.Meta(ge=1, le=MAX_CHUNK_BYTES)]


class About(msgspec.Struct, frozen=True):
    repository: str
    path: str
    target: str
    """In full, since a restart may give the repository's name to another folder."""
    filename: str
    total_size: int
    chunk_size: int
    sha256: str = ""


def chunk_count(total_size: int, chunk_size: int) -> int:
    """An empty file is one empty chunk."""
    return max(-(-total_size // chunk_size), 1)


@dataclass(frozen=True)
class Upload:
    folder: Path
    about: About

    @property
    def id(self) -> str:
        return self.folder.name

    @property
    def content(self) -> Path:
        return self.folder / "content"

    @property
    def total_chunks(self) -> int:
        return chunk_count(self.about.total_size, self.about.chunk_size)

    def received(self) -> list[str]:
        return [name for name in os.listdir(self.folder) if name.isdigit()]

    def missing(self) -> list[int]:
        return sorted(set(range(self.total_chunks)) - set(map(int, self.received())))

    def put(self, index: int, chunk: BinaryIO, size: int) -> None:
        if index >= self.total_chunks:
            raise Failure(f"Invalid chunk_index {index}: the last is {self.total_chunks - 1}.")
        start = index * self.about.chunk_size
        expected = min(self.about.chunk_size, self.about.total_size - start)
        if size != expected:
            raise Failure(f"Chunk {index} must have {counted(expected, 'byte')}, not {size:,}.")
        if self.content.stat().st_nlink > 1:
            raise Failure("This upload was interrupted while being completed. Complete it.", 409)
        # A chunk that is being replaced counts as missing until it is whole again.
        marker = self.folder / str(index)
        marker.unlink(missing_ok=True)
        with self.content.open("r+b") as stream:
            stream.seek(start)
            shutil.copyfileobj(chunk, stream, _COPIED_BYTES)
            stream.flush()
            os.fsync(stream.fileno())
        marker.touch()


class Uploads:
    def __init__(self, home: Path) -> None:
        self._folder = home / "uploads"
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._turns = threading.Condition()
        self._receiving: Counter[str] = Counter()
        self._closing: set[str] = set()

    def create(self, about: About) -> Upload:
        if chunk_count(about.total_size, about.chunk_size) > MAX_CHUNKS:
            raise Failure(f"An upload has at most {MAX_CHUNKS:,} chunks. Raise chunk_size.")
        if len(os.listdir(self._folder)) >= MAX_UPLOADS:
            raise Failure(f"{MAX_UPLOADS} uploads are unfinished. Complete or cancel some.", 429)
        if about.total_size > (free := shutil.disk_usage(self._folder).free):
            raise Failure(f"The server's disk has only {byte_size(free)} free.", 507)
        upload = Upload(self._folder / secrets.token_hex(8), about)
        upload.folder.mkdir()
        try:
            with upload.content.open("wb") as stream:
                stream.truncate(about.total_size)
            if not about.total_size:
                (upload.folder / "0").touch()
            with disk.replacing(upload.folder / "about.json") as stream:
                stream.write(msgspec.json.encode(about))
        except OSError:
            self.discard(upload)
            raise
        return upload

    def resume(self, about: About) -> Upload | None:
        """The unfinished upload of the same content to the same place, if a hash can tell."""
        others = map(self.find, os.listdir(self._folder)) if about.sha256 else ()
        return next((each for each in others if each and each.about == about), None)

    def find(self, session_id: str) -> Upload | None:
        if not re.fullmatch(r"[0-9a-f]{16}", session_id):
            return None
        folder = self._folder / session_id
        try:
            about = msgspec.json.decode((folder / "about.json").read_bytes(), type=About)
        except FileNotFoundError:
            return None
        return Upload(folder, about)

    def get(self, session_id: str) -> Upload:
        if upload := self.find(session_id):
            return upload
        raise Failure(
            f"Session not found: {session_id[:40]}. It is complete or cancelled, or was idle for "
            f"{ABANDONED_HOURS} hours."
        )

    @contextmanager
    def receiving(self, upload: Upload) -> Iterator[None]:
        """Any number of chunks may be written at once."""
        with self._turns:
            self._require_open(upload)
            self._receiving[upload.id] += 1
        try:
            yield
        finally:
            with self._turns:
                self._receiving -= Counter([upload.id])
                self._turns.notify_all()

    @contextmanager
    def closing(self, upload: Upload) -> Iterator[None]:
        """Holds the content still, so that what was checked and approved is what is placed."""
        with self._turns:
            self._require_open(upload)
            self._closing.add(upload.id)
            self._turns.wait_for(lambda: not self._receiving[upload.id])
        try:
            yield
        finally:
            self._closing.discard(upload.id)

    def discard(self, upload: Upload) -> None:
        _remove(upload.folder)

    def sweep(self) -> None:
        for folder in list(self._folder.iterdir()):
            # Another server may be sweeping too.
            with suppress(OSError):
                is_idle = folder.stat().st_mtime < time.time() - ABANDONED_HOURS * 3600
                if is_idle and folder.name not in self._closing:
                    _remove(folder)

    def _require_open(self, upload: Upload) -> None:
        if upload.id in self._closing:
            raise Failure("This upload is being completed.", 409)
        self.get(upload.id)


def _remove(folder: Path) -> None:
    # This goes first, so that a crash can't leave an upload with parts gone.
    (folder / "about.json").unlink(missing_ok=True)
    disk.remove(folder)
