"""What was slow to learn from a file, kept so that any process can answer the next question.

Everything here can be made again, so a cache that can't be written is no failure.
"""

import hashlib
import os
import time
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path
from typing import BinaryIO

from toolcrib.store import disk
from toolcrib.store.expiry import drop_oldest

KEEP_SECONDS = 7 * 24 * 3600
KEEP_BYTES = 500_000_000
KEEP_FILES = 1000
HASHED_BYTES = 16_000_000
# Raise this when a reader's output or the layout of an entry changes.
_LAYOUT = 1
_END_BYTES = 65_536


def fingerprint(stream: BinaryIO) -> str | None:
    """Differs for every version of the open file. None if it was written too lately to tell."""
    status = os.fstat(stream.fileno())
    try:
        stream.seek(0)
        if status.st_size <= HASHED_BYTES:
            return hashlib.sha256(stream.read()).hexdigest()
        # A second write within one tick of the file system's clock would leave the same times.
        changed = max(status.st_mtime_ns, status.st_ctime_ns)
        tick = 50_000_000 if status.st_mtime_ns % 1_000_000_000 else 2_000_000_000
        if abs(time.time_ns() - changed) < tick:
            return None
        ends = hashlib.sha256(stream.read(_END_BYTES))
        stream.seek(-_END_BYTES, os.SEEK_END)
        ends.update(stream.read(_END_BYTES))
        times = f"{status.st_mtime_ns} {status.st_ctime_ns}"
        return f"{status.st_dev} {status.st_ino} {status.st_size} {times} {ends.hexdigest()}"
    finally:
        stream.seek(0)


class TextCache:
    def __init__(self, home: Path) -> None:
        self._folder = home / "text-cache"

    def open(self, key: str) -> BinaryIO | None:
        path = self._path(key)
        try:
            os.utime(path)
            return path.open("rb")
        except OSError:
            return None

    def keep(self, key: str, parts: Iterable[bytes]) -> None:
        with suppress(OSError):
            self._folder.mkdir(mode=0o700, exist_ok=True)
            with disk.replacing(self._path(key), 0o600) as stream:
                stream.writelines(parts)
            drop_oldest(self._folder, KEEP_SECONDS, KEEP_BYTES, KEEP_FILES)

    def _path(self, key: str) -> Path:
        return self._folder / hashlib.sha256(os.fsencode(f"{_LAYOUT} {key}")).hexdigest()
