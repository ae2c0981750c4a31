"""The sandbox on Linux that needs nothing installed: Landlock for files, seccomp for the rest.

Both bind only the thread that asks for them, and its children. So a new thread confines itself,
starts the command and ends, and no Python has to run between fork and exec.
"""

import ctypes
import errno
import os
import stat
import struct
import subprocess
import sys
import threading
import time
from collections.abc import Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from contextlib import suppress
from pathlib import Path
from typing import Any

from toolcrib.guard.sandbox import seccomp
from toolcrib.guard.sandbox.confinement import Confinement, Spawned, not_within
from toolcrib.guard.sandbox.kernel import control_thread, system_call

assert sys.platform == "linux"

from toolcrib.guard.sandbox.supervisor import FILE_CALLS, SIGNAL_CALLS, Supervisor  # noqa: E402

OLDEST_VERSION = 3
"""Before this, in Linux 6.2, any file of the user's could still be truncated."""
_SCOPED_VERSION = 6

_CREATE_RULESET, _ADD_RULE, _RESTRICT_SELF = 444, 445, 446
_SET_DUMPABLE, _NO_NEW_PRIVILEGES = 4, 38
_EXECUTE, _WRITE_FILE, _READ_FILE, _READ_FOLDER, _TRUNCATE = 1, 2, 4, 8, 1 << 14
_REMOVE_FILE, _MAKE_FILE = 1 << 5, 1 << 8
_EVERYTHING = (1 << 15) - 1
_READ = _EXECUTE | _READ_FILE | _READ_FOLDER
_FOR_FILES = _EXECUTE | _WRITE_FILE | _READ_FILE | _TRUNCATE
_SIGNALS_AND_ABSTRACT_SOCKETS = 3
_DEVICES = [Path("/dev", name) for name in ("null", "zero", "full", "random", "urandom")]
_WITH_LISTENER = 8
# Older Pythons hold the GIL through vfork, so the supervisor could not answer. A group means fork.
_WITHOUT_VFORK = {"group": os.getgid()} if sys.version_info[:3] < (3, 11, 5) else {}

_NO_ATTRIBUTES = """
    setxattr lsetxattr fsetxattr setxattrat removexattr lremovexattr fremovexattr removexattrat
    file_setattr
"""
_NO_SHARED_MEMORY = "shmget shmat shmctl msgsnd msgrcv msgctl semctl"


def kernel_version() -> int:
    """Of the kernel's Landlock; 0 where there is none."""
    try:
        return system_call(_CREATE_RULESET, None, 0, 1)
    except OSError:
        return 0


class Landlock:
    name = "landlock"
    guards_single_files = False

    def __init__(self, version: int) -> None:
        self._scoped = version >= _SCOPED_VERSION

    def spawn(self, words: Sequence[str], confinement: Confinement, **how: Any) -> Spawned:
        # Commands can read /proc. This closes our own memory and variables there.
        control_thread(_SET_DUMPABLE, 0)
        program = self._filter(confinement.network)
        ruleset = self._ruleset(confinement)
        gate, opener = os.pipe()
        # Until the confined thread has gone, the command could signal it, and so all of toolcrib.
        waiting = ["/bin/sh", "-c", f'read -r _ </dev/fd/{gate}; exec "$@"', "sh", *words]
        how |= {"pass_fds": [gate], "start_new_session": True, **_WITHOUT_VFORK}
        try:
            with ThreadPoolExecutor(1) as thread:
                listener, thread_id = thread.submit(_confine_thread, ruleset, program).result()
                # It has to be listening first, since it hears of the command's new session.
                supervisor = Supervisor(listener, [*confinement.writable, confinement.private])
                process = thread.submit(lambda: subprocess.Popen(waiting, **how)).result()
            while os.path.exists(f"/proc/self/task/{thread_id}"):
                time.sleep(0)
            os.write(opener, b"\n")
        finally:
            for descriptor in (ruleset, gate, opener):
                os.close(descriptor)
        return Spawned(process, supervisor.end_strays)

    def _filter(self, network: bool) -> bytes:
        verdicts = dict.fromkeys(_NO_ATTRIBUTES.split(), seccomp.fail(errno.EOPNOTSUPP))
        verdicts |= dict.fromkeys(_NO_SHARED_MEMORY.split(), seccomp.fail(errno.EACCES))
        verdicts |= dict.fromkeys(("setsid", *FILE_CALLS), seccomp.ASK_SUPERVISOR)
        if not self._scoped:
            verdicts |= dict.fromkeys(SIGNAL_CALLS, seccomp.ASK_SUPERVISOR)
            verdicts["pidfd_send_signal"] = seccomp.fail(errno.ENOSYS)
        families = (seccomp.NETLINK, *(seccomp.INTERNET, seccomp.INTERNET6) * network)
        return seccomp.build_filter(families, tuple(verdicts.items()))

    def _ruleset(self, confinement: Confinement) -> int:
        scopes = _SIGNALS_AND_ABSTRACT_SOCKETS if self._scoped else 0
        handled = struct.pack("QQQ", _EVERYTHING, 0, scopes)
        ruleset = system_call(_CREATE_RULESET, handled, len(handled), 0)
        hidden = [str(path) for path in confinement.hidden]
        # Locks between processes, as in Python's multiprocessing, are files in /dev/shm.
        _allow(
            ruleset, "/dev/shm", _READ_FILE | _WRITE_FILE | _TRUNCATE | _MAKE_FILE | _REMOVE_FILE
        )
        writable = [*confinement.writable, confinement.private, *_DEVICES]
        readable = not_within(confinement.readable, writable)
        for paths, rights in (([*readable, Path("/proc")], _READ), (writable, _EVERYTHING)):
            for path in paths:
                for name, allowed in _around(str(path), rights, hidden):
                    _allow(ruleset, name, allowed)
        return ruleset


def _around(path: str, rights: int, hidden: list[str]) -> Iterator[tuple[str, int]]:
    """Rules only ever add, so a folder that holds something hidden is opened entry by entry."""
    if path in hidden:
        return
    prefix = f"{path}/"
    inside = [name for name in hidden if name.startswith(prefix)]
    if not inside:
        yield path, rights
        return
    yield path, _READ_FOLDER
    with suppress(OSError):
        for entry in list(os.scandir(path)):
            if not entry.is_symlink():
                yield from _around(entry.path, rights, inside)


def _allow(ruleset: int, path: str, rights: int) -> None:
    try:
        descriptor = os.open(path, os.O_PATH)
    except OSError:
        return
    try:
        if not stat.S_ISDIR(os.fstat(descriptor).st_mode):
            rights &= _FOR_FILES
        system_call(_ADD_RULE, ruleset, 1, struct.pack("=Qi", rights, descriptor), 0)
    finally:
        os.close(descriptor)


def _confine_thread(ruleset: int, program: bytes) -> tuple[int, int]:
    """Returns the descriptor on which the supervisor hears of calls, and this thread's number."""
    control_thread(_NO_NEW_PRIVILEGES, 1)
    no_capabilities = ctypes.create_string_buffer(struct.pack("Ii", 0x20080522, 0)), bytes(24)
    system_call(seccomp.number_of("capset"), *no_capabilities)
    system_call(_RESTRICT_SELF, ruleset, 0)
    instructions = ctypes.create_string_buffer(program)
    header = struct.pack("HP", len(program) // 8, ctypes.addressof(instructions))
    listener = system_call(seccomp.number_of("seccomp"), 1, _WITH_LISTENER, header)
    return listener, threading.get_native_id()
