"""A root's files by digest, and the index that saves the next process from reading them again."""

import hashlib
import json
import os
import secrets
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

import msgspec

from toolcrib.guard.snapshots.listing import Listing
from toolcrib.store import disk

_BLOCK_BYTES = 1 << 20
_UNUSED_SECONDS = 14 * 86_400
_LONGEST_COMMAND_SECONDS = 2 * 86_400
_SPARE_BYTES = 50_000_000


class Copies:
    def __init__(self, root: Path, home: Path) -> None:
        self._folder = home / "snapshots" / hashlib.sha256(os.fsencode(root)).hexdigest()[:16]
        self._files = os.path.join(self._folder, "files")
        self._folder.parent.mkdir(mode=0o700, exist_ok=True)
        os.makedirs(self._files, exist_ok=True)
        self._folder.touch()
        for other in self._folder.parent.iterdir():
            with suppress(OSError):
                if other.stat().st_mtime < time.time() - _UNUSED_SECONDS:
                    disk.remove(other)

    def path(self, digest: str) -> Path:
        return Path(self._files, digest)

    def keep(self, file: str) -> str:
        """Returns the digest of what was copied, or nothing if the file can't be read."""
        # A command that is still running may have put a link or a pipe in the file's place.
        flags = getattr(os, "O_NOFOLLOW", 0) | getattr(os, "O_NONBLOCK", 0)
        try:
            source = open(file, "rb", 0, opener=lambda name, how: os.open(name, how | flags))  # noqa: SIM115
        except OSError:
            return ""
        with source:
            block = source.read(_BLOCK_BYTES) or b""
            digest = hashlib.sha256(block)
            rest = source.read(_BLOCK_BYTES)
            if not rest and os.path.exists(os.path.join(self._files, digest.hexdigest())):
                return digest.hexdigest()
            scratch = os.path.join(self._files, secrets.token_hex(8))
            with open(scratch, "wb") as copy:
                copy.write(block)
                while rest:
                    digest.update(rest)
                    copy.write(rest)
                    rest = source.read(_BLOCK_BYTES)
        os.replace(scratch, os.path.join(self._files, digest.hexdigest()))
        return digest.hexdigest()

    @contextmanager
    def in_use(self) -> Iterator[None]:
        """Tells every process that older copies are still needed."""
        os.makedirs(self._files, exist_ok=True)
        mark = self._folder / f"in-use-{secrets.token_hex(8)}"
        mark.touch()
        try:
            yield
        finally:
            mark.unlink(missing_ok=True)

    @property
    def generation(self) -> int:
        """Changes when any process has dropped copies."""
        try:
            return (self._folder / "swept").stat().st_mtime_ns
        except OSError:
            return 0

    def held(self) -> set[str]:
        return set(os.listdir(self._files))

    def load_index(self) -> dict[str, Listing]:
        try:
            saved = json.loads((self._folder / "index").read_bytes())
            return msgspec.convert(saved, dict[str, Listing])
        except (OSError, ValueError):
            return {}

    def save_index(self, state: dict[str, Listing]) -> None:
        with disk.replacing(self._folder / "index", 0o600) as stream:
            stream.write(json.dumps(state).encode())

    def sweep(self, state: dict[str, Listing]) -> None:
        """Drop old versions, once they take real space and no command may need them."""
        recent = time.time() - _LONGEST_COMMAND_SECONDS
        with suppress(OSError):
            if any(mark.stat().st_mtime > recent for mark in self._folder.glob("in-use-*")):
                return
            needed = {item.content for listing in state.values() for item in listing.values()}
            spare = [self.path(name) for name in self.held() - needed]
            if sum(max(path.stat().st_size, 4096) for path in spare) > _SPARE_BYTES:
                (self._folder / "swept").touch()
                for path in spare:
                    path.unlink()
