"""Keeps a folder of disposable files within bounds."""

import time
from contextlib import suppress
from pathlib import Path


def drop_oldest(folder: Path, max_seconds: float, max_bytes: int, max_files: int) -> None:
    # Another process may be dropping the same files.
    with suppress(FileNotFoundError):
        newest_first = sorted(folder.iterdir(), key=lambda path: -path.stat().st_mtime)
        oldest_time = time.time() - max_seconds
        for count, path in enumerate(newest_first, 1):
            status = path.stat()
            max_bytes -= status.st_size
            if status.st_mtime < oldest_time or max_bytes < 0 or count > max_files:
                path.unlink()
