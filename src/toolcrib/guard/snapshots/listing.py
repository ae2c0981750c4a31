"""One folder's entries, as far as a snapshot needs to know them."""

import os
import stat
import time
from enum import IntEnum, auto
from pathlib import Path
from typing import NamedTuple

from toolcrib.guard.credentials import is_credential_path
from toolcrib.store import disk

CACHES = ("__pycache__", ".mypy_cache", ".pytest_cache", ".ruff_cache")
# Folders that a tool makes anew, each with the file that shows it to be one, if any is needed.
_REBUILDABLE = {
    **dict.fromkeys((*CACHES, "node_modules", ".venv", ".tox"), ""),
    "venv": "pyvenv.cfg",
    "env": "pyvenv.cfg",
    ".env": "pyvenv.cfg",
    "target": "CACHEDIR.TAG",
}
_KEY_ENDINGS = (".pem", ".key")
# These are often committed with nothing but settings in them.
_SECRET_ONLY_WITH = {".npmrc": (b"_auth", b"_password", b"@")}
_TICK, _COARSE_TICK = 20_000_000, 2_000_000_000


class Sort(IntEnum):
    FILE = auto()
    FOLDER = auto()
    LINK = auto()
    LEFT_OUT = auto()
    OTHER = auto()


class Item(NamedTuple):
    sort: Sort
    mode: int
    size: int = 0
    stamp: tuple[int, ...] = ()
    """Differs whenever the content may differ. Empty while the clock is too near to tell."""
    content: str = ""
    """A link's target, or a file's digest once it has been copied."""
    secret: bool = False


Listing = dict[str, Item]


def list_folder(folder: str, before: Listing, closed: str) -> Listing:
    """What has not changed is taken from `before`. `closed` is toolcrib's own state."""
    listing = {}
    now = time.time_ns()
    with os.scandir(folder) as entries:
        for entry in entries:
            try:
                listing[entry.name] = _item(entry, before.get(entry.name), closed, now)
            except FileNotFoundError:
                continue
    return listing


def _item(entry: os.DirEntry[str], old: Item | None, closed: str, now: int) -> Item:
    status = entry.stat(follow_symlinks=False)
    mode = stat.S_IMODE(status.st_mode)
    if stat.S_ISREG(status.st_mode):
        stamp: tuple[int, ...] = (status.st_mtime_ns, status.st_ctime_ns, status.st_ino)
        if old and old.stamp == stamp and old.size == status.st_size and old.mode == mode:
            return old
        tick = _TICK if status.st_mtime_ns % 1_000_000 else _COARSE_TICK
        if any(abs(now - moment) < tick for moment in stamp[:2]):
            stamp = ()
        secret = status.st_size > 0 and _is_secret(entry)
        return Item(Sort.FILE, mode, status.st_size, stamp, "", secret)
    if stat.S_ISLNK(status.st_mode):
        return Item(Sort.LINK, 0, content=os.readlink(entry.path))
    if not stat.S_ISDIR(status.st_mode) or (os.name == "nt" and not disk.is_folder(Path(entry))):
        return Item(Sort.OTHER, 0, secret=stat.S_ISSOCK(status.st_mode))
    was_followed = old is not None and old.sort is Sort.FOLDER
    if entry.path == closed or (not was_followed and _is_rebuildable(entry)):
        return Item(Sort.LEFT_OUT, 0)
    secret = entry.name.startswith(".") and is_credential_path(entry.path)
    return Item(Sort.FOLDER, mode, secret=secret)


def _is_rebuildable(entry: os.DirEntry[str]) -> bool:
    mark = _REBUILDABLE.get(entry.name)
    return mark is not None and os.path.exists(os.path.join(entry.path, mark))


def _is_secret(entry: os.DirEntry[str]) -> bool:
    name = entry.name.lower()
    marks = (b"PRIVATE KEY",) if name.endswith(_KEY_ENDINGS) else _SECRET_ONLY_WITH.get(name)
    if marks is None:
        return is_credential_path(entry.path)
    try:
        with open(entry, "rb") as stream:
            start = stream.read(65_536)
    except OSError:
        return True
    return any(mark in start for mark in marks)
