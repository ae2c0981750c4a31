"""A sandbox that is built while the model thinks, since that takes longer than most commands.

It waits for a shell line, and is used only if it is still exactly what that line would get.
"""

import atexit
import os
import sqlite3
import subprocess
import sys
import threading
import time
from collections.abc import Callable
from contextlib import ExitStack, suppress
from dataclasses import replace
from pathlib import Path
from tempfile import TemporaryDirectory

from toolcrib.errors import ToolcribError
from toolcrib.guard.commands.launching import BASH, Launch, private_folder
from toolcrib.guard.commands.plan import Plan
from toolcrib.guard.sandbox.confinement import Spawned, is_within

Prepare = Callable[[Path], Launch]

_QUIET_SECONDS = 0.02
_KEPT_SECONDS = 120
_GATE = f'IFS= read -rd "" toolcrib_line && exec {" ".join(BASH)} "$toolcrib_line" </dev/null'

_lock = threading.Lock()
_waiting: list["_Standby"] = []
_commands_begun = 0


class _Standby:
    def __init__(self, prepare: Prepare, folder: "TemporaryDirectory[str]") -> None:
        self.folder = folder
        self.private = Path(folder.name).resolve()
        launch = prepare(self.private)
        self.built_for = _all_but_the_line(launch)
        # With -p, bash runs no start-up file while it only waits.
        gate = replace(launch, words=(BASH[0], "--norc", "-pc", _GATE))
        self.spawned = gate.spawn(subprocess.PIPE)

    def run(self, launch: Launch) -> bool:
        """False if it no longer fits, or has gone."""
        gate = self.spawned.process.stdin
        if gate is None or _all_but_the_line(launch) != self.built_for:
            return False
        try:
            with open(gate.fileno(), "wb", closefd=False) as whole:
                whole.write(os.fsencode(launch.words[-1]) + b"\0")
        except BrokenPipeError:
            return False
        gate.close()
        return True

    def discard(self) -> None:
        # The end of its input ends it.
        with self.folder:
            self.spawned.process.communicate()


def start_in_standby(plan: Plan, prepare: Prepare, cleanup: ExitStack) -> Spawned | None:
    global _commands_begun
    with _lock:
        _commands_begun += 1
        standby = _waiting.pop() if _waiting and _could_use_one(plan) else None
    if standby is None:
        return None
    with ExitStack() as unused:
        unused.callback(standby.discard)
        if not standby.run(prepare(standby.private)):
            return None
        unused.pop_all()
    cleanup.enter_context(standby.folder)
    return standby.spawned


def stand_by(plan: Plan, prepare: Prepare) -> None:
    """Call on a thread that can stay, since bubblewrap ends with the thread that started it."""
    begun = _commands_begun
    # A process that runs one command and ends has no use for it, nor has a burst of commands.
    if begun < 2 or not _could_use_one(plan):
        return
    time.sleep(_QUIET_SECONDS)
    if begun != _commands_begun or _waiting:
        return
    folder = private_folder()
    try:
        standby = _Standby(prepare, folder)
    except (OSError, KeyError, ToolcribError, sqlite3.Error):
        # toolcrib is closing, a variable has just gone, or the next command reports the fault.
        folder.cleanup()
        return
    with _lock:
        _waiting.append(standby)
    expiry = threading.Timer(_KEPT_SECONDS, _expire, (standby,))
    expiry.daemon = True
    expiry.start()
    standby.spawned.process.wait()
    expiry.cancel()
    _expire(standby)


def _expire(standby: _Standby) -> None:
    with suppress(ValueError):
        with _lock:
            _waiting.remove(standby)
        standby.discard()


@atexit.register
def _expire_all() -> None:
    for standby in list(_waiting):
        _expire(standby)


def _could_use_one(plan: Plan) -> bool:
    command = plan.command
    is_line = isinstance(command.words, str) and os.path.exists(BASH[0])
    is_confined = plan.sandbox is not None and plan.access == "sandbox"
    return sys.platform == "linux" and is_confined and is_line and not command.has_input


def _all_but_the_line(launch: Launch) -> tuple[object, ...]:
    """A mount or a rule holds on to a file, not its name, so each must still be the same file."""
    assert launch.sandbox
    assert launch.confinement
    confinement = launch.confinement
    shown = (launch.folder, *confinement.readable, *confinement.writable)
    covered = [*confinement.hidden, *confinement.frozen]
    if not launch.sandbox.guards_single_files:
        # The folders around a hidden file were opened entry by entry, so those must be the same.
        around = {folder for path in confinement.hidden for folder in path.parents}
        covered += sorted(folder for folder in around if is_within(folder, shown))
    files = [_identity(path)[:2] for path in shown] + [_identity(path) for path in covered]
    return replace(launch, words=()), files


def _identity(path: Path) -> tuple[int, ...]:
    try:
        status = os.stat(path)
    except OSError:
        return ()
    return status.st_dev, status.st_ino, status.st_ctime_ns
