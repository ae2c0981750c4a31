"""Writes and moves that leave the old state or the new one, whenever the process dies."""

import errno
import os
import re
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import BinaryIO


def scratch_name(beside: Path) -> Path:
    return beside.with_name(f".toolcrib-{secrets.token_hex(6)}.tmp")


def is_scratch(name: str) -> bool:
    return re.fullmatch(r"\.toolcrib-[0-9a-f]{12}\.tmp", name) is not None


@contextmanager
def replacing(path: Path, mode: int | None = None) -> Iterator[BinaryIO]:
    """A stream whose content replaces `path` at once. An existing file's permissions are kept."""
    scratch = scratch_name(path)
    exists = path.exists()
    first_mode = 0o600 if exists or mode is not None else 0o666
    try:
        with open(scratch, "xb", opener=lambda name, how: os.open(name, how, first_mode)) as stream:
            yield stream
            stream.flush()
            os.fsync(stream.fileno())
        if exists:
            _copy_attributes(path, scratch)
        elif mode is not None:
            scratch.chmod(mode)
        os.replace(scratch, path)
    finally:
        scratch.unlink(missing_ok=True)


def _copy_attributes(source: Path, target: Path) -> None:
    if hasattr(os, "chown"):
        status = source.stat()
        with suppress(PermissionError):
            os.chown(target, status.st_uid, status.st_gid)
    shutil.copystat(source, target)
    os.utime(target)


def move(source: Path, target: Path) -> None:
    """Move a file, link or folder. Across disks, the source goes once the copy is whole."""
    try:
        os.rename(source, target)
        return
    except OSError as error:
        if error.errno != errno.EXDEV:
            raise
    arriving, leaving = scratch_name(target), scratch_name(source)
    try:
        _copy(source, arriving)
        os.rename(arriving, target)
    finally:
        remove(arriving)
    try:
        os.rename(source, leaving)
    except OSError:
        remove(target)
        raise
    remove(leaving)


def _copy(source: Path, target: Path) -> None:
    if is_folder(source):
        shutil.copytree(source, target, symlinks=True)
    else:
        shutil.copy2(source, target, follow_symlinks=False)


def remove(path: Path) -> None:
    """Remove whatever is at `path`, read-only entries too, without following links."""
    if not os.path.lexists(path):
        return
    if not path.is_symlink() and not os.access(path, os.W_OK):
        path.chmod(path.stat().st_mode | stat.S_IWUSR)
    if is_folder(path):
        for entry in list(path.iterdir()):
            remove(entry)
        path.rmdir()
    else:
        path.unlink()


def is_folder(path: Path) -> bool:
    """Whether `path` is a real folder, not a link or a Windows junction to one."""
    try:
        status = path.lstat()
    except (FileNotFoundError, NotADirectoryError):
        return False
    is_junction = getattr(status, "st_reparse_tag", 0) == 0xA0000003
    return stat.S_ISDIR(status.st_mode) and not is_junction


def entries_under(path: Path) -> Iterator[Path]:
    """`path` and everything below it, in a fixed order, each folder before what it holds."""
    return (entry for entry, _ in _descend(path))


def files_under(path: Path) -> Iterator[Path]:
    """Every file and link at or below `path`, in a fixed order."""
    return (entry for entry, holds_more in _descend(path) if not holds_more)


def _descend(path: Path) -> Iterator[tuple[Path, bool]]:
    waiting = [path]
    while waiting:
        entry = waiting.pop()
        holds_more = is_folder(entry)
        yield entry, holds_more
        if holds_more:
            waiting.extend(sorted(entry.iterdir(), reverse=True))
