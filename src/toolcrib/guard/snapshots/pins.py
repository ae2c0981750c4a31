"""Paths that a command can't write, so that a change in them is known to be someone else's."""

import os
from collections.abc import Iterable
from contextlib import suppress
from pathlib import Path


class Pins:
    """Each is held open, so that its number on the disk can't pass to another file."""

    def __init__(self, paths: Iterable[Path]) -> None:
        self._descriptors: dict[Path, int] = {}
        for path in paths:
            with suppress(OSError):
                self._descriptors[path] = os.open(path, os.O_RDONLY | getattr(os, "O_NONBLOCK", 0))

    def intact(self) -> list[Path]:
        """Where one has been replaced, or a folder above it moved, the command could write."""
        return [path for path, held in self._descriptors.items() if _is_at(held, path)]

    def close(self) -> None:
        while self._descriptors:
            os.close(self._descriptors.popitem()[1])


def _is_at(descriptor: int, path: Path) -> bool:
    try:
        is_same = os.path.samestat(os.fstat(descriptor), os.lstat(path))
    except OSError:
        return False
    return is_same and os.path.realpath(path) == str(path)
