"""Finds the sandbox that works here, by trying each."""

import shutil
import subprocess
import sys
import tempfile
from functools import cache
from pathlib import Path

from toolcrib.guard.sandbox.confinement import Confinement, Sandbox
from toolcrib.guard.sandbox.view import readable_folders

_SYSTEM_PROGRAMS = "/usr/bin:/bin:/usr/local/bin:/run/current-system/sw/bin"


@cache
def working_sandbox(wanted: str, only_reads: bool = False) -> Sandbox | None:
    """`wanted` is the setting `sandbox`."""
    candidates = [each for each in _candidates() if wanted in ("auto", each.name)]
    if only_reads:
        # Where nothing is written Landlock can hide files too. It is quicker, and since it leaves
        # them in place, git does not take a hidden file for a changed one.
        candidates.sort(key=lambda each: each.name != "landlock")
    return next(filter(_works, candidates), None)


def _candidates() -> list[Sandbox]:
    found: list[Sandbox] = []
    if sys.platform == "linux":
        from toolcrib.guard.sandbox import seccomp
        from toolcrib.guard.sandbox.bubblewrap import Bubblewrap

        if not seccomp.is_supported():
            return []
        # PATH may hold a folder of the workspace, where a command could leave its own "bwrap".
        if program := shutil.which("bwrap", path=_SYSTEM_PROGRAMS):
            found.append(Bubblewrap(program))
        from toolcrib.guard.sandbox import landlock

        if (version := landlock.kernel_version()) >= landlock.OLDEST_VERSION:
            found.append(landlock.Landlock(version))
    elif sys.platform == "darwin":
        from toolcrib.guard.sandbox.seatbelt import Seatbelt

        found.append(Seatbelt())
    return found


def _works(sandbox: Sandbox) -> bool:
    """Whether it lets a command write where it may, and nowhere else."""
    with tempfile.TemporaryDirectory(prefix="toolcrib-") as name:
        folder = Path(name).resolve()
        (private := folder / "private").mkdir()
        confinement = Confinement(private, readable_folders((), ()))
        words = ["/bin/sh", "-c", "echo > inside; echo > ../outside"]
        quiet = dict.fromkeys(("stdin", "stdout", "stderr"), subprocess.DEVNULL)
        try:
            spawned = sandbox.spawn(words, confinement, cwd=private, **quiet)
        except OSError:
            return False
        spawned.process.wait()
        spawned.end_strays()
        return (private / "inside").exists() and not (folder / "outside").exists()
