"""Has Linux say which folders have changed, so that a large tree need not be walked again."""

import ctypes
import errno
import os
import struct
import sys
from contextlib import suppress
from pathlib import Path

# Content, attributes, closing after a write, both ends of a move, creation and deletion.
_CHANGES = 0x2 | 0x4 | 0x8 | 0x40 | 0x80 | 0x100 | 0x200
_ONLY_REAL_FOLDERS = 0x01000000 | 0x02000000
_OVERFLOW = 0x4000
_EVENT = struct.Struct("iIII")
# On a network or shared disk, what other machines change is not announced.
_LOCAL_DISKS = ("ext2", "ext3", "ext4", "xfs", "btrfs", "zfs", "f2fs", "tmpfs", "overlay")


class Watcher:
    """Where it can't be sure it says so, and the whole tree is walked."""

    def __init__(self, root: Path) -> None:
        self._descriptor = -1
        self._folders: dict[int, str] = {}
        self._numbers: dict[str, int] = {}
        self._libc: ctypes.CDLL
        if sys.platform == "linux" and _is_local(root):
            self._libc = ctypes.CDLL(None, use_errno=True)
            self._descriptor = self._libc.inotify_init1(os.O_NONBLOCK | os.O_CLOEXEC)

    def watch(self, folder: str) -> bool:
        """Call before listing a folder. Returns False if this very folder was watched already."""
        if self._descriptor < 0:
            return True
        mask = _CHANGES | _ONLY_REAL_FOLDERS
        number = self._libc.inotify_add_watch(self._descriptor, os.fsencode(folder), mask)
        if number >= 0:
            is_new = self._numbers.get(folder) != number or self._folders.get(number) != folder
            self._folders[number], self._numbers[folder] = folder, number
            return is_new
        if ctypes.get_errno() in (errno.ENOSPC, errno.ENOMEM):
            self.close()  # The user's allowance of watches has run out.
        return True

    def forget(self, folder: str) -> None:
        number = self._numbers.pop(folder, -1)
        if self._folders.get(number) == folder:
            del self._folders[number]
            self._libc.inotify_rm_watch(self._descriptor, number)

    def changed_folders(self) -> set[str] | None:
        """Those with a change since the last time, or None if that is not known."""
        if self._descriptor < 0:
            return None
        numbers, overflowed = set(), False
        with suppress(BlockingIOError):
            while events := os.read(self._descriptor, 65_536):
                at = 0
                while at < len(events):
                    number, mask, _, length = _EVENT.unpack_from(events, at)
                    at += _EVENT.size + length
                    numbers.add(number)
                    overflowed |= bool(mask & _OVERFLOW)
        return None if overflowed else {self._folders[n] for n in numbers if n in self._folders}

    def close(self) -> None:
        if self._descriptor >= 0:
            os.close(self._descriptor)
            self._descriptor = -1


def _is_local(root: Path) -> bool:
    try:
        lines = Path("/proc/self/mounts").read_bytes().splitlines()
    except OSError:
        return False
    fields = (os.fsdecode(line).split(" ") for line in lines)
    disks = {Path(each[1].replace("\\040", " ")): each[2] for each in fields}
    holder = next((folder for folder in (root, *root.parents) if folder in disks), None)
    used = [kind for place, kind in disks.items() if place == holder or root in place.parents]
    return bool(used) and all(kind in _LOCAL_DISKS for kind in used)
