"""Starting processes, waiting for them and ending them."""

from __future__ import annotations

import os
import platform
from contextlib import suppress
from typing import TYPE_CHECKING

from toolcrib.core.context import Context
from toolcrib.core.results import Result
from toolcrib.core.tool import Effect, tool
from toolcrib.errors import Refused, ToolError
from toolcrib.text.display import one_line
from toolcrib.text.wording import listed
from toolcrib.tools.system.processes import command_of, find_processes, is_alive
from toolcrib.tools.system.waiting import comes_true, patience

if TYPE_CHECKING:
    from psutil import Process

_FIRST_LOOK_SECONDS = 0.3
_GRACE_SECONDS = 3
_EXIT_CODE_SECONDS = 1


@tool(
    Effect.ACTS,
    keywords="launch open app application program desktop detached",
    examples=[("Launch gedit", {"command": "gedit"})],
    verbatim=True,
)
def process_start(context: Context, command: str, *, cwd: str = ".") -> Result:
    """Launch a program outside the sandbox, and leave it running.

    It outlives toolcrib, its output is dropped and its changes can't be undone. For a build or a
    development server, shell_run with background=true is safer.

    Args:
        command: A line for the shell.
        cwd: The folder to start in.
    """
    from toolcrib.guard.machine import Machine

    process = Machine(context.settings, context.files).start(command, context.commands.folder(cwd))
    comes_true(lambda: process.returncode is not None, _FIRST_LOOK_SECONDS)
    data = {"pid": process.pid, "exit_code": (code := process.returncode)}
    if code is None:
        return Result(f"Started as process {process.pid}.", data)
    hint = " shell_run shows what it prints." * bool(code)
    return Result(f"It started, and ended at once with exit code {code}.{hint}", data, not code)


@tool(
    Effect.READS,
    keywords="until exits finishes ends pid",
    examples=[("Wait for process 4312 to finish", {"process": "4312"})],
    verbatim=True,
)
def process_wait(context: Context, process: str, timeout: float = 25) -> Result:
    """Wait for a process to end.

    Args:
        process: Its number, or its exact name.
        timeout: Seconds, at most 25 a call.
    """
    from toolcrib.guard.machine import STARTED

    seconds, found = patience(context, timeout), []
    with suppress(ToolError):
        found = find_processes(process)
    if not comes_true(lambda: not any(map(is_alive, found)), seconds):
        return Result(f"{process} is still running after {seconds:g} s.", {"ended": False}, False)
    if process.isdecimal() and (ours := STARTED.get(int(process[:20]))):
        code = ours.wait(_EXIT_CODE_SECONDS)
        return Result(f"{process} ended with exit code {code}.", {"ended": True, "exit_code": code})
    return Result(f"{process} {'has ended' if found else 'is not running'}.", {"ended": True})


@tool(
    Effect.ACTS,
    keywords="end stop terminate quit force frozen hung program app pid tree",
    examples=[("Kill process 4312", {"process": "4312"})],
    verbatim=True,
)
def process_kill(context: Context, process: str, tree: bool = False, force: bool = False) -> Result:
    """End a process, by its number or exact name.

    Args:
        process: A name means every process that has it.
        tree: Also all that it started.
        force: Give it no chance to save its work.
    """
    import psutil

    found = find_processes(process)
    spared = {0, 1, os.getpid(), *(parent.pid for parent in psutil.Process().parents())}
    if any(each.pid in spared for each in found):
        raise Refused("Refused: that would end toolcrib or what runs it. Give another's number.")
    how = " by force" * force + ", with all that it started" * tree
    detail = "\n".join(f"{each.pid}: {one_line(command_of(context, each), 200)}" for each in found)
    summary = f"End {listed([f'{each.name()} ({each.pid})' for each in found])}{how}"
    context.require_outside(f"end {found[0].name()}{how}", summary, detail)
    below = [child for each in found for child in each.children(recursive=True)] if tree else []
    return _end(context, list(dict.fromkeys([*found, *below])), force)


def _end(context: Context, processes: list[Process], force: bool) -> Result:
    import psutil

    denied = []
    for process in processes:
        try:
            if force:
                process.kill()
            else:
                _ask_to_end(context, process)
        except psutil.AccessDenied:
            denied.append(process.pid)
        except psutil.NoSuchProcess:
            continue
    signalled = [each for each in processes if each.pid not in denied]
    comes_true(lambda: not any(map(is_alive, signalled)), _GRACE_SECONDS)
    left = [each.pid for each in signalled if is_alive(each)]
    ended = [each.pid for each in signalled if each.pid not in left]
    sentences = [f"Ended {listed(ended)}."] * bool(ended)
    sentences += [f"Another user owns {listed(denied)}."] * bool(denied)
    sentences += [f"Still running: {listed(left)}.{' Try force=true.' * (not force)}"] * bool(left)
    data = {"ended": ended, "running": left + denied}
    return Result(" ".join(sentences), data, ok=not (left or denied))


def _ask_to_end(context: Context, process: Process) -> None:
    """On Windows, `terminate` is `kill`. taskkill closes the windows, so that work can be saved."""
    from toolcrib.guard.machine import Machine, ProgramFailed

    if platform.system() != "Windows":
        process.terminate()
    elif process.is_running():
        with suppress(ProgramFailed):  # It has no window, and is reported as still running.
            Machine(context.settings, context.files).change(["taskkill", "/PID", str(process.pid)])
