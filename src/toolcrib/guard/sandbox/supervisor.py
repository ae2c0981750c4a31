"""Decides the system calls that Landlock lets through, and that a filter alone can't judge.

Landlock does not cover a file's permissions, owner or times, and before Linux 6.12 not signals.
"""

import ctypes
import errno
import fcntl
import os
import select
import signal
import struct
import sys
import threading
from collections.abc import Sequence
from contextlib import ExitStack, suppress
from pathlib import Path
from typing import NamedTuple

from toolcrib.guard.sandbox.confinement import is_within
from toolcrib.guard.sandbox.seccomp import number_of

assert sys.platform == "linux"


class _Layout(NamedTuple):
    """Which of a call's arguments is which."""

    folder: int | None = None
    path: int | None = None
    flags: int | None = None
    mode: int | None = None
    follows: bool = True


FILE_CALLS = {
    "chmod": _Layout(path=0, mode=1),
    "fchmod": _Layout(folder=0, mode=1),
    "fchmodat": _Layout(folder=0, path=1, mode=2),
    "fchmodat2": _Layout(folder=0, path=1, mode=2, flags=3),
    "chown": _Layout(path=0),
    "lchown": _Layout(path=0, follows=False),
    "fchown": _Layout(folder=0),
    "fchownat": _Layout(folder=0, path=1, flags=4),
    "utime": _Layout(path=0),
    "utimes": _Layout(path=0),
    "futimesat": _Layout(folder=0, path=1),
    "utimensat": _Layout(folder=0, path=1, flags=3),
}
SIGNAL_CALLS = ("kill", "tkill", "tgkill", "rt_sigqueueinfo", "rt_tgsigqueueinfo")

_NAMES = {number_of(name): name for name in ("setsid", *FILE_CALLS, *SIGNAL_CALLS)}
_RECEIVE, _ANSWER = 0xC0502100, 0xC0182101
_NOTICE = struct.Struct("QIIiIQ6Q")
_CURRENT_FOLDER, _NO_FOLLOW = -100, 0x100
_ROUNDS_OF_KILLING = 20


class Supervisor:
    def __init__(self, listener: int, writable: Sequence[Path]) -> None:
        self._listener = listener
        self._sessions: set[int] = set()
        self._writable = writable
        self._thread = threading.Thread(target=self._serve, daemon=True)
        self._thread.start()

    def end_strays(self) -> None:
        """The thread ends with the last confined process, so usually there is nothing to seek."""
        for _ in range(_ROUNDS_OF_KILLING):
            self._thread.join(0.02)
            if not self._thread.is_alive():
                return
            for pid in map(int, filter(str.isdigit, os.listdir("/proc"))):
                with suppress(OSError):
                    if os.getsid(pid) in self._sessions:
                        os.kill(pid, signal.SIGKILL)

    def _serve(self) -> None:
        poll = select.poll()
        poll.register(self._listener, select.POLLIN)
        while poll.poll()[0][1] & select.POLLIN:
            # The caller may be killed at any point.
            with suppress(OSError):
                notice = bytearray(_NOTICE.size)
                fcntl.ioctl(self._listener, _RECEIVE, notice)
                ticket, pid, _, number, _, _, *arguments = _NOTICE.unpack(notice)
                try:
                    error, go_on = 0, self._decide(_NAMES[number], pid, arguments)
                except (OSError, OverflowError) as failure:
                    error, go_on = getattr(failure, "errno", None) or errno.EFAULT, False
                fcntl.ioctl(self._listener, _ANSWER, struct.pack("QqiI", ticket, 0, -error, go_on))
        os.close(self._listener)

    def _decide(self, name: str, pid: int, arguments: list[int]) -> bool:
        """True lets the call go on, False says that it has been done, and an error refuses it."""
        if name in FILE_CALLS:
            return self._decide_on_file(FILE_CALLS[name], pid, arguments)
        if name == "setsid":
            self._sessions.add(pid)
            return True
        target = ctypes.c_int(arguments[0]).value
        if target == -1 or os.getsid(abs(target) or pid) not in self._sessions:
            raise OSError(errno.EPERM, "not one of the command's processes")
        return True

    def _decide_on_file(self, layout: _Layout, pid: int, arguments: list[int]) -> bool:
        with ExitStack() as cleanup:
            opened = f"/proc/self/fd/{_open_target(layout, pid, arguments, cleanup)}"
            if not is_within(Path(os.readlink(opened)), self._writable):
                raise OSError(errno.EACCES, "outside the writable folders")
            if layout.mode is None:
                return True
            # Done here, on the file that was checked, so that no swap of the path can mislead it.
            os.chmod(opened, arguments[layout.mode] & 0o1777)
            return False


def _open_target(layout: _Layout, pid: int, arguments: list[int], cleanup: ExitStack) -> int:
    def opened(path: str | bytes, flags: int, folder: int | None = None) -> int:
        descriptor = os.open(path, flags, dir_fd=folder)
        cleanup.callback(os.close, descriptor)
        return descriptor

    number = _CURRENT_FOLDER
    if layout.folder is not None:
        number = ctypes.c_int(arguments[layout.folder]).value
    link = "cwd" if number == _CURRENT_FOLDER else f"fd/{number}"
    start = opened(f"/proc/{pid}/{link}", os.O_PATH)
    if layout.path is None or not arguments[layout.path]:
        return start
    memory = opened(f"/proc/{pid}/mem", os.O_RDONLY)
    path = os.pread(memory, 4096, arguments[layout.path]).partition(b"\0")[0]
    if path.startswith(b"/proc/self/"):
        path = path.replace(b"self", str(pid).encode(), 1)
    follows = layout.follows and not (layout.flags and arguments[layout.flags] & _NO_FOLLOW)
    return opened(path, os.O_PATH | (0 if follows else os.O_NOFOLLOW), start) if path else start
