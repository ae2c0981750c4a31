"""Results too long for a model, kept whole for a while.

The folder can't be listed through a tool and the names can't be guessed, so only the caller that
was told a name can read that result. A name ends in a mark of the roots that it was made under, and
is of no use to a caller with other roots.
"""

import hashlib
import secrets
import time
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

KEEP_SECONDS = 7 * 24 * 3600
KEEP_BYTES = 500_000_000
KEEP_FILES = 1000


class Spills:
    def __init__(self, home: Path, roots: Sequence[str], redact: Callable[[str], str]) -> None:
        self._folder = home / "spill"
        self._redact = redact
        self._ending = hashlib.sha256(repr(sorted(roots)).encode()).hexdigest()[:6] + ".txt"

    def holds(self, path: Path) -> bool:
        return path.name.endswith(self._ending) and path.parent == self._folder and path.is_file()

    def keep(self, text: str) -> Path:
        self._folder.mkdir(mode=0o700, exist_ok=True)
        self._drop_old()
        path = self._folder / (secrets.token_hex(6) + self._ending)
        path.write_bytes(self._redact(text).encode())
        return path

    def _drop_old(self) -> None:
        # Another process may be dropping the same files.
        with suppress(FileNotFoundError):
            spills = [(path.stat(), path) for path in self._folder.iterdir()]
            spills.sort(key=lambda spill: spill[0].st_mtime, reverse=True)
            total = 0
            for count, (status, path) in enumerate(spills, 1):
                total += status.st_size
                expired = status.st_mtime < time.time() - KEEP_SECONDS
                if expired or total > KEEP_BYTES or count >= KEEP_FILES:
                    path.unlink()
