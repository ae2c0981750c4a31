"""Content that the journal keeps: file versions by hash, and deleted things by slot name."""

import hashlib
import os
import secrets
import shutil
from collections.abc import Collection
from pathlib import Path

from toolcrib.store import disk


def digest_of(path: Path) -> str:
    with path.open("rb") as stream:
        return hashlib.file_digest(stream, "sha256").hexdigest()


class Blobs:
    def __init__(self, home: Path) -> None:
        self.home = home
        self._folder = home / "blobs"
        self._folder.mkdir(mode=0o700, exist_ok=True)

    def path(self, name: str) -> Path:
        return self._folder / name

    def keep_bytes(self, data: bytes) -> str:
        name = hashlib.sha256(data).hexdigest()
        if not self.path(name).exists():
            with disk.replacing(self.path(name), 0o600) as stream:
                stream.write(data)
        return name

    def keep_file(self, source: Path) -> str:
        name = digest_of(source)
        if not self.path(name).exists():
            with disk.replacing(self.path(name), 0o600) as stream, source.open("rb") as content:
                shutil.copyfileobj(content, stream)
        return name

    def adopt(self, source: Path) -> None:
        """Keep a file that is already named by its hash, and that nothing will alter."""
        if not self.path(source.name).exists():
            try:
                os.link(source, self.path(source.name))
            except OSError:
                self.keep_file(source)

    def new_slot(self) -> str:
        return f"trash-{secrets.token_hex(8)}"

    def sweep(self, in_use: Collection[str]) -> None:
        for entry in list(self._folder.iterdir()):
            if entry.name not in in_use:
                disk.remove(entry)
