"""The sandbox on Linux where user namespaces are allowed: a command sees only what is mounted."""

import os
import subprocess
import sys
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from toolcrib.guard.sandbox import seccomp
from toolcrib.guard.sandbox.confinement import Confinement, Spawned, is_within, not_within

assert sys.platform == "linux"

_ISOLATION = """
    --die-with-parent --unshare-user-try --unshare-pid --unshare-ipc --cap-drop ALL
    --proc /proc --dev /dev --tmpfs /tmp
"""
_INTERNET = (seccomp.INTERNET, seccomp.INTERNET6, seccomp.NETLINK)


class Bubblewrap:
    name = "bubblewrap"
    guards_single_files = True

    def __init__(self, program: str) -> None:
        self._program = program

    def spawn(self, words: Sequence[str], confinement: Confinement, **how: Any) -> Spawned:
        descriptors: list[int] = []
        with ExitStack() as cleanup:

            def hand_over(content: bytes) -> str:
                descriptors.append(os.memfd_create("toolcrib"))
                cleanup.callback(os.close, descriptors[-1])
                os.pwrite(descriptors[-1], content, 0)
                return str(descriptors[-1])

            # The host's network comes with its abstract Unix sockets, such as the desktop's.
            families = _INTERNET if confinement.network else (*_INTERNET, seccomp.UNIX)
            options = [*_ISOLATION.split(), "--seccomp", hand_over(seccomp.build_filter(families))]
            if not confinement.network:
                options.append("--unshare-net")
            options += [*_mounts(confinement), *_covers(confinement, hand_over)]
            options += ["--remount-ro", "/", "--chdir", str(how["cwd"])]
            arguments = [self._program, *options, "--", *words]
            return Spawned(subprocess.Popen(arguments, pass_fds=descriptors, **how))


def _mounts(confinement: Confinement) -> Iterator[str]:
    writable = [*confinement.writable, confinement.private]
    mounts = dict.fromkeys(not_within(confinement.readable, writable), "--ro-bind-try")
    mounts |= dict.fromkeys(writable, "--bind")
    mounts |= dict.fromkeys(confinement.frozen, "--ro-bind-try")
    for path in sorted(mounts, key=str):
        name = str(path)
        if len(path.parts) == 2 and os.path.islink(name):
            yield from ("--symlink", os.path.realpath(name), name)
        else:
            yield from (mounts[path], name, name)


def _covers(confinement: Confinement, hand_over: Callable[[bytes], str]) -> Iterator[str]:
    covered: list[Path] = []
    for path in sorted(confinement.hidden, key=str):
        if is_within(path, covered) or not os.path.exists(path):
            continue
        if os.path.isdir(path):
            covered.append(path)
            yield from ("--tmpfs", str(path), "--remount-ro", str(path))
        else:
            content = confinement.stand_ins.get(path)
            permissions = "0000" if content is None else "0400"
            yield from ("--perms", permissions, "--ro-bind-data", hand_over(content or b""))
            yield str(path)
